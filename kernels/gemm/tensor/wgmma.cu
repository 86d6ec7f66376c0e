// GEMM in f16, bf16 and tf32 on Hopper's tensor cores.
//
// As in `split`, a block stays on its multiprocessor and takes tile after tile, one thread feeds a ring of
// stages, and two warpgroups multiply. Blocks pair up above each other: each loads half of their common part
// of B for both, which saves a third of the traffic from L2.
#include "gemm/tensor/wgmma.cuh"

#include "core/ring.cuh"
#include "core/tile_scheduler.cuh"
#include "gemm/tensor/direct_store.cuh"
#include "gemm/tensor/wgmma_tile.cuh"

namespace tilemark::tensor {
namespace {

constexpr int STAGES = 4, THREADS = WARPGROUP + CONSUMER_THREADS;
constexpr int PRODUCER_REGISTERS = 40, CONSUMER_REGISTERS = 232;
static_assert(registers_suffice(WARPGROUP, PRODUCER_REGISTERS, CONSUMER_REGISTERS));
constexpr int BAND = 8; // Of pairs, whose tiles together are square.

struct Stage {
    Strip a[WGMMA_ROWS / STRIP_LINES], b[WGMMA_COLUMNS / STRIP_LINES];
};

struct Shared {
    Stage stages[STAGES];
    Strip outgoing[CONSUMERS][2];
    RingBarriers<STAGES> barriers;
};
static_assert(sizeof(Shared) == WGMMA_SHARED_BYTES && WGMMA_ROWS == CONSUMERS * STRIP_LINES &&
              WGMMA_STEP_BYTES == SWIZZLE_BYTES);

template <class T>
struct Job {
    TensorMap<T> a, b;
    TensorMap<ResultOf<T>> c;
    Gemm<T> gemm;
    int blocks; // In a cluster.
    int cluster_rows, tile_columns, tiles, steps;
    bool c_by_tma;

    __device__ int rank() const { return static_cast<int>(blockIdx.x) % blocks; }

    template <class Visit>
    __device__ __forceinline__ void for_each_tile(Visit visit) const {
        const int per_entry = cluster_rows * tile_columns;
        for_each_own_tile(tiles, [&](int index) {
            const TilePosition at =
                tile_position<BAND>(index / blocks % per_entry, cluster_rows, tile_columns);
            visit(TmaCoordinates{(at.row * blocks + rank()) * WGMMA_ROWS, at.column * WGMMA_COLUMNS,
                                 index / blocks / per_entry});
        });
    }
};

template <class T>
TmaMatrix<std::remove_const_t<T>> tma_matrix(View<T> matrix, TmaCoordinates size) {
    return {matrix.data, size, matrix.column_stride, matrix.entry_stride};
}

// How an operand lies in memory: with neighbouring values along k, or in neighbouring lines.
template <class T, bool ALONG_K>
struct OperandLayout {
    static constexpr int BOX_LINES = ALONG_K ? 128 : DEPTH<T>;

    static const char *describe(TensorMap<T> &map, View<const T> operand, int lines, const Gemm<T> &gemm) {
        const int entries = operand.entry_stride == 0 ? 1 : gemm.batch;
        return ALONG_K ? map.describe(tma_matrix(operand.transposed(), {gemm.k, lines, entries}), BOX_LINES)
                       : map.describe(tma_matrix(operand, {lines, gemm.k, entries}), DEPTH<T>);
    }

