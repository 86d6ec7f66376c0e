// The host as a device. Its work is done by the time that it is queued.
#include "backend.h"

#include "host.h"
#include "platform/emulator/emulator.h"
#include "support/clock.h"

#include <cblas.h>
#include <sanitizer/asan_interface.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Unmapped space on each side of a buffer, so that an access beyond a guard band faults and harms nothing
// else. It is a multiple of every page size.
enum { MOAT_BYTES = 1 << 20 };
// Twice the last-level cache that one core of a large server can use.
enum { FLUSH_BYTES = 64 << 20, CACHE_LINE_BYTES = 64 };

static double marks_s[MAX_MARKS];

static int count(const char **why_none) {
    (void)why_none;
    return 1;
}

static const char *open_host(int ordinal, device_facts *facts, void **stream) {
    (void)ordinal;
    facts->device = emulator_device();
    facts->cores = openblas_get_num_threads();
    facts->memory_bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    host_processor_name(facts->name, sizeof facts->name);
    *stream = NULL;
    return NULL;
}

static void do_nothing(void) {}
static const char *finish(void) { return NULL; }

// ---- Memory ----

static void release(void *memory, size_t bytes) {
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    munmap((char *)memory - MOAT_BYTES, bytes + 2 * MOAT_BYTES);
}

static void *allocate(size_t bytes) {
    char *moat = mmap(NULL, bytes + 2 * MOAT_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (moat == MAP_FAILED)
        return NULL;
    if (mprotect(moat + MOAT_BYTES, bytes, PROT_READ | PROT_WRITE) == 0)
        return moat + MOAT_BYTES;
    release(moat + MOAT_BYTES, bytes);
    return NULL;
}

static void copy(void *to, const void *from, size_t bytes) { memcpy(to, from, bytes); }

// ---- Regions ----

// Guard bands are out of bounds for AddressSanitizer too, which then sees even an unused load.
static void forbid_guard_bands(const region *of) {
    ASAN_POISON_MEMORY_REGION(of->base, of->first);
    ASAN_POISON_MEMORY_REGION(of->base + region_end(of), of->bytes - region_end(of));
}

static void fill_poison(const region *of, size_t start, size_t end) {
    const region local = *of;
    for (size_t at = start; at < end; at++)
        local.base[at] = poison_byte(&local, at);
}

static size_t find_not_poison(const region *in, size_t start, size_t end) {
    for (size_t at = start; at < end; at++)
        if (in->base[at] != poison_byte(in, at))
            return at;
    return UNCHANGED;
}

// Then the lines are not in the order of their addresses.
static bool interleaves(const region *of) {
    return of->entry_lines && of->stride_bytes < (of->entry_lines - 1) * of->pitch_bytes;
}

// Between the lines of such a region.
static size_t find_not_poison_between(const region *in) {
    const size_t end = region_end(in);
    size_t at = find_not_poison(in, 0, in->bytes);
    while (at >= in->first && at < end && packed_place(in, at) != OUTSIDE)
        at = find_not_poison(in, at + in->line_bytes - packed_place(in, at) % in->line_bytes, in->bytes);
    return at;
}

static size_t find_difference(const region *in, size_t start, const char *line) {
    if (memcmp(in->base + start, line, in->line_bytes) == 0)
        return UNCHANGED;
    size_t at = 0;
    while (in->base[start + at] == line[at])
        at++;
    return start + at;
}

static void lay_out(const region *to, const void *packed) {
    ASAN_UNPOISON_MEMORY_REGION(to->base, to->bytes);
    size_t done = 0;
    if (interleaves(to))
        fill_poison(to, done, to->bytes);
    for (size_t line = 0; packed && line < to->lines; line++) {
        const size_t start = line_start(to, line);
        if (!interleaves(to))
            fill_poison(to, done, start);
        memcpy(to->base + start, (const char *)packed + line * to->line_bytes, to->line_bytes);
        done = start + to->line_bytes;
    }
    fill_poison(to, done, to->bytes);
    forbid_guard_bands(to);
}

static void gather(void *packed, const region *from) {
    for (size_t line = 0; line < from->lines; line++)
        memcpy((char *)packed + line * from->line_bytes, from->base + line_start(from, line),
               from->line_bytes);
}

static size_t find_change(const region *in, const void *packed, bool ignore_lines) {
    ASAN_UNPOISON_MEMORY_REGION(in->base, in->bytes);
    size_t found = UNCHANGED, done = 0;
    for (size_t line = 0; (packed || ignore_lines) && line < in->lines && found == UNCHANGED; line++) {
        const size_t start = line_start(in, line);
        if (!interleaves(in))
            found = find_not_poison(in, done, start);
        if (found == UNCHANGED && !ignore_lines)
            found = find_difference(in, start, (const char *)packed + line * in->line_bytes);
        done = start + in->line_bytes;
    }
    if (found == UNCHANGED)
        found = interleaves(in) && done ? find_not_poison_between(in) : find_not_poison(in, done, in->bytes);
    forbid_guard_bands(in);
    return found;
}

__attribute__((always_inline)) static inline void redraw_numbers(const region *in, char *packed,
                                                                 const redrawing *how, size_t bytes) {
    for (size_t at = how->first * bytes, end = at + how->count * bytes; at < end;) {
        char *placed = in->base + line_start(in, at / in->line_bytes) + at % in->line_bytes;
        for (const size_t line_end = (at / in->line_bytes + 1) * in->line_bytes; at < line_end && at < end;
             at += bytes, placed += bytes) {
            uint64_t bits = 0;
            memcpy(&bits, packed + at, bytes);
            bits = redrawn(how, at / bytes, bits);
            memcpy(packed + at, &bits, bytes);
            memcpy(placed, &bits, bytes);
        }
    }
}

static void redraw(const region *in, void *packed, const redrawing *how) {
    if (how->number_bytes == sizeof(uint8_t))
        redraw_numbers(in, packed, how, sizeof(uint8_t));
    else if (how->number_bytes == sizeof(uint16_t))
        redraw_numbers(in, packed, how, sizeof(uint16_t));
    else if (how->number_bytes == sizeof(uint32_t))
        redraw_numbers(in, packed, how, sizeof(uint32_t));
    else
        redraw_numbers(in, packed, how, sizeof(uint64_t));
}

// ---- Time ----

// The filler is written once, so that its pages are its own, and from then on only read.
static void flush_cache(void) {
    static volatile char filler[FLUSH_BYTES];
    for (size_t at = 0; at < FLUSH_BYTES; at += CACHE_LINE_BYTES)
        if (!filler[at])
            filler[at] = 1;
}

static void mark(int index) { marks_s[index] = now_s(); }
static double elapsed_us(int from_mark, int to_mark) { return 1e6 * (marks_s[to_mark] - marks_s[from_mark]); }

const backend host_backend = {.count = count,
                              .open = open_host,
                              .close = do_nothing,
                              .finish = finish,
                              .free_bytes = host_free_bytes,
                              .allocate = allocate,
                              .release = release,
                              .copy = copy,
                              .lay_out = lay_out,
                              .gather = gather,
                              .find_change = find_change,
                              .redraw = redraw,
                              .unpin_cache = do_nothing,
                              .flush_cache = flush_cache,
                              .hold = do_nothing,
                              .resume = do_nothing,
                              .mark = mark,
                              .elapsed_us = elapsed_us};
