// A GPU, through the CUDA runtime.
#include "backend.h"

#include "screen.h"
#include "stream_tools.h"

#include <cublas_v2.h>
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

// The L2 cache does not evict strictly in order, so one pass of its own size would leave some of it.
enum { FLUSH_PASSES = 3 };

static struct {
    cudaError_t failure;
    // It does not wait for the default stream, so work that a variant sends there is out of order and shows.
    cudaStream_t stream;
    cudaEvent_t marks[MAX_MARKS];
    char *filler; // Two of them.
    size_t filler_bytes;
    bool can_pin;
    size_t usual_set_aside; // Of the cache, for pinned data.
    unsigned long long *found;
    volatile unsigned *released; // Host memory that the GPU reads.
    unsigned ticket;
} gpu;

static void check(cudaError_t status) {
    if (gpu.failure == cudaSuccess)
        gpu.failure = status;
}

static const char *finish(void) {
    check(cudaDeviceSynchronize());
    check(cudaGetLastError());
    return gpu.failure == cudaSuccess ? NULL : cudaGetErrorString(gpu.failure);
}

// ---- Opening ----

// The runtime gives one error both for an old driver and for none. Only its version tells them apart.
static int count_without_driver(const char **why_none) {
    static char too_old[192];
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess)
        return -1;
    if (driver == 0) {
        *why_none = "no NVIDIA driver is installed";
        return 0;
    }
    snprintf(too_old, sizeof too_old,
             "the NVIDIA driver supports CUDA %d.%d, and this build uses CUDA %d.%d; update the driver, or "
             "build with an older CUDA Toolkit",
             driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    *why_none = too_old;
    return -1;
}

static int count(const char **why_none) {
    int devices = 0;
    const cudaError_t status = cudaGetDeviceCount(&devices);
    *why_none = cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status);
    if (status == cudaErrorInsufficientDriver)
        return count_without_driver(why_none);
    // These are what a machine without a GPU says. Any other failure is that of a GPU which is there.
    const bool absent = status == cudaErrorNoDevice || status == cudaErrorStubLibrary;
    return status == cudaSuccess ? devices : absent ? 0 : -1;
}

static int attribute(enum cudaDeviceAttr which, int ordinal) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, ordinal));
    return value;
}

static void describe(int ordinal, device_facts *facts) {
    struct cudaDeviceProp properties = {0};
    check(cudaGetDeviceProperties(&properties, ordinal));
    facts->device = (tilemark_device){TILEMARK_CUDA, 10 * properties.major + properties.minor,
                                      properties.multiProcessorCount, properties.sharedMemPerBlockOptin,
                                      (size_t)properties.l2CacheSize};
    snprintf(facts->name, sizeof facts->name, "%s", properties.name);
    facts->clock_mhz = attribute(cudaDevAttrClockRate, ordinal) / 1e3;
    facts->memory_clock_mhz = attribute(cudaDevAttrMemoryClockRate, ordinal) / 1e3;
    facts->is_integrated = properties.integrated;
    gpu.can_pin = properties.persistingL2CacheMaxSize > 0;
    facts->memory_bus_bits = properties.memoryBusWidth;
    facts->memory_bytes = (double)properties.totalGlobalMem;
    check(cudaDeviceGetPCIBusId(facts->pci_id, sizeof facts->pci_id, ordinal));
    check(cudaRuntimeGetVersion(&facts->cuda_version));
    check(cudaDriverGetVersion(&facts->driver_cuda_version));
    const libraryPropertyType levels[] = {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL};
    for (int i = 0; i < 3; i++)
        if (cublasGetProperty(levels[i], &facts->cublas_version[i]) != CUBLAS_STATUS_SUCCESS)
            facts->cublas_version[i] = 0;
}

static const char *open_gpu(int ordinal, device_facts *facts, void **stream) {
    check(cudaSetDevice(ordinal));
    describe(ordinal, facts);
    check(cudaStreamCreateWithFlags(&gpu.stream, cudaStreamNonBlocking));
    for (int i = 0; i < MAX_MARKS; i++)
        check(cudaEventCreate(&gpu.marks[i]));
    gpu.filler_bytes = FLUSH_PASSES * facts->device.l2_bytes;
    check(cudaMalloc((void **)&gpu.filler, 2 * gpu.filler_bytes));
    check(cudaMemsetAsync(gpu.filler, 0, 2 * gpu.filler_bytes, gpu.stream));
    // MIG and MPS do not let a process set part of the cache aside.
    if (gpu.can_pin &&
        cudaDeviceGetLimit(&gpu.usual_set_aside, cudaLimitPersistingL2CacheSize) != cudaSuccess) {
        cudaGetLastError();
        gpu.can_pin = false;
    }
    check(cudaMalloc((void **)&gpu.found, sizeof *gpu.found));
    check(cudaHostAlloc((void **)&gpu.released, sizeof *gpu.released, cudaHostAllocMapped));
    if (gpu.released)
        *gpu.released = gpu.ticket;
    *stream = gpu.stream;
    return finish();
}

// This frees everything, and has profilers write out what they hold.
static void close_gpu(void) { check(cudaDeviceReset()); }

// ---- Memory ----

static double free_bytes(void) {
    size_t available = 0, total = 0;
    check(cudaMemGetInfo(&available, &total));
    return (double)available;
}

