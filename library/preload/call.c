// Puts a call's types and scalars in tilemark's terms.
#include "call.h"

#include "core/formats.h"
#include "nvidia.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const int nvidia_types[FORMAT_TABLE_ROWS] = {
    [TILEMARK_F32] = NV_F32,   [TILEMARK_F64] = NV_F64, [TILEMARK_TF32] = NV_F32, [TILEMARK_F16] = NV_F16,
    [TILEMARK_BF16] = NV_BF16, [TILEMARK_C32] = NV_C32, [TILEMARK_C64] = NV_C64,  [TILEMARK_E4M3] = NV_E4M3,
    [TILEMARK_E5M2] = NV_E5M2, [TILEMARK_I8] = NV_I8,   [TILEMARK_I32] = NV_I32};

// Other compute types let cuBLAS round FP32 inputs to 16 bits, which no precision of ours does.
static const struct {
    int type;
    tilemark_precision sums;
    bool is_cublas_own; // The program asks for one way of computing, and not only for an accuracy.
} compute_types[] = {
    {NV_COMPUTE_32F, TILEMARK_F32, false},         {NV_COMPUTE_64F, TILEMARK_F64, false},
    {NV_COMPUTE_TF32, TILEMARK_F32, false},        {NV_COMPUTE_16F, TILEMARK_F16, false},
    {NV_COMPUTE_32I, TILEMARK_I32, false},         {NV_COMPUTE_16F_PEDANTIC, TILEMARK_F16, true},
    {NV_COMPUTE_32F_PEDANTIC, TILEMARK_F32, true}, {NV_COMPUTE_64F_PEDANTIC, TILEMARK_F64, true},
    {NV_COMPUTE_32I_PEDANTIC, TILEMARK_I32, true}, {NV_COMPUTE_32F_EMULATED, TILEMARK_F32, true},
    {NV_COMPUTE_64F_EMULATED, TILEMARK_F64, true},
};
enum { COMPUTE_TYPES = sizeof compute_types / sizeof *compute_types };

void pass_on(call *self, fate reason) {
    if (self->outcome == TAKEN ||
        (self->outcome < FIRST_FATE_WITHOUT_CASE && reason >= FIRST_FATE_WITHOUT_CASE))
        self->outcome = reason;
}

// FORMAT_TABLE_ROWS if there is none.
static int format_of(int type) {
    int format = 0;
    while (format < FORMAT_TABLE_ROWS && nvidia_types[format] != type)
        format++;
    return format;
}

static bool read_formats(tilemark_problem *problem, const arithmetic *asked, tilemark_precision sums) {
    const int input = format_of(asked->a_type), result = format_of(asked->result_type);
    if (asked->a_type != asked->b_type || input == FORMAT_TABLE_ROWS || result == FORMAT_TABLE_ROWS ||
        !is_input_format(input) || !gives_result(input, result))
        return false;
    problem->precision = input;
    for (int output = TILEMARK_OUTPUT_F32; output <= TILEMARK_OUTPUT_I32; output++)
        if ((int)OUTPUT_FORMATS[output] == result && (int)FORMATS[input].result != result)
            problem->output = output;
    if (asked->names_scalar_type &&
        asked->scalar_type != nvidia_types[sums == TILEMARK_F16 ? sums : FORMATS[input].accumulator])
        return false;
    if (sums == TILEMARK_F16)
        return input == TILEMARK_F16 && result == TILEMARK_F16;
    return sums == (accumulates_in_double(input) ? TILEMARK_F64
                    : input == TILEMARK_I8       ? TILEMARK_I32
                                                 : TILEMARK_F32);
}

// NVIDIA_TF32_OVERRIDE=0 forbids TF32 whatever the program says.
static bool is_tf32_forbidden(void) {
    static _Atomic int known = -1;
    if (known < 0) {
        const char *setting = getenv("NVIDIA_TF32_OVERRIDE");
        known = setting && strcmp(setting, "0") == 0;
    }
    return known;
}

