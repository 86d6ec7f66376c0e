// The last pass of `split`: computes the results that the guard marked, in plain FP32 from the original
// operands. Usually there are none, and it ends at once.
#include "core/tile_scheduler.cuh"
#include "gemm/split/planes.cuh"
#include "gemm/tiled/tile.cuh"

namespace tilemark::split {
namespace {

using Shape = TileShape<float, Size<TILE, TILE, 16>, Size<64, 32, 16>, 3, 2>;

union Shared {
    Shape::Shared pipeline;
    float results[TILE][TILE];
};

// About where separate dot products, with their strided reads, come to cost as much as the whole tile.
constexpr int MOST_DOT_PRODUCTS = 64;

__device__ int doubt_count(const Doubts &doubts) {
    int count = 0;
#pragma unroll
    for (const int in_group : doubts.counts)
        count += in_group;
    return count;
}

__device__ void repair_by_warp(const Gemm<float> &gemm, int row, int column) {
    const int lane = static_cast<int>(threadIdx.x % 32);
    float sum = 0;
#pragma unroll 8
    for (int64_t k = lane; k < gemm.k; k += 32)
        sum = fmaf(gemm.a(row, k), gemm.b(k, column), sum);
    sum = warp_sum(sum);
    if (lane == 0)
        gemm.store(sum, row, column);
}

// Each warp walks the marks of its own 16 columns.
__device__ void repair_one_by_one(const Gemm<float> &gemm, const Doubts &doubts) {
    static_assert(Shape::THREADS == 32 * Doubts::GROUPS);
    const int group = static_cast<int>(threadIdx.x / 32);
#pragma unroll 1
    for (int word = 64 * group; word < 64 * group + 64 && doubts.counts[group] != 0; word++)
        for (uint32_t marks = doubts.marks[word / 4][word % 4]; marks != 0; marks &= marks - 1)
            repair_by_warp(gemm, Doubts::row_of(word % 4, __ffs(static_cast<int>(marks)) - 1), word / 4);
}

__device__ Gemm<float> tile_of(const Gemm<float> &whole, const Planes &planes, int index) {
    const TilePosition tile = tile_position(index, planes.a.panels, planes.b.panels);
    return whole.from(tile.row * TILE, tile.column * TILE, 0);
}

__device__ void repair_whole_tile(const Gemm<float> &whole, const Planes &planes, int index) {
    Shape::Accumulators sums;
    CoreProduct<Shape::DEPTH>::sum<Shape>(tile_of(whole, planes, index), sums);

    // Scaling on the way out spares the sums from lying in vector order, which would slow the main loop.
    auto &tile = shared_memory<Shared>().results;
    const Seat<Shape> seat;
    __syncthreads();
    sums.for_each(
        [&](float &sum, int i, int j) { tile[seat.column(j)][seat.row(i)] = whole.epilogue.scaled(sum); });
    __syncthreads();

    index = static_cast<int>(opaque(index));
    const Gemm<float> gemm = tile_of(whole, planes, index);
    const int row = static_cast<int>(threadIdx.x % TILE);
#pragma unroll 1
    for (int column = static_cast<int>(threadIdx.x / TILE); column < TILE; column += Shape::THREADS / TILE)
        if (row < gemm.m && column < gemm.n && planes.doubts[index].marked(row, column))
            gemm.finish(tile[column][row], row, column, gemm.c(row, column));
    __syncthreads();
}

__global__ void __launch_bounds__(Shape::THREADS, Shape::BLOCKS_PER_SM)
    repair_marked(Gemm<float> whole, Planes planes) {
    follow_earlier_work();
    bool any = false;
    for (unsigned index = blockIdx.x + threadIdx.x * gridDim.x; index < unsigned(planes.tiles());
         index += Shape::THREADS * gridDim.x)
        any |= doubt_count(planes.doubts[index]) != 0;
    if (!__syncthreads_or(any))
        return;

    for_each_own_tile(planes.tiles(), [&](int index) {
        const Doubts &doubts = planes.doubts[index];
        if (doubt_count(doubts) > MOST_DOT_PRODUCTS)
            repair_whole_tile(whole, planes, index);
        else
            repair_one_by_one(tile_of(whole, planes, index), doubts);
    });
}

} // namespace

const char *repair(const tilemark_call &call, const Gemm<float> &gemm, const Planes &planes) {
    const dim3 grid(least(planes.tiles(), Shape::BLOCKS_PER_SM * call.device->multiprocessors));
    return launch(call, repair_marked, {grid, Shape::THREADS, sizeof(Shared), Start::EARLY}, gemm, planes);
}

} // namespace tilemark::split
