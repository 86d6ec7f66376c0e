// The table of case keys, and a case's keys as text.
#include "keys.h"

#include "pattern.h"
#include "precision.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *op_word(int index) { return index < operation_count ? operations[index].name : NULL; }
static const char *precision_word(int index) {
    return index < precision_count ? precisions[index].name : NULL;
}
static const char *pattern_word(int index) { return index < pattern_count ? patterns[index].name : NULL; }

// After "default", in the order of tilemark_output.
static const tilemark_precision output_formats[] = {TILEMARK_F32, TILEMARK_F16, TILEMARK_BF16, TILEMARK_I32,
                                                    TILEMARK_F64, TILEMARK_C32, TILEMARK_C64};

static const char *output_word(int index) {
    if (index == TILEMARK_OUTPUT_DEFAULT)
        return "default";
    return index <= (int)COUNT_OF(output_formats) ? precisions[output_formats[index - 1]].name : NULL;
}

const precision *named_output(const test_case *test) {
    const int word = (int)get_key(test, KEY_OUTPUT).whole;
    return &precisions[word ? output_formats[word - 1] : precisions[test->problem.precision].result];
}

#define FIELD(name) offsetof(test_case, name)

enum { GEMM = 1 << TILEMARK_GEMM, TRSM = 1 << TILEMARK_TRSM };

// Multiples of 128, and then tiny, small and large sizes on both sides of the usual blockings.
#define SIZE_PROBES                                                                                          \
    .probes =                                                                                                \
        "128 256 384 512|1 2 3 4 5 7|8 9 15 16 17 31 32 33 63 64 65 96 127|129 160 192 255 257 383 511 513", \
    .restricted_by = RESTRICTS_SIZES
// Tight, out of line with any vector, and in line with most.
#define PADDING_PROBES .probes = "0|1 3|8 16", .restricted_by = RESTRICTS_PLACEMENT
// The kinds of stride in cover.c.
#define STRIDE_PROBES                                                                                        \
    .probes = "0|1|2|3", .restricted_by = RESTRICTS_EXTRAS | RESTRICTS_PLACEMENT | RESTRICTS_BATCHES

