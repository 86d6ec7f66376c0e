// What tells a Python plug-in from the others.
#include "python.h"

#include <string.h>

python_bridge *python_host;

bool is_python_file(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, ".py") == 0;
}
