// Loading runs a plug-in's own code and follows its pointers, so a process that can be spared goes first.
#pragma once

#include "status.h"

// Calls `load` in a fork, whose output goes to standard error. Fails if that crashes, exits or hangs.
exit_code rehearse_loading(const char *path, void (*load)(void *context), void *context, error *err);
