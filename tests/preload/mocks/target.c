// Gives libtilemark the emulator as its GPU. Every call needs a workspace, whichever plan it has.
#include "target.h"

#include <pthread.h>
#include <stdlib.h>

enum { LEAST_WORKSPACE = 256 };

// A test finds the call's stream in the workspace, as the mock driver frees it.
static const char *run_auto(const tilemark_call *call, bool queue, size_t *needed_bytes) {
    static pthread_mutex_t emulator = PTHREAD_MUTEX_INITIALIZER;
    if (queue && getenv("MOCK_LAUNCH_FAILS"))
        return "the launch failed";
    pthread_mutex_lock(&emulator);
    const char *failure = emulated_kernels.run_auto(call, queue, needed_bytes);
    pthread_mutex_unlock(&emulator);
    *needed_bytes = *needed_bytes ? *needed_bytes : LEAST_WORKSPACE;
    if (queue && call->workspace)
        *(void **)call->workspace = call->stream;
    return failure;
}

static kernel_set kernels;

__attribute__((constructor)) static void set_up(void) {
    kernels = emulated_kernels;
    kernels.run_auto = run_auto;
}

const char *find_target(const target **found) {
    static const target gpu = {&kernels, {TILEMARK_HOST, 90, 4, 227 << 10, 1 << 20}, "Emulated 90"};
    *found = &gpu;
    return NULL;
}
