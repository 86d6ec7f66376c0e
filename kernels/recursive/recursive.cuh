// The planner of TRSM as solves and GEMM updates. See common/planner.cuh.
#pragma once

#include "common/problem.cuh"

#include <cmath>

namespace tilemark {

struct RecursivePlan {
    int leaf_order; // Triangles up to this order are solved in one launch.
};

template <class T>
class Recursive {
public:
    Recursive(const tilemark_problem &solve, const tilemark_device &target, const RecursivePlan &forced)
        : problem(solve), device(target), plan(forced) {}
    // The best plan that cuts the triangle at least once.
    Recursive(const tilemark_problem &solve, const tilemark_device &target);

    double time_us() const { return predicted_us; } // Infinite if there is nothing to cut.
    size_t workspace() const;
    const char *run(const tilemark_call &call) const;
    void describe(tilemark_choice *choice) const;

private:
    const tilemark_problem &problem;
    const tilemark_device &device;
    RecursivePlan plan;
    double predicted_us = INFINITY;
};

} // namespace tilemark
