// Reduces a BLAS call to a Problem.
#include "core/signature.hpp"

#include "core/geometry.h"

#include <initializer_list>

namespace tilemark {
namespace {

Scales scales_of_a(const tilemark_problem &asked) {
    if (asked.scale == TILEMARK_SCALE_BLOCK)
        return {asked.scale_a, __builtin_ctz(SCALE_BLOCK), static_cast<int>(block_scale_pitch(asked.k)), 1,
                0};
    return {asked.scale_a, 0, asked.scale == TILEMARK_SCALE_LINE, 0, 0};
}

Scales scales_of_b(const tilemark_problem &asked) {
    const int block_stride = asked.scale == TILEMARK_SCALE_BLOCK ? static_cast<int>(asked.n) : 0;
    return {asked.scale_b, 0, asked.scale != TILEMARK_SCALE_TENSOR, block_stride, 0};
}

} // namespace

Layout layout_of(const Operand &operand, tilemark_precision format) {
    const bool row_major = operand.row_stride != 1;
    const int64_t strides = (row_major ? operand.row_stride : operand.column_stride) | operand.entry_stride;
    const uintptr_t address = reinterpret_cast<uintptr_t>(operand.data);
    return {row_major, (address | strides * FORMATS[format].bytes) % 16 == 0, operand.entry_stride == 0};
}

size_t Signature::Hash::operator()(const Signature &signature) const {
    constexpr uint64_t GOLDEN_RATIO = 0x9e3779b97f4a7c15;
    uint64_t hash = 0;
    for (const int word : {signature.m, signature.n, signature.k, signature.batch, signature.traits()})
        hash = (hash ^ hash >> 32 ^ static_cast<unsigned>(word)) * GOLDEN_RATIO;
    return hash >> 32;
}

Problem problem_of(const tilemark_problem &asked) {
    const geometry shape = geometry_of(&asked);
    const tilemark_precision input = asked.precision, result = result_format(&asked);
    const bool gemm = asked.op == TILEMARK_GEMM, traded = gemm && shape.swapped;
    const auto operand = [&](const void *data, placement where, int64_t stride, tilemark_trans trans) {
        return Operand{data, where.row_stride, where.column_stride, asked.batch > 1 ? stride : 0,
                       FORMATS[input].is_complex && trans == TILEMARK_CONJ_TRANS};
    };
    const Operand first = operand(asked.a, traded ? shape.b : shape.a, asked.stride_a, asked.transa);
    const Operand second =
        operand(asked.b, traded ? shape.a : shape.b, asked.stride_b, gemm ? asked.transb : TILEMARK_NO_TRANS);
    const Operand &a = traded ? second : first, &b = traded ? first : second;
    const Operand c = gemm ? operand(asked.c, shape.c, asked.stride_c, TILEMARK_NO_TRANS) : b;

    const bool has_product = !rounds_to_zero(input, asked.alpha) && shape.size.depth != 0;
    const Signature signature{static_cast<int>(shape.size.y),
                              static_cast<int>(shape.size.x),
                              has_product ? static_cast<int>(shape.size.depth) : 0,
                              static_cast<int>(asked.batch),
                              asked.op,
                              input,
                              result,
                              layout_of(a, input),
                              layout_of(b, input),
                              layout_of(c, result),
                              !gemm || !rounds_to_zero(input, asked.beta),
                              asked.scale == TILEMARK_SCALE_BLOCK,
                              shape.lower};
    // An infinite alpha must not meet an empty sum.
    const tilemark_scalar alpha = has_product ? asked.alpha : tilemark_scalar{0, 0};
    const bool has_bias = asked.has_bias && asked.bias;
    const Operand bias{has_bias ? asked.bias : nullptr, has_bias, 0, 0, false};
    const Scales none{}, of_a = has_product ? scales_of_a(asked) : none,
                         of_b = has_product ? scales_of_b(asked) : none;
    // clang-format off
    return {signature, a, b, c, alpha, asked.beta, asked.diag == TILEMARK_UNIT,
            bias, traded ? of_b : of_a, traded ? of_a : of_b};
    // clang-format on
}

} // namespace tilemark