const case_key case_keys[KEY_COUNT] = {
    [KEY_OP] = {"op", KIND_WORD, FIELD(problem.op), .help = "the operation; also -f", .word = op_word},
    [KEY_PRECISION] = {"precision", KIND_WORD, FIELD(problem.precision), .help = "element type",
                       .word = precision_word, .is_covered_apart = true},
    [KEY_M] = {"m", KIND_WHOLE, FIELD(problem.m), .help = "rows of the result", SIZE_PROBES},
    [KEY_N] = {"n", KIND_WHOLE, FIELD(problem.n), .help = "columns of the result", SIZE_PROBES},
    [KEY_K] = {"k", KIND_WHOLE, FIELD(problem.k), .help = "length of the sums", .only = GEMM, SIZE_PROBES},
    [KEY_LAYOUT] = {"layout", KIND_WORD, FIELD(problem.layout), .help = "storage order",
                    .words = {"col", "row"}, .is_covered_apart = true},
    [KEY_SIDE] = {"side", KIND_WORD, FIELD(problem.side), .help = "side of A", .only = TRSM,
                  .words = {"L", "R"}},
    [KEY_UPLO] = {"uplo", KIND_WORD, FIELD(problem.uplo), .help = "triangle of A", .only = TRSM,
                  .words = {"L", "U"}},
    [KEY_TRANSA] = {"transa", KIND_WORD, FIELD(problem.transa), .help = "transpose of A",
                    .words = {"N", "T", "C"}, .restricted_by = RESTRICTS_TRANSPOSES},
    [KEY_TRANSB] = {"transb", KIND_WORD, FIELD(problem.transb), .help = "transpose of B", .only = GEMM,
                    .words = {"N", "T", "C"}, .restricted_by = RESTRICTS_TRANSPOSES},
    [KEY_DIAG] = {"diag", KIND_WORD, FIELD(problem.diag), .help = "non-unit or unit diagonal", .only = TRSM,
                  .words = {"N", "U"}},
    [KEY_ALPHA] = {"alpha", KIND_SCALAR, FIELD(problem.alpha), .help = "1 by default; complex as 1-2i",
                   .initial = 1},
    [KEY_BETA] = {"beta", KIND_SCALAR, FIELD(problem.beta), .help = "0 by default", .only = GEMM},
    [KEY_LDA] = {"lda", KIND_WHOLE, FIELD(problem.lda), .help = "leading dimension of A; tight by default",
                 PADDING_PROBES},
    [KEY_LDB] = {"ldb", KIND_WHOLE, FIELD(problem.ldb), .help = "leading dimension of B", PADDING_PROBES},
    [KEY_LDC] = {"ldc", KIND_WHOLE, FIELD(problem.ldc), .help = "leading dimension of C", PADDING_PROBES,
                 .only = GEMM},
    [KEY_OFFSET_A] = {"offset_a", KIND_WHOLE, FIELD(offset[OPERAND_A]),
                      .help = "elements from an aligned base to A", .restricted_by = RESTRICTS_PLACEMENT},
    [KEY_OFFSET_B] = {"offset_b", KIND_WHOLE, FIELD(offset[OPERAND_B]), .help = "the same for B",
                      .restricted_by = RESTRICTS_PLACEMENT},
    [KEY_OFFSET_C] = {"offset_c", KIND_WHOLE, FIELD(offset[OPERAND_C]), .help = "the same for C",
                      .restricted_by = RESTRICTS_PLACEMENT, .only = GEMM},
    [KEY_BATCH] = {"batch", KIND_WHOLE, FIELD(problem.batch), .help = "problems in one strided call",
                   .restricted_by = RESTRICTS_BATCHES, .initial = 1},
    [KEY_DATA] = {"data", KIND_WORD, FIELD(data), .help = "data pattern", .word = pattern_word,
                  .restricted_by = RESTRICTS_EXTRAS},
    [KEY_OUTPUT] = {"output", KIND_WORD, FIELD(problem.output), .help = "format of C", .only = GEMM,
                    .word = output_word, .probes = "default|f32|f16", .restricted_by = RESTRICTS_EXTRAS},
    [KEY_SCALE] = {"scale", KIND_WORD, FIELD(problem.scale), .help = "what each of FP8's scales serves",
                   .only = GEMM, .words = {"tensor", "line", "block"}, .restricted_by = RESTRICTS_EXTRAS},
    [KEY_BIAS] = {"bias", KIND_WORD, FIELD(problem.has_bias),
                  .help = "add a vector to each column of C (row-major: row)", .only = GEMM,
                  .words = {"false", "true"}, .restricted_by = RESTRICTS_EXTRAS},
    [KEY_STRIDE_A] = {"stride_a", KIND_WHOLE, FIELD(problem.stride_a),
                      .help = "elements from one A of a batch to the next; 0 shares it", STRIDE_PROBES},
    [KEY_STRIDE_B] = {"stride_b", KIND_WHOLE, FIELD(problem.stride_b), .help = "the same for B",
                      STRIDE_PROBES},
    [KEY_STRIDE_C] = {"stride_c", KIND_WHOLE, FIELD(problem.stride_c),
                      .help = "the same for C, whose entries must not overlap", .only = GEMM, STRIDE_PROBES},
    [KEY_CALLS] = {"calls", KIND_WHOLE, FIELD(calls), .initial = 1,
                   .help = "how often a program makes the call; weights the summary"},
    [KEY_SIZE] = {"size", KIND_WHOLE, .help = "m, n and k, all equal", .stands_for = KEY_M},
    [KEY_SHAPES] = {"shapes", KIND_SHAPE, .help = "m, n and k together", .stands_for = KEY_M},
    [KEY_PAD] = {"pad", KIND_WHOLE, .help = "added to each tight leading dimension", .stands_for = KEY_LDA},
    [KEY_BLOCK_SIZE] = {"block_size", KIND_WHOLE, .help = "for sizes such as 4*block_size+1; 32 by default",
                        .initial = 1},
};

