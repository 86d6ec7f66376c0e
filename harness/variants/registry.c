// Joins the kernel families, as built for each device, and the peers into one list.
#include "registry.h"

#include "ladder/ladder.h"
#include "peers/peers.h"
#include "status.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static tilemark_variant *rows;
static size_t row_count, variant_count;

static void append(variant_list list) {
    if (list.count == 0)
        return;
    rows = or_out_of_memory(realloc(rows, (row_count + list.count) * sizeof *rows));
    memcpy(rows + row_count, list.rows, list.count * sizeof *rows);
    row_count += list.count;
}

// Every kernel of the project finishes with the one epilogue, and so takes all that a problem can ask for.
static void append_kernels(variant_list list) {
    append(list);
    for (size_t i = row_count - list.count; i < row_count; i++)
        rows[i].flags |= EVERY_FEATURE;
}

// The variants, and after them the plans.
static void gather(void) {
#if TILEMARK_HAVE_CUDA
    gpu_ladder(append_kernels);
    append_kernels(gpu_kernels.variants());
#endif
    emulated_ladder(append_kernels);
    append_kernels(emulated_kernels.variants());
    append(cublas_variants());
    append(cublaslt_variants());
    append(openblas_variants());
    variant_count = row_count;
#if TILEMARK_HAVE_CUDA
    append_kernels(gpu_kernels.plans());
#endif
    append_kernels(emulated_kernels.plans());
}

variant_list registry_variants(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, gather);
    return (variant_list){rows, variant_count};
}

variant_list registry_plans(void) {
    const variant_list variants = registry_variants();
    return (variant_list){variants.rows + variants.count, row_count - variants.count};
}

const kernel_set *registry_kernels(tilemark_device_kind device) {
#if TILEMARK_HAVE_CUDA
    if (device == TILEMARK_CUDA)
        return &gpu_kernels;
#endif
    (void)device;
    return &emulated_kernels;
}

const tilemark_variant *registry_find(const char *name, tilemark_op op, tilemark_device_kind device) {
    const variant_list all = registry_variants();
    for (const tilemark_variant *row = all.rows; row < all.rows + all.count; row++)
        if (row->op == op && row->device == device && strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

const tilemark_variant *registry_find_plan(const char *name, tilemark_device_kind device) {
    const variant_list all = registry_kernels(device)->plans();
    for (const tilemark_variant *row = all.rows; row < all.rows + all.count; row++)
        if (strcmp(row->name, name) == 0)
            return row;
    return NULL;
}
