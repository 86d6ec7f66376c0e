// The tuned kernels, as the harness and the library see them.
#pragma once

#include "core/variant_list.h"

#include <stdbool.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

// Plans that share a kernel and its constants.
typedef struct cost_group {
    size_t number;
    const int *constants; // The places of those that it reads.
    size_t constant_count;
} cost_group;

// All that these return lasts as long as the program. A `plan` is one of the rows from `plans`, and a call
// that is only asked about needs no more than `accepts` gets.
typedef struct kernel_set {
    variant_list (*variants)(void); // Those of the families, then `auto`.
    variant_list (*plans)(void);    // A row that forces each plan.

    // `auto`, planned once. It sets `needed_bytes`, and queues the call only if it is to and has that much.
    const char *(*run_auto)(const tilemark_call *call, bool queue, size_t *needed_bytes);

    // Returns NULL, or what is wrong with the file. The caller must ask `is_tuned_for` its GPU.
    const char *(*use_tuning)(const char *path);
    const char *(*tuned_gpu)(void); // Of the tuning in use, which until then is the built-in one.
    bool (*is_tuned_for)(const char *gpu);
    uint32_t (*tuning_digest)(void);

    // The cost model, for the tuner.
    const double *(*constants)(size_t *count); // Of the tuning in use.
    cost_group (*cost_group_of)(const tilemark_variant *plan);
    // By those constants, for the plan that is the call's variant. Infinite if it declines.
    double (*predict_us)(const tilemark_call *call, const double *constants);
    // The plan that `auto` would take by those constants, or NULL.
    const tilemark_variant *(*choose)(const tilemark_call *call, const double *constants);
    // Writes the constants that were fitted, and those of the file in use. Each of the winners has the plan
    // that won as its variant.
    void (*write_tuning)(FILE *to, const char *gpu, const double *constants, const bool *fitted,
                         const tilemark_call *winners, size_t winner_count);
} kernel_set;

// The sources are compiled twice, and the emulator's copy takes the second name.
extern const kernel_set gpu_kernels, emulated_kernels;

#ifdef __cplusplus
}
#endif
