// The usual mistakes with leading dimensions, strides, transposes and the end of k.
#include "wrong_addresses.h"

#include "footprint.h"

#include <inttypes.h>

static int64_t *pitch_in(tilemark_problem *p, operand which) {
    return which == OPERAND_A ? &p->lda : which == OPERAND_B ? &p->ldb : &p->ldc;
}

static int64_t *stride_in(tilemark_problem *p, operand which) {
    return which == OPERAND_A ? &p->stride_a : which == OPERAND_B ? &p->stride_b : &p->stride_c;
}

static void tighten(tilemark_problem *p, operand which) {
    *pitch_in(p, which) = tight_leading_dimension(p, which);
}

// A kernel that assumes a transpose may assume its tight pitch too.
static void try_transposed(contest *in, unsigned which) {
    theory guess = right_theory(in->from);
    tilemark_trans *flags[] = {&guess.problem.transa, &guess.problem.transb};
    for (int pass = 0; pass < 2; pass++) {
        for (operand each = OPERAND_A; each <= OPERAND_B; each++) {
            if (which >> each & 1 && pass == 0)
                *flags[each] = *flags[each] == TILEMARK_NO_TRANS ? TILEMARK_TRANS : TILEMARK_NO_TRANS;
            else if (which >> each & 1)
                tighten(&guess.problem, each);
        }
        try_theory(in, &guess, "transposed", "%s transposed", factors_in(which));
    }
}

static void try_conjugated(contest *in, unsigned which) {
    theory guess = right_theory(in->from);
    tilemark_trans *flags[] = {&guess.problem.transa, &guess.problem.transb};
    for (operand each = OPERAND_A; each <= OPERAND_B; each++) {
        if (which >> each & 1 && *flags[each] == TILEMARK_NO_TRANS)
            return;
        if (which >> each & 1)
            *flags[each] = *flags[each] == TILEMARK_TRANS ? TILEMARK_CONJ_TRANS : TILEMARK_TRANS;
    }
    try_theory(in, &guess, "conjugated", "%s conjugated the wrong way", factors_in(which));
}

static void try_other_layout(contest *in) {
    theory guess = right_theory(in->from);
    const bool by_rows = guess.problem.layout == TILEMARK_COL_MAJOR;
    guess.problem.layout = by_rows ? TILEMARK_ROW_MAJOR : TILEMARK_COL_MAJOR;
    for (int pass = 0; pass < 2; pass++) {
        try_theory(in, &guess, "layout", "every matrix taken as %s-major", by_rows ? "row" : "column");
        for (int which = 0; which < operations[guess.problem.op].operands; which++)
            tighten(&guess.problem, which);
    }
}

static void try_transposes(contest *in) {
    const bool is_complex = in->from->view.type->parts > 1;
    const unsigned all = is_product(in) ? BOTH : 1;
    for (unsigned which = 1; which <= all && is_complex; which++)
        try_conjugated(in, which);
    for (unsigned which = 1; which <= all; which++)
        try_transposed(in, which);
    try_other_layout(in);
    theory guess = right_theory(in->from);
    guess.transposes_result = true;
    if (is_product(in))
        try_theory(in, &guess, "transposed", "the result transposed");
    guess.transposes_result = false, guess.conjugates_result = true;
    if (is_product(in) && is_complex)
        try_theory(in, &guess, "conjugated", "the result conjugated");
}

static void try_steps(contest *in) {
    const tilemark_problem *p = problem_of(in);
    theory all_tight = right_theory(in->from);
    for (int which = 0; which < operations[p->op].operands; which++) {
        theory guess = right_theory(in->from);
        tighten(&guess.problem, which);
        tighten(&all_tight.problem, which);
        if (leading_dimension(&guess.problem, which) != leading_dimension(p, which))
            try_theory(in, &guess, "leading-dimension", "ld%c ignored", 'a' + which);

        const footprint size = footprint_of(p, which);
        const int64_t strides[] = {0, size.lines * size.pitch, size.lines * size.length};
        guess = right_theory(in->from);
        for (int i = which == (int)operations[p->op].output; i < 3 && p->batch > 1; i++) {
            *stride_in(&guess.problem, which) = strides[i];
            if (strides[i] != size.stride)
                try_theory(in, &guess, "stride",
                           i ? "stride_%c worked out from the sizes" : "stride_%c taken as 0", 'a' + which);
        }
    }
    try_theory(in, &all_tight, "leading-dimension", "the leading dimensions ignored");
}

static void try_long_sums(contest *in) {
    const int64_t k = problem_of(in)->k;
    theory guess = right_theory(in->from);
    for (int64_t block = 1; block <= WIDEST_BLOCK && k > 0; block *= 2) {
        const int64_t end = block == 1 ? k + 1 : (k + block - 1) / block * block;
        if (end <= guess.problem.k)
            continue;
        guess.problem.k = end;
        try_theory(in, &guess, "past-k", "sums that run on past k, to %" PRId64 " terms", end);
    }
}

void try_wrong_addresses(contest *in) {
    if (is_product(in))
        try_long_sums(in);
    try_steps(in);
    try_transposes(in);
}
