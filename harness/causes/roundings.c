// Rounded inputs, short sums, second roundings, and results that are rounded the wrong way.
#include "roundings.h"

#include "support/statistics.h"

typedef struct short_format {
    const char *name;
    tilemark_precision precision;
} short_format;

// Most digits first. TF32 has the digits of FP16 and the range of FP32, and no sums are kept in it.
static const short_format formats[] = {
    {"FP32", TILEMARK_F32}, {"TF32", TILEMARK_TF32}, {"FP16", TILEMARK_F16}, {"bf16", TILEMARK_BF16}};
enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

// Instructions and main loops add up to this many terms at a time, and k is split in up to this many parts.
enum { LONGEST_STEP = 128, MOST_SPLITS = 16 };

static const number_format *format_of(const short_format *of) { return precisions[of->precision].factors; }
static const precision *inputs_of(const contest *in) {
    return &precisions[in->from->data->problem.precision];
}

static bool can_hold_sums(const contest *in, const short_format *which) {
    return which->precision != TILEMARK_TF32 && format_of(which)->digits < inputs_of(in)->accumulator->digits;
}

// ---- Theories ----

// Tensor cores drop the low digits of an FP32 operand, unless a conversion has rounded them.
static void try_inputs(contest *in, const short_format *to) {
    theory guess = right_theory(in->from);
    const rounding_way ways[] = {TO_NEAREST, TOWARDS_ZERO};
    for (int i = 0; i < 2 && format_of(to)->digits < inputs_of(in)->factors->digits; i++) {
        guess.inputs = (rounding){format_of(to), ways[i]};
        try_theory(in, &guess, "rounded-inputs", "inputs rounded to %s%s", to->name,
                   i ? ", towards zero" : "");
    }
}

static void try_second_rounding(contest *in, const short_format *to) {
    const tilemark_problem *p = problem_of(in);
    const rounding how = {format_of(to), TO_NEAREST};
    const char *const moments[] = {"before alpha is applied", "before beta C is added",
                                   "before the bias is added", "before it is stored"};
    const bool applies[] = {true, !is_zero(p->beta), p->has_bias,
                            format_of(to) != in->from->view.type->stored};
    for (int now = AT_THE_END; now >= BEFORE_ALPHA; now--)
        if (applies[now])
            try_theory(in, &(theory){*p, .stage = now, .result = how}, "second-rounding",
                       "a second rounding, to %s, %s", to->name, moments[now]);
}

static void try_splits(contest *in, const short_format *to) {
    const tilemark_problem *p = problem_of(in);
    const rounding how = {format_of(to), TO_NEAREST};
    for (int64_t splits = 2; splits <= MOST_SPLITS && splits <= p->k; splits *= 2)
        for (int way = 0; way < 3 + 3 * (p->k % splits != 0); way++) {
            // Either the parts are rounded, or the sum so far, or both; and a part is a little long or short.
            theory guess = {*p, .step = (p->k + (way < 3 ? splits - 1 : 0)) / splits};
            guess.part = way % 3 != 1 ? how : guess.part;
            guess.total = way % 3 != 0 ? how : guess.total;
            try_theory(in, &guess, "second-rounding",
                       "a second rounding: k split in %d, and the parts kept in %s", (int)splits, to->name);
        }
}

static void try_sums(contest *in, const short_format *to) {
    const rounding how = {format_of(to), TO_NEAREST};
    theory guess = right_theory(in->from);
    guess.total = how;
    for (guess.step = 1; guess.step <= LONGEST_STEP && guess.step < guess.problem.k; guess.step *= 2)
        for (int rounds_parts = 0; rounds_parts < 2; rounds_parts++) {
            guess.part = rounds_parts ? how : (rounding){0};
            try_theory(in, &guess, "short-sums", "%d-bit sums, kept in %s",
                       8 * (int)precisions[to->precision].bytes, to->name);
        }
}

static void try_results(contest *in) {
    static const char *const words[] = {[TOWARDS_ZERO] = "a result that is truncated, not rounded",
                                        [TIES_AWAY] = "ties rounded away from zero, not to even",
                                        [SATURATING] = "a result that stops at the largest finite number"};
    const precision *result = in->from->view.type;
    theory guess = right_theory(in->from);
    guess.stage = AT_THE_END;
    for (rounding_way way = TOWARDS_ZERO; way <= SATURATING; way++) {
        guess.result = (rounding){result->stored, way};
        if (has_narrow_result(result) || way == SATURATING)
            try_theory(in, &guess, "result-rounding", "%s", words[way]);
    }
    for (int which = 1; which <= BOTH && !is_integer(result); which++) {
        guess.result = (rounding){which & 1 ? result->stored : NULL, FLUSHING};
        guess.inputs = (rounding){which & 2 ? inputs_of(in)->factors : NULL, FLUSHING};
        try_theory(in, &guess, "subnormals", "subnormal numbers flushed to zero");
        if (in->from->data->pattern == PATTERN_SPECIAL)
            try_theory(in, &(theory){guess.problem, .skips_zeros = {which & 1, which & 2}}, "skips-zeros",
                       "terms with a zero left out, even where it meets a NaN or an infinity");
    }
}

