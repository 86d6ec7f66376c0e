// Reads TILEMARK_TUNING once, and holds each device to the file's GPU.
#include "tuning.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static struct {
    pthread_mutex_t guard;
    atomic_bool is_read;
    const char *damage;
    bool is_in_use;
    char other_gpu[1024];
} file = {.guard = PTHREAD_MUTEX_INITIALIZER};

static void read_once(const kernel_set *kernels) {
    pthread_mutex_lock(&file.guard);
    const char *path = file.is_read ? NULL : getenv("TILEMARK_TUNING");
    if (path && *path) {
        file.damage = kernels->use_tuning(path);
        file.is_in_use = !file.damage;
        snprintf(
            file.other_gpu, sizeof file.other_gpu,
            "tuning %s: is for %s, and the current device is another model; run `tilemark tune` on it, or "
            "unset TILEMARK_TUNING",
            path, kernels->tuned_gpu());
    }
    file.is_read = true;
    pthread_mutex_unlock(&file.guard);
}

const char *tuning_fault(const target *on) {
    if (!file.is_read)
        read_once(on->kernels);
    static _Thread_local const target *approved;
    if (file.is_in_use && on != approved && !on->kernels->is_tuned_for(on->name))
        return file.other_gpu;
    approved = on;
    return file.damage;
}
