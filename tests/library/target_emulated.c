// Sends the library's calls to the emulator, as an sm_90.
#include "emulator/emulator.h"
#include "registry.h"
#include "target.h"

const char *find_target(tilemark_op op, tilemark_device *device, const tilemark_variant **variant) {
    *device = emulator_device();
    device->architecture = 90;
    device->shared_bytes = 227 << 10;
    *variant = registry_find("auto", op, TILEMARK_HOST);
    return NULL;
}
