// The size of problem that the emulator can take.
#include "emulation.h"

#include "core/geometry.h"

// At these limits the slowest kernels take a few seconds.
enum { MAX_MULTIPLY_ADDS = 100000000, MAX_EXTENT = 1 << 16, MAX_RESULTS = 1 << 20 };

const char *emulator_declines(const tilemark_problem *problem) {
    const extent size = geometry_of(problem).size;
    const double results = (double)size.y * (double)size.x * (double)problem->batch;
    const bool too_long = size.y > MAX_EXTENT || size.x > MAX_EXTENT || size.depth > MAX_EXTENT;
    if (too_long || results > MAX_RESULTS || results * (double)size.depth > MAX_MULTIPLY_ADDS)
        return "too large for the emulator";
    return NULL;
}
