// The third pass of `split`: three FP16 products on Hopper's tensor cores, and the guard on each result.
//
// A block stays on its multiprocessor and takes tile after tile. One thread feeds a ring of stages through
// TMA; two warpgroups each multiply 64 columns. The instruction's rows are C's columns.
#include "core/accumulator_tile.cuh"
#include "core/ring.cuh"
#include "core/tile_scheduler.cuh"
#include "gemm/split/planes.cuh"

namespace tilemark::split {
namespace {

constexpr int STAGES = 3, THREADS = WARPGROUP + CONSUMER_THREADS;
constexpr int PRODUCER_REGISTERS = 40, CONSUMER_REGISTERS = 232;
static_assert(registers_suffice(WARPGROUP, PRODUCER_REGISTERS, CONSUMER_REGISTERS));

// A multiplying thread's results: 8 runs of four rows, in 2 columns.
using Results = AccumulatorTile<32, 16, 2, 1, 8>;

struct Shared {
    struct {
        Slab a, b;
    } stages[STAGES];
    Results::Turntable turntables[CONSUMER_THREADS / 32];
    RingBarriers<STAGES> barriers;
    bool hopeless[STAGES]; // The stage is empty and stands for a whole tile, which is left to the repair.
};

template <class Visit>
__device__ __forceinline__ void for_each_tile(const Planes &planes, Visit visit) {
    for_each_own_tile(planes.tiles(), [&](int index) {
        visit(index, tile_position(index, planes.a.panels, planes.b.panels));
    });
}

// By one warp. A line with an Inf or NaN has the whole tile recomputed, so its product would be wasted.
__device__ __forceinline__ bool is_hopeless(const Planes &planes, TilePosition tile) {
    static_assert(TILE == 4 * 32);
    const int64_t own = 4 * (threadIdx.x % 32);
    const Vector<4> rows = load_vector<4>(planes.a.unscale + int64_t{tile.row} * TILE + own);
    const Vector<4> columns = load_vector<4>(planes.b.unscale + int64_t{tile.column} * TILE + own);
    bool any = false;
#pragma unroll
    for (int i = 0; i < 4; i++)
        any |= !(rows[i] > 0 && columns[i] > 0);
    return __any_sync(WHOLE_WARP, any) != 0;
}

// Blocks share their operands through L2 only while they are at about the same k. Over long tiles they drift
// apart, so each waits for the others to finish the wave. The wait is bounded: nothing depends on it.
// On an H100 this saves 4% at 8192 cubed and 29% at 16384.
__device__ __forceinline__ void keep_pace(const Planes &planes, int index) {
    constexpr int SHORTEST_PACED_STEPS = 96, MOST_POLLS = 64;
    const auto finished = static_cast<unsigned>(index) - blockIdx.x;
    if (planes.steps < SHORTEST_PACED_STEPS || finished == 0)
        return;
    atomicAdd(planes.tiles_fed, 1);
    for (int poll = 0;
         poll < MOST_POLLS && atomicAdd(planes.tiles_fed, 0) < least(finished, planes.tiles() - gridDim.x);
         poll++) {
    }
}

// By one warp, whose first lane starts the copies.
__device__ __forceinline__ void feed(const Planes &planes, Shared &shared) {
    Ring<STAGES> ring(shared.barriers);
    for_each_tile(planes, [&](int index, TilePosition tile) {
        const bool hopeless = is_hopeless(planes, tile);
        if (threadIdx.x == 0)
            keep_pace(planes, index);
        const Slab *a = planes.a.slabs + int64_t{tile.row} * planes.steps;
        const Slab *b = planes.b.slabs + int64_t{tile.column} * planes.steps;
#pragma unroll 1
        for (int step = 0; threadIdx.x == 0 && step < (hopeless ? 1 : planes.steps); step++, ring.advance()) {
            Mbarrier &filled = ring.wait_until_drained();
            shared.hopeless[ring.stage()] = hopeless;
            filled.arrive_expecting(hopeless ? 0 : 2 * sizeof(Slab));
            if (!hopeless) {
                copy_bulk_async(&shared.stages[ring.stage()].a, a + step, sizeof(Slab), filled);
                copy_bulk_async(&shared.stages[ring.stage()].b, b + step, sizeof(Slab), filled);
            }
        }
    });
}

// Sums high x high + (high x low + low x high) / 2048 over all of k. Tensor cores truncate as they add, so
// each step's high x high goes to the CUDA cores, while the cross terms keep the tensor cores busy. Those are
// 2048 times smaller, and can stay where they are.
__device__ __forceinline__ Results sum_tile(int steps, int first_column, Shared &shared, Ring<STAGES> &ring) {
    constexpr int CHUNK_BYTES = TILE * sizeof(Chunk), LOW = offsetof(Slab, low);
    float sums[64] = {}, leading[64] = {}, cross[64] = {};
    for (int step = 0; step < steps; step++, ring.advance()) {
        // The shuffle keeps the descriptors in uniform registers. Without it they are worked out by every
        // lane, which costs 1% at 4096 cubed and 7% at 16384.
        const auto &stage = shared.stages[__shfl_sync(WHOLE_WARP, ring.stage(), 0)];
        const SharedOperand columns(&stage.b.high[0][first_column], CHUNK_BYTES);
        const SharedOperand rows(&stage.a.high[0][0], CHUNK_BYTES);
        ring.wait_until_filled();
        pin_registers(leading);
        pin_registers(cross);
        wgmma_fence();
#pragma unroll
        for (int at = 0; at < LOW; at += 2 * CHUNK_BYTES)
            wgmma_f16(leading, columns + at, rows + at, at != 0);
        wgmma_commit();
#pragma unroll
        for (int at = 0; at < LOW; at += 2 * CHUNK_BYTES) {
            wgmma_f16(cross, columns + at, rows + (LOW + at), true);
            wgmma_f16(cross, columns + (LOW + at), rows + at, true);
        }
        wgmma_commit();

        wgmma_wait<1>();
        pin_registers(leading);
#pragma unroll
        for (int i = 0; i < 64; i++)
            sums[i] += leading[i];
        wgmma_wait<0>();
        pin_registers(cross);
        ring.report_drained();
    }
    Results results;
    results.for_each([&](float &result, int i, int j) {
        const int slot = accumulator_of(i, j);
        result = fmaf(cross[slot], 1 / LOW_SCALE, sums[slot]);
    });
    return results;
}

// Undoes the scaling, and sets bit i of marks[j] for each result that may be short of FP32's
// accuracy: its sum is under its lines' floor, or the inverse scale is not a finite, non-zero float.
__device__ __forceinline__ void unscale_and_judge(const Planes &planes, int row, int column, Results &results,
                                                  uint32_t (&marks)[2]) {
    const float *row_unscale = planes.a.unscale + row, *row_floor = planes.a.floor + row;
    const float *column_unscale = planes.b.unscale + column, *column_floor = planes.b.floor + column;
    marks[0] = marks[1] = 0;
    results.for_each([&](float &result, int i, int j) {
        const int quad = Results::row(i / 4 * 4);
        const float unscale = load_vector<4>(row_unscale + quad)[i % 4] * column_unscale[Results::column(j)];
        const float floor = load_vector<4>(row_floor + quad)[i % 4] + column_floor[Results::column(j)];
        const bool sound = (fabsf(result) >= floor) & (unscale > 0) & (unscale < INFINITY);
        marks[j] |= sound ? 0 : 1U << i;
        result *= unscale;
    });
}

// The slow way out, for a warp with marks: stores the other results, and leaves the marked ones for repair.
// Returns how many the thread left.
__device__ __forceinline__ int store_around_marks(const Gemm<float> &corner, Results &results,
                                                  uint32_t (&marks)[2]) {
    results.store_where<1>(corner, [&](int i, int j) { return (marks[j] >> i & 1) == 0; });
    const int rows = corner.m <= 0 ? 0 : corner.m / 16 * 4 + least(corner.m % 16, 4);
#pragma unroll
    for (int j = 0; j < 2; j++)
        marks[j] &= Results::column(j) >= corner.n ? 0 : rows >= 32 ? ~0U : (1U << rows) - 1;
    return __popc(marks[0]) + __popc(marks[1]);
}

__device__ __forceinline__ void multiply_tiles(const Gemm<float> &gemm, const Planes &planes,
                                               Shared &shared) {
    const int thread = static_cast<int>(threadIdx.x) - WARPGROUP, warp = thread / 32, lane = thread % 32;
    // The shuffle tells the compiler that this is the same across the warp, as the descriptors must be.
    const int first_column = __shfl_sync(WHOLE_WARP, thread / WARPGROUP, 0) * (TILE / CONSUMERS);
    const int own_column = 16 * warp + lane / 4, word = lane % 4;
    Ring<STAGES> ring(shared.barriers);
    for_each_tile(planes, [&](int index, TilePosition tile) {
        Doubts &doubts = planes.doubts[index];
        ring.wait_until_filled();
        if (__any_sync(WHOLE_WARP, shared.hopeless[ring.stage()]) != 0) {
            ring.report_drained();
            ring.advance();
            if (lane == 0)
                doubts.counts[warp] = Doubts::WHOLE_GROUP;
            return;
        }

        Results results = sum_tile(planes.steps, first_column, shared, ring);
        const int row = tile.row * TILE + Doubts::row_of(word, 0), column = tile.column * TILE + own_column;
        uint32_t marks[2];
        unscale_and_judge(planes, row, column, results, marks);

        int left = 0;
        if (__any_sync(WHOLE_WARP, (marks[0] | marks[1]) != 0)) {
            left = warp_sum(store_around_marks(gemm.from(row, column, 0), results, marks));
            doubts.marks[own_column][word] = marks[0];
            doubts.marks[own_column + Results::column(1)][word] = marks[1];
        } else {
            results.store(gemm.from(tile.row * TILE, column - lane / 4, 0), word, lane / 4,
                          shared.turntables[warp]);
        }
        if (lane == 0)
            doubts.counts[warp] = left;
    });
}

__global__ void __launch_bounds__(THREADS, 1) split_product(Gemm<float> gemm, Planes planes) {
    auto &shared = shared_memory<Shared>();
    shared.barriers.initialise(1);
    follow_earlier_work();

    if (threadIdx.x < WARPGROUP) {
        shrink_registers_to<PRODUCER_REGISTERS>();
        if (threadIdx.x < 32)
            feed(planes, shared);
    } else {
        grow_registers_to<CONSUMER_REGISTERS>();
        multiply_tiles(gemm, planes, shared);
    }
}

} // namespace

size_t product_shared_bytes() { return sizeof(Shared); }

const char *multiply(const tilemark_call &call, const Gemm<float> &gemm, const Planes &planes) {
    const dim3 grid(least(planes.tiles(), call.device->multiprocessors));
    return launch(call, split_product, {grid, THREADS, sizeof(Shared), Start::EARLY}, gemm, planes);
}

} // namespace tilemark::split
