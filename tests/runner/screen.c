// The device's screen agrees with the OpenBLAS oracle, and its new inputs with the host's. Without a GPU the
// screen runs in the emulator.
#include "support.h"

#include "device/backend.h"
#include "new_inputs.h"
#include "oracle.h"
#include "platform/emulator/emulator.h"
#include "screen_setup.h"
#include "variants/registry.h"

#include <stdlib.h>

const char *queue_emulated_screen(const tilemark_call *call, const screening *equation, uint64_t *finding);

static backend device;

static uint64_t screen_in_emulator(const screening *described) {
    const tilemark_device emulated = emulator_device();
    uint64_t finding = NO_SUSPECT;
    assert_null(queue_emulated_screen(&(tilemark_call){.device = &emulated}, described, &finding));
    return finding;
}

static int open_device(void **state) {
    (void)state;
    device = tested_device == DEVICE_CUDA ? cuda_backend : host_backend;
    device.screen = device.screen ? device.screen : screen_in_emulator;
    void *stream = NULL;
    return device.open(0, &(device_facts){0}, &stream) != NULL;
}

// ---- A case with a right answer ----

typedef struct specimen {
    checker checker;
    matrix answer; // As the equation sees it.
} specimen;

static size_t bytes_of(const specimen *in, operand which) {
    const matrix stored = stored_matrix(&in->checker.data.problem, which, NULL);
    return (size_t)matrix_bytes(&stored);
}

static void store_product(void *context, submatrix part, desk *at) {
    const equation *product = context;
    evaluate_submatrix(product, part, at->tiles);
    write_submatrix(&product->target, part, at->tiles[SUMS]);
}

static void answer_rightly(const specimen *of) {
    const dataset *data = &of->checker.data;
    tilemark_problem p = data->problem;
    if (p.op == TILEMARK_GEMM) {
        equation product = gemm_oracle.equation_for(data, &of->answer);
        for_each_tile(whole(&of->answer), p.batch, store_product, &product);
        return;
    }
    p.a = data->operands[OPERAND_A];
    p.b = memcpy(of->answer.data, data->operands[OPERAND_B], bytes_of(of, OPERAND_B));
    p.stride_a = p.lda * p.lda, p.stride_b = p.m * p.n;
    assert_null(run_rightly(&(tilemark_call){.problem = &p}, &(tilemark_choice){0}));
}

static specimen make_specimen(test_case test) {
    pad_case(&test, 0);
    if (test.problem.op == TILEMARK_GEMM && test.problem.transb == TILEMARK_CONJ_TRANS)
        test.problem.stride_a = 0;
    const dataset data = dataset_for(&test.problem, test.data, 1);
    specimen made;
    checker_open(&made.checker, &data, false, aligned_alloc(64, (size_t)checker_bytes(&data, false)));
    const operand output = operations[data.problem.op].output;
    made.answer = oracles[data.problem.op]->view(&data.problem, output, malloc(bytes_of(&made, output)));
    answer_rightly(&made);
    return made;
}

static void free_specimen(specimen *of) {
    free(of->checker.memory);
    free(of->answer.data);
}

static void *sent(const void *from, size_t bytes) {
    void *copy = from ? device.allocate(bytes) : NULL;
    if (copy)
        device.copy(copy, from, bytes);
    return copy;
}

// With `group_rows` in place of the screen's own choice, unless it is zero. The finding has no rows if it is
// clean.
static submatrix screened(const specimen *of, int64_t group_rows, uint64_t key) {
    dataset there = of->checker.data;
    const operand output = operations[there.problem.op].output;
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++)
        there.operands[which] = sent(there.operands[which], bytes_of(of, which));
    void *answer = sent(of->answer.data, bytes_of(of, output));
    screening described = screening_for(&there, answer);
    described.group_rows = group_rows ? group_rows : described.group_rows;
    described.groups = (described.rows - 1) / described.group_rows + 1;
    described.key = key;
    const size_t room = (size_t)folded_bytes(&described) + 1;
    described.folded_left = device.allocate(room);
    const uint64_t finding = device.screen(&described);
    assert_null(device.finish());
    device.release(described.folded_left, room);
    device.release(answer, bytes_of(of, output));
    for (operand which = OPERAND_A; which < OPERAND_COUNT; which++)
        if (there.operands[which])
            device.release(there.operands[which], bytes_of(of, which));
    return finding == NO_SUSPECT ? (submatrix){0} : suspect_elements(&described, finding);
}

