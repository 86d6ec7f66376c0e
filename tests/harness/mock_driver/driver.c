// A libcuda.so.1 that can only tell its version, which is MOCK_DRIVER_VERSION in the environment.
#include <stdlib.h>

int cuDriverGetVersion(int *version);

int cuDriverGetVersion(int *version) {
    const char *text = getenv("MOCK_DRIVER_VERSION");
    *version = text ? (int)strtol(text, NULL, 10) : 0;
    return 0;
}