// Where cuBLAS may cut corners that our kernels do not, it would be the faster.
static void read_math_mode(call *self, const arithmetic *asked) {
    tilemark_problem *problem = &self->problem;
    const int mode = asked->math_mode & ~NV_NO_NARROW_REDUCTION;
    const bool is_single = problem->precision == TILEMARK_F32 || problem->precision == TILEMARK_C32;
    const bool allows_tf32 =
        (mode == NV_TF32_MATH || asked->compute_type == NV_COMPUTE_TF32) && !is_tf32_forbidden();
    if (allows_tf32 && problem->precision == TILEMARK_F32 && problem->op == TILEMARK_GEMM &&
        self->outcome != PASSED_CHOSEN_ARITHMETIC)
        problem->precision = TILEMARK_TF32;
    else if (is_single && (allows_tf32 || mode == NV_TENSOR_OP_MATH))
        pass_on(self, PASSED_CHOSEN_ARITHMETIC);
    if (mode != NV_DEFAULT_MATH && mode != NV_TENSOR_OP_MATH && mode != NV_TF32_MATH)
        pass_on(self, PASSED_CHOSEN_ARITHMETIC);
}

static double from_half(uint16_t bits) {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static tilemark_scalar scalar_at(const void *address, tilemark_precision sums, bool is_complex) {
    union {
        double doubles[2];
        float floats[2];
        int32_t whole;
        uint16_t half;
    } held = {{0}};
    memcpy(&held, address, FORMATS[sums].bytes * (is_complex ? 2 : 1));
    if (sums == TILEMARK_F64)
        return (tilemark_scalar){held.doubles[0], held.doubles[1]};
    if (sums == TILEMARK_F32)
        return (tilemark_scalar){held.floats[0], held.floats[1]};
    return (tilemark_scalar){sums == TILEMARK_I32 ? held.whole : from_half(held.half), 0};
}

static void read_scalars(call *self, const arithmetic *asked, tilemark_precision sums) {
    tilemark_problem *problem = &self->problem;
    const bool is_gemm = problem->op == TILEMARK_GEMM, is_complex = FORMATS[problem->precision].is_complex;
    if (asked->pointer_mode != NV_POINTER_MODE_HOST) {
        pass_on(self, PASSED_DEVICE_SCALARS);
        self->guesses |= GUESSED_SCALARS;
        problem->alpha.real = 1;
        problem->beta.real = is_gemm;
    } else if (!asked->alpha || (is_gemm && !asked->beta)) {
        pass_on(self, PASSED_BAD_ARGUMENT);
    } else {
        problem->alpha = scalar_at(asked->alpha, sums, is_complex);
        problem->beta = is_gemm ? scalar_at(asked->beta, sums, is_complex) : (tilemark_scalar){0};
    }
}

void read_arithmetic(call *self, const arithmetic *asked) {
    int row = 0;
    while (row < COMPUTE_TYPES && compute_types[row].type != asked->compute_type)
        row++;
    if (row == COMPUTE_TYPES || !read_formats(&self->problem, asked, compute_types[row].sums)) {
        pass_on(self, PASSED_TYPES);
        return;
    }
    if (compute_types[row].is_cublas_own)
        pass_on(self, PASSED_CHOSEN_ARITHMETIC);
    self->guesses |= compute_types[row].sums == TILEMARK_F16 ? GUESSED_WIDE_SUMS : 0;
    read_math_mode(self, asked);
    read_scalars(self, asked, compute_types[row].sums);
}

static uint64_t kind_of(tilemark_scalar value) {
    return value.imag != 0 || (value.real != 0 && value.real != 1) ? 2 : value.real == 1;
}

uint64_t call_key(const call *self, uint64_t seed) {
    const tilemark_problem *p = &self->problem;
    const uint64_t choices[] = {p->op,
                                p->precision,
                                p->layout,
                                p->transa,
                                p->transb,
                                p->side,
                                p->uplo,
                                p->diag,
                                p->output,
                                p->scale,
                                (uint64_t)p->has_bias,
                                kind_of(p->alpha),
                                kind_of(p->beta),
                                (uintptr_t)p->a % 16,
                                (uintptr_t)p->b % 16,
                                (uintptr_t)p->c % 16};
    uint64_t packed = 0;
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        packed = packed << 4 | choices[i];
    const int64_t numbers[] = {(int64_t)packed, p->m,        p->n,        p->k,
                               p->lda,          p->ldb,      p->ldc,      p->batch,
                               p->stride_a,     p->stride_b, p->stride_c, (int64_t)seed};
    uint64_t key = 0;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        key = (key ^ (uint64_t)numbers[i]) * 0x9e3779b97f4a7c15;
        key ^= key >> 29;
    }
    return key ? key : 1;
}
