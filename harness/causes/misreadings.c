// The usual mistakes with scalars, the length of the sum, biases, scales, tiles and triangles.
#include "misreadings.h"

#include <inttypes.h>

static const tilemark_scalar ZERO = {0, 0}, ONE = {1, 0};

static bool differ(tilemark_scalar a, tilemark_scalar b) { return !is_zero(minus(a, b)); }

// ---- Scalars ----

static tilemark_scalar narrowed(tilemark_scalar z, tilemark_precision to) {
    const rounding how = {precisions[to].stored, TO_NEAREST};
    return (tilemark_scalar){rounded_by(how, z.real), rounded_by(how, z.imag)};
}

static tilemark_scalar reciprocal(tilemark_scalar z) {
    const double square = z.real * z.real + z.imag * z.imag;
    return (tilemark_scalar){z.real / square, -z.imag / square};
}

static void try_scalar(contest *in, bool is_alpha) {
    const char *name = is_alpha ? "alpha" : "beta";
    const tilemark_scalar z = is_alpha ? problem_of(in)->alpha : problem_of(in)->beta;
    const struct {
        tilemark_scalar taken;
        const char *words;
    } ways[] = {
        {is_alpha ? ONE : ZERO, "ignored"},
        {ONE, "taken as 1"},
        {minus(ZERO, z), "with the wrong sign"},
        {{z.real, 0}, "without its imaginary part"},
        {{z.real, -z.imag}, "conjugated"},
        {times(z, z), "applied twice"},
        {is_alpha ? reciprocal(z) : times(problem_of(in)->alpha, z),
         is_alpha ? "inverted" : "multiplied by alpha"},
        {narrowed(z, TILEMARK_F32), "rounded to FP32"},
        {narrowed(z, TILEMARK_F16), "rounded to FP16"},
        {narrowed(z, TILEMARK_BF16), "rounded to bf16"},
    };
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        theory guess = right_theory(in->from);
        *(is_alpha ? &guess.problem.alpha : &guess.problem.beta) = ways[i].taken;
        if (differ(ways[i].taken, z) && is_finite(ways[i].taken))
            try_theory(in, &guess, name, "%s %s", name, ways[i].words);
    }
}

static void try_scalars(contest *in) {
    const tilemark_problem *p = problem_of(in);
    theory guess = right_theory(in->from);
    guess.problem.alpha = ZERO;
    try_theory(in, &guess, "zeros", is_product(in) ? "a product of zero" : "a solution of zeros");
    try_scalar(in, true);
    if (!is_product(in))
        return;
    try_scalar(in, false);
    guess.problem.alpha = ONE, guess.problem.beta = ZERO;
    try_theory(in, &guess, "alpha", "alpha and beta ignored");
    guess.problem.alpha = p->beta, guess.problem.beta = p->alpha;
    try_theory(in, &guess, "alpha", "alpha and beta exchanged");
}

// ---- The length of the sum ----

// Tries a sum of the terms from `first` up to `end`, unless it is the one that was tried last.
static void try_terms(contest *in, int64_t first, int64_t end, int64_t *last_tried) {
    enum { USUAL_BLOCK = 32 };
    const int64_t k = problem_of(in)->k, unit = end & -end;
    theory guess = right_theory(in->from);
    guess.first_term = first, guess.problem.k = end;
    if (end - first == k || end - first == *last_tried || end <= first || end > k)
        return;
    *last_tried = end - first;
    if (first > 0)
        try_theory(in, &guess, "depth", "sums of only the last %" PRId64 " of the %" PRId64 " terms",
                   k - first, k);
    else if (unit > 1)
        try_theory(in, &guess, "depth", "k cut from %" PRId64 " to %" PRId64 ", a multiple of %" PRId64, k,
                   end, unit > USUAL_BLOCK && k - end <= USUAL_BLOCK ? USUAL_BLOCK : unit);
    else
        try_theory(in, &guess, "depth", "k cut from %" PRId64 " to %" PRId64, k, end);
}

static void try_depths(contest *in) {
    const tilemark_problem *p = problem_of(in);
    const int64_t k = p->k;
    int64_t last_tried[6] = {0};
    if (is_zero(p->alpha) || k == 0)
        return;
    for (int64_t block = 1; block <= WIDEST_BLOCK; block *= 2) {
        const int64_t last_block = (k - 1) / block * block;
        try_terms(in, 0, last_block, &last_tried[0]);
        try_terms(in, 0, k / block * block - block, &last_tried[1]);
        try_terms(in, 0, k - block, &last_tried[5]);
        if (block < k) {
            try_terms(in, 0, block, &last_tried[2]);
            try_terms(in, last_block, k, &last_tried[3]);
            try_terms(in, block, k, &last_tried[4]);
        }
    }
    const int64_t others[] = {k / 2, p->m, p->n};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        try_terms(in, 0, others[i], &last_tried[5]);
    theory twice = right_theory(in->from);
    twice.problem.alpha = plus(p->alpha, p->alpha);
    try_theory(in, &twice, "depth", "every term added twice");
}

