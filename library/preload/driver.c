// The CUDA driver that the program has loaded.
#include "driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

static const struct {
    const char *name;
    size_t offset;
} functions[] = {
    {"cuCtxGetId", offsetof(driver, context_id)},
    {"cuCtxGetDevice", offsetof(driver, current_device)},
    {"cuDeviceGetAttribute", offsetof(driver, device_attribute)},
    {"cuThreadExchangeStreamCaptureMode", offsetof(driver, exchange_capture_mode)},
    {"cuStreamGetCaptureInfo_v2", offsetof(driver, capture_info)},
    {"cuMemPoolCreate", offsetof(driver, create_pool)},
    {"cuMemPoolSetAttribute", offsetof(driver, set_pool_attribute)},
    {"cuMemAllocFromPoolAsync", offsetof(driver, allocate_in_stream)},
    {"cuMemFreeAsync", offsetof(driver, free_in_stream)},
    {"cuMemAlloc_v2", offsetof(driver, allocate)},
    {"cuUserObjectCreate", offsetof(driver, create_user_object)},
    {"cuUserObjectRelease", offsetof(driver, release_user_object)},
    {"cuGraphRetainUserObject", offsetof(driver, give_to_graph)},
};

static driver found;
static bool is_whole;

// A program that has a cuBLAS handle has a driver.
static void look_up(void) {
    void *library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    is_whole = library;
    for (size_t i = 0; i < sizeof functions / sizeof *functions && is_whole; i++) {
        const void *address = dlsym(library, functions[i].name);
        memcpy((char *)&found + functions[i].offset, (const void *)&address, sizeof address);
        is_whole = address;
    }
}

const driver *loaded_driver(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, look_up);
    return is_whole ? &found : NULL;
}

unsigned long long current_context(const driver *cuda) {
    unsigned long long id = 0;
    return cuda->context_id(NULL, &id) ? NO_CONTEXT : id;
}
