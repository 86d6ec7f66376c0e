// The table of case keys. It serves the config reader, the flags, --help, case ids, result files and CSV.
#pragma once

#include "case.h"
#include "support/text.h"

#include <cjson/cJSON.h>

// The order is that of a case id, which stored results rely on.
typedef enum key_id {
    KEY_OP,
    KEY_PRECISION,
    KEY_M,
    KEY_N,
    KEY_K,
    KEY_LAYOUT,
    KEY_SIDE,
    KEY_UPLO,
    KEY_TRANSA,
    KEY_TRANSB,
    KEY_DIAG,
    KEY_ALPHA,
    KEY_BETA,
    KEY_LDA,
    KEY_LDB,
    KEY_LDC,
    KEY_OFFSET_A,
    KEY_OFFSET_B,
    KEY_OFFSET_C,
    KEY_BATCH,
    KEY_DATA,
    // What BLAS's own calls have no argument for.
    FIRST_EXTRA_KEY,
    KEY_OUTPUT = FIRST_EXTRA_KEY,
    KEY_SCALE,
    KEY_BIAS,
    KEY_STRIDE_A,
    KEY_STRIDE_B,
    KEY_STRIDE_C,
    RESOLVED_KEY_COUNT,
    // A case's weight, which does not tell it from another case.
    KEY_CALLS = RESOLVED_KEY_COUNT,
    // The rest are ways to write the others, and are gone from a resolved case.
    FIRST_SHORTHAND_KEY,
    KEY_SIZE = FIRST_SHORTHAND_KEY,
    KEY_SHAPES,
    KEY_PAD,
    KEY_BLOCK_SIZE,
    KEY_COUNT
} key_id;

typedef enum key_kind { KIND_WORD, KIND_WHOLE, KIND_SCALAR, KIND_SHAPE } key_kind;

// Sizes, leading dimensions, offsets and counts are below 2^31.
enum { LARGEST_WHOLE = INT32_MAX, DEFAULT_BLOCK_SIZE = 32 };

// What a simple kernel may take only in its plainest form: the first class of each such key's probes.
typedef enum restriction {
    RESTRICTS_TRANSPOSES = 1 << 0,
    RESTRICTS_SIZES = 1 << 1,
    RESTRICTS_PLACEMENT = 1 << 2,
    RESTRICTS_BATCHES = 1 << 3,
    ALL_BLAS_RESTRICTIONS = (1 << 4) - 1,
    RESTRICTS_EXTRAS = 1 << 4 // The extra keys, and the data patterns for two factors.
} restriction;

typedef struct case_key {
    const char *name;
    key_kind kind;
    size_t offset;                  // Of its field in a test_case.
    const char *help;               // Without the words it takes.
    unsigned only;                  // Bit 1 << op for each operation that has it, or zero if all do.
    int initial;                    // The default, and for a whole number also the least value.
    key_id stands_for;              // Shorthand sets three keys, from this one on.
    const char *words[3];           // In the order of their enumeration; or else
    const char *(*word)(int index); // the same from another table, NULL past its end.

    // For `cover`, which tries every word of a key. Numbers come in classes, with "|" between them and the
    // smallest of each first; a key without any has those of its kind. A leading dimension's are added to the
    // tight one.
    const char *probes;
    restriction restricted_by;
    bool is_covered_apart; // Each of its words gets a whole cover.
} case_key;

extern const case_key case_keys[KEY_COUNT];

typedef union key_value {
    int64_t whole; // For a word, its index.
    tilemark_scalar scalar;
    int64_t shape[3];
} key_value;

bool key_applies(key_id key, tilemark_op op);
string_list key_words(key_id key);
// Other spellings of those words, such as "lower".
string_list key_synonyms(key_id key);
// The index of the word that the text spells, in any letter case or in full, or -1.
int find_key_word(key_id key, const char *text);

// Sets a resolved key, `calls`, or the sizes that `size` and `shapes` stand for. It ignores keys that the
// operation lacks.
void set_key(test_case *test, key_id key, key_value value);
key_value get_key(const test_case *test, key_id key);
cJSON *key_json(const test_case *test, key_id key);

// Whether a result file states the key, which otherwise is at its default.
bool is_recorded(const test_case *test, key_id key);

// What `output` names: its words go on past tilemark_output's, with the formats that are only ever a default.
const precision *named_output(const test_case *test);

// Every key at its default, with leading dimensions still zero and strides NOT_GIVEN.
enum { NOT_GIVEN = -1 };
test_case default_case(tilemark_op op);

// The operation, the precision and the sizes always are, and other keys when they are not at their default.
bool is_in_id(const test_case *test, key_id key);

// Such as "gemm/f32/64x32x16/transa=T/lda=20".
const char *case_id(const test_case *test);

// The flags that give exactly this case.
string_list case_flags(const test_case *test);
