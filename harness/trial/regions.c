// Puts guard bands round an operand's footprint.
#include "regions.h"

// A guard band is several lines long, to catch a kernel that overruns by whole columns, and keeps alignment.
enum { GUARD_LINES = 4, MOST_GUARD_BYTES = 4 << 20 };
// A wide one has room for the rest of any tile.
enum { WIDE_GUARD_LINES = 260, MOST_WIDE_GUARD_BYTES = 64 << 20 };

static size_t guard_bytes(double wanted_bytes, double most_bytes) {
    return (size_t)ceil(fmin(fmax(wanted_bytes, 1), most_bytes) / GUARD_STEP_BYTES) * GUARD_STEP_BYTES;
}

static double element_bytes(const test_case *test, operand which) {
    return (double)operand_precision(&test->problem, which)->bytes;
}

static size_t guard_before(const test_case *test, operand which) {
    return guard_bytes(GUARD_LINES * (double)footprint_of(&test->problem, which).pitch *
                           element_bytes(test, which),
                       MOST_GUARD_BYTES);
}

// A kernel that steps through an operand which the batch shares finds poison, and not another's memory.
static size_t guard_after(const test_case *test, operand which) {
    const footprint size = footprint_of(&test->problem, which);
    const double missing_lines = (double)(test->problem.batch - size.entries) * (double)(size.lines + 1);
    const double lines = (test->has_wide_guards ? WIDE_GUARD_LINES : GUARD_LINES) + missing_lines;
    return guard_bytes(lines * (double)size.pitch * element_bytes(test, which),
                       test->has_wide_guards ? MOST_WIDE_GUARD_BYTES : MOST_GUARD_BYTES);
}

double buffer_bytes(const test_case *test, operand which) {
    const double elements = (double)test->offset[which] + span_of(footprint_of(&test->problem, which));
    return elements * element_bytes(test, which) +
           (double)(guard_before(test, which) + guard_after(test, which));
}

// Entries that overlap are held as one line, with their padding in it.
static footprint without_overlap(footprint size) {
    if (!overlaps_itself(size))
        return size;
    const int64_t span = (int64_t)fmin(span_of(size), 0x1p62);
    return (footprint){span, 1, span, 1, 0};
}

double copy_bytes_of(const test_case *test, operand which) {
    const footprint size = without_overlap(footprint_of(&test->problem, which));
    return (double)size.length * (double)size.lines * (double)size.entries * element_bytes(test, which);
}

region region_of(const test_case *test, operand which) {
    const precision *type = operand_precision(&test->problem, which);
    const footprint size = without_overlap(footprint_of(&test->problem, which));
    region placed = {.first = guard_before(test, which) + (size_t)test->offset[which] * type->bytes,
                     .lines = size.length ? (size_t)size.lines * (size_t)size.entries : 0,
                     .line_bytes = (size_t)size.length * type->bytes,
                     .pitch_bytes = (size_t)size.pitch * type->bytes,
                     .poison = type->stored->poison};
    if (placed.lines && size.entries > 1 && (size_t)size.stride != (size_t)size.lines * (size_t)size.pitch) {
        placed.entry_lines = (size_t)size.lines;
        placed.stride_bytes = (size_t)size.stride * type->bytes;
    }
    placed.bytes = region_end(&placed) + guard_after(test, which);
    return placed;
}

void point_at_regions(tilemark_problem *problem, const region regions[OPERAND_COUNT]) {
    problem->a = first_element(&regions[OPERAND_A]);
    problem->b = first_element(&regions[OPERAND_B]);
    problem->c = first_element(&regions[OPERAND_C]);
    problem->scale_a = first_element(&regions[OPERAND_SCALE_A]);
    problem->scale_b = first_element(&regions[OPERAND_SCALE_B]);
    problem->bias = first_element(&regions[OPERAND_BIAS]);
}

tilemark_problem placed_problem(const test_case *test) {
    region regions[OPERAND_COUNT] = {0};
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++)
        if (has_operand(&test->problem, which))
            regions[which] = region_of(test, which);
    tilemark_problem problem = test->problem;
    point_at_regions(&problem, regions);
    return problem;
}
