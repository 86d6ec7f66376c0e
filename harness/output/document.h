// Headings, paragraphs and tables as plain text, ready for the terminal, Markdown or HTML.
#pragma once

#include "support/text.h"

#include <stdio.h>

typedef struct table {
    string_list titles; // One that starts with ">" heads a column that is aligned right.
    string_list cells;  // Row after row.
} table;

typedef enum passage_kind {
    PASSAGE_HEADING,
    PASSAGE_PARAGRAPH,
    PASSAGE_ITEM,
    PASSAGE_COMMAND,
    PASSAGE_TABLE
} passage_kind;

typedef struct passage {
    passage_kind kind;
    const char *text;
    table grid;
} passage;

typedef struct document {
    passage *items;
    size_t count;
    bool fits_terminal; // Its text wraps, and its tables are fitted or cut, at 120 columns.
    bool hides_paths;   // Absolute paths are cut short as they are added, since it is to be sent on.
} document;

// These two make the text printable.
void add_passage(document *page, passage_kind kind, const char *text);
void add_cell(table *grid, const char *text);

// Leaves out columns that are empty, and a table that has no rows.
void add_table(document *page, table grid);

const char *column_title(const table *grid, size_t column);
bool aligned_right(const table *grid, size_t column);

void write_plain(FILE *out, const document *page);
void write_markdown(FILE *out, const document *page);
