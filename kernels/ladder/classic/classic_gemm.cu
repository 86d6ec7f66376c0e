// The classic GEMM: one body, and the table of its 80 kernels.
#include "ladder/classic/tiles.cuh"

#include <type_traits>

namespace tilemark::classic {
namespace {

template <class Tier, class Reader, class Grid, class Boundary, class OrderA, class OrderB>
__global__ void __launch_bounds__(THREADS)
    classic_gemm(Gemm<float> gemm, dim3 tile_counts, Texture texture_a, Texture texture_b) {
    constexpr unsigned TILE = Tier::TILE;
    const unsigned m = gemm.m, n = gemm.n, k = gemm.k;
    const Matrix<const float, Tier, Boundary, OrderA, Reader> a{gemm.a, m, k, texture_a};
    const Matrix<const float, Tier, Boundary, OrderB, Reader> b{gemm.b, k, n, texture_b};
    const Matrix<float, Tier, Boundary, ByColumns> c{gemm.c, m, n};
    auto &tiles = shared_memory<OperandTiles<TILE>>();

    Grid::for_each_tile(tile_counts, [&](unsigned down, unsigned across) {
        const unsigned top = down * TILE, left = across * TILE;
        Share<TILE> sums;
#pragma unroll 1
        for (unsigned depth = 0; depth < k; depth += TILE) {
            a.load(tiles.a, top, depth);
            b.load(tiles.b, depth, left);
            sums.add_product(tiles);
        }
        for (unsigned i = 0; i < sums.COUNT; i++) {
            const unsigned row = top + sums.row(), column = left + sums.column(i);
            if (c.holds(row, column))
                gemm.finish(gemm.epilogue.scaled(sums.values[i]), row, column, c(row, column));
        }
    });
}

using GemmKernel = void (*)(Gemm<float>, dim3, Texture, Texture);

template <class... Policies>
struct GemmEntry {
    template <class Policy>
    static constexpr bool HAS = (std::is_same_v<Policy, Policies> || ...);

    static GemmKernel get() {
        if constexpr (HAS<Small> && HAS<SoftwareGrid>)
            return nullptr; // No problem that is small outgrows a grid.
        else
            return classic_gemm<Policies...>;
    }
};

using GemmTable = Table<GemmEntry, Tiers, Readers, Grids, Boundaries, Orders, Orders>;

} // namespace

const char *launch_gemm(const tilemark_call &call, Axes axes, const Gemm<float> &gemm) {
    Texture a{}, b{};
    if (axes.tex)
        if (const char *failure = static_cast<Textures *>(call.state)->cover(gemm, a, b))
            return failure;
    const GemmKernel kernel =
        GemmTable::at(axes.tier, axes.tex, axes.sw, axes.edge, by_rows(gemm.a), by_rows(gemm.b));
    const dim3 tiles = tiles_over(gemm.m, gemm.n, axes.tile());
    return launch(call, kernel, launch_shape(call, axes, tiles), gemm, tiles, a, b);
}

} // namespace tilemark::classic
