// A libcuda.so.1 whose memory is the host's, for a GPU like the emulator's. A test reads and sets
// `mock_state`.
#include "preload/nvidia.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { OUT_OF_MEMORY = 2, FORBIDDEN_IN_CAPTURE = 900, MOST_OBJECTS = 16 };

struct {
    _Atomic intptr_t generation, device, is_full, capturing_stream, capture_id;
    _Atomic intptr_t pools, borrowed, returned, last_stream, last_pool, blocks;
} mock_state = {.generation = 9};

static _Thread_local int capture_mode;

int cuCtxGetId(void *context, unsigned long long *id) { return *id = mock_state.device + 1, context != NULL; }
int cuCtxGetDevice(int *device) { return *device = (int)mock_state.device, 0; }

// Four multiprocessors of an H100, with their share of its bandwidth.
int cuDeviceGetAttribute(int *value, int name, int device) {
    *value = name == NV_CAPABILITY_MAJOR  ? (int)mock_state.generation
             : name == NV_MULTIPROCESSORS ? 4
             : name == NV_MEMORY_KHZ      ? 2619000
                                          : 5120 * 4 / 132;
    return device != mock_state.device;
}

int cuThreadExchangeStreamCaptureMode(int *mode) {
    const int before = capture_mode;
    capture_mode = *mode;
    return *mode = before, 0;
}

int mock_capture_mode(void) { return capture_mode; }

int cuStreamGetCaptureInfo_v2(void *stream, int *status, unsigned long long *id, void **graph) {
    *status = stream && (intptr_t)stream == mock_state.capturing_stream;
    *id = mock_state.capture_id;
    return *graph = &mock_state, 0;
}

static int allocate(void **memory, size_t bytes, _Atomic intptr_t *count) {
    if (mock_state.capturing_stream && capture_mode != NV_CAPTURE_MODE_RELAXED)
        return FORBIDDEN_IN_CAPTURE;
    if (mock_state.is_full || posix_memalign(memory, 256, bytes))
        return OUT_OF_MEMORY;
    atomic_fetch_add(count, 1);
    return 0;
}

// A pool is its device's number, plus one.
int cuMemPoolCreate(intptr_t *pool, const nv_pool_properties *properties) {
    mock_state.pools++;
    return *pool = properties->device + 1, 0;
}
int cuMemPoolSetAttribute(void) { return 0; }

int cuMemAllocFromPoolAsync(void **memory, size_t bytes, intptr_t pool, intptr_t stream) {
    mock_state.last_pool = pool;
    mock_state.last_stream = stream;
    return allocate(memory, bytes, &mock_state.borrowed);
}

// It counts only memory that was used on the stream that frees it.
int cuMemFreeAsync(void **memory, void *stream) {
    atomic_fetch_add(&mock_state.returned, *memory == stream);
    free((void *)memory);
    return 0;
}

int cuMemAlloc_v2(void **memory, size_t bytes) { return allocate(memory, bytes, &mock_state.blocks); }

static struct {
    void *payload;
    void (*destroy)(void *);
} objects[MOST_OBJECTS];
static int object_count;

int cuUserObjectCreate(void **object, void *payload, void (*destroy)(void *)) {
    objects[object_count].payload = *object = payload;
    objects[object_count++].destroy = destroy;
    return 0;
}
int cuUserObjectRelease(void) { return 0; }
int cuGraphRetainUserObject(void) { return 0; }

void mock_destroy_graphs(void) {
    for (; object_count > 0; object_count--)
        objects[object_count - 1].destroy(objects[object_count - 1].payload);
}
