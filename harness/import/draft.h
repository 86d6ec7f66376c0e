// A call as a log or a table words it, and the case that it stands for. Every format fills the same draft.
#pragma once

#include "config/keys.h"

// The case keys keep their numbers, and these follow.
typedef enum field_id {
    FIELD_TYPE_A = FIRST_SHORTHAND_KEY,
    FIELD_TYPE_B,
    FIELD_TYPE_C,
    FIELD_TYPE_D, // D is the result of a call that may leave C as it is.
    FIELD_LDD,
    FIELD_STRIDE_D,
    FIELD_COMPUTE,
    FIELD_ALPHA_IMAG,
    FIELD_BETA_IMAG,
    FIELD_ACTIVATION,
    FIELD_COUNT,
    NO_FIELD = -1
} field_id;

// What a case may say that its source did not.
typedef enum assumption {
    ASSUMED_ALPHA,
    ASSUMED_BETA,
    ASSUMED_DEVICE_SCALARS,
    ASSUMED_PRECISION,
    ASSUMED_COLUMN_MAJOR,
    ASSUMED_ROW_MAJOR,
    ASSUMED_STRIDES,
    ASSUMED_WIDE_SUMS,
    ASSUMED_TIGHT,
    ASSUMED_DEFAULT_SIZE,
    ASSUMED_ONE_CALL,
    ASSUMED_OWN_CALL,
    ASSUMPTION_COUNT
} assumption;

typedef struct draft {
    const char *text[FIELD_COUNT]; // NULL where the source is silent.
    unsigned assumed;              // Bit 1 << a for each assumption.
    bool raises_leading_dimensions;
} draft;

// One program can show one call in several ways.
typedef enum origin {
    FROM_LIST,
    FROM_CUBLAS_LOG,
    FROM_INSIDE_CUBLAS // cuBLASLt's log of a product that cuBLAS asked it for.
} origin;

typedef enum sighting_kind { SAW_NOTHING, SAW_CASE, SAW_OTHER_CALL, SAW_NONSENSE } sighting_kind;

// What a line showed. Its `test.id` is the only pointer in it.
typedef struct sighting {
    sighting_kind kind;
    test_case test;   // Its `calls` also count a call that is no case.
    char reason[200]; // Why it is no case.
    unsigned assumed;
    origin from;
    long process; // Zero if the source does not say.
    bool repeats; // The source lists a call again for each kernel that it tried.
} sighting;

// By the name of a case key, of a flag of rocblas-bench, or of an argument of cuBLAS.
field_id find_field(const char *name);

void resolve_draft(const draft *given, sighting *seen);

// For a case whose keys are set, but for strides that are NOT_GIVEN.
void resolve_sighting(sighting *seen);

// Both return false.
bool leave_out(sighting *seen, const char *pattern, ...) __attribute__((format(printf, 2, 3)));
bool cannot_read(sighting *seen, const char *pattern, ...) __attribute__((format(printf, 2, 3)));
