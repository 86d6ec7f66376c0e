// The planner of TRSM with triangles that fit in shared memory. See common/planner.cuh.
#pragma once

#include "chain/chain.cuh"

namespace tilemark {

struct SmallChainPlan {
    int sides; // The most right-hand sides that a block takes, of one entry or of several.
};

template <class T>
class SmallChain {
public:
    // Every plan that the cost model considers.
    static std::vector<SmallChainPlan> plans();

    SmallChain(const Trsm<T> &solve, const SmallChainPlan &forced) : trsm(solve), plan(forced) {}
    SmallChain(const Trsm<T> &solve, const tilemark_device &device);
    SmallChain(const tilemark_problem &problem, const tilemark_device &device)
        : SmallChain(trsm_of<T>(problem), device) {}

    bool fits(const tilemark_device &device) const;
    double time_us() const { return predicted_us; } // Infinite if no plan fits.
    size_t workspace() const { return 0; }
    const char *run(const tilemark_call &call) const;
    void describe(tilemark_choice *choice) const;

private:
    double predict_us(const tilemark_device &device) const;

    Trsm<T> trsm;
    SmallChainPlan plan{1};
    double predicted_us = INFINITY;
};

// The fastest way to solve in one launch.
template <class T>
using BestChain = FasterOf<Chain<T>, SmallChain<T>>;

} // namespace tilemark
