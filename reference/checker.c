// Chooses what to compare in an answer, and the limit that it must meet.
#include "checker.h"

#include "limit.h"
#include "oracle.h"
#include "random.h"

#include <float.h>
#include <math.h>

// A little above 4096 cubed, which takes about a second to compare in full on 16 cores.
static const double MOST_FLOPS_IN_FULL = 1.5e11;
// Sums this short are evaluated again in about the time that it takes to fetch them from memory.
enum { MOST_TERMS_NOT_KEPT = 64 };
enum { PANEL_WIDTH = 16, ALIGNMENT = 64 };

// A bound that overflowed would excuse any answer. Only f64 and c64 have scalars that reach so far.
static bool overflows_oracle(const tilemark_problem *problem, pattern_id data) {
    // For values above 1, complex parts and the weights of projections.
    const double HEADROOM = 0x1p20;
    const double largest_term = patterns[data].uneven ? huge_scale(&precisions[problem->precision]) : 1;
    const double terms = (double)operations[problem->op].depth(problem);
    return !isfinite(HEADROOM * largest_term *
                     (magnitude(problem->alpha) * terms + magnitude(problem->beta) * (1 + sqrt(terms))));
}

const char *checker_declines(const tilemark_problem *problem, pattern_id data) {
    if (precisions[problem->precision].on_tensor_cores && problem->op != TILEMARK_GEMM)
        return "this precision has GEMM only";
    if (patterns[data].trsm_only && problem->op != TILEMARK_TRSM)
        return "this data pattern is for TRSM only";
    if (patterns[data].gemm_only && problem->op != TILEMARK_GEMM)
        return "this data pattern is for GEMM only";
    if (problem->op == TILEMARK_TRSM && overlaps_itself(footprint_of(problem, OPERAND_A)))
        return "there are no data for triangles that overlap";
    if (overflows_oracle(problem, data))
        return "alpha or beta is so large that the oracle could overflow";
    return NULL;
}

bool is_large(const tilemark_problem *problem) { return problem_flops(problem) > MOST_FLOPS_IN_FULL; }

static const oracle *oracle_of(const checker *self) { return oracles[self->data.problem.op]; }

static matrix answer_view(const checker *self, void *answer) {
    const tilemark_problem *problem = &self->data.problem;
    return oracle_of(self)->view(problem, operations[problem->op].output, answer);
}

// ---- The arrangement of memory ----

// Hands out consecutive pieces of memory. Without a base it only counts.
typedef struct arena {
    char *base;
    double used;
} arena;

static void *take(arena *from, double bytes) {
    void *piece = from->base ? from->base + (size_t)from->used : NULL;
    from->used += ceil(bytes / ALIGNMENT) * ALIGNMENT;
    return piece;
}

static matrix allocated(arena *from, matrix shape_only) {
    shape_only.data = take(from, matrix_bytes(&shape_only));
    return shape_only;
}

static panel arrange_panel(arena *memory, const equation *of, submatrix area) {
    panel made = {.area = area, .entries = of->target.batch};
    if (!of->is_solve && of->left.columns > MOST_TERMS_NOT_KEPT) {
        matrix kept = {.type = oracle_precision(of->type),
                       .rows = area.rows,
                       .columns = area.columns,
                       .batch = made.entries};
        made.sums = allocated(memory, kept);
        kept.type = &precisions[TILEMARK_F64];
        made.bounds = allocated(memory, kept);
    }
    return made;
}

// The first and last rows and columns, where ragged tiles are, and one random panel each way.
static void arrange_fast_check(checker *self, arena *memory, const equation *of) {
    const int64_t rows = of->target.rows, columns = of->target.columns;
    const int64_t height = rows < PANEL_WIDTH ? rows : PANEL_WIDTH;
    const int64_t width = columns < PANEL_WIDTH ? columns : PANEL_WIDTH;
    const uint64_t key = dataset_key(&self->data, STREAM_PANELS);
    const int64_t tops[] = {0, rows - height, (int64_t)(random_bits(key, 0) % (uint64_t)(rows - height + 1))};
    const int64_t lefts[] = {0, columns - width,
                             (int64_t)(random_bits(key, 1) % (uint64_t)(columns - width + 1))};
    for (int i = 0; i < MAX_PANELS / 2; i++) {
        self->panels[self->panel_count++] =
            arrange_panel(memory, of, (submatrix){0, tops[i], 0, height, columns});
        self->panels[self->panel_count++] =
            arrange_panel(memory, of, (submatrix){0, 0, lefts[i], rows, width});
    }

    self->projection.key = dataset_key(&self->data, STREAM_WEIGHTS);
    if (!is_zero(of->alpha))
        self->projection.left = allocated(memory, folded_shape(&of->left));
    if (!is_zero(of->beta))
        self->projection.addend = allocated(memory, folded_shape(&of->addend));
    if (of->has_bias)
        self->projection.bias = allocated(memory, folded_shape(&of->bias));
    self->projection.target = allocated(memory, folded_shape(&of->target));
    self->projected = arrange_panel(memory, of, whole(&self->projection.target));
}

