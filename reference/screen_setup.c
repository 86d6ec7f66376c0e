// Chooses how closely the screen looks, so that it takes about as long as a call.
#include "screen_setup.h"

#include "limit.h"
#include "oracle.h"

// This many terms take a GPU a fraction of a millisecond. Beyond them, rows are grouped.
static const double MOST_TERMS = 0x1p26;
// Smaller groups would take more memory than the operand. Picked rows lie close enough to meet every tile.
enum { FEWEST_GROUP_ROWS = 8, MOST_SUMMED_ROWS = 256, MOST_ROWS_TO_PICK_FROM = 32 };
// A randomly weighted sum of errors is about as large, against the root sum of squares of their bounds, as
// each is against its own. But where all are near their limit, the largest of many sums is several times it.
static const double ZERO_MEAN_MARGIN = 1.5, ONE_SIDED_MARGIN = 6;

static strided_matrix strided(const matrix *of) {
    const steps apart = steps_of(of);
    return (strided_matrix){
        of->data,  of->by_rows ? apart.line : 1, of->by_rows ? 1 : apart.line, apart.entry, of->conjugated,
        of->scales};
}

static int64_t group_rows(const screening *of) {
    const double terms = (double)of->rows * (double)of->columns * (double)of->depth * (double)of->batch;
    if (terms <= MOST_TERMS || of->rows < FEWEST_GROUP_ROWS)
        return 1;
    const int64_t most = of->picks_rows ? MOST_ROWS_TO_PICK_FROM : MOST_SUMMED_ROWS;
    int64_t rows = FEWEST_GROUP_ROWS;
    while (rows < most && terms > MOST_TERMS * (double)rows)
        rows *= 2;
    return rows;
}

screening screening_for(const dataset *data, void *answer) {
    const tilemark_problem *problem = &data->problem;
    const matrix view = oracles[problem->op]->view(problem, operations[problem->op].output, answer);
    const equation of = oracles[problem->op]->equation_for(data, &view);
    const double limit = error_limit(data);
    const pattern *kind = &patterns[data->pattern];
    screening made = {.precision = problem->precision,
                      .result = (tilemark_precision)(view.type - precisions),
                      .alpha = of.alpha,
                      .beta = of.beta,
                      .gamma = of.gamma,
                      .left = strided(&of.left),
                      .right = strided(&of.right),
                      .addend = strided(&of.addend),
                      .bias = strided(&of.bias),
                      .target = strided(&of.target),
                      .rows = view.rows,
                      .columns = view.columns,
                      .depth = is_zero(of.alpha) ? 0 : of.left.columns,
                      .batch = view.batch,
                      .has_bias = of.has_bias,
                      .wraps = of.wraps,
                      .is_solve = of.is_solve,
                      .is_lower = of.left.structure == LOWER_TRIANGLE,
                      .is_upper = of.left.structure == UPPER_TRIANGLE,
                      .has_unit_diagonal = of.left.unit_diagonal,
                      .addend_weight = addend_weight(&of),
                      .by = yardstick_of(&of, limit),
                      .picks_rows = kind->uneven || of.wraps,
                      .folded_limit = limit * (kind->sums_near_bound ? ONE_SIDED_MARGIN : ZERO_MEAN_MARGIN)};
    made.group_rows = group_rows(&made);
    made.groups = (made.rows + made.group_rows - 1) / made.group_rows;
    return made;
}

double folded_bytes(const screening *of) {
    const double elements = (double)of->groups * (double)of->depth * (double)of->batch;
    return of->group_rows > 1 ? elements * sizeof(folded_element) : 0;
}

submatrix suspect_elements(const screening *of, uint64_t finding) {
    const int64_t index = (int64_t)finding, row = index % of->groups * of->group_rows;
    return (submatrix){index / of->groups / of->columns, row, index / of->groups % of->columns,
                       of->rows - row < of->group_rows ? of->rows - row : of->group_rows, 1};
}
