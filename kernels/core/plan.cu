// What all plans have in common.
#include "core/plan_list.hpp"
#include "platform.cuh"

namespace tilemark {

// Hopper's kernels are in every build. The others have the instructions that the build was asked for.
bool Plan::has_instructions_on(const tilemark_device &device) const {
    const bool is_exact = architectures.oldest == architectures.newest;
    const int architecture = is_exact ? device.architecture : usable_architecture(device);
    return architecture >= architectures.oldest && architecture <= architectures.newest;
}

const char *Plan::unavailable(const tilemark_device &device) const {
    if (!has_instructions_on(device))
        return architectures.otherwise;
    return shared_bytes <= device.shared_bytes ? nullptr : "its tiles do not fit in shared memory";
}

Choice Series::fastest(const Signature &problem, Planner &planner, double to_beat_us) const {
    Choice best{nullptr, to_beat_us};
    const double floor_us = plans.front()->floor_us(problem, planner);
    for (auto plan = plans.begin(); plan != plans.end() && floor_us < best.time_us; ++plan) {
        const double time_us = (*plan)->predict_us(problem, planner, best.time_us);
        if (time_us < best.time_us && !(*plan)->unavailable(planner.device))
            best = {plan->get(), time_us};
    }
    return best;
}

tilemark_choice description_of(const Plan &plan, const Signature &problem, Planner &planner) {
    tilemark_choice choice{"", plan.arithmetic};
    plan.describe(problem, planner, choice);
    return choice;
}

Constant PlanList::constant(const std::string &name) {
    const auto [place, is_new] = constant_places.try_emplace(name, static_cast<int>(constant_names.size()));
    if (is_new)
        constant_names.push_back(name);
    cost_groups.back().push_back(place->second);
    return Constant{place->second};
}

std::string size_name(std::initializer_list<int> sides) {
    std::string name;
    for (const int side : sides)
        name += (name.empty() ? "" : "x") + std::to_string(side);
    return name;
}

} // namespace tilemark
