// The planner of the fastest GEMM, by all the families' cost models. See common/planner.cuh.
#pragma once

#include "tiled/plan.cuh"

namespace tilemark {

// One kernel for one rectangle of C, in every entry of the batch.
template <class T>
struct GemmPart {
    Gemm<T> gemm;
    TiledPlan<T> tiled;
    bool by_hopper_gemm; // Then `split` or `tensor`'s wgmma kernel runs, instead of the tiled plan.
    double time_us;
};

// A few rows or columns past a multiple of the tile can cost a whole extra wave of
// tiles. Where that is so, they are cut off and given to a kernel of their own.
template <class T>
class BestGemm {
public:
    BestGemm(const Gemm<T> &gemm, const tilemark_device &target);
    BestGemm(const tilemark_problem &problem, const tilemark_device &target)
        : BestGemm(gemm_of<T>(problem), target) {}

    double time_us() const;
    size_t workspace() const;
    const char *run(const tilemark_call &call) const;
    void describe(tilemark_choice *choice) const;

private:
    void try_cut(const Gemm<T> &body, const Gemm<T> &fringe);

    const tilemark_device &device;
    GemmPart<T> parts[3]; // The body, then any fringes.
    int count = 1;
};

} // namespace tilemark
