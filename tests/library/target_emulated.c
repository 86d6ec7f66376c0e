// Sends the library's calls to the emulator, as the GPU whose architecture EMULATED_GPU gives.
#include "emulator/emulator.h"
#include "registry.h"
#include "target.h"

#include <stdlib.h>

// With few multiprocessors, small problems get the plans of large ones. With many, they get slices of k.
static const struct {
    int architecture, multiprocessors;
    size_t shared_kib;
} GPUS[] = {{75, 40, 64}, {86, 2, 99}, {90, 4, 227}, {100, 148, 227}, {120, 170, 99}};

const char *find_target(tilemark_op op, tilemark_device *device, const tilemark_variant **variant) {
    const char *named = getenv("EMULATED_GPU");
    *variant = registry_find("auto", op, TILEMARK_HOST);
    *device = emulator_device();
    device->architecture = named ? (int)strtol(named, NULL, 10) : 90;
    for (size_t i = 0; i < sizeof GPUS / sizeof *GPUS; i++)
        if (GPUS[i].architecture == device->architecture) {
            device->multiprocessors = GPUS[i].multiprocessors;
            device->shared_bytes = GPUS[i].shared_kib << 10;
            return NULL;
        }
    return "EMULATED_GPU names no GPU in the table";
}
