// `recursive`: TRSM by halves, which turns nearly all the work of a large solve into GEMM.
//
//     [A11    ] [X1]         [B1]        X1 = A11 \ alpha B1
//     [A21 A22] [X2] = alpha [B2]        X2 = A22 \ (alpha B2 - A21 X1)
//
// Nothing is inverted, so the result has the stability of substitution. The top part's order is a power of
// two. That keeps every part aligned, and a solve of any size then has only a few kinds of part to plan.
#include "trsm/recursive/recursive.hpp"

#include <algorithm>
#include <cstdio>

namespace tilemark {
namespace {

constexpr int SMALLEST_LEAF = 32, LARGEST_LEAF = 4096;
constexpr int64_t MOST_LEAVES = 256; // More never pay for their launches.

int top_order(int order) { return 1 << (31 - __builtin_clz(order - 1)); }

Signature with_order(Signature trsm, int order) {
    trsm.m = trsm.k = order;
    return trsm;
}

// The GEMM between the two parts of a triangle, in the solve's own orientation. An upper triangle's bottom
// part is solved first.
Signature update_of(Signature trsm, int order) {
    const int top = top_order(order);
    trsm.op = TILEMARK_GEMM;
    trsm.m = trsm.lower ? order - top : top;
    trsm.k = order - trsm.m;
    trsm.lower = false;
    return trsm;
}

// The same, transposed if that makes its result column-major.
Signature gemm_for(const Signature &trsm, int order) {
    const Signature gemm = update_of(trsm, order);
    return gemm.c.row_major ? gemm.transposed() : gemm;
}

// Below the top two levels, the one odd update of a level is a small part of the work. It borrows the plan of
// the full ones, which spares a search.
bool borrows_plan(int half, int whole_order) { return half <= top_order(whole_order) / 4; }

// The parts' own predictions are for a launch on an idle GPU, with cold caches. Here each follows another.
struct Following {
    Constant factor, saved;

    Following(PlanList &list, const std::string &name)
        : factor(list.constant(name + "_factor")), saved(list.constant(name + "_saved_us")) {}

    double time_us(double alone_us, const Planner &planner) const {
        constexpr double LEAST_SHARE = 0.1;
        return planner[factor] * std::max(alone_us - planner[saved], LEAST_SHARE * alone_us);
    }
};

class RecursivePlan final : public Plan {
public:
    RecursivePlan(PlanFacts own, int order, Constant first, const Following &of_leaf,
                  const Following &of_update)
        : Plan(std::move(own)), leaf_order(order), start(first), leaf(of_leaf), update(of_update) {}

    const char *declines(const Signature &trsm, const tilemark_device & /*device*/) const override {
        if (!trsm.has_product() || trsm.m <= leaf_order)
            return "has nothing to cut";
        return trsm.m <= MOST_LEAVES * leaf_order ? nullptr : "would have more than 256 leaves";
    }

    // A part that borrows its plan is taken to cost its share of the full one, and so is one leaf among many.
    double predict_us(const Signature &trsm, Planner &planner, double to_beat_us) const override {
        if (declines(trsm, planner.device))
            return INFINITY;
        double total_us = planner[start];
        int rest = trsm.m, count = 0;
        const auto add = [&](const Following &cost, const Signature &part, double parts) {
            if (parts > 0)
                total_us += total_us > to_beat_us
                                ? INFINITY
                                : parts * cost.time_us(choose(part, planner).time_us, planner);
        };
        for (int half = top_order(trsm.m); half >= leaf_order; half /= 2) {
            const bool cuts_rest = rest > half, shares = cuts_rest && borrows_plan(half, trsm.m);
            add(update, gemm_for(trsm, 2 * half), count + (shares ? double{1} * (rest - half) / half : 0));
            if (cuts_rest && !shares)
                add(update, gemm_for(trsm, rest), 1);
            count = 2 * count + cuts_rest;
            rest -= cuts_rest ? half : 0;
        }
        const bool shares = borrows_plan(leaf_order, trsm.m);
        add(leaf, with_order(trsm, leaf_order), count + (shares ? double{1} * rest / leaf_order : 0));
        add(leaf, with_order(trsm, rest), shares ? 0 : 1);
        return total_us;
    }

    size_t workspace(const Signature &trsm, Planner &planner) const override {
        size_t most = 0;
        for_each_kind_of_part(trsm, planner, [&](const Plan &plan, const Signature &part) {
            most = std::max(most, plan.workspace(part, planner));
        });
        return most;
    }

    const char *run(const Problem &problem, const tilemark_call &call, Planner &planner) const override {
        return solve(problem, problem.signature, call, planner);
    }

