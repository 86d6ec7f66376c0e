// A branch-and-bound search over the list of plans.
#include "select/search.hpp"

#include "core/cost.hpp"
#include "select/plans.hpp"

namespace tilemark {
namespace {

constexpr Level ANY_LEVEL = Level::RECURSION;

template <class Parts>
auto *find_part(Parts &parts, const Signature &wanted, Level highest) {
    const auto found = std::find_if(parts.begin(), parts.end(), [&](const PlannedPart &part) {
        return part.highest == highest && part.signature == wanted;
    });
    return found == parts.end() ? nullptr : &*found;
}

const char *refusal(const Plan &plan, const Signature &problem, const tilemark_device &device) {
    const char *reason = plan.unavailable(device);
    return reason ? reason : plan.declines(problem, device);
}

// Only on the data-centre chips do three TF32 products beat one FP32 product, or FP64 tensor cores beat CUDA
// cores.
bool has_fast_tensor_cores(const tilemark_device &device) {
    return device.architecture == 80 || device.architecture / 10 == 9 || device.architecture / 10 == 10;
}

class Search final : public Planner {
public:
    std::vector<PlannedPart> *asked_for = nullptr; // Gathers the parts that are asked for, while it is set.

    Search(tilemark_op op, const tilemark_device &target, const double *values, const Tuning *measured)
        : Planner(target, values), tuning(measured), bounds_workspace(op == TILEMARK_GEMM) {}

    Choice choose(const Signature &part, Level highest) override {
        const Choice choice = remembered(part, highest);
        if (asked_for && !find_part(*asked_for, part, highest))
            asked_for->push_back({part, highest, choice});
        return choice;
    }

    Choice fastest(const Signature &problem, Level highest, const Family *family) {
        const bool is_bounded = !family && bounds_workspace;
        Choice best = family ? NONE : winner(problem, highest);
        if (best.plan)
            return best;
        for (const Series *series : series_for(problem.op, problem.input)) {
            const Plan &first = *series->plans.front();
            if (first.level > highest)
                break;
            if (!(family ? series->family == family : worth_trying(*series)) ||
                !first.has_instructions_on(device))
                continue;
            const double waiting_us = slow_fp64_us(*series, problem);
            const Choice own = series->fastest(problem, *this, best.time_us - waiting_us);
            if (own.plan && (!is_bounded || within_allowance(*own.plan, problem)))
                best = {own.plan, own.time_us + waiting_us};
        }
        return best;
    }

private:
    static constexpr Choice NONE{nullptr, INFINITY};

    Choice remembered(const Signature &part, Level highest) {
        if (const PlannedPart *known = find_part(seen, part, highest))
            return known->choice;
        std::vector<PlannedPart> *const gathering = asked_for;
        asked_for = nullptr;
        const Choice choice = fastest(part, highest, nullptr);
        asked_for = gathering;
        seen.reserve(32);
        seen.push_back({part, highest, choice});
        return choice;
    }

    Choice winner(const Signature &problem, Level highest) {
        if (!tuning || tuning->winners.empty())
            return NONE;
        const auto found = tuning->winners.find(problem);
        const Plan *plan = found == tuning->winners.end() ? nullptr : found->second;
        if (!plan || plan->level > highest || refusal(*plan, problem, device) ||
            (bounds_workspace && !within_allowance(*plan, problem)))
            return NONE;
        return {plan, plan->predict_us(problem, *this, INFINITY)};
    }

    bool worth_trying(const Series &series) const {
        return !series.plans.front()->needs_fast_tensor_cores || has_fast_tensor_cores(device) ||
               was_timed(series);
    }

    // The other GPUs have two FP64 lanes in a multiprocessor, which constants from a data-centre chip cannot
    // tell. This is the time that a series would wait for them, at 2.5 GHz.
    double slow_fp64_us(const Series &series, const Signature &problem) const {
        constexpr double OPERATIONS_PER_US = 2 * 2500;
        const double operations =
            has_fast_tensor_cores(device) ? 0 : series.plans.front()->fp64_operations(problem);
        return operations == 0 || was_timed(series) ? 0 : operations * per_multiprocessor / OPERATIONS_PER_US;
    }

    // Whether all that is predicted for it comes from this model of GPU.
    bool was_timed(const Series &series) const {
        if (!tuning || tuning->is_built_in)
            return !tuning;
        for (const auto &plan : series.plans)
            for (const int place : all_plans().cost_groups[plan->cost_group])
                if (!tuning->measured[place])
                    return false;
        return true;
    }

    bool within_allowance(const Plan &plan, const Signature &problem) {
        return static_cast<double>(plan.workspace(problem, *this)) <= workspace_allowance(problem);
    }

    const Tuning *tuning; // Null where only the model counts.
    bool bounds_workspace;
    std::vector<PlannedPart> seen;
};

// Why the search found nothing in a family. Null if the variant runs the problem as `auto` does.
const char *refusal(const Family &family, const Signature &problem, const tilemark_device &device) {
    for (const Series *series : series_for(problem.op, problem.input)) {
        const Plan &plan = *series->plans.front();
        if (series->family == &family)
            return family.takes_any_size ? plan.unavailable(device) : refusal(plan, problem, device);
    }
    return "has no plan in this precision";
}

} // namespace

Decision decide(const Signature &problem, const tilemark_device &device, const Tuning &tuning, Scope scope) {
    Search search(problem.op, device, tuning.constants.data(), &tuning);
    Decision made{nullptr, scope.plan, 0, {}};
    if (scope.plan) {
        made.declined = refusal(*scope.plan, problem, device);
    } else if (scope.family) {
        made.plan = search.fastest(problem, ANY_LEVEL, scope.family).plan;
        made.declined = made.plan ? nullptr : refusal(*scope.family, problem, device);
    }
    if (!made.plan && !made.declined)
        made.plan = search.fastest(problem, ANY_LEVEL, nullptr).plan;
    if (!made.plan && !made.declined)
        made.declined = "no plan takes this problem on this device";
    search.asked_for = &made.parts;
    made.workspace_bytes = made.declined ? 0 : made.plan->workspace(problem, search);
    search.asked_for = nullptr;
    return made;
}

double predict_us(const Plan &plan, const Signature &problem, const tilemark_device &device,
                  const double *constants) {
    Search search(problem.op, device, constants, nullptr);
    return refusal(plan, problem, device) ? INFINITY : plan.predict_us(problem, search, INFINITY);
}

Choice Replay::choose(const Signature &part, Level highest) {
    return find_part(parts, part, highest)->choice;
}

} // namespace tilemark
