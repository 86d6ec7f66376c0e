// Turns the list of plans into variants: one for each plan, one for each family, and `auto`.
#include "select/kernel_set.h"

#include "core/simplify.hpp"
#include "core/variant_row.cuh"
#include "select/cache.hpp"
#include "select/plans.hpp"

#include <deque>

namespace tilemark {
namespace {

Problem problem_in(const tilemark_call *call) { return simplified(problem_of(*call->problem)); }

const Scope &scope_of(const tilemark_variant *row) { return *static_cast<const Scope *>(row->user); }

std::shared_ptr<const Decision> decision_of(const tilemark_call *call) {
    return decision_for(problem_in(call).signature, *call->device, scope_of(call->variant));
}

const char *run_row(const tilemark_call *call, tilemark_choice *choice) {
    const Problem problem = problem_in(call);
    const auto decision = decision_for(problem.signature, *call->device, scope_of(call->variant));
    if (decision->declined)
        return decision->declined;
    Replay parts(*decision, *call->device);
    *choice = description_of(*decision->plan, problem.signature, parts);
    return decision->plan->run(problem, *call, parts);
}

const char *run_auto(const tilemark_call *call, bool queue, size_t *needed_bytes) {
    const Problem problem = problem_in(call);
    const auto decision = decision_for(problem.signature, *call->device, {});
    *needed_bytes = decision->workspace_bytes;
    if (decision->declined || !queue || call->workspace_bytes < *needed_bytes)
        return decision->declined;
    Replay parts(*decision, *call->device);
    return decision->plan->run(problem, *call, parts);
}

class Rows {
public:
    std::vector<tilemark_variant> variants, plans;

    Rows() {
        const Family *last = nullptr;
        unsigned precisions[TILEMARK_TRSM + 1] = {};
        for (const auto &series : all_plans().series) {
            const Family &family = *series->family;
            const Plan &first = *series->plans.front();
            precisions[family.op] |= 1U << first.input;
            // A family's row shows its first plan's tile.
            if (family.summary && &family != last)
                variants.push_back(
                    row_like(first, family.name, family.op, family.summary, {nullptr, &family}));
            if (family.summary)
                variants.back().precisions |= 1U << first.input;
            last = &family;
            for (const auto &plan : series->plans) {
                plans.push_back(
                    row_like(*plan, plan->name.c_str(), family.op, "one plan", {plan.get(), nullptr}));
                plans.back().flags |= TILEMARK_PLAN;
            }
        }
        variants.push_back(
            row("auto", TILEMARK_GEMM, "the fastest of our products for the case; any size, any GPU", {}));
        variants.back().precisions = precisions[TILEMARK_GEMM];
        variants.push_back(
            row("auto", TILEMARK_TRSM, "the fastest of our solves for the case; any size, any GPU", {}));
        variants.back().precisions = precisions[TILEMARK_TRSM];
    }

private:
    tilemark_variant row(const char *name, tilemark_op op, const char *summary, const Scope &scope) {
        tilemark_variant made = variant_row(name, op, summary, run_row);
        made.user = &scopes.emplace_back(scope);
        made.accepts = [](const tilemark_call *call) { return decision_of(call)->declined; };
        made.workspace = [](const tilemark_call *call) { return decision_of(call)->workspace_bytes; };
        return made;
    }

    tilemark_variant row_like(const Plan &plan, const char *name, tilemark_op op, const char *summary,
                              const Scope &scope) {
        tilemark_variant made = row(name, op, summary, scope);
        made.precisions = 1U << plan.input;
        made.arithmetic = plan.arithmetic;
        made.tile_m = plan.tile_m;
        made.tile_n = plan.tile_n;
        made.tile_k = plan.tile_k;
        made.shared_bytes = plan.shared_bytes;
        return made;
    }

    std::deque<Scope> scopes; // A deque never moves them.
};

const Rows &rows() {
    static const Rows &made = *new Rows;
    return made;
}

variant_list variant_rows() { return {rows().variants.data(), rows().variants.size()}; }
variant_list plan_rows() { return {rows().plans.data(), rows().plans.size()}; }

// ---- For the tuner ----

const char *tuned_gpu() { return tuning_in_use().gpu.c_str(); }

bool is_tuned_for(const char *gpu) { return tuning_in_use().gpu == plain_gpu_name(gpu); }

uint32_t tuning_digest() {
    return static_cast<uint32_t>(std::hash<std::string>()(tuning_text(tuning_in_use())));
}

const double *constants_in_use(size_t *count) {
    *count = tuning_in_use().constants.size();
    return tuning_in_use().constants.data();
}

cost_group cost_group_of(const tilemark_variant *plan) {
    const size_t number = scope_of(plan).plan->cost_group;
    const std::vector<int> &constants = all_plans().cost_groups[number];
    return {number, constants.data(), constants.size()};
}

double predict_call_us(const tilemark_call *call, const double *constants) {
    return predict_us(*scope_of(call->variant).plan, problem_in(call).signature, *call->device, constants);
}

const tilemark_variant *choose(const tilemark_call *call, const double *constants) {
    Tuning trial{"", {constants, constants + all_plans().constant_names.size()}, {}};
    trial.measured.flip();
    const Plan *chosen = decide(problem_in(call).signature, *call->device, trial, {}).plan;
    for (const tilemark_variant &row : rows().plans)
        if (scope_of(&row).plan == chosen)
            return &row;
    return nullptr;
}

void write_tuning(FILE *to, const char *gpu, const double *constants, const bool *fitted,
                  const tilemark_call *winners, size_t count) {
    Tuning made{plain_gpu_name(gpu), {constants, constants + all_plans().constant_names.size()}, {}};
    const Tuning &start = tuning_in_use();
    for (size_t i = 0; i < made.measured.size(); i++)
        made.measured[i] = fitted[i] || (!start.is_built_in && start.measured[i]);
    for (const tilemark_call *won = winners; won < winners + count; won++)
        made.winners[problem_in(won).signature] = scope_of(won->variant).plan;
    std::fputs(tuning_text(made).c_str(), to);
}

} // namespace
} // namespace tilemark

const kernel_set gpu_kernels = {
    tilemark::variant_rows,  tilemark::plan_rows,       tilemark::run_auto,      tilemark::use_tuning_file,
    tilemark::tuned_gpu,     tilemark::is_tuned_for,    tilemark::tuning_digest, tilemark::constants_in_use,
    tilemark::cost_group_of, tilemark::predict_call_us, tilemark::choose,        tilemark::write_tuning};