static void vary_product(tilemark_problem *p, uint64_t bits) {
    const precision *type = &precisions[p->precision];
    p->transb = (bits >> 16) % 3, p->beta.real = bits & 2 ? 0 : 3, p->has_bias = bits >> 2 & 1;
    p->scale = type->has_scales ? (bits >> 24) % 3 : TILEMARK_SCALE_TENSOR;
    p->output = (bits >> 32) % 3;
    if (!can_give(type, result_precision(p)))
        p->output = TILEMARK_OUTPUT_DEFAULT;
    if (p->scale == TILEMARK_SCALE_BLOCK)
        p->k += BLOCK_LENGTH;
}

static void for_each_kind_of_case(void (*try)(specimen *)) {
    for (int index = 0; index < operation_count * precision_count * pattern_count; index++) {
        const uint64_t bits = random_bits(1, (uint64_t)index);
        test_case test = index % 2 ? trsm_case(41, 37) : gemm_case(41, 37, 70);
        tilemark_problem *p = &test.problem;
        p->precision = index / 2 % precision_count, test.data = index / 2 / precision_count;
        p->layout = bits & 1, p->transa = (bits >> 8) % 3, p->batch = 2;
        p->alpha = (tilemark_scalar){-2, precisions[p->precision].parts > 1 ? 1 : 0};
        if (p->op == TILEMARK_GEMM)
            vary_product(p, bits);
        else
            p->side = bits >> 1 & 1, p->uplo = bits >> 2 & 1, p->diag = bits >> 3 & 1;
        if (checker_declines(p, test.data))
            continue;
        specimen made = make_specimen(test);
        try(&made);
        free_specimen(&made);
    }
}

// ---- The tests ----

// It is finite and not zero in every pattern.
enum { ENTRY = 1, ROW = 20, COLUMN = 22 };

// The error grows from a fraction of the last place until the oracle sees it by a wide margin.
static void grow_an_error(specimen *of) {
    const tilemark_scalar right = read_element(&of->answer, ENTRY, ROW, COLUMN);
    const double limit = of->checker.limit, size = is_finite(right) ? fmax(magnitude(right), 1e-3) : 0;
    // In double precision the screen's own rounding counts too, and can absorb a fraction of a place.
    const double doubt = sums_in_double(of->answer.type) ? 0.25 * fmax(limit, 4) : 1e-6 * limit;
    double ratio = 0;
    for (int step = -2; ratio <= 4 * limit + doubt && size > 0; step += 2) {
        const double added = is_integer(of->answer.type)
                                 ? -copysign(1, right.real)
                                 : ldexp(size * epsilon(of->answer.type->stored), step);
        write_element(&of->answer, ENTRY, ROW, COLUMN, plus(right, (tilemark_scalar){added, 0}));
        ratio = checker_assess(&of->checker, of->answer.data).worst.ratio;
        const submatrix suspect = screened(of, 1, 0);
        if (fabs(ratio - limit) >= doubt && suspect.rows != (ratio > limit))
            fail_msg("%s on %s data: ratio %g, limit %g", precisions[of->checker.data.problem.precision].name,
                     patterns[of->checker.data.pattern].name, ratio, limit);
        assert_true(!suspect.rows || (suspect.entry == ENTRY && suspect.column == COLUMN));
    }
}

static void it_suspects_just_the_elements_that_the_oracle_rejects(void **state) {
    (void)state;
    for_each_kind_of_case(grow_an_error);
}

static void spoil_in_groups(specimen *of, int64_t group_rows) {
    // Where one row stands for its group, it takes several calls to meet a given one.
    const int keys = patterns[of->checker.data.pattern].uneven ? 32 : 1;
    assert_int_equal(screened(of, group_rows, 0).rows, 0);
    const tilemark_scalar right = read_element(&of->answer, ENTRY, ROW, COLUMN);
    write_element(&of->answer, ENTRY, ROW, COLUMN,
                  is_finite(right) ? (tilemark_scalar){-right.real - copysign(100, right.real), 0}
                                   : (tilemark_scalar){0, 0});
    submatrix suspect = {0};
    for (int key = 0; key < keys && !suspect.rows; key++)
        suspect = screened(of, group_rows, (uint64_t)key);
    assert_true(suspect.rows > 0 && suspect.entry == ENTRY && suspect.column == COLUMN);
    assert_false(checker_assess_suspect(&of->checker, of->answer.data, suspect).passed);
}

