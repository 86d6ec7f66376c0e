// `residue`'s products on Hopper. A pair of blocks takes tile after tile, through all the planes. Each block
// has half of a tile's columns, and loads half of its rows for both.
#include "core/ring.cuh"
#include "gemm/residue/fallback.cuh"
#include "gemm/residue/planes.cuh"
#include "gemm/tensor/f64_product.cuh"
#include "swizzled_wgmma.cuh"
#include "tma.cuh"

namespace tilemark::residue {
namespace {

constexpr int PAIR = 2, HALF = GROUP / PAIR, STRIP = HALF / CONSUMERS, STAGES = 4;
constexpr int PRODUCER_REGISTERS = 40, CONSUMER_REGISTERS = 232;
static_assert(STEP == SWIZZLE_BYTES && registers_suffice(WARPGROUP, PRODUCER_REGISTERS, CONSUMER_REGISTERS));

struct Shared {
    struct Stage {
        unsigned char a[GROUP][STEP], b[HALF][STEP];
    } stages[STAGES];
    RingBarriers<STAGES> barriers;
};

struct Job : Products {
    TensorMap a_map, b_map;
};

// Calls visit(plane, first row, the block's first column) for each tile of the pair that the guard accepts.
template <class T, class Visit>
__device__ __forceinline__ void for_each_tile(const Job &job, Visit visit) {
    constexpr int BAND = 8; // The pairs in progress then cover about a square.
    const int down = ceil_div(job.m, GROUP), across = ceil_div(job.n, GROUP), tiles = down * across;
#pragma unroll 1
    for (int index = static_cast<int>(blockIdx.x) / PAIR; index < tiles * PLANES<T>;
         index += static_cast<int>(gridDim.x) / PAIR) {
        const TilePosition tile = tile_position<BAND>(index % tiles, down, across);
        if (vouches_for<T>(job.rows.roughness[tile.row], job.columns.roughness[tile.column]))
            visit(index / tiles, tile.row * GROUP, tile.column * GROUP + cluster_rank() * HALF);
    }
}

// By one thread.
template <class T>
__device__ __forceinline__ void produce(const Job &job, Shared &shared) {
    Ring<STAGES> ring(shared.barriers);
    const int own = cluster_rank() * HALF;
    for_each_tile<T>(job, [&](int plane, int row, int column) {
#pragma unroll 1
        for (int k = 0; k < job.steps * STEP; k += STEP, ring.advance()) {
            Mbarrier &filled = ring.wait_until_drained();
            Shared::Stage &stage = shared.stages[ring.stage()];
            filled.arrive_expecting(sizeof stage);
            job.a_map.load_async(stage.a[own], {k, row + own, plane}, filled, PAIR);
            job.b_map.load_async(stage.b, {k, column, plane}, filled, 1);
        }
    });
    // A block may not exit while its partner can still arrive at its barriers.
#pragma unroll 1
    for (int i = 0; i < STAGES; i++, ring.advance())
        ring.wait_until_drained();
}

// While one warpgroup waits for its products or reduces them, the other's keep the tensor cores busy.
template <class T>
__device__ __forceinline__ void consume(const Job &job, Shared &shared) {
    Ring<STAGES> ring(shared.barriers);
    const int warp = warp_in_block(), lane = static_cast<int>(threadIdx.x % 32);
    Int32 sums[GROUP / 2] = {};
    for_each_tile<T>(job, [&](int plane, int row, int column) {
#pragma unroll 1
        for (int step = 0; step < job.steps; step++, ring.advance()) {
            const Shared::Stage &stage = shared.stages[ring.stage()];
            const SwizzledOperand<true> columns(stage.b[warp / 4 * STRIP]), rows(stage.a);
            ring.wait_until_filled();
            wgmma_swizzled<Int8, GROUP>(sums, columns, rows, step > 0);
            wgmma_commit();
            wgmma_wait<0>();
            ring.report_drained_to(0, PAIR);
        }
        pin_registers(sums);
        const Modulus modulus = job.moduli[plane / PARTS<T>];
#pragma unroll
        for (int half = 0; half < 2; half++) {
            unsigned char *to = job.c.at(plane, column + 16 * warp + 8 * half + lane / 4, row + lane % 4 * 8);
#pragma unroll
            for (int first = 0; first < GROUP; first += RUN)
                store_vector(reinterpret_cast<uint32_t *>(to + first), eight_residues(modulus, [&](int j) {
                                 return static_cast<int32_t>(sums[first / 2 + j / 2 * 4 + 2 * half + j % 2]);
                             }));
        }
    });
}

template <class T>
__global__ void __launch_bounds__(CONSUMER_THREADS + WARPGROUP, 1)
    residue_wgmma(const __grid_constant__ Job job) {
    Shared &shared = shared_memory<Shared>();
    shared.barriers.initialise(1, PAIR * CONSUMER_THREADS / 32);
    announce_to_cluster();
    wait_for_cluster();
    follow_earlier_work();

    if (const int producer = warp_in_block() - CONSUMER_THREADS / 32; producer >= 0) {
        shrink_registers_to<PRODUCER_REGISTERS>();
        if (producer == 0 && is_elected())
            produce<T>(job, shared);
    } else {
        grow_registers_to<CONSUMER_REGISTERS>();
        consume<T>(job, shared);
    }
}

} // namespace

template <class T>
const char *OnWgmma<T>::multiply(const tilemark_call &call, const Products &products) {
    Job job{products, {}, {}};
    const auto describe = [&](TensorMap &map, const Planes &planes, int lines) {
        return map.describe({planes.data,
                             {products.steps * STEP, lines, PLANES<T>},
                             planes.pitch,
                             planes.plane_bytes,
                             1,
                             false},
                            {STEP, HALF});
    };
    const char *failure = describe(job.a_map, job.a, job.m);
    failure = failure ? failure : describe(job.b_map, job.b, job.n);
    const int pairs = least(ceil_div(job.m, GROUP) * ceil_div(job.n, GROUP) * PLANES<T>,
                            greatest(call.device->multiprocessors / PAIR, 1));
    return failure ? failure
                   : launch(call, residue_wgmma<T>,
                            {dim3(PAIR * pairs), dim3(CONSUMER_THREADS + WARPGROUP), sizeof(Shared),
                             Start::EARLY, PAIR},
                            job);
}

// `tensor`'s largest tiles.
template <class T>
const char *OnWgmma<T>::fall_back(const tilemark_call &call, const Gemm<T> &gemm, Survey rows,
                                  Survey columns) {
    constexpr int SIDE = 128 / PARTS<T>;
    using Shape = TileShape<T, Size<SIDE, SIDE, 16>, Size<SIDE / 2, SIDE / 4, 16>, 4, 1>;
    return launch_fallback<Shape, TensorProduct>(call, gemm, rows, columns);
}

template struct OnWgmma<double>;
template struct OnWgmma<Complex<double>>;

} // namespace tilemark::residue
