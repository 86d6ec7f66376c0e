// What the TRSM variants share.
//
// A solver is a class template over the element type. Made from a problem and a device, it holds its best
// plan, and has `time_us` (predicted), `workspace`, `run` and `describe`.
#pragma once

#include "common/cost.cuh"
#include "common/family.cuh"

namespace tilemark {

// Returns use(solver) for the call's precision.
template <template <class> class Solver, class Use>
auto with_solver(const tilemark_call &call, Use use) {
    return BlasElements::dispatch(call.problem->precision, [&](auto element) {
        return use(Solver<decltype(element)>(*call.problem, *call.device));
    });
}

template <template <class> class Solver>
tilemark_variant solver_row(const char *name, const char *summary) {
    tilemark_variant row = batched_row<BlasElements>(
        name, TILEMARK_TRSM, summary, [](const tilemark_call *call, tilemark_choice *choice) {
            return with_solver<Solver>(*call, [&](const auto &solver) {
                solver.describe(choice);
                return solver.run(*call);
            });
        });
    row.workspace = [](const tilemark_call *call) {
        return with_solver<Solver>(*call, [](const auto &solver) { return solver.workspace(); });
    };
    return row;
}

// Whichever of two solvers expects to be faster.
template <class First, class Second>
class FasterOf {
public:
    template <class Problem>
    FasterOf(const Problem &problem, const tilemark_device &device)
        : first(problem, device), second(problem, device), second_wins(second.time_us() < first.time_us()) {}

    double time_us() const { return second_wins ? second.time_us() : first.time_us(); }
    size_t workspace() const { return second_wins ? second.workspace() : first.workspace(); }
    const char *run(const tilemark_call &call) const {
        return second_wins ? second.run(call) : first.run(call);
    }
    void describe(tilemark_choice *choice) const {
        second_wins ? second.describe(choice) : first.describe(choice);
    }

private:
    First first;
    Second second;
    bool second_wins;
};

// The least that a solve moves: B in and out, and the triangle with the rest of each 128 bytes that it
// touches.
template <class T>
double trsm_bytes(const Trsm<T> &trsm) {
    const double line_of_a = least<double>(trsm.order, trsm.order / 2.0 + 64.0 / sizeof(T));
    return (line_of_a + 2.0 * trsm.n) * trsm.order * trsm.batch * sizeof(T);
}

} // namespace tilemark
