// Opens a plug-in's shared object, if need be so that it shares nothing with another build of itself.
#pragma once

#include "status.h"

// The files that a plug-in brings into the program when it is the only one.
typedef struct own_libraries own_libraries;

// Call it before any plug-in is loaded. Whether or not it fails, the caller releases what it found.
exit_code find_own_libraries(const char *path, own_libraries **found, error *err);
void release_own_libraries(own_libraries *found);

// Gives dlopen's handle. With `libraries`, it is kept apart from other plug-ins, or refused if it cannot be.
exit_code open_shared_object(const char *path, const own_libraries *libraries, void **handle, error *err);
