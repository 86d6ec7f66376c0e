// The values of case keys as people write them: words, numbers, expressions, ranges and shapes.
#include "values.h"

#include "support/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// What is being read, for messages.
typedef struct reading {
    const json_source *source;
    key_id key;
    int64_t block_size;
    error *err;
} reading;

static const char *skip_spaces(const char *at) { return at + strspn(at, " \t"); }

// Takes the token if it comes next, in any letter case.
static bool take(const char **at, const char *token) {
    const char *start = skip_spaces(*at);
    if (strncasecmp(start, token, strlen(token)) != 0)
        return false;
    *at = start + strlen(token);
    return true;
}

static bool take_unsigned(const char **at, double *number) {
    const char *start = skip_spaces(*at);
    if (!isdigit((unsigned char)start[*start == '.']))
        return false;
    char *end = NULL;
    *number = strtod(start, &end);
    *at = end;
    return isfinite(*number);
}

// 1 or -1, or 0 if no sign comes next.
static int take_sign(const char **at) {
    if (take(at, "-"))
        return -1;
    return take(at, "+");
}

bool parse_number(const char *text, const char *unit, double *number) {
    int sign = take_sign(&text);
    if (!take_unsigned(&text, number) || (unit && !take(&text, unit)))
        return false;
    *number *= sign < 0 ? -1 : 1;
    return !*skip_spaces(text);
}

bool read_number(const cJSON *node, const char *unit, double *number) {
    if (cJSON_IsString(node))
        return parse_number(node->valuestring, unit, number);
    *number = cJSON_GetNumberValue(node);
    return !unit && isfinite(*number);
}

// ---- Whole numbers ----

static bool take_product(const char **at, int64_t block_size, double *product) {
    *product = 1;
    do {
        double factor = (double)block_size;
        bool is_block_size = block_size && (take(at, "block_size") || take(at, "blocksize"));
        if (!is_block_size && !take_unsigned(at, &factor))
            return false;
        *product *= factor;
    } while (take(at, "*"));
    return true;
}

// A sum of products of numbers and block_size. Terms stay far below 2^53, so doubles are exact.
static bool evaluate(const char *at, int64_t block_size, double *sum) {
    *sum = 0;
    int sign = take_sign(&at);
    do {
        double product = 0;
        if (!take_product(&at, block_size, &product))
            return false;
        *sum += product > 0x1p40 ? INFINITY : sign < 0 ? -product : product;
        sign = take_sign(&at);
    } while (sign);
    return !*skip_spaces(at);
}

// The text is the node's own, or a part of it, or NULL if the node is not a string.
static exit_code read_whole(const reading *r, const cJSON *node, const char *text, int64_t *whole) {
    double number = cJSON_GetNumberValue(node);
    if (text ? !evaluate(text, r->block_size, &number) : isnan(number))
        return json_fail(r->source, node, r->err,
                         "\"%.60s\" is not a whole number, a range such as 64:512:64 or 64:512:*2, or an "
                         "expression such as 4*block_size+1",
                         json_display(node));
    int least = case_keys[r->key].initial;
    const char *fault = NULL;
    if (number > LARGEST_WHOLE)
        fault = "is too large: the limit is 2147483647 (below 2^31)";
    else if (number < least)
        fault = least ? "is too small: the least is 1" : "is negative";
    else if (number != floor(number))
        fault = "is fractional, not a whole number";
    if (fault)
        return json_fail(r->source, node, r->err, "%.60s %s", text ? text : format("%.15g", number), fault);
    *whole = (int64_t)number;
    return EXIT_PASSED;
}

static exit_code add_value(const reading *r, const cJSON *node, value_list *values, key_value value) {
    if (values->count == MOST_CASES)
        return json_fail(r->source, node, r->err, "more than the limit of a million cases");
    APPEND(*values, value);
    return EXIT_PASSED;
}

static exit_code read_range(const reading *r, const cJSON *node, value_list *values) {
    string_list parts = split(node->valuestring, ":");
    if (parts.count != 3)
        return json_fail(r->source, node, r->err, "a range is start:end:step or start:end:*factor");
    const char *step_text = parts.items[2];
    bool multiplies = take(&step_text, "*");
    int64_t start = 0, end = 0, step = 0;
    TRY(read_whole(r, node, parts.items[0], &start));
    TRY(read_whole(r, node, parts.items[1], &end));
    TRY(read_whole(r, node, step_text, &step));
    if (end < start)
        return json_fail(r->source, node, r->err,
                         "the range ends before it starts; the order is start:end:step");
    if ((multiplies ? start * step : start + step) <= start)
        return json_fail(r->source, node, r->err, "the range never advances from %" PRId64, start);
    for (int64_t at = start; at <= end; at = multiplies ? at * step : at + step)
        TRY(add_value(r, node, values, (key_value){.whole = at}));
    return EXIT_PASSED;
}

