// The one export of libtilemark-python.so, which is the whole program as a library for Python to load.
#include "support/files.h"
#include "variants/python.h"

int main(int argc, char **argv);
int tilemark_main_in_python(python_bridge *bridge, int argc, char **argv);

int tilemark_main_in_python(python_bridge *bridge, int argc, char **argv) {
    python_host = bridge;
    set_program_path(argv[0]);
    return main(argc, argv);
}
