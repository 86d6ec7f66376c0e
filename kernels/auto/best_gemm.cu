// Chooses among the GEMM families, and decides whether to cut off a ragged edge.
#include "auto/best_gemm.cuh"

#include "common/cost.cuh"
#include "split/split.cuh"
#include "tensor/wgmma_plan.cuh"

#include <cstdio>
#include <cstring>

namespace tilemark {
namespace {

constexpr int LARGEST_TILE = 128, WIDEST_FRINGE = 32;

// Only on the data-centre chips (sm_80, sm_90 and sm_10x) do three TF32 products beat one FP32 product, or
// FP64 tensor cores beat CUDA cores.
bool is_data_centre_chip(const tilemark_device &device) {
    const int generation = device.architecture / 10;
    return usable_architecture(device) >= 80 &&
           (device.architecture == 80 || generation == 9 || generation == 10);
}

template <class T>
void consider(const TiledFamily<T> &family, const tilemark_device &device, GemmPart<T> &part) {
    const auto plan = TiledPlan<T>::best(family, part.gemm, device);
    if (plan.time_us < part.time_us)
        part = {part.gemm, plan, false, plan.time_us};
}

// Hopper has a method for large shapes in each type that is summed in FP32.
template <class T>
constexpr bool HAS_HOPPER_GEMM = std::is_same_v<Sum<T>, float>;
template <class T>
using HopperGemm = std::conditional_t<IS_NARROW<T>, WgmmaGemm<T>, SplitGemm>;

// It may have as much workspace as the three matrices together, and 64 MiB.
template <class T>
void consider_hopper_gemm(const tilemark_device &device, GemmPart<T> &part) {
    const Gemm<T> &gemm = part.gemm;
    if (!HopperGemm<T>::takes(gemm, device))
        return;
    const double allowance =
        operand_bytes(gemm) + 1.0 * sizeof(T) * gemm.m * gemm.n * gemm.batch + (64 << 20);
    const double time_us = HopperGemm<T>::time_us(gemm, device);
    if (time_us < part.time_us && static_cast<double>(HopperGemm<T>::workspace(gemm, device)) <= allowance)
        part = {gemm, part.tiled, true, time_us};
}

template <class T>
GemmPart<T> plan_part(const Gemm<T> &gemm, const tilemark_device &device) {
    GemmPart<T> part{gemm, {}, false, INFINITY};
    if constexpr (IS_NARROW<T>)
        consider(narrow_family<T>(device), device, part);
    else
        consider(simt_family(T{}), device, part);
    if constexpr (std::is_same_v<T, float>) {
        if (is_data_centre_chip(device))
            consider(split_mma_family(T{}), device, part);
        if (split_runs_on(device))
            consider(split_fused_family(T{}), device, part);
    } else if constexpr (std::is_same_v<T, double> || std::is_same_v<T, Complex<double>>) {
        if (is_data_centre_chip(device))
            consider(tensor_family(T{}), device, part);
    }
    if constexpr (HAS_HOPPER_GEMM<T>)
        consider_hopper_gemm(device, part);
    return part;
}

template <class T>
size_t workspace_of(const GemmPart<T> &part, [[maybe_unused]] const tilemark_device &device) {
    if constexpr (HAS_HOPPER_GEMM<T>)
        if (part.by_hopper_gemm)
            return HopperGemm<T>::workspace(part.gemm, device);
    return part.tiled.workspace(part.gemm);
}

template <class T>
const char *run_part(const tilemark_call &call, const GemmPart<T> &part) {
    if constexpr (HAS_HOPPER_GEMM<T>)
        if (part.by_hopper_gemm)
            return HopperGemm<T>::run(call, part.gemm);
    return part.tiled.run(call, part.gemm);
}

template <class T>
void describe_part(const GemmPart<T> &part, tilemark_choice *choice) {
    if constexpr (HAS_HOPPER_GEMM<T>)
        if (part.by_hopper_gemm)
            return HopperGemm<T>::describe(part.gemm, choice);
    part.tiled.describe(choice);
}

// The size without its fringe, or the size itself if it has none.
int body_of(int size) {
    return size > LARGEST_TILE && size % LARGEST_TILE <= WIDEST_FRINGE ? size - size % LARGEST_TILE : size;
}

} // namespace

template <class T>
BestGemm<T>::BestGemm(const Gemm<T> &gemm, const tilemark_device &target)
    : device(target), parts{plan_part(gemm, target)} {
    if (gemm.empty() || gemm.k == 0)
        return;
    Gemm<T> body = gemm;
    body.m = body_of(gemm.m);
    if (body.m < gemm.m)
        try_cut(body, gemm.from(body.m, 0, 0));

    body = parts[0].gemm;
    body.n = body_of(gemm.n);
    if (body.n < gemm.n)
        try_cut(body, parts[0].gemm.from(0, body.n, 0));
}

template <class T>
void BestGemm<T>::try_cut(const Gemm<T> &body, const Gemm<T> &fringe) {
    const GemmPart<T> first = plan_part(body, device);
    GemmPart<T> second = plan_part(fringe, device);
    second.time_us -= SAVED_BY_FOLLOWING_US;
    if (first.time_us + second.time_us < parts[0].time_us) {
        parts[0] = first;
        parts[count++] = second;
    }
}

template <class T>
double BestGemm<T>::time_us() const {
    double total = 0;
    for (int i = 0; i < count; i++)
        total += parts[i].time_us;
    return total;
}

template <class T>
size_t BestGemm<T>::workspace() const {
    size_t most = 0;
    for (int i = 0; i < count; i++)
        most = greatest(most, workspace_of(parts[i], device));
    return most;
}

template <class T>
const char *BestGemm<T>::run(const tilemark_call &call) const {
    const char *failure = nullptr;
    for (int i = 0; !failure && i < count; i++)
        failure = run_part(call, parts[i]);
    return failure;
}

template <class T>
void BestGemm<T>::describe(tilemark_choice *choice) const {
    describe_part(parts[0], choice);
    const size_t used = std::strlen(choice->kernel);
    if (count > 1)
        std::snprintf(choice->kernel + used, sizeof choice->kernel - used, " + fringe");
}

template class BestGemm<float>;
template class BestGemm<double>;
template class BestGemm<Complex<float>>;
template class BestGemm<Complex<double>>;
template class BestGemm<Tf32>;
template class BestGemm<Half>;
template class BestGemm<BFloat>;

} // namespace tilemark
