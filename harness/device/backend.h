// What the runner needs from a kind of device. A worker opens one device, so a backend's state is its own.
#pragma once

#include "redrawing.h"
#include "region.h"
#include "screening.h"
#include "tilemark.h"

#include <stdbool.h>

// What a worker finds out about its device. It holds no pointers. A number that is not known is zero.
typedef struct device_facts {
    tilemark_device device; // As it really is, whatever --as-arch says.
    char name[256];
    int cores;          // Of the host.
    bool is_integrated; // It shares the host's memory, and its clocks are not reported reliably.
    double clock_mhz, memory_clock_mhz, memory_bus_bits, memory_bytes, power_limit_watts;
    char pci_id[32], driver[96];
    int cuda_version, driver_cuda_version, cublas_version[3];
} device_facts;

enum { MAX_MARKS = 64 };

// A hold must end by itself: the host blocks, and so cannot end it, when a kernel is loaded for its first
// launch, when a variant synchronises, and when the launch queue is full. This is long enough to fill that
// queue.
enum { MOST_HOLD_NS = 20000000 };

// Work is queued on one stream, in order. The first failure is kept, and `finish` reports it.
typedef struct backend {
    // The number of such devices, or -1 if they cannot be counted. With none, it also says why.
    int (*count)(const char **why_none);
    // Returns NULL, or what went wrong.
    const char *(*open)(int ordinal, device_facts *facts, void **stream);
    void (*close)(void);
    // Waits for all work on the device. Returns NULL, or the first failure, which leaves it unusable.
    const char *(*finish)(void);

    double (*free_bytes)(void);
    void *(*allocate)(size_t bytes); // NULL if there is no room.
    void (*release)(void *memory, size_t bytes);
    void (*copy)(void *to, const void *from, size_t bytes); // Either way between host and device. It waits.

    // `packed` is the region's lines without padding, on the device. NULL stands for lines of poison.
    void (*lay_out)(const region *to, const void *packed);
    void (*gather)(void *packed, const region *from);
    // The first byte that differs from what lay_out wrote, or UNCHANGED. It waits.
    size_t (*find_change)(const region *in, const void *packed, bool ignore_lines);
    // Changes the packed numbers, and the same ones in the region.
    void (*redraw)(const region *in, void *packed, const redrawing *how);
    // An element that seems wrong, or NO_SUSPECT. It waits. NULL on the host, where the oracle is as near.
    uint64_t (*screen)(const screening *equation);

    // Undoes whatever a variant did to keep its data in the cache. The device must be idle.
    void (*unpin_cache)(void);
    // Leaves the cache with nothing of a trial's, and nothing to write back.
    void (*flush_cache)(void);
    // Keeps what is queued next from starting until `resume`, or until a short time has passed.
    void (*hold)(void);
    void (*resume)(void);
    void (*mark)(int index);
    double (*elapsed_us)(int from_mark, int to_mark); // After `finish`.

    // Names the work in between for a profiler. NULL where there is none to tell.
    void (*begin_range)(const char *name);
    void (*end_range)(void);
} backend;

extern const backend cuda_backend, host_backend;
