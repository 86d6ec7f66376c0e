// How families list their plans and name their constants.
#pragma once

#include "core/plan.hpp"

#include <memory>
#include <unordered_map>
#include <vector>

namespace tilemark {

// The plans of one method and operation. With a summary it is also a variant, which runs the fastest of them.
struct Family {
    const char *name;
    tilemark_op op;
    const char *summary = nullptr;
    // Its plans decline only trivial problems, such as those with nothing to multiply or to cut. The variant
    // runs those as `auto` does.
    bool takes_any_size = false;
};

// Plans that are searched together. They share a family, a format, a level and their architectures.
class Series {
public:
    const Family *family = nullptr;
    std::vector<std::unique_ptr<const Plan>> plans;

    virtual ~Series() = default;

    // The fastest that is available and beats that time, if any is. This one asks each plan in turn. A new
    // shape pays for every search, so a series that knows a quicker way to the same answer takes it.
    virtual Choice fastest(const Signature &problem, Planner &planner, double to_beat_us) const;
};

class PlanList {
public:
    std::vector<std::unique_ptr<Series>> series;
    std::vector<std::string> constant_names;
    std::unordered_map<std::string, int> constant_places;
    std::vector<std::vector<int>> cost_groups; // The places of the constants that each group's plans read.

    // The plans that follow belong to this series, and to a new cost group. The family must last as long as
    // the program.
    template <class Made = Series>
    Made &begin_series(const Family &family) {
        series.push_back(std::make_unique<Made>());
        series.back()->family = &family;
        begin_cost_group();
        return static_cast<Made &>(*series.back());
    }

    // The plans that follow share a kernel, and read the constants that follow.
    void begin_cost_group() { cost_groups.emplace_back(); }

    // The name ends in the unit. Groups that give the same name share the constant.
    Constant constant(const std::string &name);

    template <class Made, class... Arguments>
    const Made &add(Arguments &&...arguments) {
        auto made = std::make_unique<Made>(std::forward<Arguments>(arguments)...);
        made->cost_group = cost_groups.size() - 1;
        return static_cast<const Made &>(*series.back()->plans.emplace_back(std::move(made)));
    }

    // "FAMILY.FORMAT", with which the names of the series' plans and constants begin.
    std::string prefix(tilemark_precision input) const {
        return std::string(series.back()->family->name) + "." + FORMATS[input].name;
    }
};

// "128x64", or "128x64x32".
std::string size_name(std::initializer_list<int> sides);

} // namespace tilemark
