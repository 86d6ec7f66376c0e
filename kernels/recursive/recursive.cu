// `recursive`: TRSM by halves, which turns nearly all the work of a large solve into GEMM.
//
//     [A11    ] [X1]         [B1]        X1 = A11 \ alpha B1
//     [A21 A22] [X2] = alpha [B2]        X2 = A22 \ (alpha B2 - A21 X1)
//
// Nothing is inverted, so the result has the stability of substitution.
#include "recursive/recursive.cuh"

#include "auto/best_gemm.cuh"
#include "chain/small.cuh"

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
template <class T>
Gemm<T> update_of(const tilemark_problem &problem, const geometry &part, T alpha) {
    const Operands<T> operands{problem};
    const int rows = static_cast<int>(part.size.y), n = static_cast<int>(part.size.x),
              k = static_cast<int>(part.size.depth), batch = static_cast<int>(problem.batch);
    const Gemm<T> update{
        operands.a(part.a), operands.b(part.b), operands.result(part.c), rows, n, k, -1, alpha, batch};
    return update.c.column_major() ? update : update.transposed();
}

template <class T>
bool has_updates(const Trsm<T> &trsm, int64_t leaf_order) {
    return trsm.order > leaf_order && !trsm.empty() && trsm.alpha != 0;
}

// Calls visit(BestChain or BestGemm) for each piece, in order, until one returns a failure.
template <class T, class Visit>
const char *for_each_piece(const tilemark_problem &problem, const tilemark_device &device,
                           const geometry &shape, T alpha, int leaf_order, Visit visit) {
    Trsm<T> whole = trsm_of<T>(problem, shape);
    whole.alpha = alpha;
    if (!has_updates(whole, leaf_order))
        return visit(BestChain<T>(whole, device));
    const Halves halves = halve(shape, leaf_order);
    const char *failure = for_each_piece(problem, device, halves.first, alpha, leaf_order, visit);
    failure = failure ? failure : visit(BestGemm<T>(update_of(problem, halves.update, alpha), device));
    return failure ? failure : for_each_piece(problem, device, halves.second, T(1), leaf_order, visit);
}

// Follows one half down each level, and takes the other to cost the same for its size.
template <class T>
double predict_us(const tilemark_problem &problem, const tilemark_device &device, const geometry &shape,
                  int leaf_order) {
    if (shape.size.y <= leaf_order)
        return BestChain<T>(trsm_of<T>(problem, shape), device).time_us() - SAVED_BY_FOLLOWING_US;
    const Halves halves = halve(shape, leaf_order);
    const geometry &larger = halves.first.size.y > halves.second.size.y ? halves.first : halves.second;
    const double share = static_cast<double>(shape.size.y) / static_cast<double>(larger.size.y);
    return BestGemm<T>(update_of(problem, halves.update, T(1)), device).time_us() - SAVED_BY_FOLLOWING_US +
           share * predict_us<T>(problem, device, larger, leaf_order);
}

} // namespace

template <class T>
Recursive<T>::Recursive(const tilemark_problem &solve, const tilemark_device &target)
    : Recursive(solve, target, {SMALLEST_LEAF}) {
    const Trsm<T> whole = trsm_of<T>(problem);
    // More leaves than this never pay for their launches.
    constexpr int64_t MOST_LEAVES = 256;
    for (int64_t leaf_order = SMALLEST_LEAF; has_updates(whole, leaf_order); leaf_order *= 2) {
        if (leaf_order * MOST_LEAVES < whole.order)
            continue;
        const double candidate_us =
            SAVED_BY_FOLLOWING_US +
            predict_us<T>(problem, device, geometry_of(&problem), static_cast<int>(leaf_order));
        if (candidate_us < predicted_us) {
            plan = {static_cast<int>(leaf_order)};
            predicted_us = candidate_us;
        }
    }
}

template <class T>
size_t Recursive<T>::workspace() const {
    size_t most = 0;
    for_each_piece(problem, device, geometry_of(&problem), scalar_of<T>(problem.alpha), plan.leaf_order,
                   [&](const auto &piece) -> const char * {
                       most = greatest(most, piece.workspace());
                       return nullptr;
                   });
    return most;
}

template <class T>
const char *Recursive<T>::run(const tilemark_call &call) const {
    return for_each_piece(problem, device, geometry_of(&problem), scalar_of<T>(problem.alpha),
                          plan.leaf_order, [&](const auto &piece) { return piece.run(call); });
}

// The largest update does half the work, so its kernel is the one to name.
template <class T>
void Recursive<T>::describe(tilemark_choice *choice) const {
    tilemark_choice largest{"chain", {TILEMARK_UNIT_CORES, 1}};
    if (has_updates(trsm_of<T>(problem), plan.leaf_order)) {
        const geometry update = halve(geometry_of(&problem), plan.leaf_order).update;
        BestGemm<T>(update_of(problem, update, scalar_of<T>(problem.alpha)), device).describe(&largest);
    }
    std::snprintf(choice->kernel, sizeof choice->kernel, "recursive to %d, %.60s", plan.leaf_order,
                  largest.kernel);
    choice->arithmetic = largest.arithmetic;
}

template class Recursive<float>;
template class Recursive<double>;
template class Recursive<Complex<float>>;
template class Recursive<Complex<double>>;

variant_list recursive_variants() {
    static const tilemark_variant row = planned_row<BlasElements, Recursive>(
        "recursive", TILEMARK_TRSM, "chain solves joined by the fastest GEMM; any size");
    return {&row, 1};
}

} // namespace tilemark
