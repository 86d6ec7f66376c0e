// A report: what a command hands to the output formats, and the writer of each.
#pragma once

#include "views.h"

typedef enum report_subject { ABOUT_RESULTS, ABOUT_VERDICT, ABOUT_COMPARISON, ABOUT_HISTORY } report_subject;

typedef struct report {
    report_subject subject;
    const result *results;
    const verdict *verdicts; // One for each result.
    size_t count;
    const struct trend *trend; // Of a history, which has no results here.
    const struct chart *chart; // For --svg; `publish` finds it.
    document page;             // What the terminal and Markdown show.
} report;

// The subject as data, where that is not the results themselves; or else NULL.
cJSON *subject_json(const report *from);

void write_csv(FILE *out, const report *from);
void write_junit(FILE *out, const report *from);
void write_html(FILE *out, const report *from);
void write_gbench(FILE *out, const report *from);
void write_action_benchmark(FILE *out, const report *from);