void try_roundings(contest *in) {
    const tilemark_problem *p = problem_of(in);
    in->is_of_arithmetic = true;
    for (const short_format *to = formats; to < formats + FORMAT_COUNT && !is_integer(inputs_of(in)); to++)
        try_inputs(in, to);
    if (p->op != TILEMARK_GEMM)
        return;
    try_results(in);
    for (const short_format *to = formats; to < formats + FORMAT_COUNT; to++)
        if (can_hold_sums(in, to)) {
            try_second_rounding(in, to);
            try_sums(in, to);
            try_splits(in, to);
        }
    if (inputs_of(in)->has_scales && p->scale != TILEMARK_SCALE_BLOCK)
        try_theory(in, &(theory){*p, .keeps_short_sums = true}, "short-sums",
                   "FP8 sums that are never moved to FP32");
}

// ---- Sizes ----

// Rounding spoils elements all over the answer, and by much less than any term or addend.
static const double LEAST_WRONG_SHARE = 0.05, MOST_OF_A_PART = 0.25;
// In units of a format's last place in the largest partial sum: the least error that is usual for its
// roundings, and the most that a couple of them can make.
static const double LEAST_USUAL_PLACES = 1.0 / 64, MOST_PLACES_OF_TWO = 1.5;
// A solve whose residual is below this share of its bound has the right equation.
static const double SMALL_RESIDUAL = 0x1p-6;
enum { FEWEST_SIZES = 8 };

// The wrong witnesses' errors.
typedef struct sizes {
    double usual, largest;      // Over the largest partial sum.
    double of_a_part, of_bound; // Over the least term or addend, usually; and over the bound, at most.
} sizes;

static bool measure_errors(const contest *in, sizes *found) {
    double over_peak[MOST_WITNESSES], over_part[MOST_WITNESSES];
    size_t count = 0;
    for (int i = 0; i < in->from->witness_count; i++) {
        const reading *next = &in->truths[i];
        const double miss = magnitude(minus(next->got, next->expected));
        if (is_within_limit(in->from, next) || in->is_repeat[i])
            continue;
        if (!isfinite(miss) || !(next->peak > 0 && next->least_part > 0))
            return false;
        over_peak[count] = miss / next->peak, over_part[count++] = miss / next->least_part;
        found->largest = fmax(found->largest, miss / next->peak);
        found->of_bound = fmax(found->of_bound, miss / next->bound);
    }
    if (count < FEWEST_SIZES)
        return false;
    found->usual = sort_for_median(over_peak, count);
    found->of_a_part = sort_for_median(over_part, count);
    return true;
}

void judge_size_of_errors(const contest *in, cause *into) {
    const dataset *data = in->from->data;
    sizes errors = {0};
    if (patterns[data->pattern].uneven || can_wrap(data) || !measure_errors(in, &errors))
        return;
    if (data->pattern == PATTERN_CHOLESKY) {
        if (errors.of_bound < SMALL_RESIDUAL && errors.of_a_part < MOST_OF_A_PART)
            add_cause(
                into, "unstable",
                "The residuals are small and the triangle is ill-conditioned, so likely diagonal blocks "
                "are inverted, or the precision is too low");
        return;
    }
    const double walk = 2 + sqrt((double)operations[data->problem.op].depth(&data->problem));
    const bool is_widespread =
        wrong_share(in->from) >= LEAST_WRONG_SHARE && errors.of_a_part < MOST_OF_A_PART;
    for (const short_format *to = formats; to < formats + FORMAT_COUNT && is_widespread; to++) {
        const double unit = epsilon(format_of(to));
        const bool is_result = format_of(to) == in->from->view.type->stored;
        // A bf16 result's own rounding would hide FP16's.
        if (!can_hold_sums(in, to) || errors.usual < LEAST_USUAL_PLACES * unit ||
            errors.largest > walk * unit || format_of(to)->digits > in->from->view.type->stored->digits)
            continue;
        if (format_of(to)->digits < inputs_of(in)->factors->digits)
            add_cause(into, "low-precision",
                      "The errors are as large as %s%s makes, so likely a step is done in it",
                      to->precision == TILEMARK_F16 ? "TF32 or " : "", to->name);
        else if (is_result && errors.largest <= MOST_PLACES_OF_TWO * unit)
            add_cause(into, "second-rounding",
                      "The errors are about one last place of %s, so likely a second rounding, or one that "
                      "is not to the nearest",
                      to->name);
        else
            add_cause(into, "short-sums",
                      "The errors are as large as %s makes, so likely sums are kept in it", to->name);
        return;
    }
}
