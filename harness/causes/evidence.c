// Marks the wrong elements of an answer, and picks the witnesses.
#include "evidence.h"

#include "oracle.h"
#include "random.h"

#include <stdlib.h>

// Up to these sizes a survey in full takes some tens of milliseconds.
static const double MOST_ELEMENTS_IN_FULL = 0x1p21, MOST_FLOPS_IN_FULL = 4e9;
// Beyond them it has bands of this width, and one element from each of so many of a batch's first matrices.
enum { BAND_WIDTH = 4, MOST_ENTRIES = 1 << 17 };
// A pass over all the witnesses adds up about this many terms at most.
enum { MOST_WITNESS_TERMS = 1 << 20, FEWEST_WITNESSES = 3 };

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

// ---- Patches ----

static bool add_patch(evidence *self, panel part) {
    patch *made = &self->patches[self->patch_count++];
    *made =
        (patch){part.area, part.entries, malloc((size_t)(part.area.rows * part.area.columns * part.entries))};
    if (made->marks)
        mark_panel(&self->equation, self->yardstick.limit, &part, made->marks);
    return made->marks != NULL;
}

static bool add_bands(evidence *self, const deviation *worst) {
    const int64_t rows = self->view.rows, columns = self->view.columns, entry = worst->entry;
    const int64_t row = self->is_transposed ? worst->column : worst->row,
                  column = self->is_transposed ? worst->row : worst->column;
    const int64_t height = least(BAND_WIDTH, rows), width = least(BAND_WIDTH, columns);
    const int64_t tops[] = {0, rows - height, least(row, rows - height)},
                  lefts[] = {0, columns - width, least(column, columns - width)};
    bool added = true;
    for (int i = 0; i < 3 && added; i++) {
        if (i == 0 || (tops[i] != tops[0] && tops[i] != tops[i - 1]))
            added = add_patch(self, (panel){.area = {entry, tops[i], 0, height, columns}, .entries = 1});
        if (added && (i == 0 || (lefts[i] != lefts[0] && lefts[i] != lefts[i - 1])))
            added = add_patch(self, (panel){.area = {entry, 0, lefts[i], rows, width}, .entries = 1});
    }
    const panel across = {.area = {0, row, column, 1, 1}, .entries = least(self->view.batch, MOST_ENTRIES)};
    return added && (self->view.batch == 1 || add_patch(self, across));
}

void for_each_seen(const evidence *self, element_visitor *visit, void *context) {
    for (const patch *in = self->patches; in < self->patches + self->patch_count; in++) {
        const submatrix area = in->area;
        const uint8_t *next = in->marks;
        for (int64_t entry = area.entry; entry < area.entry + in->entries; entry++)
            for (int64_t j = area.column; j < area.column + area.columns; j++)
                for (int64_t i = area.row; i < area.row + area.rows; i++, next++)
                    if (*next != MARK_UNKNOWN)
                        visit(context,
                              self->is_transposed ? (coordinates){entry, j, i} : (coordinates){entry, i, j},
                              *next == MARK_WRONG);
    }
}

// ---- Witnesses ----

static void count_element(void *context, coordinates at, bool is_wrong) {
    (void)at;
    evidence *self = context;
    self->seen_count++;
    self->wrong_count += is_wrong;
}

// Takes one element at random from each of `wanted` equal runs of the `total`.
typedef struct draw {
    int64_t total, wanted, passed, next;
    coordinates *taken;
    int count;
} draw;

static void aim(draw *self) {
    const int64_t start = self->total * self->count / self->wanted,
                  end = self->total * (self->count + 1) / self->wanted;
    self->next = start + (int64_t)(random_bits(0, (uint64_t)self->count) % (uint64_t)(end - start));
}

static void draw_element(void *context, coordinates at, bool is_wrong) {
    draw *self = (draw *)context + is_wrong;
    if (self->count == self->wanted || self->passed++ != self->next)
        return;
    self->taken[self->count++] = at;
    if (self->count < self->wanted)
        aim(self);
}

