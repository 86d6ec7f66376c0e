// A verdict: the gate's findings about a result, and the exit code that they add up to.
#pragma once

#include "result.h"
#include "status.h"
#include "support/statistics.h"

typedef enum finding_kind {
    FINDING_DAMAGED,
    FINDING_WRONG,
    FINDING_CRASHED,
    FINDING_TIMEOUT,
    FINDING_MAX_ERROR,
    FINDING_ERROR_GREW,
    FINDING_INCOMPLETE,
    FINDING_NOTHING_RAN,
    FINDING_INCOMPARABLE,
    FINDING_REQUIRED,
    FINDING_NOT_TIMED,
    FINDING_UNPAIRED,
    FINDING_UNDECIDED,
    FINDING_SLOWER_BUILD,
    FINDING_SLOWER,
    FINDING_TOO_SLOW,
    FINDING_DROPPED,
    FINDING_MISSING,
    FINDING_KIND_COUNT
} finding_kind;

typedef struct finding_type {
    const char *name;
    exit_code code;
    const char *advice; // What to do next.
} finding_type;

// Worst first.
extern const finding_type finding_types[FINDING_KIND_COUNT];

typedef struct finding {
    finding_kind kind;
    const result_row *row; // The baseline's if it is missing; NULL for a finding about the whole result.
    const char *detail;
    double excess; // Orders findings of one kind: the larger, the worse.
} finding;

typedef struct verdict {
    exit_code code;
    struct {
        finding *items;
        size_t count;
    } findings;          // Worst first.
    string_list notices; // What was not judged, and fails nothing.
    size_t rows_compared;
    geometric_mean speed_change; // Against the baselines: above 1 is faster.
    size_t rows_paired;
    geometric_mean paired_change; // In time, against the namesakes: above 1 is slower.
} verdict;

void add_finding(verdict *to, finding_kind kind, const result_row *row, double excess, const char *detail);
