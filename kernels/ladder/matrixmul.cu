// The matrixmul family: the textbook tiling of the CUDA samples, with one thread for each result of a tile.
#include "core/problem.cuh"
#include "ladder/ladder.cuh"
#include "ladder/square_tiles.cuh"

namespace tilemark {
namespace {

constexpr int NO_PADDING = 0;

template <int TILE>
struct SquareTiles {
    float a[TILE][TILE], b[TILE][TILE]; // By columns.
};

// Each element that a block loads serves TILE of its threads, which divides the global loads by TILE.
template <int TILE>
__global__ void __launch_bounds__(TILE *TILE) matrixmul(Gemm<float> gemm) {
    auto &tiles = shared_memory<SquareTiles<TILE>>();
    const unsigned i = threadIdx.x, j = threadIdx.y;
    const unsigned row = blockIdx.x * TILE + i, column = blockIdx.y * TILE + j;

    float sum = 0;
    for (int depth = 0; depth < gemm.k; depth += TILE) {
        tiles.a[j][i] = gemm.a(row, depth + j);
        tiles.b[j][i] = gemm.b(depth + i, column);
        __syncthreads();
#pragma unroll
        for (int p = 0; p < TILE; p++)
            sum = fmaf(tiles.a[p][i], tiles.b[j][p], sum);
        __syncthreads();
    }
    gemm.store(sum, row, column);
}

const char *accepts(const tilemark_call *call) {
    if (!is_tile_multiple(*call->problem, call->variant->tile_m))
        return "takes only sizes that are multiples of its tile";
    const char *reason = accepts_one_matrix(call);
    return reason ? reason : accepts_shared_memory(*call->device, call->variant->shared_bytes);
}

template <int TILE>
const char *run(const tilemark_call *call, tilemark_choice * /*choice*/) {
    return for_each_piece(*call->problem, MAX_GRID_Y * TILE, [&](const tilemark_problem &piece) {
        const Gemm<float> gemm = gemm_of<float>(piece);
        const dim3 grid(gemm.m / TILE, gemm.n / TILE), block(TILE, TILE);
        return launch(*call, matrixmul<TILE>, {grid, block, operand_tile_bytes(TILE, NO_PADDING)}, gemm);
    });
}

template <int TILE>
tilemark_variant row_for(const char *name) {
    tilemark_variant row =
        variant_row(name, TILEMARK_GEMM,
                    "square shared-memory tiles, one result per thread; tile multiples only", run<TILE>);
    set_square_tile(row, TILE, NO_PADDING);
    row.accepts = accepts;
    return row;
}

} // namespace

variant_list matrixmul_variants() {
    static const tilemark_variant rows[] = {row_for<16>("matrixmul.16"), row_for<32>("matrixmul.32")};
    return {rows, sizeof rows / sizeof *rows};
}

} // namespace tilemark
