// Turns a call's fields, which are text, into a case or the reason why it is none.
#include "draft.h"

#include "config/resolve.h"
#include "config/values.h"
#include "support/memory.h"
#include "types.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int field;
} other_names[] = {
    {"f", KEY_OP},
    {"function", KEY_OP},
    {"r", KEY_PRECISION},
    {"sizem", KEY_M},
    {"sizen", KEY_N},
    {"sizek", KEY_K},
    {"transposeA", KEY_TRANSA},
    {"transposeB", KEY_TRANSB},
    {"batch_count", KEY_BATCH},
    {"bias_vector", KEY_BIAS},
    {"a_type", FIELD_TYPE_A},
    {"b_type", FIELD_TYPE_B},
    {"c_type", FIELD_TYPE_C},
    {"d_type", FIELD_TYPE_D},
    {"ldd", FIELD_LDD},
    {"stride_d", FIELD_STRIDE_D},
    {"compute_type", FIELD_COMPUTE},
    {"alphai", FIELD_ALPHA_IMAG},
    {"betai", FIELD_BETA_IMAG},
    {"activation_type", FIELD_ACTIVATION},
};

// A long log looks up hundreds of millions of names, and their digests settle nearly every comparison.
field_id find_field(const char *name) {
    enum { KEYS = FIRST_SHORTHAND_KEY, NAMES = KEYS + COUNT_OF(other_names) };
    static uint32_t digests[NAMES];
    const uint32_t wanted = word_digest(name);
    for (int i = 0; i < NAMES; i++) {
        const char *known = i < KEYS ? case_keys[i].name : other_names[i - KEYS].name;
        digests[i] = digests[i] ? digests[i] : word_digest(known);
        if (digests[i] == wanted && same_word(name, known))
            return (field_id)(i < KEYS ? i : other_names[i - KEYS].field);
    }
    return NO_FIELD;
}

static bool refuse(sighting *seen, sighting_kind kind, const char *pattern, va_list arguments) {
    vsnprintf(seen->reason, sizeof seen->reason, pattern, arguments);
    seen->kind = kind;
    return false;
}

bool leave_out(sighting *seen, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    refuse(seen, SAW_OTHER_CALL, pattern, arguments);
    va_end(arguments);
    return false;
}

bool cannot_read(sighting *seen, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    refuse(seen, SAW_NONSENSE, pattern, arguments);
    va_end(arguments);
    return false;
}

static const char *either(const char *first, const char *second) { return first ? first : second; }

// ---- Values ----

static bool read_whole(const char *text, key_id key, int64_t *whole, sighting *seen) {
    const char *name = case_keys[key].name, *point = strchr(text, '.');
    double number = 0;
    if (point && strspn(point + 1, "0123456789") == 3 && !point[4])
        return cannot_read(seen, "%s is \"%.40s\", which may have a thousands separator; remove it", name,
                           text);
    if (!parse_number(text, NULL, &number) || number != floor(number) || number < 0)
        return cannot_read(seen, "%s is \"%.40s\", not a whole number%s", name, text,
                           strpbrk(text, ", '") ? " without thousands separators" : "");
    *whole = (int64_t)fmin(number, key == KEY_CALLS ? LARGEST_WHOLE : 0x1p62);
    return true;
}

// A bias may be given by its length or its type.
static bool read_word(const char *text, key_id key, int64_t *index, sighting *seen) {
    double length = 0;
    *index = find_key_word(key, text);
    if (*index < 0 && key == KEY_BIAS && parse_number(text, NULL, &length))
        *index = length != 0;
    else if (*index < 0 && key == KEY_BIAS && (same_word(text, "none") || find_type(text) >= 0))
        *index = !same_word(text, "none");
    else if (*index < 0 && (key == KEY_TRANSA || key == KEY_TRANSB))
        *index = find_key_word(KEY_BIAS, text); // True or false.
    return *index >= 0 || cannot_read(seen, "%s is \"%.40s\"%s", case_keys[key].name, text,
                                      suggestion(text, key_words(key)));
}

