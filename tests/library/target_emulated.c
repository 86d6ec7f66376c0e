// Sends the library's calls to the emulator, as the GPU whose architecture EMULATED_GPU gives.
#include "target.h"

#include <stdlib.h>

// With few multiprocessors, small problems get the plans of large ones. With many, they get split-K.
static const target GPUS[] = {
    {&emulated_kernels, {TILEMARK_HOST, 75, 40, 64 << 10, 1 << 20}, "Emulated 75"},
    {&emulated_kernels, {TILEMARK_HOST, 86, 2, 99 << 10, 1 << 20}, "Emulated 86"},
    {&emulated_kernels, {TILEMARK_HOST, 90, 4, 227 << 10, 1 << 20}, "Emulated 90"},
    {&emulated_kernels, {TILEMARK_HOST, 100, 148, 227 << 10, 1 << 20}, "Emulated 100"},
    {&emulated_kernels, {TILEMARK_HOST, 120, 170, 99 << 10, 1 << 20}, "Emulated 120"},
};

const char *find_target(const target **found) {
    const char *named = getenv("EMULATED_GPU");
    const long architecture = named ? strtol(named, NULL, 10) : 90;
    for (*found = GPUS; *found < GPUS + sizeof GPUS / sizeof *GPUS; ++*found)
        if ((*found)->device.architecture == architecture)
            return NULL;
    return "EMULATED_GPU names no GPU in the table";
}