// ---- The rest of GEMM, and of TRSM ----

static void try_if(contest *in, bool applies, theory guess, const char *name, const char *words) {
    if (applies)
        try_theory(in, &guess, name, "%s", words);
}

static void try_extras(contest *in) {
    const tilemark_problem p = *problem_of(in);
    const precision *type = &precisions[p.precision];
    theory guess = right_theory(in->from);
    guess.problem.has_bias = false;
    try_if(in, p.has_bias, guess, "bias", "the bias left out");
    try_if(in, p.has_bias, (theory){p, .takes_bias_across = true}, "bias", "the bias along the wrong side");
    try_if(in, p.has_bias, (theory){p, .scales_bias = true}, "bias", "the bias multiplied by alpha");
    try_if(in, is_integer(type), (theory){p, .is_unsigned = true}, "format", "the inputs taken as unsigned");
    for (int other = 0; other < precision_count && type->bytes <= 2 && !is_integer(type); other++) {
        guess = right_theory(in->from);
        guess.problem.precision = other;
        if (precisions[other].bytes == type->bytes && other != (int)p.precision)
            try_theory(in, &guess, "format", "the inputs taken as %s", precisions[other].name);
    }
}

static void try_scales(contest *in) {
    static const char *const uses[] = {[NO_SCALES] = "ignored",
                                       [FIRST_LINES_SCALES] = "taken from the first row or column for all",
                                       [FIRST_TERMS_SCALES] = "taken from the first block of k for all"};
    const tilemark_problem *p = problem_of(in);
    for (scale_use use = NO_SCALES; use <= FIRST_TERMS_SCALES && precisions[p->precision].has_scales; use++)
        for (unsigned which = 1; which <= BOTH; which++)
            try_theory(
                in, &(theory){*p, .scales = {which & 1 ? use : RIGHT_SCALES, which & 2 ? use : RIGHT_SCALES}},
                "scales", "%s %s",
                which == 1   ? "scale_a"
                : which == 2 ? "scale_b"
                             : "both scales",
                uses[use]);
}

static void try_offsets(contest *in) {
    const tilemark_problem *p = problem_of(in);
    for (int64_t block = NARROWEST_BLOCK; block <= WIDEST_BLOCK; block *= 2)
        for (unsigned which = 1; which <= BOTH; which++) {
            const int64_t in_a = which & 1 ? block : 0, in_b = which & 2 ? block : 0;
            if (in_a < p->m && in_b < p->n)
                try_theory(in, &(theory){*p, .line_period = {in_a, in_b}}, "tile-offset",
                           "tiles of %" PRId64 " that all read the first one's part of %s", block,
                           factors_in(which));
            if (block < p->k)
                try_theory(in, &(theory){*p, .term_period = {in_a, in_b}}, "tile-offset",
                           "a loop over k that never moves on from the first %" PRId64 " terms of %s", block,
                           factors_in(which));
        }
}

static void try_triangles(contest *in) {
    const tilemark_problem p = *problem_of(in);
    theory guess = right_theory(in->from);
    guess.problem.diag = TILEMARK_UNIT;
    try_if(in, p.diag != TILEMARK_UNIT, guess, "diagonal", "a diagonal taken as ones");
    guess = right_theory(in->from);
    guess.problem.side = p.side == TILEMARK_LEFT ? TILEMARK_RIGHT : TILEMARK_LEFT;
    try_if(in, p.m == p.n, guess, "side", "the triangle on the other side");
    try_if(in, in->from->view.type->parts > 1, (theory){p, .conjugates_diagonal = true}, "conjugated",
           "the diagonal conjugated the wrong way");
    try_if(in, true, (theory){p, .update_factor = {-1, 0}}, "updates",
           "updates that are added, not subtracted");
    try_if(in, differ(p.alpha, ONE), (theory){p, .update_factor = p.alpha}, "alpha",
           "alpha applied to the updates too");
    try_if(in, true, (theory){p, .diagonal_block = 1}, "updates",
           "a division by the diagonal, with no updates");
    for (int64_t block = 2; block <= WIDEST_BLOCK && block < operations[p.op].depth(&p); block *= 2)
        try_theory(in, &(theory){p, .diagonal_block = block}, "updates",
                   "diagonal blocks of %" PRId64 " solved with no updates between them", block);
}

void try_misreadings(contest *in) {
    try_scalars(in);
    if (is_product(in)) {
        try_scales(in);
        try_depths(in);
        try_extras(in);
        try_offsets(in);
    } else {
        try_triangles(in);
    }
}