// Poison is a NaN that no arithmetic gives, so the bits tell.
static bool is_unchanged(const evidence *self, coordinates at) {
    const tilemark_problem *problem = &self->data->problem;
    const operand output = operations[problem->op].output;
    const char *before = self->data->operands[output], *after = self->answer;
    const int64_t within = problem->layout == TILEMARK_ROW_MAJOR ? at.row * problem->n + at.column
                                                                 : at.column * problem->m + at.row;
    const size_t bytes = self->view.type->bytes,
                 first = (size_t)(at.entry * problem->m * problem->n + within) * bytes;
    for (size_t i = first; i < first + bytes; i++)
        if (after[i] != (before ? before[i] : poison_byte(&self->regions[output], i)))
            return false;
    return true;
}

static void pick_witnesses(evidence *self, const deviation *worst, int64_t depth) {
    const int64_t most = least(MOST_WITNESSES, FEWEST_WITNESSES + MOST_WITNESS_TERMS / (depth + 1));
    const int64_t right_count = self->seen_count - self->wrong_count;
    const int64_t wrong = least(self->wrong_count, most * 2 / 3 - 1), right = least(right_count, most / 3);
    draw draws[] = {{right_count, right, .taken = self->witnesses + 1 + wrong},
                    {self->wrong_count, wrong, .taken = self->witnesses + 1}};
    for (int i = 0; i < 2; i++)
        if (draws[i].wanted)
            aim(&draws[i]);
    for_each_seen(self, draw_element, draws);
    self->witnesses[0] = (coordinates){worst->entry, worst->row, worst->column};
    self->wrong_witness_count = 1 + (int)wrong;
    self->witness_count = 1 + (int)(wrong + right);
    for (int i = 0; i < self->witness_count; i++)
        self->was_left_alone[i] = is_unchanged(self, self->witnesses[i]);
}

bool open_evidence(evidence *self, checker *judge, const region regions[OPERAND_COUNT], void *answer,
                   const deviation *worst) {
    const tilemark_problem *problem = &judge->data.problem;
    const oracle *source = oracles[problem->op];
    *self = (evidence){.data = &judge->data, .regions = regions, .answer = answer};
    self->view = source->view(problem, operations[problem->op].output, answer);
    self->equation = source->equation_for(self->data, &self->view);
    self->yardstick = yardstick_of(&self->equation, judge->limit);
    self->is_transposed = self->view.by_rows != (problem->layout == TILEMARK_ROW_MAJOR);
    self->is_whole =
        (double)problem->m * (double)problem->n * (double)problem->batch <= MOST_ELEMENTS_IN_FULL &&
        problem_flops(problem) <= MOST_FLOPS_IN_FULL;

    // The panel of a full check may have kept the oracle's sums.
    const panel all =
        judge->fast ? (panel){.area = whole(&self->view), .entries = problem->batch} : judge->panels[0];
    if (!(self->is_whole ? add_patch(self, all) : add_bands(self, worst)))
        return false;
    for_each_seen(self, count_element, self);
    const int64_t depth = operations[problem->op].depth(problem);
    pick_witnesses(self, worst, depth);
    for (int i = 0; i < 2 && depth <= MOST_DEPTH; i++)
        if (!(self->lines[i].values = malloc((size_t)(depth + MOST_EXTRA_DEPTH) * sizeof(tilemark_scalar))))
            return false;
    return self->seen_count > 0;
}

void close_evidence(evidence *self) {
    for (int i = 0; i < self->patch_count; i++)
        free(self->patches[i].marks);
    free(self->lines[0].values);
    free(self->lines[1].values);
}

bool were_left_alone(const evidence *self) {
    for (int i = 0; i < self->wrong_witness_count; i++)
        if (!self->was_left_alone[i])
            return false;
    return true;
}
