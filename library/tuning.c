// Reads TILEMARK_TUNING once, and holds each device to the file's GPU.
#include "tuning.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static struct {
    pthread_mutex_t guard;
    atomic_bool is_read;
    const char *damage;
    const char *gpu; // NULL if no file is in use.
    char other_gpu[1024];
} file = {.guard = PTHREAD_MUTEX_INITIALIZER};

static void read_once(const kernel_set *kernels) {
    pthread_mutex_lock(&file.guard);
    const char *path = file.is_read ? NULL : getenv("TILEMARK_TUNING");
    if (path && *path) {
        file.damage = kernels->use_tuning(path);
        file.gpu = file.damage ? NULL : kernels->tuned_gpu();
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
    return file.gpu && strcmp(file.gpu, on->name) != 0 ? file.other_gpu : file.damage;
}
