// Moves the program into the user's Python, where a command has a Python plug-in.
#pragma once

#include "options.h"

// Starts the command again inside Python, and returns only if that fails or is not needed.
exit_code enter_python_if_needed(const char *command_name, const options *given, error *err);
