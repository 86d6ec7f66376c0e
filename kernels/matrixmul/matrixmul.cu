// The matrixmul family: the textbook tiling of the CUDA samples, with one thread for each result of a tile.
#include "common/family.cuh"
#include "common/problem.cuh"
#include "common/square_tiles.cuh"

namespace tilemark {
namespace {

constexpr int NO_PADDING = 0;

template <int BLOCK>
struct SquareTiles {
    float a[BLOCK][BLOCK], b[BLOCK][BLOCK]; // By columns.
};

// Each element that a block loads serves BLOCK of its threads, which divides the global loads by BLOCK.
template <int BLOCK>
__global__ void __launch_bounds__(BLOCK *BLOCK) matrixmul(Gemm<float> gemm) {
    auto &tiles = shared_memory<SquareTiles<BLOCK>>();
    const unsigned i = threadIdx.x, j = threadIdx.y;
    const unsigned row = blockIdx.x * BLOCK + i, column = blockIdx.y * BLOCK + j;

    float sum = 0;
    for (int depth = 0; depth < gemm.k; depth += BLOCK) {
        tiles.a[j][i] = gemm.a(row, depth + j);
        tiles.b[j][i] = gemm.b(depth + i, column);
        __syncthreads();
#pragma unroll
        for (int p = 0; p < BLOCK; p++)
            sum = fmaf(tiles.a[p][i], tiles.b[j][p], sum);
        __syncthreads();
    }
    gemm.c(row, column) = gemm.blend(sum, gemm.c(row, column));
}

const char *accepts(const tilemark_call *call) {
    if (!is_tile_multiple(*call->problem, call->variant->tile_m))
        return "takes only sizes that are multiples of its tile";
    const char *reason = accepts_one_matrix(call);
    return reason ? reason : accepts_shared_memory(*call->device, call->variant->shared_bytes);
}

template <int BLOCK>
const char *run(const tilemark_call *call, tilemark_choice * /*choice*/) {
    return for_each_piece(*call->problem, MAX_GRID_Y * BLOCK, [&](const tilemark_problem &piece) {
        const Gemm<float> gemm = gemm_of<float>(piece);
        const dim3 grid(gemm.m / BLOCK, gemm.n / BLOCK), block(BLOCK, BLOCK);
        return launch(*call, matrixmul<BLOCK>, {grid, block, operand_tile_bytes(BLOCK, NO_PADDING)}, gemm);
    });
}

template <int BLOCK>
tilemark_variant row_for(const char *name) {
    tilemark_variant row =
        variant_row(name, TILEMARK_GEMM,
                    "square shared-memory tiles, one result per thread; tile multiples only", run<BLOCK>);
    set_square_tile(row, BLOCK, NO_PADDING);
    row.accepts = accepts;
    return row;
}

} // namespace

variant_list matrixmul_variants() {
    static const tilemark_variant rows[] = {row_for<16>("matrixmul.16"), row_for<32>("matrixmul.32")};
    return {rows, sizeof rows / sizeof *rows};
}

} // namespace tilemark