    // Loads 128 lines.
    static __device__ __forceinline__ void load(Strip *to, const TensorMap<T> &map, int first_line, int k,
                                                int entry, Mbarrier &filled, int blocks) {
#pragma unroll
        for (int line = 0; line < 128; line += BOX_LINES)
            map.load_async(&to[line / STRIP_LINES].bytes[line % STRIP_LINES * SWIZZLE_BYTES],
                           ALONG_K ? TmaCoordinates{k, first_line + line, entry}
                                   : TmaCoordinates{first_line + line, k, entry},
                           filled, blocks);
    }
};

// By one thread.
template <class T, bool A_ALONG_K, bool B_ALONG_K>
__device__ __forceinline__ void feed(const Job<T> &job, Shared &shared) {
    Ring<STAGES> ring(shared.barriers);
    job.for_each_tile([&](TmaCoordinates tile) {
        const int a_entry = job.gemm.a.entry_stride == 0 ? 0 : tile.entry;
        const int b_entry = job.gemm.b.entry_stride == 0 ? 0 : tile.entry;
#pragma unroll 1
        for (int k = 0; k < job.gemm.k; k += DEPTH<T>, ring.advance()) {
            Stage &stage = shared.stages[ring.stage()];
            Mbarrier &filled = ring.wait_until_drained();
            filled.arrive_expecting(sizeof stage);
            OperandLayout<T, A_ALONG_K>::load(stage.a, job.a, tile.row, k, a_entry, filled, 1);
#pragma unroll 1
            for (int line = 128 * job.rank(); line < WGMMA_COLUMNS; line += 128 * job.blocks)
                OperandLayout<T, B_ALONG_K>::load(&stage.b[line / STRIP_LINES], job.b, tile.column + line, k,
                                                  b_entry, filled, job.blocks);
        }
    });
}

template <class T, bool A_ALONG_K>
constexpr bool A_THROUGH_REGISTERS = !WGMMA_TRANSPOSES<T> && !A_ALONG_K;

// While one warpgroup waits here for its products, the other's keep the tensor cores busy.
template <class T, bool A_ALONG_K, bool B_ALONG_K>
__device__ __forceinline__ void multiply_step(Accumulators &sums, Strip &a, const Strip *b, bool accumulate) {
    [[maybe_unused]] float fragments[4][4];
    if constexpr (A_THROUGH_REGISTERS<T, A_ALONG_K>)
#pragma unroll
        for (int i = 0; i < 8; i++) {
            const Vector<2> pair =
                load_vector<2>(&a.at<float>(sums.first_row, 4 * i + Accumulators::lane() % 4));
            fragments[i / 2][i % 2 * 2] = pair[0];
            fragments[i / 2][i % 2 * 2 + 1] = pair[1];
        }
    pin_registers(sums.at);
    wgmma_fence();
#pragma unroll
    for (int quarter = 0; quarter < 4; quarter++)
        if constexpr (A_THROUGH_REGISTERS<T, A_ALONG_K>)
            wgmma_swizzled(sums.at, fragments[quarter], SwizzledOperand<true>(b), quarter,
                           accumulate || quarter > 0);
        else
            wgmma_swizzled<T>(sums.at, SwizzledOperand<A_ALONG_K>(&a), SwizzledOperand<B_ALONG_K>(b), quarter,
                              accumulate || quarter > 0);
    wgmma_commit();
    wgmma_wait<0>();
    pin_registers(sums.at);
}

template <class T, bool A_ALONG_K, bool B_ALONG_K>
__device__ __forceinline__ void multiply_tiles(const Job<T> &job, Shared &shared) {
    // The shuffle tells the compiler that this is the same across the warp, as the descriptors must be.
    const int consumer = __shfl_sync(WHOLE_WARP, static_cast<int>(threadIdx.x) / WARPGROUP - 1, 0);
    Ring<STAGES> ring(shared.barriers);
    Accumulators sums(A_THROUGH_REGISTERS<T, A_ALONG_K>);
    job.for_each_tile([&](TmaCoordinates corner) {
#pragma unroll 1
        for (int step = 0; step < job.steps; step++, ring.advance()) {
            Stage &stage = shared.stages[ring.stage()];
            ring.wait_until_filled();
            multiply_step<T, A_ALONG_K, B_ALONG_K>(sums, stage.a[consumer], stage.b, step > 0);
            ring.report_drained_to_cluster(job.blocks);
        }
        corner.row += consumer * STRIP_LINES;
        if (job.c_by_tma)
            store_by_tma(sums, job.gemm.epilogue, job.c, corner, shared.outgoing[consumer]);
        else
            store_directly(sums, job.gemm.entry(corner.entry)
                                     .from(corner.row + sums.first_row,
                                           corner.column + Accumulators::first_column(), 0));
    });
    wait_for_tma_stores<0>();
}

template <class T, bool A_ALONG_K, bool B_ALONG_K>
__global__ void __launch_bounds__(THREADS, 1) tensor_wgmma(const __grid_constant__ Job<T> job) {
    auto &shared = shared_memory<Shared>();
    shared.barriers.initialise(1, job.blocks);
    sync_cluster();
    follow_earlier_work();

    // Neither block may exit while the other can still arrive at its barriers.
    if (threadIdx.x < WARPGROUP) {
        shrink_registers_to<PRODUCER_REGISTERS>();
        if (threadIdx.x == 0)
            feed<T, A_ALONG_K, B_ALONG_K>(job, shared);
        __syncwarp();
        sync_cluster();
    } else {
        grow_registers_to<CONSUMER_REGISTERS>();
        multiply_tiles<T, A_ALONG_K, B_ALONG_K>(job, shared);
        sync_cluster();
    }
}

template <class T>
Job<T> job_for(const Gemm<T> &gemm, const Signature &size, const tilemark_device &device) {
    Job<T> job{};
    job.gemm = gemm;
    job.blocks = least(blocks_per_cluster(size, device), LARGEST_CLUSTER);
    job.cluster_rows = ceil_div(gemm.m, job.blocks * WGMMA_ROWS);
    job.tile_columns = ceil_div(gemm.n, WGMMA_COLUMNS);
    job.tiles = job.blocks * job.cluster_rows * job.tile_columns * gemm.batch;
    job.steps = ceil_div(gemm.k, DEPTH<T>);
    job.c_by_tma = writable_by_tma(size) && !gemm.bias.exists();
    return job;
}

template <class T, bool A_ALONG_K, bool B_ALONG_K>
const char *launch_tiles(const tilemark_call &call, const Gemm<T> &gemm, const Signature &size) {
    Job<T> job = job_for(gemm, size, *call.device);
    const int resident = call.device->multiprocessors / job.blocks * job.blocks;
    const char *failure = OperandLayout<T, A_ALONG_K>::describe(job.a, gemm.a, gemm.m, gemm);
    failure =
        failure ? failure : OperandLayout<T, B_ALONG_K>::describe(job.b, gemm.b.transposed(), gemm.n, gemm);
    if (!failure && job.c_by_tma)
        failure = job.c.describe(tma_matrix(gemm.c, {gemm.m, gemm.n, gemm.batch}), DEPTH<ResultOf<T>>);
    const LaunchShape shape{dim3(least(job.tiles, resident)), THREADS, sizeof(Shared), Start::EARLY,
                            static_cast<unsigned>(job.blocks)};
    return failure ? failure : launch(call, tensor_wgmma<T, A_ALONG_K, B_ALONG_K>, shape, job);
}

} // namespace

template <class T>
const char *run_wgmma(const tilemark_call &call, const Gemm<T> &gemm, const Signature &size) {
    const bool a_along_k = gemm.a.transposed().has_aligned_columns();
    if constexpr (WGMMA_TRANSPOSES<T>)
        if (!gemm.b.has_aligned_columns())
            return (a_along_k ? launch_tiles<T, true, false> : launch_tiles<T, false, false>)(call, gemm,
                                                                                              size);
    return (a_along_k ? launch_tiles<T, true, true> : launch_tiles<T, false, true>)(call, gemm, size);
}

template const char *run_wgmma(const tilemark_call &, const Gemm<Tf32> &, const Signature &);
template const char *run_wgmma(const tilemark_call &, const Gemm<Half> &, const Signature &);
template const char *run_wgmma(const tilemark_call &, const Gemm<BFloat> &, const Signature &);

} // namespace tilemark::tensor