    // The update with the most work has the kernel to name.
    void describe(const Signature &trsm, Planner &planner, tilemark_choice &choice) const override {
        const auto work = [](const Signature &gemm) { return double{1} * gemm.m * gemm.n * gemm.k; };
        const int top = top_order(trsm.m);
        const bool first = top == leaf_order || work(gemm_for(trsm, trsm.m)) >= work(gemm_for(trsm, top));
        const int order = first ? trsm.m : top;
        const tilemark_choice inner =
            description_of(update_plan(trsm, order, planner), gemm_for(trsm, order), planner);
        std::snprintf(choice.kernel, sizeof choice.kernel, "recursive to %d, %.60s", leaf_order,
                      inner.kernel);
        choice.arithmetic = inner.arithmetic;
    }

private:
    // A fringe could save an update only its last wave, and would take several times as long to plan.
    static Choice choose(const Signature &part, Planner &planner) {
        return planner.choose(part, Level::KERNEL);
    }

    // For the update within a triangle of that order.
    static const Plan &update_plan(const Signature &whole, int order, Planner &planner) {
        const Signature gemm = gemm_for(whole, order);
        const int half = top_order(order);
        if (order != 2 * half && borrows_plan(half, whole.m)) {
            const Plan &full = *choose(gemm_for(whole, 2 * half), planner).plan;
            if (!full.declines(gemm, planner.device))
                return full;
        }
        return *choose(gemm, planner).plan;
    }

    // Calls visit(plan, part). At each level there are some triangles whose order is a power of two, and one
    // more for the rest.
    template <class Visit>
    void for_each_kind_of_part(const Signature &trsm, Planner &planner, Visit visit) const {
        int rest = trsm.m;
        for (int half = top_order(trsm.m); half >= leaf_order; half /= 2) {
            if (2 * half < trsm.m)
                visit(update_plan(trsm, 2 * half, planner), gemm_for(trsm, 2 * half));
            if (rest > half) {
                visit(update_plan(trsm, rest, planner), gemm_for(trsm, rest));
                rest -= half;
            }
        }
        for (const int order : {leaf_order, rest})
            visit(*choose(with_order(trsm, order), planner).plan, with_order(trsm, order));
    }

    const char *solve(const Problem &problem, const Signature &whole, const tilemark_call &call,
                      Planner &planner) const {
        const Signature &trsm = problem.signature;
        if (trsm.m <= leaf_order)
            return choose(trsm, planner).plan->run(problem, call, planner);

        const Signature between = update_of(trsm, trsm.m);
        const int first_at = trsm.lower ? 0 : between.m, second_at = trsm.lower ? between.k : 0;
        const Problem first = problem.part(with_order(trsm, between.k), first_at, 0, first_at);
        Problem gemm = problem.part(between, second_at, 0, first_at);
        gemm.alpha = {-1, 0};
        gemm.beta = problem.alpha;
        gemm = between.c.row_major ? gemm.transposed() : gemm;
        Problem second = problem.part(with_order(trsm, between.m), second_at, 0, second_at);
        second.alpha = {1, 0};

        const char *failure = solve(first, whole, call, planner);
        failure = failure ? failure : update_plan(whole, trsm.m, planner).run(gemm, call, planner);
        return failure ? failure : solve(second, whole, call, planner);
    }

    int leaf_order; // Triangles up to this order are solved in one launch.
    Constant start;
    Following leaf, update;
};

// Each halving of the leaves adds a level of parts to plan. The time falls and then rises, so the search goes
// from the largest leaves down, and stops at the first rise.
class LeafOrders final : public Series {
public:
    Choice fastest(const Signature &trsm, Planner &planner, double to_beat_us) const override {
        Choice best{nullptr, INFINITY};
        for (const auto &plan : plans) {
            const double time_us = plan->predict_us(trsm, planner, best.time_us);
            if (time_us < best.time_us)
                best = {plan.get(), time_us};
            else if (best.plan)
                break;
        }
        return best.time_us < to_beat_us ? best : Choice{nullptr, to_beat_us};
    }
};

} // namespace

void add_recursive(PlanList &list) {
    static const Family family{"recursive", TILEMARK_TRSM,
                               "chain solves joined by the fastest GEMM; any size", true};
    for (const format_facts &format : FORMATS) {
        if (!format.has_trsm)
            continue;
        list.begin_series<LeafOrders>(family);
        const std::string prefix = list.prefix(format.precision);
        const Constant start = list.constant(prefix + ".start_us");
        const Following leaf(list, prefix + ".leaf"), update(list, prefix + ".update");
        for (int order = LARGEST_LEAF; order >= SMALLEST_LEAF; order /= 2) {
            PlanFacts own{
                prefix + ".leaf" + std::to_string(order), format.precision, {TILEMARK_UNIT_CORES, 1}};
            own.level = Level::RECURSION;
            list.add<RecursivePlan>(own, order, start, leaf, update);
        }
    }
}

} // namespace tilemark
