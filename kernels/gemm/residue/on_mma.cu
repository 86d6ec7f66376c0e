// `residue`'s products by mma.sync, for any GPU. They pay only where FP64 is slow, and there tensor cores are
// no faster at it than CUDA cores, so those take what the guard refuses.
#include "gemm/residue/fallback.cuh"
#include "gemm/residue/planes.cuh"
#include "gemm/tensor/square.cuh"

namespace tilemark::residue {
namespace {

// The instruction's N runs down C's columns, and a warp's width is one run.
using Square = tensor::Shape<Int8, 128, 64, RUN>;
static_assert(tensor::STEP_BYTES == STEP);

// Tiles lie along the grid's x, and planes along its y.
template <class T>
__global__ void __launch_bounds__(Square::THREADS) residue_mma(const __grid_constant__ Products job) {
    using Sums = Square::Accumulators;
    const TilePosition tile = tile_position(static_cast<int>(blockIdx.x), ceil_div(job.m, Square::SIDE),
                                            ceil_div(job.n, Square::SIDE));
    const int plane = static_cast<int>(blockIdx.y), row = tile.row * Square::SIDE,
              column = tile.column * Square::SIDE;
    follow_earlier_work();
    if (!vouches_for<T>(job.rows.at(row), job.columns.at(column)))
        return;

    const auto lines_from = [&](const Planes &planes, int line) {
        return View<const Int8>{reinterpret_cast<const Int8 *>(planes.at(plane, line, 0)), planes.pitch, 1};
    };
    const Gemm<Int8> transposed{lines_from(job.b, column),
                                lines_from(job.a, row).transposed(),
                                {},
                                job.n - column,
                                job.m - row,
                                job.steps * STEP,
                                {}};
    Sums sums = {};
    tensor::sum_square<Square, tensor::OnTensorCores>(transposed, sums);

#pragma unroll
    for (int i = 0; i < 4 * Sums::DOWN; i += 2)
        store_vector(
            reinterpret_cast<uint32_t *>(job.c.at(plane, column + Sums::warp_row() + Sums::g() + Sums::row(i),
                                                  row + Sums::warp_column() + 8 * Sums::t())),
            eight_residues(job.moduli[plane / PARTS<T>], [&](int j) {
                return static_cast<int32_t>(sums.at[i + j / 2 * 4 * Sums::DOWN + j % 2]);
            }));
}

} // namespace

template <class T>
const char *OnMma<T>::multiply(const tilemark_call &call, const Products &products) {
    const dim3 grid(ceil_div(products.m, Square::SIDE) * ceil_div(products.n, Square::SIDE), PLANES<T>);
    return launch(call, residue_mma<T>, {grid, dim3(Square::THREADS), sizeof(Square::Stage), Start::EARLY},
                  products);
}

template <class T>
const char *OnMma<T>::fall_back(const tilemark_call &call, const Gemm<T> &gemm, Survey rows, Survey columns) {
    using Shape = TileShape<T, Size<64, 64, 8>, Size<32, 16, 8>, 3, 2>;
    return launch_fallback<Shape, CoreProduct<1>>(call, gemm, rows, columns);
}

template struct OnMma<double>;
template struct OnMma<Complex<double>>;

} // namespace tilemark::residue
