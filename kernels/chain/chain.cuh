// The planner of TRSM in one launch. See common/planner.cuh.
#pragma once

#include "common/cost.cuh"
#include "common/planner.cuh"

#include <vector>

namespace tilemark {

struct ChainPlan {
    int kernel;      // Its row in the element type's table.
    int rows, width; // Of a link.
    int warps;       // In a block. Each owns a link.
    size_t shared_bytes;
};

template <class T>
class Chain {
public:
    // Every plan that the cost model considers.
    static std::vector<ChainPlan> plans();

    Chain(const Trsm<T> &solve, const ChainPlan &forced) : trsm(solve), plan(forced) {}
    Chain(const Trsm<T> &solve, const tilemark_device &device);
    Chain(const tilemark_problem &problem, const tilemark_device &device)
        : Chain(trsm_of<T>(problem), device) {}

    bool fits(const tilemark_device &device) const;
    double time_us() const { return predicted_us; }
    size_t workspace() const;
    const char *run(const tilemark_call &call) const;
    void describe(tilemark_choice *choice) const;

private:
    double predict_us(const tilemark_device &device) const;

    Trsm<T> trsm;
    ChainPlan plan{};
    double predicted_us = INFINITY;
};

} // namespace tilemark
