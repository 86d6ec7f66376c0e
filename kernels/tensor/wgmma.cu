// GEMM in f16, bf16 and tf32 on Hopper's tensor cores.
//
// As in `split`, a block stays on its multiprocessor and takes tile after tile, one thread feeds a ring of
// stages, and two warpgroups multiply. Blocks pair up above each other: each loads half of their common part
// of B for both, which saves a third of the traffic from L2.
#include "tensor/wgmma.cuh"

#include "common/epilogue.cuh"
#include "common/ring.cuh"
#include "tensor/direct_store.cuh"
#include "tensor/wgmma_tile.cuh"

namespace tilemark::tensor {
namespace {

constexpr int STAGES = 4, THREADS = WARPGROUP + MULTIPLYING_THREADS;
constexpr int FEEDER_REGISTERS = 40, MULTIPLIER_REGISTERS = 232;
static_assert(registers_suffice(WARPGROUP, FEEDER_REGISTERS, MULTIPLIER_REGISTERS));
constexpr int BAND = 8; // Of pairs, whose tiles together are square.

struct Stage {
    Strip a[WGMMA_ROWS / STRIP_LINES], b[WGMMA_COLUMNS / STRIP_LINES];
};

struct Shared {
    Stage stages[STAGES];
    Strip outgoing[MULTIPLIERS][2];
    RingBarriers<STAGES> barriers;
};
static_assert(sizeof(Shared) == WGMMA_SHARED_BYTES && WGMMA_ROWS == MULTIPLIERS * STRIP_LINES);

template <class T>
struct Job {
    BoxMap<T> a, b, c;
    Gemm<T> gemm;
    int blocks; // In a cluster.
    int cluster_rows, tile_columns, tiles, steps;
    bool c_in_boxes;

    __device__ int rank() const { return static_cast<int>(blockIdx.x) % blocks; }

    template <class Visit>
    __device__ __forceinline__ void for_each_tile(Visit visit) const {
        const int per_entry = cluster_rows * tile_columns;
        for (int index = static_cast<int>(blockIdx.x); index < tiles; index += static_cast<int>(gridDim.x)) {
            const TilePosition at =
                tile_position<BAND>(index / blocks % per_entry, cluster_rows, tile_columns);
            visit(BoxCorner{(at.row * blocks + rank()) * WGMMA_ROWS, at.column * WGMMA_COLUMNS,
                            index / blocks / per_entry});
        }
    }
};

// How an operand lies in memory: with neighbouring values along k, or in neighbouring lines.
template <class T, bool ALONG_K>
struct Lie {
    static constexpr int BOX_LINES = ALONG_K ? 128 : DEPTH<T>;

    static const char *describe(BoxMap<T> &map, View<const T> operand, int lines, const Gemm<T> &gemm) {
        const int entries = operand.entry_stride == 0 ? 1 : gemm.batch;
        return ALONG_K ? map.describe(operand.transposed(), {gemm.k, lines, entries}, BOX_LINES, true)
                       : map.describe(operand, {lines, gemm.k, entries}, DEPTH<T>, true);
    }

