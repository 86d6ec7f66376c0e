// Works out operands' places from a problem's leading dimensions and strides.
#include "footprint.h"

// Each line of A's block scales starts at a multiple of this.
enum { SCALE_PITCH_STEP = 4 };

footprint footprint_of(const tilemark_problem *problem, operand which) {
    const shape size = operations[problem->op].shape_of(problem, which);
    const bool by_rows = is_stored_by_rows(problem, which);
    footprint made = {by_rows ? size.columns : size.rows, by_rows ? size.rows : size.columns, .entries = 1};
    if (is_blas_matrix(which)) {
        const int64_t strides[] = {problem->stride_a, problem->stride_b, problem->stride_c};
        made.pitch = leading_dimension(problem, which);
        made.stride = strides[which];
        made.entries = made.stride ? problem->batch : 1;
    } else {
        const int64_t step = which == OPERAND_SCALE_A ? SCALE_PITCH_STEP : 1;
        made.pitch = (made.length + step - 1) / step * step;
    }
    return made;
}

double span_of(footprint size) {
    if (size.length == 0 || size.lines == 0)
        return 0;
    return (double)size.length + (double)(size.lines - 1) * (double)size.pitch +
           (double)(size.entries - 1) * (double)size.stride;
}

// Two lines meet if some count of strides comes within a line's length of some count of pitches. Euclid's
// algorithm finds the least such counts.
bool overlaps_itself(footprint size) {
    struct approach {
        int64_t distance, strides, pitches;
    } far = {size.pitch, 0, 1}, near = {size.stride, 1, 0};
    if (size.length <= 0)
        return false;
    while (near.distance >= size.length) {
        const int64_t times = far.distance / near.distance;
        const struct approach nearer = {far.distance % near.distance, far.strides + times * near.strides,
                                        far.pitches + times * near.pitches};
        far = near, near = nearer;
    }
    return near.strides < size.entries && near.pitches < size.lines;
}

int64_t usual_stride(const tilemark_problem *problem, operand which) {
    const footprint size = footprint_of(problem, which);
    const bool is_spaced = problem->batch > 1 && size.pitch > tight_leading_dimension(problem, which);
    return (int64_t)((uint64_t)(size.lines + is_spaced) * (uint64_t)size.pitch);
}

tilemark_problem with_usual_strides(tilemark_problem problem) {
    problem.stride_a = usual_stride(&problem, OPERAND_A);
    problem.stride_b = usual_stride(&problem, OPERAND_B);
    problem.stride_c = usual_stride(&problem, OPERAND_C);
    return problem;
}

// ---- Traffic ----

// Where padded entries overlap, this counts too few, as a bound may.
static double distinct_elements(footprint size, double in_one_entry) {
    if (!overlaps_itself(size))
        return in_one_entry * (double)size.entries;
    const bool is_solid = size.lines == 1 || size.pitch == size.length;
    return is_solid ? span_of(size) : in_one_entry + (double)(size.entries - 1);
}

static double operand_bytes(const tilemark_problem *problem, operand which) {
    const footprint size = footprint_of(problem, which);
    const double length = (double)size.length;
    const bool is_triangle = problem->op == TILEMARK_TRSM && which == OPERAND_A;
    const double elements = is_triangle ? length * (length + (problem->diag == TILEMARK_UNIT ? -1 : 1)) / 2
                                        : length * (double)size.lines;
    return distinct_elements(size, elements) * (double)operand_precision(problem, which)->bytes;
}

// C = C needs no work at all.
static bool changes_nothing(const tilemark_problem *problem) {
    const bool has_product = !is_zero(problem->alpha) && operations[problem->op].depth(problem) > 0;
    return !has_product && !problem->has_bias && is_zero(minus(problem->beta, (tilemark_scalar){1, 0}));
}

double problem_bytes_read(const tilemark_problem *problem) {
    const double factors = operand_bytes(problem, OPERAND_A) + operand_bytes(problem, OPERAND_B),
                 scales = operand_bytes(problem, OPERAND_SCALE_A) + operand_bytes(problem, OPERAND_SCALE_B);
    return (is_zero(problem->alpha) || factors == 0 ? 0 : factors + scales) +
           operand_bytes(problem, OPERAND_BIAS) +
           (is_zero(problem->beta) || changes_nothing(problem) ? 0 : operand_bytes(problem, OPERAND_C));
}

double problem_bytes_written(const tilemark_problem *problem) {
    return changes_nothing(problem) ? 0 : operand_bytes(problem, operations[problem->op].output);
}
