// Tries theories on the witnesses, and keeps the one that explains them best.
#pragma once

#include "cause.h"
#include "theory.h"

typedef struct contest {
    evidence *from;
    reading truths[MOST_WITNESSES]; // By the right theory.
    bool is_repeat[MOST_WITNESSES]; // On constant data: an earlier witness has made the same sum.
    double usual_error;             // Of a wrong witness, over its bound.
    // Whether theories are of arithmetic. Those must hold everywhere, but may miss a few elements, since a
    // sum in another order can round the other way.
    bool is_of_arithmetic;

    // The best so far.
    const char *name;
    char words[96];
    char rival_words[96]; // Of a theory of another kind that these data cannot tell from it.
    double bits;
    bool fits_the_right_too;
} contest;

// Reads the witnesses in the answer as it is now.
void open_contest(contest *self, evidence *from);

// The words follow "The answer fits". Of theories that fit equally well, the first stands.
void try_theory(contest *self, const theory *guess, const char *name, const char *words, ...)
    __attribute__((format(printf, 4, 5)));

// ---- For those who make up theories ----

static inline const tilemark_problem *problem_of(const contest *in) { return &in->from->data->problem; }
static inline bool is_product(const contest *in) { return problem_of(in)->op == TILEMARK_GEMM; }

// Kernels work in blocks whose sides are powers of two in this range.
enum { NARROWEST_BLOCK = 8, WIDEST_BLOCK = MOST_EXTRA_DEPTH };

// A set of factors has a bit for A and one for B.
enum { BOTH = 3 };
static inline const char *factors_in(unsigned set) { return set == 1 ? "A" : set == 2 ? "B" : "A and B"; }
