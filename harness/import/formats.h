// The readers of single lines. Each returns whether the line is in its format, and if so says what it shows.
#pragma once

#include "draft.h"
#include "lines.h"

enum { MOST_COLUMNS = 256, LONGEST_ARGUMENT = 63 };

// The call that cuBLAS's log is in the middle of.
typedef struct cublas_record {
    char function[LONGEST_ARGUMENT + 1]; // Empty between calls.
    char arguments[FIELD_COUNT][LONGEST_ARGUMENT + 1];
} cublas_record;

typedef struct table_header {
    char separator; // Zero until there is a header.
    size_t width;
    int fields[MOST_COLUMNS];
    bool is_row_major, repeats;
} table_header;

typedef struct source {
    line_reader lines;
    cublas_record record;
    table_header header;
} source;

bool read_cublas_line(source *from, sighting *seen);
// For a log that stops before its last call's closing lines.
void end_cublas_record(source *from, sighting *seen);

bool read_cublaslt_line(source *from, sighting *seen);
bool read_bench_line(source *from, sighting *seen);
bool read_tunableop_line(source *from, sighting *seen);
bool read_table_line(source *from, sighting *seen);
