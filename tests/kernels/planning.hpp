// What the tests of planning share: GPUs to plan for, and problems at random.
#pragma once

#include "platform.cuh"

#include "select/cache.hpp"
#include "select/plans.hpp"

#include <csetjmp>
#include <cstdarg>
#include <random>
#include <regex>
#include <sstream> // Before cmocka, whose macro `fail` would break it.

extern "C" {
#include <cmocka.h>
}

namespace tilemark {

constexpr tilemark_device H100{TILEMARK_CUDA, 90, 132, 227 << 10, 50 << 20};
constexpr Layout ALIGNED{false, true, true};

inline Signature gemm(int m, int n, int k, tilemark_precision input = TILEMARK_F32) {
    // clang-format off
    return {m, n, k, 1, TILEMARK_GEMM, input, FORMATS[input].result, ALIGNED, ALIGNED, ALIGNED,
            false, false, false};
    // clang-format on
}

// Sizes are log-uniform up to 2^most_bits.
inline Signature any_problem(std::mt19937 &random, tilemark_op op, int most_bits) {
    const auto size = [&](int bits) {
        return static_cast<int>(std::exp2(bits * (random() % 4096) / 4096.0));
    };
    const auto layout = [&](bool shared) { return Layout{random() % 2 == 0, random() % 2 == 0, shared}; };
    const format_facts *format = nullptr;
    while (!format || !is_input_format(format->precision) || (op == TILEMARK_TRSM && !format->has_trsm))
        format = &FORMATS[random() % FORMAT_TABLE_ROWS];
    Signature made = gemm(0, 0, 0, format->precision);
    made.op = op;
    made.batch = random() % 4 == 0 ? size(10) : 1;
    for (int *side : {&made.m, &made.n, &made.k})
        *side = size(made.batch > 1 ? most_bits - 5 : most_bits);
    for (Layout *operand : {&made.a, &made.b, &made.c})
        *operand = layout(made.batch == 1);
    if (op == TILEMARK_TRSM) {
        made.k = made.m;
        made.c = made.b;
        made.lower = random() % 2 == 0;
    }
    made.c.row_major &= op == TILEMARK_TRSM;
    made.reads_result = op == TILEMARK_TRSM || random() % 2 == 0;
    made.block_scaled = has_scales(made.input) && random() % 2 == 0;
    if (random() % 2 == 0)
        made.result = format->accumulator;
    return made;
}

inline const Plan &plan_named(const std::string &name) {
    for (const auto &series : all_plans().series)
        for (const auto &plan : series->plans)
            if (plan->name == name)
                return *plan;
    fail_msg("there is no plan %s", name.c_str());
    std::abort();
}

} // namespace tilemark
