// The table of output formats, and what a command hands to them.
#pragma once

#include "views.h"

typedef enum report_subject { ABOUT_RESULTS, ABOUT_VERDICT, ABOUT_COMPARISON } report_subject;

typedef struct report {
    report_subject subject;
    const result *results;
    const verdict *verdicts; // One for each result.
    size_t count;
    const struct chart *chart; // For --svg; `publish` finds it.
    document page;             // What the terminal and Markdown show.
} report;

typedef enum format_id {
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_MD,
    FORMAT_JUNIT,
    FORMAT_HTML,
    FORMAT_SVG,
    FORMAT_GBENCH,
    FORMAT_ACTION_BENCHMARK,
    FORMAT_COUNT
} format_id;

typedef struct output_format {
    const char *name, *help;
    void (*write)(FILE *out, const report *from);
} output_format;

extern const output_format output_formats[FORMAT_COUNT];

// A path for each format, or NULL.
typedef struct output_paths {
    const char *of[FORMAT_COUNT];
    const char *chart_name; // A chart's id or its first parts; NULL for the first chart.
} output_paths;

// Tries every path, and refuses one that is also another output or one of the inputs.
exit_code probe_outputs(const output_paths *paths, string_list inputs, error *err);

// Sets the report's chart to the first of that name, or says which charts its results have.
exit_code find_chart(report *in, const char *name, error *err);

// Prints the page, to standard error if a format has taken standard output, and writes the files it can.
exit_code publish(const report *from, const output_paths *paths, error *err);

// The subject as data, where that is not the results themselves; or else NULL.
cJSON *subject_json(const report *from);

void write_csv(FILE *out, const report *from);
void write_junit(FILE *out, const report *from);
void write_html(FILE *out, const report *from);
void write_gbench(FILE *out, const report *from);
void write_action_benchmark(FILE *out, const report *from);
