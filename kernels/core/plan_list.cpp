// The plain search of a series, and the names in a list of plans.
#include "core/plan_list.hpp"

namespace tilemark {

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