// Mapping memory takes longer than a small case, so a long run keeps its small blocks, in sizes that are
// powers of two. A short one gets exact sizes, which compute-sanitizer can hold a kernel to.
enum {
    EXACT_ALLOCATIONS = 256,
    MOST_KEPT_BLOCKS = 96,
    LEAST_KEPT_BYTES = 64 << 10,
    MOST_KEPT_BYTES = 8 << 20
};

static struct kept_block {
    void *memory;
    size_t bytes;
    bool is_lent;
} kept[MOST_KEPT_BLOCKS];

static void *allocate_exactly(size_t bytes) {
    void *memory = NULL;
    if (cudaMalloc(&memory, bytes) == cudaSuccess)
        return memory;
    const cudaError_t status = cudaGetLastError();
    check(status == cudaErrorMemoryAllocation ? cudaSuccess : status);
    return NULL;
}

static void *allocate(size_t bytes) {
    static size_t allocations;
    if (++allocations <= EXACT_ALLOCATIONS || bytes > MOST_KEPT_BYTES)
        return allocate_exactly(bytes);
    size_t rounded = LEAST_KEPT_BYTES;
    while (rounded < bytes)
        rounded *= 2;
    for (struct kept_block *block = kept; block < kept + MOST_KEPT_BLOCKS; block++) {
        if (!block->memory)
            *block = (struct kept_block){allocate_exactly(rounded), rounded, false};
        if (block->bytes == rounded && !block->is_lent) {
            block->is_lent = block->memory != NULL;
            return block->memory;
        }
    }
    return allocate_exactly(bytes);
}

static void release(void *memory, size_t bytes) {
    (void)bytes;
    for (struct kept_block *block = kept; block < kept + MOST_KEPT_BLOCKS; block++)
        if (block->memory == memory) {
            block->is_lent = false;
            return;
        }
    check(cudaFree(memory));
}

static void copy(void *to, const void *from, size_t bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, gpu.stream));
    check(cudaStreamSynchronize(gpu.stream));
}

static void lay_out(const region *to, const void *packed) { check(queue_lay_out(gpu.stream, to, packed)); }
static void gather(void *packed, const region *from) { check(queue_gather(gpu.stream, packed, from)); }

static size_t find_change(const region *in, const void *packed, bool ignore_lines) {
    unsigned long long found = UNCHANGED;
    check(cudaMemsetAsync(gpu.found, 0xFF, sizeof found, gpu.stream));
    check(queue_find_change(gpu.stream, in, packed, ignore_lines, gpu.found));
    copy(&found, gpu.found, sizeof found);
    return found;
}

static void redraw(const region *in, void *packed, const redrawing *how) {
    check(queue_redraw(gpu.stream, in, packed, how));
}

static uint64_t screen(const screening *equation) {
    uint64_t finding = NO_SUSPECT;
    check(cudaMemsetAsync(gpu.found, 0xFF, sizeof finding, gpu.stream));
    if (queue_screen(&(tilemark_call){.stream = gpu.stream}, equation, (uint64_t *)gpu.found))
        check(cudaErrorLaunchFailure);
    copy(&finding, gpu.found, sizeof finding);
    return finding;
}

// ---- Time ----

// Lines that were read through a persisting window outlast any flush, and the part of the cache that is set
// aside for them is lost to other variants.
static void unpin_cache(void) {
    if (!gpu.can_pin)
        return;
    const cudaStreamAttrValue no_window = {0};
    size_t set_aside = 0;
    check(cudaStreamSetAttribute(gpu.stream, cudaStreamAttributeAccessPolicyWindow, &no_window));
    check(cudaCtxResetPersistingL2Cache());
    check(cudaDeviceGetLimit(&set_aside, cudaLimitPersistingL2CacheSize));
    if (set_aside != gpu.usual_set_aside)
        check(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, gpu.usual_set_aside));
}

// Writing one filler evicts everything, but the timed call would then pay to write those lines back. Reading
// the other evicts them in turn.
static void flush_cache(void) {
    check(cudaMemsetAsync(gpu.filler, 0, gpu.filler_bytes, gpu.stream));
    check(queue_read(gpu.stream, gpu.filler + gpu.filler_bytes, gpu.filler_bytes, gpu.found));
}

static void hold(void) { check(queue_hold(gpu.stream, gpu.released, ++gpu.ticket, MOST_HOLD_NS)); }
static void resume(void) { *gpu.released = gpu.ticket; }
static void mark(int index) { check(cudaEventRecord(gpu.marks[index], gpu.stream)); }

static double elapsed_us(int from_mark, int to_mark) {
    float elapsed_ms = 0;
    check(cudaEventElapsedTime(&elapsed_ms, gpu.marks[from_mark], gpu.marks[to_mark]));
    return 1e3 * elapsed_ms;
}

static void begin_range(const char *name) { nvtxRangePushA(name); }
static void end_range(void) { nvtxRangePop(); }

const backend cuda_backend = {.count = count,
                              .open = open_gpu,
                              .close = close_gpu,
                              .finish = finish,
                              .free_bytes = free_bytes,
                              .allocate = allocate,
                              .release = release,
                              .copy = copy,
                              .lay_out = lay_out,
                              .gather = gather,
                              .find_change = find_change,
                              .redraw = redraw,
                              .screen = screen,
                              .unpin_cache = unpin_cache,
                              .flush_cache = flush_cache,
                              .hold = hold,
                              .resume = resume,
                              .mark = mark,
                              .elapsed_us = elapsed_us,
                              .begin_range = begin_range,
                              .end_range = end_range};
