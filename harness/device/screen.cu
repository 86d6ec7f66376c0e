// Evaluates an equation in double precision, with a team of threads for each element.
#include "screen.h"

#include "core/format.cuh"
#include "random.h"

namespace tilemark {
namespace {

constexpr int THREADS = 256;
// Teams grow until there are this many threads, or each has only a few terms.
constexpr int64_t ENOUGH_THREADS = 1 << 18, FEWEST_TERMS = 16;

template <class T>
__device__ tilemark_scalar element(const strided_matrix &of, int64_t entry, int64_t row, int64_t column) {
    const auto value = widen(
        static_cast<const T *>(of.data)[entry * of.entry_step + row * of.row_step + column * of.column_step]);
    if constexpr (IS_COMPLEX<T>)
        return {value.real, of.conjugated ? -value.imag : value.imag};
    else if constexpr (IS_FP8<T>)
        return {value * scale_at(&of.scales, row, column), 0};
    else if constexpr (std::is_same_v<Accumulator<T>, Int32>)
        return {static_cast<double>(static_cast<int32_t>(value)), 0};
    else
        return {value, 0};
}

// Of a matrix in the result's format, where the factors are of type T.
template <class T>
__device__ tilemark_scalar result_element(const screening &of, const strided_matrix &from, int64_t entry,
                                          int64_t row, int64_t column) {
    if constexpr (std::is_same_v<Accumulator<T>, float> && sizeof(T) < sizeof(float)) {
        if (of.result == TILEMARK_F32)
            return element<float>(from, entry, row, column);
        if (IS_FP8<T> && of.result == TILEMARK_F16)
            return element<Half>(from, entry, row, column);
    }
    return element<ResultOf<T>>(from, entry, row, column);
}

// With the zeros and ones that a triangle implies.
template <class T>
__device__ tilemark_scalar left_element(const screening &of, int64_t entry, int64_t row, int64_t column) {
    if ((of.is_lower && column > row) || (of.is_upper && column < row))
        return {0, 0};
    if (of.has_unit_diagonal && column == row)
        return {1, 0};
    return element<T>(of.left, entry, row, column);
}

// ---- Groups of rows ----

struct Rows {
    int64_t first, end;
};

__device__ Rows rows_of(const screening &of, int64_t group) {
    const int64_t first = group * of.group_rows;
    const int64_t count = of.rows - first < of.group_rows ? of.rows - first : of.group_rows;
    if (!of.picks_rows)
        return {first, first + count};
    const auto picked = first + static_cast<int64_t>(random_bits(of.key, group) % count);
    return {picked, picked + 1};
}

__device__ bool sums_rows(const screening &of) { return of.group_rows > 1 && !of.picks_rows; }

// Weights have a magnitude of 1..2, so that no row is overlooked, and few digits, so that integer data stay
// exact.
template <class Read>
__device__ folded_element fold(const screening &of, Rows rows, Read read) {
    if (!sums_rows(of)) {
        const tilemark_scalar only = read(rows.first);
        return {only, magnitude(only)};
    }
    tilemark_scalar sum{0, 0};
    double squares = 0;
    for (int64_t row = rows.first; row < rows.end; row++) {
        const uint64_t bits = random_bits(of.key, row);
        const double weight = random_sign(bits) * (1 + static_cast<int>(bits >> 54) / 1024.0);
        const tilemark_scalar term = times({weight, 0}, read(row));
        sum = plus(sum, term);
        squares += magnitude(term) * magnitude(term);
    }
    return {sum, sqrt(squares)};
}

__device__ folded_element &folded_left(const screening &of, int64_t entry, int64_t group, int64_t l) {
    return of.folded_left[(entry * of.depth + l) * of.groups + group];
}

template <class T>
__global__ void fold_left(screening of) {
    const int64_t index = int64_t{blockIdx.x} * THREADS + threadIdx.x;
    const int64_t l = index % of.depth, group = index / of.depth % of.groups,
                  entry = index / of.depth / of.groups;
    if (entry < of.batch)
        folded_left(of, entry, group, l) =
            fold(of, rows_of(of, group), [&](int64_t row) { return left_element<T>(of, entry, row, l); });
}

// ---- One element ----

struct Place {
    int64_t entry, group, column;
};

// Every `step`th term of the element's sum, and the same in magnitudes.
template <class T>
__device__ folded_element partial_sum(const screening &of, Place at, int first, int step) {
    const Rows rows = rows_of(of, at.group);
    const int64_t end = of.is_lower ? rows.end : of.depth;
    folded_element total{{0, 0}, 0};
#pragma unroll 4
    for (int64_t l = (of.is_upper ? rows.first : 0) + first; l < end; l += step) {
        folded_element left;
        if (of.group_rows > 1) {
            left = folded_left(of, at.entry, at.group, l);
        } else {
            left.sum = left_element<T>(of, at.entry, at.group, l);
            left.size = magnitude(left.sum);
        }
        const tilemark_scalar right = element<T>(of.right, at.entry, l, at.column);
        if constexpr (IS_COMPLEX<T>)
            total.sum = plus(total.sum, times(left.sum, right));
        else
            total.sum.real += left.sum.real * right.real;
        total.size += left.size * magnitude(right);
    }
    return total;
}

// Besides the errors of its rows, a sum of them holds its own roundings, and those of a narrow result. The
// latter are at most half a place each, so two places are seven deviations.
__device__ double folded_allowance(const screening &of, double bound, double target_size) {
    const auto rows = static_cast<double>(of.group_rows);
    return (of.folded_limit * of.by.eps + 2 * sqrt(rows) * DBL_EPSILON) * bound + 2 * rows * of.by.underflow +
           (of.by.is_narrow ? 2 * epsilon(&of.by.stored) * target_size : 0);
}

template <class T>
__device__ bool is_within_limit(const screening &of, Place at, folded_element product) {
    const Rows rows = rows_of(of, at.group);
    const auto fold_column = [&](const strided_matrix &from) {
        return fold(of, rows,
                    [&](int64_t row) { return result_element<T>(of, from, at.entry, row, at.column); });
    };
    const folded_element addend = is_zero(of.beta) ? folded_element{{0, 0}, 0} : fold_column(of.addend),
                         bias = of.has_bias ? fold_column(of.bias) : folded_element{{0, 0}, 0},
                         target = fold_column(of.target);
    if (of.wraps)
        return target.sum.real ==
               wrapped(of.alpha.real, product.sum.real, of.beta.real, addend.sum.real, bias.sum.real);
    const tilemark_scalar sum =
                              plus(plus(times(of.alpha, product.sum), times(of.beta, addend.sum)), bias.sum),
                          wanted = times(of.gamma, target.sum);
    const double bound = magnitude(of.alpha) * product.size +
                         of.addend_weight * (magnitude(of.beta) * addend.size + bias.size);
    if (sums_rows(of))
        return magnitude(minus(sum, wanted)) <= folded_allowance(of, bound, target.size);
    const double ratio =
        of.is_solve
            ? test_ratio(&of.by, element<T>(of.right, at.entry, rows.first, at.column), sum, wanted, bound)
            : test_ratio(&of.by, wanted, wanted, sum, bound);
    return ratio <= of.by.limit;
}

// Neighbouring threads have neighbouring elements, so a team's members lie apart.
template <class T>
__global__ void compare(screening of, int team, uint64_t *finding) {
    const int teams = THREADS / team, member = static_cast<int>(threadIdx.x) / teams;
    const int64_t index = int64_t{blockIdx.x} * teams + threadIdx.x % teams;
    const Place at{index / of.groups / of.columns, index % of.groups, index / of.groups % of.columns};
    auto &partials = shared_memory<folded_element[THREADS]>();
    if (at.entry < of.batch)
        partials[threadIdx.x] = partial_sum<T>(of, at, member, team);
    __syncthreads();
    if (at.entry >= of.batch || member > 0)
        return;
    folded_element product{{0, 0}, 0};
    for (int other = threadIdx.x; other < THREADS; other += teams)
        product = {plus(product.sum, partials[other].sum), product.size + partials[other].size};
    if (!is_within_limit<T>(of, at, product))
        *finding = index;
}

dim3 blocks_for(int64_t threads) { return dim3(static_cast<unsigned>((threads + THREADS - 1) / THREADS)); }

template <class T>
const char *queue(const tilemark_call &call, const screening &of, uint64_t *finding) {
    const int64_t elements = of.groups * of.columns * of.batch;
    if (elements == 0)
        return nullptr;
    if (of.group_rows > 1)
        if (const char *failure =
                launch(call, fold_left<T>, {blocks_for(of.groups * of.depth * of.batch), dim3(THREADS)}, of))
            return failure;
    int team = 1;
    while (team < THREADS && elements * team < ENOUGH_THREADS && of.depth > FEWEST_TERMS * team)
        team *= 2;
    return launch(call, compare<T>,
                  {blocks_for(elements * team), dim3(THREADS), THREADS * sizeof(folded_element)}, of, team,
                  finding);
}

} // namespace
} // namespace tilemark

const char *queue_screen(const tilemark_call *call, const screening *equation, uint64_t *finding) {
    using namespace tilemark;
    return AllFormats::dispatch(equation->precision, [&](auto number) {
        using T = std::conditional_t<std::is_same_v<decltype(number), Tf32>, float, decltype(number)>;
        return queue<T>(*call, *equation, finding);
    });
}
