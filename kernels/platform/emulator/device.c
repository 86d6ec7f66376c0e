// The GPU that the emulator models.
#include "emulator.h"

tilemark_device emulator_device(void) {
    return (tilemark_device){.kind = TILEMARK_HOST,
                             .architecture = 80,
                             .multiprocessors = 4,
                             .shared_bytes = 163 << 10,
                             .l2_bytes = 1 << 20};
}
