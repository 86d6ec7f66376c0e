// How the tuned families become rows of the registry.
//
// A planner is a class template over the element type. Made from a problem and a device, it holds its best
// plan, and has `time_us` (predicted), `workspace`, `run` and `describe`.
#pragma once

#include "common/element.cuh"
#include "common/family.cuh"

namespace tilemark {

// Returns use(planner) for the call's precision, which is one of those Elements.
template <class Types, template <class> class Planner, class Use>
auto with_planner(const tilemark_call &call, Use use) {
    return Types::dispatch(call.problem->precision, [&](auto element) {
        return use(Planner<decltype(element)>(*call.problem, *call.device));
    });
}

template <class Types, template <class> class Planner>
tilemark_variant planned_row(const char *name, tilemark_op op, const char *summary) {
    tilemark_variant row =
        batched_row<Types>(name, op, summary, [](const tilemark_call *call, tilemark_choice *choice) {
            return with_planner<Types, Planner>(*call, [&](const auto &planner) {
                planner.describe(choice);
                return planner.run(*call);
            });
        });
    row.workspace = [](const tilemark_call *call) {
        return with_planner<Types, Planner>(*call, [](const auto &planner) { return planner.workspace(); });
    };
    return row;
}

// Whichever of two planners expects to be faster.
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

} // namespace tilemark
