// The scheduler. Each warp runs as far as it can before the next one starts, the harshest order for a
// kernel that lacks a barrier.
#include "block.hpp"

#include "emulator.h"
#include "fiber.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <memory>

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {
namespace {

constexpr unsigned MAX_THREADS = 1024, MAX_BLOCK_Z = 64, MAX_GRID_X = 0x7fffffff, MAX_GRID_YZ = 65535;
constexpr size_t SHARED_ALIGNMENT = 1024;
constexpr const char *BARRIER_IN_A_BRANCH = "only some threads of a block reach a __syncthreads()";

void thread_body();

using Group = std::vector<std::function<void()>>;

struct Thread {
    Fiber fiber{thread_body};
    bool live = false;
    const unsigned *watched = nullptr; // It sleeps while this word equals `seen`.
    unsigned seen = 0;
    Group open_group;
    std::deque<Group> closed_groups;
};

// Threads that have exited no longer count, as on the hardware.
struct Barrier {
    unsigned live = 0, arrived = 0, round = 0;

    void release_if_complete() {
        if (arrived == live) {
            arrived = 0;
            round++;
        }
    }
    void wait() {
        const unsigned joined = round;
        arrived++;
        release_if_complete();
        if (round == joined)
            wait_for_change(round);
    }
    void drop_out() {
        live--;
        release_if_complete();
    }
};

// Votes and offers alternate between two places, so that the next round cannot overwrite what this one reads.
struct Warp {
    Barrier barrier;
    Offer offers[2][WARP];
};

Fiber scheduler;
Thread *threads[MAX_THREADS]; // Kept between launches, because stacks are slow to set up.
Warp warps[MAX_THREADS / WARP];
Barrier block_wide;
Site awaited_site; // Of the threads that are at that barrier. Its line is zero if it is not aligned.
int votes[2];
unsigned running;
unsigned char *shared;
const std::function<void()> *current_kernel;
bool reversed;

void thread_body() {
    for (;;) {
        (*current_kernel)();
        Thread &self = *threads[running];
        if (block_wide.arrived > 0 && awaited_site.line != 0)
            fault(BARRIER_IN_A_BRANCH);
        self.live = false;
        self.open_group.clear();
        self.closed_groups.clear();
        block_wide.drop_out();
        warps[running / WARP].barrier.drop_out();
        self.fiber.pass_turn_to(scheduler);
    }
}

uint64_t volume(dim3 size) { return uint64_t{size.x} * size.y * size.z; }
uint64_t in_order(uint64_t i, uint64_t count) { return reversed ? count - 1 - i : i; }
dim3 position(uint64_t index, dim3 size) {
    return {unsigned(index % size.x), unsigned(index / size.x % size.y), unsigned(index / size.x / size.y)};
}

// Gives a turn to each lane that can use one. Returns whether any could.
bool step_warp(unsigned warp, unsigned thread_count) {
    bool moved = false;
    for (unsigned i = 0; i < WARP; i++) {
        running = warp * WARP + in_order(i, WARP);
        Thread *thread = running < thread_count ? threads[running] : nullptr;
        if (!thread || !thread->live || (thread->watched && *thread->watched == thread->seen))
            continue;
        thread->watched = nullptr;
        threadIdx = position(running, blockDim);
        scheduler.pass_turn_to(thread->fiber);
        moved = true;
    }
    return moved;
}

void run_block(unsigned thread_count) {
    for (unsigned i = 0; i < thread_count; i++) {
        if (!threads[i])
            threads[i] = new Thread;
        threads[i]->live = true;
        block_wide.live++;
        warps[i / WARP].barrier.live++;
    }
    const unsigned warp_count = (thread_count + WARP - 1) / WARP;
    while (block_wide.live > 0) {
        bool moved = false;
        for (unsigned i = 0; i < warp_count; i++)
            while (step_warp(in_order(i, warp_count), thread_count))
                moved = true;
        if (!moved)
            fault("deadlock: every thread of the block is waiting");
    }
}

} // namespace

const char *run_grid(const tilemark_device &device, dim3 grid, dim3 block, size_t shared_bytes,
                     const std::function<void()> &kernel) {
    if (volume(block) == 0 || volume(block) > MAX_THREADS || block.z > MAX_BLOCK_Z)
        return "invalid launch: the block is empty or too large";
    if (volume(grid) == 0 || grid.x > MAX_GRID_X || grid.y > MAX_GRID_YZ || grid.z > MAX_GRID_YZ)
        return "invalid launch: the grid is empty or too large";
    void *memory = nullptr;
    if (shared_bytes > device.shared_bytes || posix_memalign(&memory, SHARED_ALIGNMENT, shared_bytes) != 0)
        return "invalid launch: too much shared memory";

    shared = static_cast<unsigned char *>(memory);
    current_kernel = &kernel;
    gridDim = grid;
    blockDim = block;
    for (uint64_t i = 0; i < volume(grid); i++) {
        blockIdx = position(in_order(i, volume(grid)), grid);
        std::memset(shared, 0xff, shared_bytes); // NaN in every floating-point format.
        run_block(volume(block));
    }
    std::free(memory);
    return nullptr;
}

void fault(const char *what) {
    std::fprintf(stderr, "emulator: %s (block %u,%u,%u, thread %u,%u,%u)\n", what, blockIdx.x, blockIdx.y,
                 blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z);
    std::abort();
}

void require_alignment(const void *address, size_t bytes) {
    if (reinterpret_cast<uintptr_t>(address) % bytes != 0)
        fault("misaligned address");
}

unsigned char *shared_base() { return shared; }
int lane() { return static_cast<int>(running % WARP); }

int block_barrier(bool vote, const Site *site) {
    const Site own = site ? *site : Site{"", 0};
    if (block_wide.arrived == 0)
        awaited_site = own;
    if (own.line != awaited_site.line || std::strcmp(own.file, awaited_site.file) != 0)
        fault("threads of a block wait at different __syncthreads()");
    if (site && block_wide.live != volume(blockDim))
        fault(BARRIER_IN_A_BRANCH);
    int &tally = votes[block_wide.round % 2];
    tally = (block_wide.arrived == 0 ? 0 : tally) + vote;
    block_wide.wait();
    return tally;
}

const Offer *warp_exchange(const void *offer, size_t bytes) {
    Warp &warp = warps[running / WARP];
    Offer *offers = warp.offers[warp.barrier.round % 2];
    std::memcpy(offers[lane()].bytes, offer, bytes);
    warp.barrier.wait();
    return offers;
}

void wait_for_change(const unsigned &word) {
    Thread &self = *threads[running];
    self.watched = &word;
    self.seen = word;
    self.fiber.pass_turn_to(scheduler);
}

void defer(std::function<void()> work) { threads[running]->open_group.push_back(std::move(work)); }

void close_deferred_group() {
    Thread &self = *threads[running];
    self.closed_groups.emplace_back().swap(self.open_group);
}

void finish_deferred_groups(size_t groups_left) {
    for (auto &groups = threads[running]->closed_groups; groups.size() > groups_left; groups.pop_front())
        for (const auto &work : groups.front())
            work();
}

} // namespace emulator

void emulator_set_order(emulator_order order) { emulator::reversed = order == EMULATOR_REVERSE; }
