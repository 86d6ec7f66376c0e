// The rules that tie a case's keys together.
#include "resolve.h"

#include "support/memory.h"

#include <inttypes.h>

void resolve_case(test_case *test) {
    tilemark_problem *problem = &test->problem;
    if (named_output(test) == &precisions[precisions[problem->precision].result])
        problem->output = TILEMARK_OUTPUT_DEFAULT;
    int64_t *const strides[] = {&problem->stride_a, &problem->stride_b, &problem->stride_c};
    for (operand which = OPERAND_A; which <= OPERAND_C; which++)
        if (*strides[which] == NOT_GIVEN || problem->batch == 1)
            *strides[which] = usual_stride(problem, which);
    test->id = case_id(test);
}

static case_fault fault_in_leading_dimensions(const test_case *test) {
    for (int i = 0; i < operations[test->problem.op].operands; i++) {
        const key_id key = KEY_LDA + i;
        const int64_t given = get_key(test, key).whole,
                      tight = tight_leading_dimension(&test->problem, (operand)i);
        if (given < tight)
            return (case_fault){format("the leading dimension %" PRId64
                                       " is too small: %s must be at least %" PRId64,
                                       given, case_keys[key].name, tight),
                                key, false};
        if (given > LARGEST_WHOLE)
            return (case_fault){
                format("%s would be %" PRId64 ", but must be below 2^31", case_keys[key].name, given), key,
                false};
    }
    return (case_fault){0};
}

static case_fault fault_in_strides(const test_case *test) {
    const operand output = operations[test->problem.op].output;
    footprint results = footprint_of(&test->problem, output);
    results.entries = test->problem.batch;
    const key_id key = KEY_STRIDE_A + output;
    if (!overlaps_itself(results))
        return (case_fault){0};
    return (case_fault){
        format("a %s of %" PRId64 " makes the batch's results overlap", case_keys[key].name, results.stride),
        key, false};
}

static case_fault fault_in_scalars(const test_case *test) {
    const precision *type = &precisions[test->problem.precision];
    for (key_id key = KEY_ALPHA; key <= KEY_BETA; key++) {
        const tilemark_scalar value = get_key(test, key).scalar;
        if (value.imag != 0 && type->parts == 1)
            return (case_fault){"a complex value needs a complex precision", key, true};
        if (is_integer(type) && key_applies(KEY_K, test->problem.op) &&
            (value.real != rint(value.real) || value.real < INT32_MIN || value.real > INT32_MAX))
            return (case_fault){"i8 needs a whole number that fits in 32 bits", key, true};
        if (!sums_in_double(type) && fmax(fabs(value.real), fabs(value.imag)) > FLT_MAX)
            return (case_fault){"the value is too large for single precision", key, false};
    }
    return (case_fault){0};
}

static case_fault fault_in_formats(const test_case *test, bool names_a_scale) {
    const precision *type = &precisions[test->problem.precision];
    if (names_a_scale && !type->has_scales)
        return (case_fault){format("%s has no scales: only e4m3 and e5m2 do", type->name), KEY_SCALE, true};
    if (can_give(type, named_output(test)))
        return (case_fault){0};
    string_list possible = {0};
    for (const precision *result = precisions; result <= &precisions[TILEMARK_I32]; result++)
        if (can_give(type, result))
            APPEND(possible, result->name);
    return (case_fault){format("%s cannot give an output of %s, only of %s", type->name,
                               named_output(test)->name, join(possible, " or ")),
                        KEY_OUTPUT, true};
}

case_fault find_case_fault(const test_case *test, bool names_a_scale) {
    case_fault found = fault_in_leading_dimensions(test);
    found = found.message ? found : fault_in_formats(test, names_a_scale);
    found = found.message ? found : fault_in_scalars(test);
    return found.message ? found : fault_in_strides(test);
}
