// The table of output formats, and the publishing of a report in them.
#pragma once

#include "report.h"

typedef enum format_id {
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_MD,
    FORMAT_HTML,
    FORMAT_JUNIT,
    FORMAT_SVG,
    FORMAT_GBENCH,
    FORMAT_ACTION_BENCHMARK,
    FORMAT_COUNT,
    FIRST_ROW_FORMAT = FORMAT_JUNIT // From here on they need the rows of results, which a history lacks.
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
