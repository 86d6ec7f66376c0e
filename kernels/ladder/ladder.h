// The ladder: plain kernels that show what each step towards speed buys. Nothing else in kernels/ uses them.
#pragma once

#include "core/variant_list.h"

#ifdef __cplusplus
extern "C" {
#endif

// Each visits the rows of one family after another. The sources are compiled twice, and the emulator's copy
// takes the second name.
void gpu_ladder(void (*visit)(variant_list family));
void emulated_ladder(void (*visit)(variant_list family));

#ifdef __cplusplus
}
#endif
