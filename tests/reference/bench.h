// A checker with its memory, and answers to its case from plain loops that share no code with the oracle.
#pragma once

#include "checker.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct bench {
    checker checker;
    void *memory;
    float *answer; // Starts as the right one.
} bench;

tilemark_problem gemm(int64_t m, int64_t n, int64_t k);
tilemark_problem trsm(int64_t m, int64_t n);

// With tight leading dimensions and the usual strides.
dataset tight_dataset(tilemark_problem problem, pattern_id data, uint64_t seed);

bench open_bench(tilemark_problem problem, pattern_id data, bool fast);
void close_bench(bench *self);
assessment judge(bench *self);

// Solves or multiplies in FP32, into `answer`.
void compute(const tilemark_problem *problem, void *const *operands, float *answer);

// An element of an operand that is stored without padding.
float *element_of(const tilemark_problem *problem, operand which, void *memory, int64_t entry, int64_t row,
                  int64_t column);
size_t element_count(const tilemark_problem *problem, operand which);

int run_data_tests(void);
int run_extra_tests(void);
int run_judging_tests(void);
int run_precision_tests(void);