    // Loads 128 lines.
    static __device__ __forceinline__ void load(Strip *to, const BoxMap<T> &map, int first_line, int k,
                                                int entry, AsyncBarrier &filled, int blocks) {
#pragma unroll
        for (int line = 0; line < 128; line += BOX_LINES)
            map.load_async(&to[line / STRIP_LINES].bytes[line % STRIP_LINES * BOX_BYTES],
                           ALONG_K ? BoxCorner{k, first_line + line, entry}
                                   : BoxCorner{first_line + line, k, entry},
                           filled, blocks);
    }
};

// By one thread.
template <class T, bool A_ALONG_K, bool B_ALONG_K>
__device__ __forceinline__ void feed(const Job<T> &job, Shared &shared) {
    Ring<STAGES> ring(shared.barriers);
    job.for_each_tile([&](BoxCorner tile) {
        const int a_entry = job.gemm.a.entry_stride == 0 ? 0 : tile.entry;
        const int b_entry = job.gemm.b.entry_stride == 0 ? 0 : tile.entry;
#pragma unroll 1
        for (int k = 0; k < job.gemm.k; k += DEPTH<T>, ring.advance()) {
            Stage &stage = shared.stages[ring.stage()];
            AsyncBarrier &filled = ring.wait_until_drained();
            filled.arrive_expecting(sizeof stage);
            Lie<T, A_ALONG_K>::load(stage.a, job.a, tile.row, k, a_entry, filled, 1);
#pragma unroll 1
            for (int line = 128 * job.rank(); line < WGMMA_COLUMNS; line += 128 * job.blocks)
                Lie<T, B_ALONG_K>::load(&stage.b[line / STRIP_LINES], job.b, tile.column + line, k, b_entry,
                                        filled, job.blocks);
        }
    });
}

template <class T, bool A_ALONG_K>
constexpr bool A_THROUGH_REGISTERS = sizeof(T) == 4 && !A_ALONG_K;

// While one warpgroup waits here for its products, the other's keep the tensor cores busy.
template <class T, bool A_ALONG_K, bool B_ALONG_K>
__device__ __forceinline__ void multiply_step(Sums &sums, Strip &a, const Strip *b, bool accumulate) {
    [[maybe_unused]] float fragments[4][4];
    if constexpr (A_THROUGH_REGISTERS<T, A_ALONG_K>)
#pragma unroll
        for (int i = 0; i < 8; i++) {
            const Vector<2> pair = load_vector<2>(&a.at<float>(sums.first_row, 4 * i + Sums::lane() % 4));
            fragments[i / 2][i % 2 * 2] = pair[0];
            fragments[i / 2][i % 2 * 2 + 1] = pair[1];
        }
    pin_registers(sums.at);
    begin_products();
#pragma unroll
    for (int quarter = 0; quarter < 4; quarter++)
        if constexpr (A_THROUGH_REGISTERS<T, A_ALONG_K>)
            wgmma_boxes(sums.at, fragments[quarter], BoxOperand<true>(b), quarter, accumulate || quarter > 0);
        else
            wgmma_boxes<T>(sums.at, BoxOperand<A_ALONG_K>(&a), BoxOperand<B_ALONG_K>(b), quarter,
                           accumulate || quarter > 0);
    commit_products();
    wait_for_products<0>();
    pin_registers(sums.at);
}

template <class T, bool A_ALONG_K, bool B_ALONG_K>
__device__ __forceinline__ void multiply_tiles(const Job<T> &job, Shared &shared) {
    // The shuffle tells the compiler that this is the same across the warp, as the descriptors must be.
    const int multiplier = __shfl_sync(WHOLE_WARP, static_cast<int>(threadIdx.x) / WARPGROUP - 1, 0);
    Ring<STAGES> ring(shared.barriers);
    Sums sums(A_THROUGH_REGISTERS<T, A_ALONG_K>);
    job.for_each_tile([&](BoxCorner corner) {
#pragma unroll 1
        for (int step = 0; step < job.steps; step++, ring.advance()) {
            Stage &stage = shared.stages[ring.stage()];
            ring.wait_until_filled();
            multiply_step<T, A_ALONG_K, B_ALONG_K>(sums, stage.a[multiplier], stage.b, step > 0);
            ring.report_drained_to_cluster(job.blocks);
        }
        corner.row += multiplier * STRIP_LINES;
        if (job.c_in_boxes)
            store_in_boxes(sums, job.gemm.alpha, job.c, corner, shared.outgoing[multiplier]);
        else
            store_directly(sums,
                           job.gemm.entry(corner.entry)
                               .from(corner.row + sums.first_row, corner.column + Sums::first_column(), 0));
    });
    wait_for_box_stores<0>();
}

template <class T, bool A_ALONG_K, bool B_ALONG_K>
__global__ void __launch_bounds__(THREADS, 1) tensor_wgmma(const __grid_constant__ Job<T> job) {
    auto &shared = shared_memory<Shared>();
    shared.barriers.initialise(1, job.blocks);
    sync_cluster();
    follow_earlier_work();

    // Neither block may exit while the other can still arrive at its barriers.
    if (threadIdx.x < WARPGROUP) {
        shrink_registers_to<FEEDER_REGISTERS>();
        if (threadIdx.x == 0)
            feed<T, A_ALONG_K, B_ALONG_K>(job, shared);
        __syncwarp();
        sync_cluster();
    } else {
        grow_registers_to<MULTIPLIER_REGISTERS>();
        multiply_tiles<T, A_ALONG_K, B_ALONG_K>(job, shared);
        sync_cluster();
    }
}

template <class T>
Job<T> job_for(const Gemm<T> &gemm, const tilemark_device &device) {
    Job<T> job{};
    job.gemm = gemm;
    job.blocks = least(blocks_per_cluster(gemm, device), LARGEST_CLUSTER);
    job.cluster_rows = ceil_div(gemm.m, job.blocks * WGMMA_ROWS);
    job.tile_columns = ceil_div(gemm.n, WGMMA_COLUMNS);
    job.tiles = job.blocks * job.cluster_rows * job.tile_columns * gemm.batch;
    job.steps = ceil_div(gemm.k, DEPTH<T>);
    job.c_in_boxes = writable_in_boxes(gemm);
    return job;
}

template <class T, bool A_ALONG_K, bool B_ALONG_K>
const char *launch_tiles(const tilemark_call &call, const Gemm<T> &gemm) {
    Job<T> job = job_for(gemm, *call.device);
    const int resident = call.device->multiprocessors / job.blocks * job.blocks;
    const char *failure = Lie<T, A_ALONG_K>::describe(job.a, gemm.a, gemm.m, gemm);
    failure = failure ? failure : Lie<T, B_ALONG_K>::describe(job.b, gemm.b.transposed(), gemm.n, gemm);
    if (!failure && job.c_in_boxes)
        failure = job.c.describe(gemm.c.read_only(), {gemm.m, gemm.n, gemm.batch}, DEPTH<T>, false);
    const LaunchShape shape{dim3(least(job.tiles, resident)), THREADS, sizeof(Shared), Start::EARLY,
                            static_cast<unsigned>(job.blocks)};
    return failure ? failure : launch(call, tensor_wgmma<T, A_ALONG_K, B_ALONG_K>, shape, job);
}

} // namespace

template <class T>
const char *run_wgmma(const tilemark_call &call, const Gemm<T> &gemm) {
    const bool a_along_k = gemm.a.transposed().has_aligned_columns();
    if constexpr (sizeof(T) == 2)
        if (!gemm.b.has_aligned_columns())
            return (a_along_k ? launch_tiles<T, true, false> : launch_tiles<T, false, false>)(call, gemm);
    return (a_along_k ? launch_tiles<T, true, true> : launch_tiles<T, false, true>)(call, gemm);
}

template const char *run_wgmma(const tilemark_call &, const Gemm<Tf32> &);
template const char *run_wgmma(const tilemark_call &, const Gemm<Half> &);
template const char *run_wgmma(const tilemark_call &, const Gemm<BFloat> &);

} // namespace tilemark::tensor