static bool read_key(const char *text, key_id key, sighting *seen) {
    key_value value = {0};
    if (!text || !key_applies(key, seen->test.problem.op))
        return true;
    const key_kind kind = case_keys[key].kind;
    if (kind == KIND_SCALAR && !parse_scalar(text, &value.scalar))
        return cannot_read(seen, "%s is \"%.40s\", not a finite number", case_keys[key].name, text);
    if (kind != KIND_SCALAR && !(kind == KIND_WORD ? read_word : read_whole)(text, key, &value.whole, seen))
        return false;
    set_key(&seen->test, key, value);
    return true;
}

static bool read_imaginary(const char *text, double *part, sighting *seen) {
    return !text || parse_number(text, NULL, part) ||
           cannot_read(seen, "an imaginary part is \"%.40s\", not a finite number", text);
}

// ---- Types ----

static bool read_type(const char *name, int *type, sighting *seen) {
    *type = find_type(name);
    return *type >= 0 || leave_out(seen, "tilemark has no type %.40s", name);
}

static bool read_compute_type(const char *name, int *input, sighting *seen) {
    const bool is_tf32 = strcasestr(name, "tf32") || strcasestr(name, "xf32"),
               is_rounded = strcasestr(name, "fast") && !is_tf32;
    if ((*input == TILEMARK_F32 && is_rounded) || (*input == TILEMARK_C32 && (is_tf32 || is_rounded)))
        return leave_out(seen, "tilemark has no %s computed as %.40s", precisions[*input].name, name);
    if (*input == TILEMARK_F32 && is_tf32)
        *input = TILEMARK_TF32;
    if (*input == TILEMARK_F16 && (strstr(name, "COMPUTE_16F") || find_type(name) == TILEMARK_F16))
        seen->assumed |= 1U << ASSUMED_WIDE_SUMS;
    return true;
}

static bool read_types(const char *const text[FIELD_COUNT], sighting *seen) {
    const char *of_a = either(text[FIELD_TYPE_A], text[KEY_PRECISION]),
               *of_result = either(text[KEY_OUTPUT], either(text[FIELD_TYPE_D], text[FIELD_TYPE_C]));
    seen->assumed |= of_a ? 0 : 1U << ASSUMED_PRECISION;
    of_a = either(of_a, "f32");
    int a = 0, b = 0, result = 0;
    if (!read_type(of_a, &a, seen) || !read_type(either(text[FIELD_TYPE_B], of_a), &b, seen))
        return false;
    if (a != b || a == TILEMARK_I32)
        return leave_out(seen, "tilemark has no product of %s and %s", precisions[a].name,
                         precisions[b].name);
    if (text[FIELD_COMPUTE] && seen->test.problem.op == TILEMARK_GEMM &&
        !read_compute_type(text[FIELD_COMPUTE], &a, seen))
        return false;
    seen->test.problem.precision = (tilemark_precision)a;
    if (!of_result || same_word(of_result, "default"))
        return true;
    if (!read_type(of_result, &result, seen))
        return false;
    result = result == TILEMARK_TF32 ? TILEMARK_F32 : result;
    if (!can_give(&precisions[a], &precisions[result]))
        return leave_out(seen, "tilemark gives no %s from %s", precisions[result].name, precisions[a].name);
    return read_key(precisions[result].name, KEY_OUTPUT, seen);
}

// ---- The call ----

// Such as gemm, gemm_ex and trsm_strided_batched.
static bool read_function(const char *name, sighting *seen) {
    const size_t length = strcspn(name, "_");
    const int op =
        same_word(name, "matmul") ? TILEMARK_GEMM : find_key_word(KEY_OP, format("%.*s", (int)length, name));
    if (op < 0)
        return leave_out(seen, "%.40s is neither GEMM nor TRSM", name);
    const int64_t calls = seen->test.calls;
    seen->test = default_case((tilemark_op)op);
    seen->test.calls = calls;
    return true;
}

