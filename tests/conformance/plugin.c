// Kernels with one ordinary mistake each, named "faulty.*"; and the kernel without any, named "right".
#include "mistakes.h"

#include "operation.h"

#include <stdio.h>
#include <string.h>

static bool is_tight(const tilemark_problem *p) {
    bool tight = ((uintptr_t)p->a | (uintptr_t)p->b | (uintptr_t)p->c) % 256 == 0;
    for (int which = 0; which < operations[p->op].operands; which++)
        tight = tight && leading_dimension(p, which) == tight_leading_dimension(p, which);
    return tight;
}

static bool reads_rightly(const mistake *made, const tilemark_problem *p) {
    union {
        tilemark_problem problem;
        char bytes[sizeof *p];
    } before = {*p}, after = before;
    made->misread(&after.problem);
    return memcmp(before.bytes, after.bytes, sizeof *p) == 0;
}

static const char *accepts(const tilemark_call *call) {
    const tilemark_problem *p = call->problem;
    const unsigned met =
        (p->layout == TILEMARK_ROW_MAJOR ? ROWS : COLUMNS) |
        (p->transa == TILEMARK_NO_TRANS && p->transb == TILEMARK_NO_TRANS ? NO_TRANSPOSES : 0) |
        ((p->m | p->n | p->k) % 128 == 0 ? MULTIPLES : 0) | (is_tight(p) ? TIGHT : 0) |
        (p->batch == 1 ? ONE_MATRIX : 0) | ((p->m | p->n | p->k) % 32 == 0 ? MULTIPLES_OF_32 : 0) |
        ((p->m | p->n | p->k) % 256 == 0 ? MULTIPLES_OF_256 : 0) |
        (p->transa == TILEMARK_TRANS && p->transb == TILEMARK_NO_TRANS ? TRANSPOSES_ONLY_A : 0);
    const mistake *made = call->variant->user;
    if (made->takes_only & ~met)
        return "is too simple for this";
    return made->misread && reads_rightly(made, p) ? "would only spend the test's time" : NULL;
}

static const char *run(const tilemark_call *call, tilemark_choice *choice) {
    (void)choice;
    const mistake *made = call->variant->user;
    tilemark_problem problem = *call->problem;
    if (made && made->misread)
        made->misread(&problem);
    compute(&problem, made ? made->slip : NO_SLIP);
    return NULL;
}

const tilemark_plugin *tilemark_plugin_entry(void) {
    enum { MOST_ROWS = 256 };
    static char names[MOST_ROWS][64];
    static tilemark_variant rows[MOST_ROWS];
    static tilemark_plugin plugin = {TILEMARK_PLUGIN_VERSION, sizeof *rows, 0, rows};
    plugin.variant_count = mistake_count + 2;
    if (plugin.variant_count > MOST_ROWS)
        return NULL;
    const unsigned takes_all = TILEMARK_TAKES_OUTPUT | TILEMARK_TAKES_SCALE | TILEMARK_TAKES_BIAS;
    for (size_t i = 0; i < mistake_count; i++) {
        snprintf(names[i], sizeof names[i], "faulty.%s", mistakes[i].name);
        rows[i] = (tilemark_variant){.name = names[i],
                                     .op = mistakes[i].op,
                                     .precisions = 1U << mistakes[i].precision,
                                     .device = TILEMARK_HOST,
                                     .flags = takes_all,
                                     .user = &mistakes[i],
                                     .accepts = accepts,
                                     .run = run};
    }
    for (tilemark_op op = TILEMARK_GEMM; op <= TILEMARK_TRSM; op++)
        rows[mistake_count + op] = (tilemark_variant){.name = "right",
                                                      .op = op,
                                                      .precisions = (1U << precision_count) - 1,
                                                      .device = TILEMARK_HOST,
                                                      .flags = takes_all,
                                                      .run = run};
    return &plugin;
}
