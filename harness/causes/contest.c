// Weighs a theory by how unlikely it is to match the wrong elements by chance.
#include "contest.h"

#include "support/statistics.h"

#include <stdarg.h>
#include <stdio.h>

// A couple of hundred theories are tried, so one would reach this by chance once in about 300 failures at
// worst.
static const double LEAST_BITS = 16;
// A later theory must do this much better to replace an earlier one.
static const double CLEAR_GAIN = 1.1;
// On average a theory must shrink the test ratios by this many binary digits, or it may only have nudged them
// under the limit.
static const double LEAST_MEAN_GAIN = 2;
// A kernel may have a second, smaller fault, such as TF32 inputs. So a theory may leave this share of an
// error, if that is also no more than this share of the bound.
static const double MOST_LEFT_OF_ERROR = 1.0 / 16, MOST_LEFT_OF_BOUND = 0x1p-10;
// What a match counts for at most, and where the right result is not finite. There it counts only for
// arithmetic, since any misreading may step round a NaN.
static const double MOST_BITS_EACH = 24, NOT_FINITE_BITS = 8;
enum { WITNESSES_TO_A_MISS = 8 };

static bool are_equal(tilemark_scalar a, tilemark_scalar b) { return a.real == b.real && a.imag == b.imag; }
static double miss_of(const reading *of) { return magnitude(minus(of->got, of->expected)); }

void open_contest(contest *self, evidence *from) {
    *self = (contest){.from = from};
    const theory right = right_theory(from);
    const bool is_constant = patterns[from->data->pattern].is_constant;
    double errors[MOST_WITNESSES];
    size_t count = 0;
    for (int i = 0; i < from->witness_count; i++) {
        const reading *next = &self->truths[i];
        self->truths[i] = read_by_theory(from, &right, from->witnesses[i]);
        for (const reading *earlier = self->truths; earlier < next && is_constant; earlier++)
            self->is_repeat[i] |=
                are_equal(earlier->got, next->got) && are_equal(earlier->expected, next->expected);
        errors[count] = miss_of(next) / next->bound;
        count += !is_within_limit(from, next) && isfinite(errors[count]);
    }
    self->usual_error = count ? sort_for_median(errors, count) : 0;
}

static bool explains(const contest *self, const reading *guessed, const reading *truth) {
    const evidence *from = self->from;
    if (is_within_limit(from, guessed))
        return true;
    const double left = miss_of(guessed),
                 whole_error = fmax(miss_of(truth), self->usual_error * truth->bound);
    return isfinite(left) && !is_integer(from->view.type) && !is_within_limit(from, truth) &&
           left <= MOST_LEFT_OF_ERROR * whole_error && left <= MOST_LEFT_OF_BOUND * guessed->bound;
}

// How many values that can be told apart lie between the answer and the right one, in binary digits.
static double bits_of_match(const contest *self, const reading *guessed, const reading *truth) {
    const evidence *from = self->from;
    if (!is_finite(truth->got))
        return 0;
    if (!is_finite(truth->expected))
        return self->is_of_arithmetic ? NOT_FINITE_BITS : 0;
    const yardstick *by = &from->yardstick;
    double grain = fmax(miss_of(guessed), gap_at(&by->stored, magnitude(truth->got)) / 2);
    grain = fmax(grain, by->eps * fmin(guessed->bound, truth->bound));
    // Whole numbers of terms leave few values to choose from.
    const double half_a_term = fmin(1, truth->least_part) / 2;
    if (patterns[from->data->pattern].is_whole && miss_of(truth) >= half_a_term)
        grain = fmax(grain, half_a_term);
    return fmin(MOST_BITS_EACH, log2(1 + miss_of(truth) / grain));
}

// One that gives the right elements too beats any that does not.
static void rank_theory(contest *self, const char *name, const char *words, double bits,
                        bool fits_the_right) {
    const bool is_alike = self->name && fits_the_right == self->fits_the_right_too;
    if (!self->name || (is_alike ? bits > CLEAR_GAIN * self->bits : fits_the_right)) {
        self->name = name, self->bits = bits, self->fits_the_right_too = fits_the_right;
        snprintf(self->words, sizeof self->words, "%s", words);
        *self->rival_words = '\0';
    } else if (is_alike && CLEAR_GAIN * bits > self->bits && !*self->rival_words &&
               strcmp(name, self->name) != 0) {
        snprintf(self->rival_words, sizeof self->rival_words, "%s", words);
    }
}

void try_theory(contest *self, const theory *guess, const char *name, const char *words, ...) {
    evidence *from = self->from;
    const int most_misses = self->is_of_arithmetic ? from->witness_count / WITNESSES_TO_A_MISS : 0;
    int misses = 0, matches = 0;
    double bits = 0, gain = 0;
    bool fits_the_right = true;
    for (int i = 0; i < from->witness_count; i++) {
        const reading *truth = &self->truths[i];
        const bool is_right = is_within_limit(from, truth);
        if (is_right && !fits_the_right)
            continue;
        const reading guessed = read_by_theory(from, guess, from->witnesses[i]);
        if (explains(self, &guessed, truth)) {
            matches += !is_right;
            gain += is_right ? 0 : fmin(MOST_BITS_EACH, log2(truth->ratio / fmax(guessed.ratio, 1)));
            bits += is_right || self->is_repeat[i] ? 0 : bits_of_match(self, &guessed, truth);
        } else if (is_right && !self->is_of_arithmetic) {
            fits_the_right = false;
        } else if (++misses > most_misses || misses > matches + 1) {
            return;
        }
    }
    if (bits < LEAST_BITS || gain < LEAST_MEAN_GAIN * matches)
        return;
    char text[sizeof self->words];
    va_list arguments;
    va_start(arguments, words);
    vsnprintf(text, sizeof text, words, arguments);
    va_end(arguments);
    rank_theory(self, name, text, bits, fits_the_right);
}