static bool read_keys(const char *const text[FIELD_COUNT], sighting *seen) {
    tilemark_problem *problem = &seen->test.problem;
    for (key_id key = KEY_M; key < RESOLVED_KEY_COUNT; key++) {
        const char *of_d = key == KEY_LDC        ? text[FIELD_LDD]
                           : key == KEY_STRIDE_C ? text[FIELD_STRIDE_D]
                                                 : NULL;
        if (key <= KEY_K && !text[key] && key_applies(key, problem->op))
            return cannot_read(seen, "%s is missing", case_keys[key].name);
        if (key != KEY_OUTPUT && !read_key(either(of_d, text[key]), key, seen))
            return false;
    }
    if (!precisions[problem->precision].has_scales)
        problem->scale = TILEMARK_SCALE_TENSOR;
    const bool is_gemm = problem->op == TILEMARK_GEMM;
    return precisions[problem->precision].parts == 1 ||
           (read_imaginary(text[FIELD_ALPHA_IMAG], &problem->alpha.imag, seen) &&
            read_imaginary(is_gemm ? text[FIELD_BETA_IMAG] : NULL, &problem->beta.imag, seen));
}

static void fill_gaps(const draft *given, sighting *seen) {
    test_case *test = &seen->test;
    const operation *op = &operations[test->problem.op];
    for (operand which = OPERAND_A; (int)which < op->operands; which++) {
        const int64_t ld = get_key(test, KEY_LDA + which).whole,
                      tight = tight_leading_dimension(&test->problem, which),
                      stride = get_key(test, KEY_STRIDE_A + which).whole;
        if (!ld || (ld < tight && given->raises_leading_dimensions)) {
            seen->assumed |= ld ? 1U << ASSUMED_TIGHT : 0;
            set_key(test, KEY_LDA + which, (key_value){.whole = tight});
        }
        if (test->problem.batch > 1 && (stride == NOT_GIVEN || (stride == 0 && which == op->output))) {
            seen->assumed |= 1U << ASSUMED_STRIDES;
            set_key(test, KEY_STRIDE_A + which, (key_value){.whole = NOT_GIVEN});
        }
    }
    seen->assumed |= given->text[KEY_ALPHA] ? 0 : 1U << ASSUMED_ALPHA;
    seen->assumed |= given->text[KEY_BETA] || test->problem.op != TILEMARK_GEMM ? 0 : 1U << ASSUMED_BETA;
}

static bool is_within_limits(sighting *seen) {
    const tilemark_problem *problem = &seen->test.problem;
    if (!problem->m || !problem->n || !problem->batch)
        return leave_out(seen, "the result is empty");
    for (key_id key = KEY_M; key < RESOLVED_KEY_COUNT; key++) {
        const bool counts = case_keys[key].kind == KIND_WHOLE && (key < KEY_STRIDE_A || problem->batch > 1);
        if (counts && get_key(&seen->test, key).whole > LARGEST_WHOLE)
            return leave_out(seen, "%s is 2^31 or more", case_keys[key].name);
    }
    return true;
}

void resolve_sighting(sighting *seen) {
    if (!is_within_limits(seen))
        return;
    resolve_case(&seen->test);
    const case_fault fault = find_case_fault(&seen->test, false);
    seen->kind = SAW_CASE;
    if (fault.message)
        cannot_read(seen, "%s", fault.message);
}

void resolve_draft(const draft *given, sighting *seen) {
    const char *const *text = given->text, *activation = text[FIELD_ACTIVATION];
    seen->assumed |= given->assumed;
    if (!read_key(text[KEY_CALLS], KEY_CALLS, seen) || !read_function(either(text[KEY_OP], "gemm"), seen) ||
        !read_types(text, seen) || !read_keys(text, seen))
        return;
    if (activation && !same_word(activation, "none")) {
        leave_out(seen, "the product is fused with %.40s", activation);
    } else if (!seen->test.calls) {
        seen->kind = SAW_NOTHING;
    } else {
        fill_gaps(given, seen);
        resolve_sighting(seen);
    }
}
