// What the commands show, as parts of a document.
#pragma once

#include "document.h"
#include "judge/comparison.h"
#include "judge/verdict.h"
#include "support/lookup.h"

#define NO_GPU_NOTICE                                                                                        \
    "No GPU was used: on the host, kernels are checked in the emulator and never timed. Times are the "      \
    "CPU's."

// The suite, the device, the method and the software.
void view_conditions(document *page, const result *run);
// A line for each row that ran, and what its mark means if any has one.
void view_rows(document *page, const result *run);
// If any case has `calls`: the time of all the calls under each variant, and the cases that take the most.
void view_program(document *page, const result *run);
// If several variants were timed on a case: the fastest on each, and the best single one with what it loses.
void view_sweep(document *page, const result *run);
// Geometric-mean speed-ups over the peer, the fastest variants, skipped rows by reason, and the program's
// time.
void view_summary(document *page, const result *run);
// The findings, worst first, what to do about them, and a last line that says whether it passed.
void view_verdict(document *page, const result *run, const verdict *found);
// All four, with a notice first and last if no GPU was used.
void view_result(document *page, const result *run, const verdict *found);

// "H200 against H100".
const char *comparison_title(const comparison *joined);
// Which is faster and by how much, in a sentence or two; what casts doubt on that; and the table behind it.
void view_conclusion(document *page, const comparison *joined);
// The results, and how their methods and software differ.
void view_compared_results(document *page, const comparison *joined);
void view_variant_means(document *page, const comparison *joined);
// A line for each row that ran in more than one result, and a list of what is not in all. If brief, a long
// list is cut to the rows that matter most.
void view_comparison_rows(document *page, const comparison *joined, bool is_brief);
// All five.
void view_comparison(document *page, const comparison *joined, bool is_brief);

// The same as data: objects with flat "rows", whose keys are listed in "columns".
cJSON *verdict_json(const verdict *found);
cJSON *comparison_json(const comparison *joined);

// Why rows were skipped: each reason once, in the order that it first appeared.
typedef struct shared_reason {
    const char *text;
    size_t row_count;
    string_list variants;
} shared_reason;

typedef struct reason_list {
    shared_reason **items;
    size_t count;
    lookup by_text;
} reason_list;

void add_reason(reason_list *to, const char *reason, const char *variant);
// The first few, each with its count of rows and its variants.
string_list reason_lines(const reason_list *reasons);