static void spoil_in_groups_of_eight(specimen *of) { spoil_in_groups(of, 8); }

static void groups_of_rows_pass_a_right_answer_and_show_one_wrong_element(void **state) {
    (void)state;
    for_each_kind_of_case(spoil_in_groups_of_eight);
    test_case large = gemm_case(500, 300, 300);
    large.problem.batch = 2;
    specimen made = make_specimen(large);
    spoil_in_groups(&made, 0);
    free_specimen(&made);
}

static void redraw_on_the_device(specimen *of) {
    const dataset *data = &of->checker.data;
    const matrix stored = stored_matrix(&data->problem, OPERAND_B, NULL);
    const size_t bytes = bytes_of(of, OPERAND_B),
                 line_bytes = (size_t)(stored.by_rows ? stored.columns : stored.rows) * stored.type->bytes;
    region padded = {.first = 64,
                     .lines = bytes / line_bytes,
                     .line_bytes = line_bytes,
                     .pitch_bytes = line_bytes + 16,
                     .poison = stored.type->stored->poison};
    padded.entry_lines = padded.lines / 2;
    padded.stride_bytes = (padded.entry_lines + 1) * padded.pitch_bytes;
    padded.base = device.allocate(padded.bytes = region_end(&padded) + 64);
    char *before = data->operands[OPERAND_B], *packed = sent(before, bytes), *after = malloc(bytes);
    device.lay_out(&padded, packed);
    const redrawing how = redrawing_for(data, OPERAND_B, SEED_INPUTS, 7);
    device.redraw(&padded, packed, &how);
    assert_true(device.find_change(&padded, packed, false) == UNCHANGED);
    device.copy(after, packed, bytes);
    for (size_t i = 0; i < how.count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, before + i * how.number_bytes, how.number_bytes);
        bits = redrawn(&how, i, bits);
        assert_memory_equal(after + i * how.number_bytes, &bits, how.number_bytes);
    }
    free(after);
    device.release(packed, bytes);
    device.release(padded.base, padded.bytes);
}

// Every byte of a region whose entries interleave, even with no order to them, is padding or in one line.
static void stray_writes_are_found_among_entries_that_interleave(void **state) {
    (void)state;
    const region layouts[] = {
        {.lines = 6, .line_bytes = 3, .pitch_bytes = 13, .entry_lines = 2, .stride_bytes = 4},
        {.lines = 6, .line_bytes = 2, .pitch_bytes = 6, .entry_lines = 3, .stride_bytes = 10}};
    const char lines[] = "abcdefghijklmnopqr";
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        region in = layouts[i];
        in.first = 8, in.poison = 0xA5A5A5A5;
        in.base = device.allocate(in.bytes = region_end(&in) + 8);
        char *packed = sent(lines, sizeof lines), gathered[sizeof lines];
        for (size_t at = in.first; at < region_end(&in); at++) {
            bool is_in_line = false;
            for (size_t line = 0; line < in.lines; line++)
                is_in_line |= at - line_start(&in, line) < in.line_bytes;
            device.lay_out(&in, packed);
            device.gather(packed, &in);
            assert_true(device.find_change(&in, packed, false) == UNCHANGED);
            device.copy(in.base + at, "!", 1);
            assert_true(device.find_change(&in, packed, false) == at);
            assert_true(device.find_change(&in, packed, true) == (is_in_line ? UNCHANGED : at));
        }
        device.copy(gathered, packed, sizeof lines);
        assert_string_equal(gathered, lines);
        device.release(packed, sizeof lines);
        device.release(in.base, in.bytes);
    }
}

static void new_inputs_reach_the_operand_and_its_copy_alike(void **state) {
    (void)state;
    for_each_kind_of_case(redraw_on_the_device);
}

int run_screen_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_suspects_just_the_elements_that_the_oracle_rejects),
        cmocka_unit_test(groups_of_rows_pass_a_right_answer_and_show_one_wrong_element),
        cmocka_unit_test(stray_writes_are_found_among_entries_that_interleave),
        cmocka_unit_test(new_inputs_reach_the_operand_and_its_copy_alike)};
    return cmocka_run_group_tests(tests, open_device, NULL);
}