// Longer spellings. Each holds for every key that has its word and is in its range.
static const struct {
    key_id first, last;
    const char *word, *spellings;
} synonyms[] = {
    {KEY_PRECISION, KEY_PRECISION, "f32", "fp32,float,float32,single,s"},
    {KEY_PRECISION, KEY_PRECISION, "f64", "fp64,double,float64,d"},
    {KEY_PRECISION, KEY_PRECISION, "tf32", "tensorfloat32,tfloat32"},
    {KEY_PRECISION, KEY_PRECISION, "f16", "fp16,half,float16,h"},
    {KEY_PRECISION, KEY_PRECISION, "bf16", "bfloat16"},
    {KEY_PRECISION, KEY_PRECISION, "c32", "cf32,complex float,complex single,c"},
    {KEY_PRECISION, KEY_PRECISION, "c64", "cf64,complex double,double complex,z"},
    {KEY_PRECISION, KEY_PRECISION, "e4m3", "fp8,fp8 e4m3,e4m3fn,float8 e4m3fn"},
    {KEY_PRECISION, KEY_PRECISION, "e5m2", "fp8 e5m2,float8 e5m2"},
    {KEY_PRECISION, KEY_PRECISION, "i8", "int8,s8"},
    {KEY_OUTPUT, KEY_OUTPUT, "f32", "fp32,float,float32,single"},
    {KEY_OUTPUT, KEY_OUTPUT, "f16", "fp16,half,float16"},
    {KEY_OUTPUT, KEY_OUTPUT, "bf16", "bfloat16"},
    {KEY_OUTPUT, KEY_OUTPUT, "i32", "int32,s32"},
    {KEY_OUTPUT, KEY_OUTPUT, "f64", "fp64,double,float64"},
    {KEY_SCALE, KEY_SCALE, "tensor", "per tensor,tensorwise"},
    {KEY_SCALE, KEY_SCALE, "line", "rowwise,per channel"},
    {KEY_SCALE, KEY_SCALE, "block", "blockwise"},
    {KEY_BIAS, KEY_BIAS, "false", "no,off,0"},
    {KEY_BIAS, KEY_BIAS, "true", "yes,on,1"},
    {KEY_LAYOUT, KEY_LAYOUT, "col", "column,col major,column major"},
    {KEY_LAYOUT, KEY_LAYOUT, "row", "row major"},
    {KEY_SIDE, KEY_SIDE, "L", "left"},
    {KEY_SIDE, KEY_SIDE, "R", "right"},
    {KEY_UPLO, KEY_UPLO, "L", "lower"},
    {KEY_UPLO, KEY_UPLO, "U", "upper"},
    {KEY_TRANSA, KEY_TRANSB, "N", "no,none,no trans,no transpose,non transpose,not transposed"},
    {KEY_TRANSA, KEY_TRANSB, "T", "trans,transpose,transposed"},
    {KEY_TRANSA, KEY_TRANSB, "C", "conj trans,conjugate,conjugate transpose"},
    {KEY_DIAG, KEY_DIAG, "N", "non unit"},
    {KEY_DIAG, KEY_DIAG, "U", "unit"},
};

bool key_applies(key_id key, tilemark_op op) { return !case_keys[key].only || case_keys[key].only >> op & 1; }

static const char *word_at(key_id key, int index) {
    const case_key *entry = &case_keys[key];
    if (entry->word)
        return entry->word(index);
    return index < (int)COUNT_OF(entry->words) ? entry->words[index] : NULL;
}

string_list key_words(key_id key) {
    string_list words = {0};
    for (int i = 0; word_at(key, i); i++)
        APPEND(words, word_at(key, i));
    return words;
}

int find_key_word(key_id key, const char *text) {
    for (int i = 0; word_at(key, i); i++)
        if (same_word(text, word_at(key, i)))
            return i;
    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        if (key < synonyms[i].first || key > synonyms[i].last)
            continue;
        string_list spellings = split(synonyms[i].spellings, ",");
        for (size_t j = 0; j < spellings.count; j++)
            if (same_word(text, spellings.items[j]))
                return find_key_word(key, synonyms[i].word);
    }
    return -1;
}

string_list key_synonyms(key_id key) {
    string_list found = {0};
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (key >= synonyms[i].first && key <= synonyms[i].last)
            append_all(&found, split(synonyms[i].spellings, ","));
    return found;
}

// ---- Fields ----

_Static_assert(sizeof(tilemark_op) == sizeof(int), "a word's field is read and written as an int");

void set_key(test_case *test, key_id key, key_value value) {
    const case_key *entry = &case_keys[key];
    void *field = (char *)test + entry->offset;
    if (entry->stands_for == KEY_M) {
        for (int i = 0; i < 3; i++)
            set_key(test, KEY_M + i, (key_value){.whole = key == KEY_SHAPES ? value.shape[i] : value.whole});
    } else if (key < FIRST_SHORTHAND_KEY && key_applies(key, test->problem.op)) {
        if (entry->kind == KIND_WORD)
            *(int *)field = (int)value.whole;
        else if (entry->kind == KIND_WHOLE)
            *(int64_t *)field = value.whole;
        else
            *(tilemark_scalar *)field = value.scalar;
    }
}