// [m, n, k], [m, n], or the same as "MxNxK".
static exit_code read_shape(const reading *r, const cJSON *node, key_value *value) {
    string_list parts = cJSON_IsString(node) ? split(node->valuestring, "xX") : (string_list){0};
    size_t count = cJSON_IsArray(node) ? (size_t)cJSON_GetArraySize(node) : parts.count;
    if (count != 2 && count != 3)
        return json_fail(r->source, node, r->err, "a shape is [m, n, k] or MxNxK, without the k for trsm");
    value->shape[2] = NO_SIZE;
    for (size_t i = 0; i < count; i++) {
        const cJSON *size = parts.count ? node : cJSON_GetArrayItem(node, (int)i);
        TRY(read_whole(r, size, parts.count ? parts.items[i] : cJSON_GetStringValue(size), &value->shape[i]));
    }
    return EXIT_PASSED;
}

// ---- Scalars and words ----

bool parse_scalar(const char *at, tilemark_scalar *scalar) {
    bool seen[2] = {false, false};
    int sign = take_sign(&at);
    do {
        double magnitude = 1;
        bool has_digits = take_unsigned(&at, &magnitude), imaginary = take(&at, "i") || take(&at, "j");
        if (!(has_digits || imaginary) || !isfinite(magnitude) || seen[imaginary])
            return false;
        seen[imaginary] = true;
        *(imaginary ? &scalar->imag : &scalar->real) += sign < 0 ? -magnitude : magnitude;
        sign = take_sign(&at);
    } while (sign);
    return !*skip_spaces(at);
}

static exit_code read_scalar(const reading *r, const cJSON *node, tilemark_scalar *scalar) {
    *scalar = (tilemark_scalar){0};
    if (cJSON_IsNumber(node) && isfinite(node->valuedouble))
        scalar->real += node->valuedouble; // The sum turns -0 into 0.
    else if (!cJSON_IsString(node) || !parse_scalar(node->valuestring, scalar))
        return json_fail(r->source, node, r->err, "expected a finite number such as 0.5, or \"1-2i\"");
    return EXIT_PASSED;
}

static exit_code read_word(const reading *r, const cJSON *node, int64_t *index) {
    const char *text = json_display(node);
    *index = find_key_word(r->key, text);
    if (*index < 0)
        return json_fail(r->source, node, r->err, "unknown value \"%.60s\"%s", text,
                         suggestion(text, key_words(r->key)));
    return EXIT_PASSED;
}

static exit_code read_value(const reading *r, const cJSON *node, key_value *value) {
    switch (case_keys[r->key].kind) {
    case KIND_WORD:
        return read_word(r, node, &value->whole);
    case KIND_WHOLE:
        return read_whole(r, node, cJSON_GetStringValue(node), &value->whole);
    case KIND_SCALAR:
        return read_scalar(r, node, &value->scalar);
    default:
        return read_shape(r, node, value);
    }
}

static exit_code read_item(const reading *r, const cJSON *node, value_list *values) {
    if (case_keys[r->key].kind == KIND_WHOLE && cJSON_IsString(node) && strchr(node->valuestring, ':'))
        return read_range(r, node, values);
    key_value value = {0};
    TRY(read_value(r, node, &value));
    return add_value(r, node, values, value);
}

exit_code read_values(const json_source *source, const cJSON *node, key_id key, int64_t block_size,
                      value_list *values, error *err) {
    reading r = {source, key, block_size, err};
    *values = (value_list){0};
    if (key == KEY_SHAPES && cJSON_IsNumber(node->child))
        return read_item(&r, node, values);
    FOR_EACH_VALUE(item, node) { TRY(read_item(&r, item, values)); }
    return values->count ? EXIT_PASSED : json_fail(source, node, err, "the list is empty");
}

exit_code read_one_value(const json_source *source, const cJSON *node, key_id key, key_value *value,
                         error *err) {
    return read_value(&(reading){source, key, 0, err}, node, value);
}
