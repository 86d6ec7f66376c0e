// The family `stream`: its kernels in each format, and their plans.
#include "gemm/stream/stream.hpp"

#include "gemm/stream/dots_plan.cuh"
#include "gemm/stream/staged_plan.cuh"

namespace tilemark {
namespace {

using namespace stream;

const Family FAMILY{"stream", TILEMARK_GEMM,
                    "bound by memory: a few rows or columns, a short k, or batches of tiny matrices"};
constexpr tilemark_arithmetic ON_CORES{TILEMARK_UNIT_CORES, 1};

// Formats that share kernels share the prefix of their constants.
void add_dots(PlanList &list, tilemark_precision input, tilemark_precision computed_as,
              const std::vector<DotsKernel> &kernels) {
    list.begin_series(FAMILY);
    for (const DotsKernel &kernel : kernels) {
        list.begin_cost_group();
        const std::string name = ".dots." + size_name({kernel.rows, kernel.columns});
        for (const int across : {1, 2, 8, 32})
            for (const bool splits_k : {false, true}) {
                PlanFacts facts{list.prefix(input) + name + ".across" + std::to_string(across) +
                                    (splits_k ? ".splitk" : ""),
                                input, ON_CORES};
                facts.tile_m = kernel.rows * across;
                facts.tile_n = kernel.columns;
                facts.tile_k = kernel.unroll;
                list.add<DotsPlan>(facts, list, list.prefix(computed_as) + name, kernel, splits_k);
            }
    }
}

void add_staged(PlanList &list, PlanFacts facts, tilemark_precision computed_as, StagedLaunch launch) {
    list.begin_series(FAMILY);
    const bool on_tensor_cores = facts.arithmetic.unit != TILEMARK_UNIT_CORES;
    const std::string name = on_tensor_cores ? ".staged.mma" : ".staged";
    for (const auto &[threads, kibibytes] : {std::pair{64, 12}, std::pair{128, 24}, std::pair{128, 48}}) {
        const StagedKernel kernel{launch, on_tensor_cores, threads, kibibytes << 10};
        facts.name = list.prefix(facts.input) + name + "." + std::to_string(kibibytes) + "k";
        facts.shared_bytes = kernel.shared_bytes();
        if (!on_tensor_cores || threads == MOST_STAGED_THREADS)
            list.add<StagedPlan>(facts, list, list.prefix(computed_as) + name, kernel);
    }
}

template <class T>
void add_format(PlanList &list, tilemark_precision input = PRECISION<T>) {
    std::vector kernels{dots_kernel<DotsShape<T, 1, 1, 16, 4>>(), dots_kernel<DotsShape<T, 2, 2, 8, 4>>()};
    // In wider formats its sums would leave too few registers for loads.
    if constexpr (sizeof(T) <= 4)
        kernels.push_back(dots_kernel<DotsShape<T, 4, 4, 4, 3>>());
    add_dots(list, input, PRECISION<T>, kernels);
    add_staged(list, {"", input, ON_CORES, EVERY_GPU, 0, TILE_ROWS, TILE_COLUMNS<T>, 1}, PRECISION<T>,
               launch_staged<T>);
    if (sizeof(T) == 2)
        add_staged(list,
                   {"", input, {TILEMARK_UNIT_TENSOR_F16, 1}, FROM_SM_80, 0, WARP_ROWS, WARP_COLUMNS, 8},
                   PRECISION<T>, launch_staged<T>);
}

} // namespace

void add_stream(PlanList &list) {
    Formats<float, double, Complex<float>, Complex<double>, Half, BFloat>::for_each(
        [&](auto value) { add_format<decltype(value)>(list); });
    // Rounding the inputs would gain no speed here, so TF32 has FP32's kernels.
    add_format<float>(list, TILEMARK_TF32);
}

} // namespace tilemark