key_value get_key(const test_case *test, key_id key) {
    const void *field = (const char *)test + case_keys[key].offset;
    if (case_keys[key].kind == KIND_SCALAR)
        return (key_value){.scalar = *(const tilemark_scalar *)field};
    return (key_value){.whole =
                           case_keys[key].kind == KIND_WORD ? *(const int *)field : *(const int64_t *)field};
}

test_case default_case(tilemark_op op) {
    return (test_case){.problem = {.op = op,
                                   .alpha.real = case_keys[KEY_ALPHA].initial,
                                   .batch = case_keys[KEY_BATCH].initial,
                                   .stride_a = NOT_GIVEN,
                                   .stride_b = NOT_GIVEN,
                                   .stride_c = NOT_GIVEN}};
}

static bool at_default(const test_case *test, key_id key) {
    key_value value = get_key(test, key);
    if (key >= KEY_LDA && key <= KEY_LDC)
        return value.whole == tight_leading_dimension(&test->problem, (operand)(key - KEY_LDA));
    if (key >= KEY_STRIDE_A && key <= KEY_STRIDE_C)
        return value.whole == usual_stride(&test->problem, (operand)(key - KEY_STRIDE_A));
    if (case_keys[key].kind == KIND_SCALAR)
        return value.scalar.real == case_keys[key].initial && value.scalar.imag == 0;
    return value.whole == case_keys[key].initial;
}

// A case that earlier releases could write has the row that they wrote.
bool is_recorded(const test_case *test, key_id key) {
    if (key == KEY_CALLS)
        return test->calls;
    const precision *type = &precisions[test->problem.precision];
    const bool is_telling = (key == KEY_OUTPUT && type->bytes == 1) || (key == KEY_SCALE && type->has_scales);
    return key_applies(key, test->problem.op) &&
           (key < FIRST_EXTRA_KEY || is_telling || !at_default(test, key));
}

// ---- Text ----

enum { VALUE_TEXT_SIZE = 64 };

// The fewest digits that read back as the same number.
static int exact_digits(double number) {
    int digits = 15;
    for (char text[VALUE_TEXT_SIZE]; digits < 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    return digits;
}

static const char *value_text(const test_case *test, key_id key, char text[static VALUE_TEXT_SIZE]) {
    key_value value = get_key(test, key);
    if (case_keys[key].kind == KIND_WORD)
        return word_at(key, (int)value.whole);
    if (case_keys[key].kind == KIND_WHOLE) {
        snprintf(text, VALUE_TEXT_SIZE, "%" PRId64, value.whole);
        return text;
    }
    tilemark_scalar z = value.scalar;
    int length = snprintf(text, VALUE_TEXT_SIZE, "%.*g", exact_digits(z.real), z.real);
    if (z.imag != 0)
        snprintf(text + length, VALUE_TEXT_SIZE - length, "%+.*gi", exact_digits(z.imag), z.imag);
    return text;
}

cJSON *key_json(const test_case *test, key_id key) {
    char buffer[VALUE_TEXT_SIZE];
    const char *text = key == KEY_OUTPUT ? named_output(test)->name : value_text(test, key, buffer);
    key_kind kind = case_keys[key].kind;
    bool is_literal =
        key == KEY_BIAS || kind == KIND_WHOLE || (kind == KIND_SCALAR && get_key(test, key).scalar.imag == 0);
    return is_literal ? cJSON_CreateRaw(text) : cJSON_CreateString(text);
}

bool is_in_id(const test_case *test, key_id key) {
    return key_applies(key, test->problem.op) && (key <= KEY_K || !at_default(test, key));
}

const char *case_id(const test_case *test) {
    char id[RESOLVED_KEY_COUNT * 2 * VALUE_TEXT_SIZE], buffer[VALUE_TEXT_SIZE], *end = id;
    for (key_id key = 0; key < RESOLVED_KEY_COUNT; key++) {
        if (!is_in_id(test, key))
            continue;
        if (key > KEY_OP)
            end = stpcpy(end, key == KEY_N || key == KEY_K ? "x" : "/");
        if (key > KEY_K)
            end = stpcpy(stpcpy(end, case_keys[key].name), "=");
        end = stpcpy(end, value_text(test, key, buffer));
    }
    return copy_text(id);
}

string_list case_flags(const test_case *test) {
    string_list flags = {0};
    char buffer[VALUE_TEXT_SIZE];
    for (key_id key = 0; key < RESOLVED_KEY_COUNT; key++)
        if (is_in_id(test, key)) {
            APPEND(flags, key == KEY_OP ? "-f" : as_flag(case_keys[key].name));
            APPEND(flags, copy_text(value_text(test, key, buffer)));
        }
    return flags;
}
