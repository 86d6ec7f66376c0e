// Sends the library's calls to OpenBLAS, for programs whose problems are too large for the emulator.
#include "../../harness/variants/peers/peers.h"
#include "target.h"

// It asks for a workspace, so that a program must go round again as it would on a GPU.
static const char *run_openblas(const tilemark_call *call, bool queue, size_t *needed_bytes) {
    *needed_bytes = (size_t)call->problem->m;
    if (!queue || call->workspace_bytes < *needed_bytes)
        return NULL;
    return openblas_variants().rows[call->problem->op].run(call, &(tilemark_choice){0});
}

const char *find_target(const target **found) {
    static const kernel_set kernels = {.run_auto = run_openblas};
    static const target host = {&kernels, {.kind = TILEMARK_HOST}, "OpenBLAS"};
    *found = &host;
    return NULL;
}
