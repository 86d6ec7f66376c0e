// A plug-in for the GPU: GEMM in shared-memory tiles, in f32 and f64, with batches.
//
//   nvcc -O3 -arch=native -shared -Xcompiler -fPIC cuda_plugin.cu -o cuda_plugin.so
//   tilemark run --plugin cuda_plugin.so --variant tiled -f gemm -m 2048 -n 2048 -k 2048
#include <tilemark.h>

constexpr int TILE = 16, MOST_GRID_EXTENT = 65535;

// Each layer of the grid takes one matrix of the batch.
template <class T>
static __global__ void multiply(tilemark_problem p) {
    __shared__ T a_tile[TILE][TILE], b_tile[TILE][TILE]; // Indexed by column, then row.
    const T *a = static_cast<const T *>(p.a) + blockIdx.z * p.stride_a;
    const T *b = static_cast<const T *>(p.b) + blockIdx.z * p.stride_b;
    const T alpha = p.alpha.real, beta = p.beta.real;
    const int x = threadIdx.x, y = threadIdx.y;
    const int64_t row = int64_t{blockIdx.x} * TILE + x, column = int64_t{blockIdx.y} * TILE + y;

    // BLAS forbids reading A and B when alpha is zero, and C when beta is zero.
    T sum = 0;
    for (int64_t start = 0; start < p.k && alpha != 0; start += TILE) {
        a_tile[y][x] = row < p.m && start + y < p.k ? a[row + (start + y) * p.lda] : 0;
        b_tile[y][x] = start + x < p.k && column < p.n ? b[start + x + column * p.ldb] : 0;
        __syncthreads();
        for (int l = 0; l < TILE; l++)
            sum += a_tile[l][x] * b_tile[y][l];
        __syncthreads();
    }
    if (row < p.m && column < p.n) {
        T &c = static_cast<T *>(p.c)[blockIdx.z * p.stride_c + row + column * p.ldc];
        c = beta == 0 ? alpha * sum : alpha * sum + beta * c;
    }
}

// What a variant declines becomes a skipped row, with this reason.
static const char *accepts(const tilemark_call *call) {
    const tilemark_problem &p = *call->problem;
    if (p.layout != TILEMARK_COL_MAJOR || p.transa != TILEMARK_NO_TRANS || p.transb != TILEMARK_NO_TRANS)
        return "takes column-major operands without transposes";
    return p.n > TILE * MOST_GRID_EXTENT || p.batch > MOST_GRID_EXTENT
               ? "n or the batch is too large for one grid"
               : nullptr;
}

static const char *run(const tilemark_call *call, tilemark_choice * /*choice*/) {
    const tilemark_problem &p = *call->problem;
    if (p.m == 0 || p.n == 0)
        return nullptr;
    const dim3 grid((p.m + TILE - 1) / TILE, (p.n + TILE - 1) / TILE, p.batch), block(TILE, TILE);
    const auto kernel = p.precision == TILEMARK_F64 ? multiply<double> : multiply<float>;
    // All work goes on the stream given, and nothing waits for it.
    kernel<<<grid, block, 0, static_cast<cudaStream_t>(call->stream)>>>(p);
    const cudaError_t status = cudaGetLastError();
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

static tilemark_variant tiled() {
    tilemark_variant row{};
    row.name = "tiled";
    row.summary = "16 x 16 tiles in shared memory; column-major, no transposes";
    row.op = TILEMARK_GEMM;
    row.precisions = 1 << TILEMARK_F32 | 1 << TILEMARK_F64;
    row.device = TILEMARK_CUDA;
    row.tile_m = row.tile_n = row.tile_k = TILE;
    row.shared_bytes = 2 * TILE * TILE * sizeof(float);
    row.arithmetic = {TILEMARK_UNIT_CORES, 1};
    row.accepts = accepts;
    row.run = run;
    return row;
}

static const tilemark_variant variants[] = {tiled()};

TILEMARK_PLUGIN(variants)
