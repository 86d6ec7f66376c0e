// GEMM in the formats narrower than FP32 on Hopper's tensor cores.
//
// One warp feeds a ring of stages by TMA, and one or two warpgroups multiply. The tile, the number of stages
// and the division of the work are all data, so each format needs only a compact kernel and a large one.
#include "gemm/tiled/reduction.cuh"
#include "gemm/wgmma/consumer.cuh"
#include "gemm/wgmma/feed.cuh"
#include "gemm/wgmma/launch.hpp"

namespace tilemark::wgmma {
namespace {

constexpr int PRODUCER_REGISTERS = 40, CONSUMER_REGISTERS = 232;
static_assert(registers_suffice(WARPGROUP, PRODUCER_REGISTERS, CONSUMER_REGISTERS));

// Only whole warpgroups can give up registers.
template <bool COMPACT>
constexpr int PRODUCER_THREADS = COMPACT ? 32 : WARPGROUP;

template <class T, bool COMPACT>
__global__ void __launch_bounds__(CONSUMER_THREADS + PRODUCER_THREADS<COMPACT>, COMPACT ? 2 : 1)
    tensor_wgmma(const __grid_constant__ Job<T> job) {
    const int producer_lane = static_cast<int>(threadIdx.x) - job.consumers * WARPGROUP;
    if (producer_lane == 0) {
        job.a_map.prefetch();
        job.b_map.prefetch();
        if (job.by_tma)
            job.c_map.prefetch();
    }
    job.barriers().initialise(producer_lanes(job) == 1 ? 1 : 33,
                              job.pair_size() * job.consumers * WARPGROUP / 32);
    if (job.cluster > 1)
        announce_to_cluster();
    if (job.pair_size() > 1)
        wait_for_cluster();
    follow_earlier_work();

    if (producer_lane >= 0) {
        if constexpr (!COMPACT)
            shrink_registers_to<PRODUCER_REGISTERS>();
        if (producer_lane < producer_lanes(job))
            feed(job);
        __syncwarp();
        if (job.sums_in_cluster) {
            wait_for_cluster();
            sync_cluster();
        }
    } else {
        if constexpr (!COMPACT)
            grow_registers_to<CONSUMER_REGISTERS>();
        Consumer<T, COMPACT>(job).run();
    }
}

TmaMatrix tma_matrix(const Operand &matrix, TmaCoordinates size, tilemark_precision format) {
    if (matrix.entry_stride == 0)
        size.entry = 1;
    return {matrix.data,
            size,
            matrix.column_stride,
            matrix.entry_stride,
            static_cast<int>(FORMATS[format].bytes),
            format == TILEMARK_TF32};
}

// The operand is indexed by (line, k).
const char *describe_operand(TensorMap &map, const Operand &operand, int lines, Loading how,
                             const Signature &size) {
    const TmaMatrix matrix = how.along_k
                                 ? tma_matrix(operand.transposed(), {size.k, lines, size.batch}, size.input)
                                 : tma_matrix(operand, {lines, size.k, size.batch}, size.input);
    return map.describe(matrix, {STEP_BYTES, how.box_lines});
}

const char *describe_result(TensorMap &map, const Problem &gemm, int tile_columns) {
    const Signature &size = gemm.signature;
    const TmaMatrix matrix = size.c.row_major
                                 ? tma_matrix(gemm.c.transposed(), {size.n, size.m, size.batch}, size.result)
                                 : tma_matrix(gemm.c, {size.m, size.n, size.batch}, size.result);
    return map.describe(matrix, result_box(size.c.row_major, tile_columns, matrix.value_bytes));
}

template <class T>
const char *launch_job(const tilemark_call &call, const Problem &gemm, const Method &method) {
    const Signature &size = gemm.signature;
    Job<T> job{
        schedule_of(method, size, *call.device), gemm_of<T, Accumulator<T>>(gemm), size.result, {}, {}, {}};
    const char *failure = describe_operand(job.a_map, gemm.a, size.m, job.a, size);
    failure = failure ? failure : describe_operand(job.b_map, gemm.b.transposed(), size.n, job.b, size);
    if (!failure && job.by_tma)
        failure = describe_result(job.c_map, gemm, job.columns);
    const bool compact = method.tile.is_compact();
    const int threads =
        job.consumers * WARPGROUP + (compact ? PRODUCER_THREADS<true> : PRODUCER_THREADS<false>);
    const LaunchShape shape{dim3(job.blocks), dim3(threads), static_cast<size_t>(job.shared_bytes),
                            Start::EARLY, static_cast<unsigned>(job.cluster)};
    return failure ? failure
                   : launch(call, compact ? tensor_wgmma<T, true> : tensor_wgmma<T, false>, shape, job);
}

const char *launch_oriented(const tilemark_call &call, const Problem &gemm, const Method &method,
                            bool transposed) {
    return Formats<Half, BFloat, Tf32, E4m3, E5m2, Int8>::dispatch(gemm.signature.input, [&](auto input) {
        return launch_job<decltype(input)>(call, transposed ? gemm.transposed() : gemm, method);
    });
}

template <class Result>
const char *launch_through_workspace(const tilemark_call &call, const Problem &gemm, const Method &method,
                                     bool transposed) {
    const Signature &size = gemm.signature;
    const int splits =
        grid_of(method, transposed ? size.transposed() : size, call.device->multiprocessors).splits;
    const auto partials = partial_results<Accumulator<Result>>(call, size, splits);
    Problem bare = gemm;
    bare.c = {partials.data, 1, partials.column_stride, partials.entry_stride / splits, false};
    bare.bias = {};
    bare.alpha = {1, 0};
    bare.beta = {0, 0};
    bare.signature.result = FORMATS[size.input].accumulator;
    const char *failure = launch_oriented(call, bare, method, transposed);
    return failure ? failure : add_up_splits(call, gemm_of<Result>(gemm), partials, splits);
}

} // namespace

const char *multiply(const tilemark_call &call, const Problem &gemm, const Method &method, bool transposed) {
    if (method.division != Division::WORKSPACE_SPLITS)
        return launch_oriented(call, gemm, method, transposed);
    return Formats<float, Half, BFloat, Int32>::dispatch(gemm.signature.result, [&](auto result) {
        return launch_through_workspace<decltype(result)>(call, gemm, method, transposed);
    });
}

} // namespace tilemark::wgmma
