// Chooses among the GEMM families, and decides whether to cut off a ragged edge.
#include "auto/gemm.cuh"

#include "common/cost.cuh"
#include "split/split.cuh"

#include <cstdio>
#include <cstring>

namespace tilemark {
namespace {

constexpr int LARGEST_TILE = 128, WIDEST_FRINGE = 32;

// Three TF32 products beat one FP32 product only on the data-centre chips: sm_80, sm_90 and sm_10x.
bool has_fast_tf32(const tilemark_device &device) {
    const int generation = device.architecture / 10;
    return usable_architecture(device) >= 80 &&
           (device.architecture == 80 || generation == 9 || generation == 10);
}

// As much as the three matrices together, and 64 MiB.
double workspace_allowance(const Gemm<float> &gemm) {
    return operand_bytes(gemm) + 1.0 * sizeof(float) * gemm.m * gemm.n + (64 << 20);
}

GemmPart plan_part(const Gemm<float> &gemm, const tilemark_device &device) {
    TiledPlan tiled = plan_tiled(simt_family(), gemm, device);
    const auto consider = [&](const TiledFamily &family) {
        const TiledPlan plan = plan_tiled(family, gemm, device);
        tiled = plan.time_us < tiled.time_us ? plan : tiled;
    };
    if (has_fast_tf32(device))
        consider(split_mma_family());
    if (split_runs_on(device)) {
        consider(split_fused_family());
        const double packed_us = split_time_us(gemm, device);
        if (packed_us < tiled.time_us &&
            static_cast<double>(split_workspace(gemm, device)) <= workspace_allowance(gemm))
            return {gemm, tiled, true, packed_us};
    }
    return {gemm, tiled, false, tiled.time_us};
}

// The size without its fringe, or the size itself if it has none.
int body_of(int size) {
    return size > LARGEST_TILE && size % LARGEST_TILE <= WIDEST_FRINGE ? size - size % LARGEST_TILE : size;
}

} // namespace

BestGemm::BestGemm(const Gemm<float> &gemm, const tilemark_device &target)
    : device(target), parts{plan_part(gemm, target)} {
    if (gemm.m == 0 || gemm.n == 0 || gemm.k == 0)
        return;
    Gemm<float> body = gemm;
    body.m = body_of(gemm.m);
    if (body.m < gemm.m)
        try_cut(body, gemm.from(body.m, 0, 0));

    body = parts[0].gemm;
    body.n = body_of(gemm.n);
    if (body.n < gemm.n)
        try_cut(body, parts[0].gemm.from(0, body.n, 0));
}

void BestGemm::try_cut(const Gemm<float> &body, const Gemm<float> &fringe) {
    const GemmPart first = plan_part(body, device);
    GemmPart second = plan_part(fringe, device);
    second.time_us -= SAVED_BY_FOLLOWING_US;
    if (first.time_us + second.time_us < parts[0].time_us) {
        parts[0] = first;
        parts[count++] = second;
    }
}

double BestGemm::time_us() const {
    double total = 0;
    for (int i = 0; i < count; i++)
        total += parts[i].time_us;
    return total;
}

size_t BestGemm::workspace() const {
    size_t most = 0;
    for (const GemmPart *part = parts; part < parts + count; part++)
        most = greatest(most, part->packed ? split_workspace(part->gemm, device)
                                           : tiled_workspace(part->tiled, part->gemm));
    return most;
}

const char *BestGemm::run(const tilemark_call &call) const {
    const char *failure = nullptr;
    for (const GemmPart *part = parts; !failure && part < parts + count; part++)
        failure = part->packed ? run_split(call, part->gemm) : run_tiled(call, part->tiled, part->gemm);
    return failure;
}

void BestGemm::describe(tilemark_choice *choice) const {
    if (parts[0].packed)
        describe_split(choice);
    else
        describe_tiled(parts[0].tiled, choice);
    const size_t used = std::strlen(choice->kernel);
    if (count > 1)
        std::snprintf(choice->kernel + used, sizeof choice->kernel - used, " + fringe");
}

} // namespace tilemark