// A sum hides small elements beside large ones, and a small error beside the rounding of a narrow result.
// Nor can a sum of results be told from their residues.
static bool can_project(const dataset *data) {
    const bool is_narrow = has_narrow_result(result_precision(&data->problem));
    return !patterns[data->pattern].uneven && !(is_narrow && is_exact(data)) && !can_wrap(data);
}

static void arrange(checker *self, const dataset *data, bool fast, arena *memory) {
    *self = (checker){
        .data = *data, .fast = fast && can_project(data), .limit = error_limit(data), .memory = memory->base};
    double largest = ALIGNMENT;
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++) {
        const matrix stored = stored_matrix(&data->problem, which, NULL);
        const bool is_read = oracle_of(self)->reads(&data->problem, which);
        if (is_read)
            self->data.operands[which] = take(memory, matrix_bytes(&stored));
        if (is_read || which == operations[data->problem.op].output)
            largest = fmax(largest, matrix_bytes(&stored));
    }
    self->staging = take(memory, largest);

    const matrix answer = answer_view(self, NULL);
    const equation of = oracle_of(self)->equation_for(&self->data, &answer);
    self->fast &= matrix_bytes(&answer) > 0;
    if (self->fast)
        arrange_fast_check(self, memory, &of);
    else
        self->panels[self->panel_count++] = arrange_panel(memory, &of, whole(&answer));
}

double checker_bytes(const dataset *data, bool fast) {
    checker trial;
    arena counted = {0};
    arrange(&trial, data, fast, &counted);
    return counted.used;
}

void checker_open(checker *self, const dataset *data, bool fast, void *memory) {
    arena pieces = {.base = memory};
    arrange(self, data, fast, &pieces);
    oracle_of(self)->fill(&self->data, self->staging);
}

void checker_renew(checker *self, bool fast) {
    const dataset data = self->data;
    arrange(self, &data, fast, &(arena){.base = self->memory});
}

// ---- Judging ----

// Projections only point at suspects: each is then compared element by element, so the assessment always
// rests on the test ratio itself. Returns false if more are over the limit than were followed up.
static bool follow_projections(checker *self, const equation *of, findings *into) {
    const equation folded = project(&self->projection, of);
    findings suspects = {0};
    compare_panel(&folded, self->limit, &self->projected, &suspects);
    for (int i = 0; i < WORST_KEPT - 1 && suspects.worst[i].ratio > 0; i++)
        compare_panel(of, self->limit, &(panel){.area = unfolded(of, &suspects.worst[i]), .entries = 1},
                      into);
    return suspects.worst[WORST_KEPT - 1].ratio <= projected_limit(of->type, self->limit);
}

assessment checker_assess(checker *self, void *answer) {
    return checker_assess_suspect(self, answer, (submatrix){0});
}

assessment checker_assess_suspect(checker *self, void *answer, submatrix suspect) {
    const matrix view = answer_view(self, answer);
    const equation of = oracle_of(self)->equation_for(&self->data, &view);
    findings found = {0};
    for (int i = 0; i < self->panel_count; i++)
        compare_panel(&of, self->limit, &self->panels[i], &found);

    bool fast = self->fast;
    if (fast)
        compare_panel(&of, self->limit, &(panel){.area = suspect, .entries = 1}, &found);
    if (fast && !follow_projections(self, &of, &found) && found.worst[0].ratio <= self->limit) {
        fast = false;
        found = (findings){0};
        compare_panel(&of, self->limit, &(panel){.area = whole(&view), .entries = view.batch}, &found);
    }

    deviation worst = found.worst[0];
    if (worst.ratio >= DBL_MAX)
        worst.ratio = INFINITY;
    if (view.by_rows != (self->data.problem.layout == TILEMARK_ROW_MAJOR)) {
        worst.row = found.worst[0].column;
        worst.column = found.worst[0].row;
    }
    // Threads add in no fixed order. Rounding to a float drops the digits that would differ from run to run.
    const float relative = found.error_norm == 0 ? 0 : (float)(found.error_norm / found.expected_norm);
    return (assessment){worst.ratio <= self->limit, fast, worst, of.is_solve, relative};
}
