// `recursive`: TRSM by halves, which turns nearly all the work of a large solve into GEMM.
//
//     [A11    ] [X1]         [B1]        X1 = A11 \ alpha B1
//     [A21 A22] [X2] = alpha [B2]        X2 = A22 \ (alpha B2 - A21 X1)
//
// Nothing is inverted, so the result has the stability of substitution.
#include "recursive/recursive.cuh"

#include "auto/gemm.cuh"
#include "chain/chain.cuh"
#include "common/cost.cuh"
#include "common/family.cuh"

namespace tilemark {
namespace {

constexpr int SMALLEST_LEAF = 32;

// A triangle cut in two. The top half is a whole number of leaves, which keeps every part aligned.
struct Halves {
    geometry first, update, second;
};

Halves halve(const geometry &shape, int64_t leaf_order) {
    const int64_t order = shape.size.y, n = shape.size.x, top = ceil_div(order, leaf_order) / 2 * leaf_order;
    const int64_t first_at = shape.lower ? 0 : top, first_size = shape.lower ? top : order - top;
    const int64_t second_at = shape.lower ? top : 0, second_size = order - first_size;
    return {geometry_part(&shape, {{first_at, 0, first_at}, {first_size, n, first_size}}),
            geometry_part(&shape, {{second_at, 0, first_at}, {second_size, n, first_size}}),
            geometry_part(&shape, {{second_at, 0, second_at}, {second_size, n, second_size}})};
}

// B2 = alpha B2 - A21 X1, transposed if that makes B2 column-major.
Gemm<float> update_of(const tilemark_problem &problem, const geometry &part, float alpha) {
    const Operands<float> operands{problem};
    const View<const float> a = operands.a(part.a), x = operands.b(part.b);
    const View<float> b = operands.result(part.c);
    const int rows = static_cast<int>(part.size.y), n = static_cast<int>(part.size.x),
              k = static_cast<int>(part.size.depth);
    const Gemm<float> update{a, x, b, rows, n, k, -1, alpha};
    return b.column_major() ? update : update.transposed();
}

// Calls solve(Trsm) and update(Gemm) for each piece, in order, until one returns a failure.
template <class Solve, class Update>
const char *for_each_piece(const tilemark_problem &problem, const geometry &shape, float alpha,
                           int leaf_order, Solve solve, Update update) {
    if (shape.size.y <= leaf_order || alpha == 0) {
        Trsm<float> leaf = trsm_of<float>(problem, shape);
        leaf.alpha = alpha;
        return solve(leaf);
    }
    const Halves halves = halve(shape, leaf_order);
    const char *failure = for_each_piece(problem, halves.first, alpha, leaf_order, solve, update);
    failure = failure ? failure : update(update_of(problem, halves.update, alpha));
    return failure ? failure : for_each_piece(problem, halves.second, 1, leaf_order, solve, update);
}

// Follows one half down each level, and takes the other to cost the same for its size.
double predict_us(const tilemark_problem &problem, const geometry &shape, int leaf_order,
                  const tilemark_device &device) {

    if (shape.size.y <= leaf_order)
        return plan_chain(trsm_of<float>(problem, shape), device).time_us - SAVED_BY_FOLLOWING_US;
    const Halves halves = halve(shape, leaf_order);
    const geometry &larger = halves.first.size.y > halves.second.size.y ? halves.first : halves.second;
    const double share = static_cast<double>(shape.size.y) / static_cast<double>(larger.size.y);
    return BestGemm(update_of(problem, halves.update, 1), device).time_us() - SAVED_BY_FOLLOWING_US +
           share * predict_us(problem, larger, leaf_order, device);
}

} // namespace

RecursivePlan plan_recursive(const tilemark_problem &problem, const tilemark_device &device) {
    const geometry whole = geometry_of(&problem);
    RecursivePlan best{SMALLEST_LEAF, INFINITY};
    if (whole.size.x == 0 || problem.alpha.real == 0)
        return best;
    // More leaves than this never pay for their launches.
    constexpr int64_t MOST_LEAVES = 256;
    for (int64_t leaf_order = SMALLEST_LEAF; leaf_order < whole.size.y; leaf_order *= 2) {
        if (leaf_order * MOST_LEAVES < whole.size.y)
            continue;
        const double time_us =
            SAVED_BY_FOLLOWING_US + predict_us(problem, whole, static_cast<int>(leaf_order), device);
        if (time_us < best.time_us)
            best = {static_cast<int>(leaf_order), time_us};
    }
    return best;
}

size_t recursive_workspace(const tilemark_call &call, const RecursivePlan &plan) {
    size_t most = 0;
    const auto need = [&](size_t bytes) -> const char * {
        most = greatest(most, bytes);
        return nullptr;
    };
    for_each_piece(
        *call.problem, geometry_of(call.problem), static_cast<float>(call.problem->alpha.real),
        plan.leaf_order,
        [&](const Trsm<float> &leaf) { return need(chain_workspace(plan_chain(leaf, *call.device), leaf)); },
        [&](const Gemm<float> &gemm) { return need(BestGemm(gemm, *call.device).workspace()); });
    return most;
}

const char *run_recursive(const tilemark_call &call, const RecursivePlan &plan, tilemark_choice *choice) {
    // The largest update does half the work, so its kernel is the one to name.
    tilemark_choice largest{"chain", {TILEMARK_UNIT_CORES, 1}};
    double most_work = 0;
    const char *failure = for_each_piece(
        *call.problem, geometry_of(call.problem), static_cast<float>(call.problem->alpha.real),
        plan.leaf_order,
        [&](const Trsm<float> &leaf) { return run_chain(call, plan_chain(leaf, *call.device), leaf); },
        [&](const Gemm<float> &gemm) {
            const BestGemm best(gemm, *call.device);
            if (const double work = 1.0 * gemm.m * gemm.n * gemm.k; work > most_work) {
                most_work = work;
                best.describe(&largest);
            }
            return best.run(call);
        });
    std::snprintf(choice->kernel, sizeof choice->kernel, "recursive to %d, %.60s", plan.leaf_order,
                  largest.kernel);
    choice->arithmetic = largest.arithmetic;
    return failure;
}

variant_list recursive_variants() {
    static const tilemark_variant row = [] {
        tilemark_variant made = variant_row(
            "recursive", TILEMARK_TRSM, "chain solves joined by the fastest GEMM; any size",
            [](const tilemark_call *call, tilemark_choice *choice) {
                return run_recursive(*call, plan_recursive(*call->problem, *call->device), choice);
            });
        made.workspace = [](const tilemark_call *call) {
            return recursive_workspace(*call, plan_recursive(*call->problem, *call->device));
        };
        return made;
    }();
    return {&row, 1};
}

} // namespace tilemark
