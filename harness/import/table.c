// CSV whose header names m, n and k: a spreadsheet's, tritonbench's, cutlass_profiler's or tilemark's own.
#include "formats.h"

#include "support/memory.h"

#include <string.h>

// Columns of cutlass_profiler's that no field holds as they are. A to D are each "type:layout".
enum { COLUMN_A = FIELD_COUNT, COLUMN_B, COLUMN_C, COLUMN_D, COLUMN_OP_CLASS, COLUMN_KERNEL, COLUMN_COUNT };

static const struct {
    const char *title;
    int column;
} titles[] = {
    {"OperationKind", KEY_OP},
    {"dtype", KEY_PRECISION},
    {"type", KEY_PRECISION},
    {"data type", KEY_PRECISION},
    {"out dtype", KEY_OUTPUT},
    {"batch size", KEY_BATCH},
    {"batches", KEY_BATCH},
    {"count", KEY_CALLS},
    {"call count", KEY_CALLS},
    {"Bias_1D_Y", KEY_BIAS},
    {"accum", FIELD_COMPUTE},
    {"A", COLUMN_A},
    {"B", COLUMN_B},
    {"C", COLUMN_C},
    {"D", COLUMN_D},
    {"op_class", COLUMN_OP_CLASS},
    {"Provider", COLUMN_KERNEL},
    {"variant", COLUMN_KERNEL},
};

// ---- Cells ----

static char *trimmed(char *start, char *end) {
    while (end > start && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *end = '\0';
    return start + strspn(start, " \t'");
}

// Quotes are as in RFC 4180. Returns false if the line ends inside them.
static bool cut_into_cells(const char *line, char separator, string_list *cells) {
    char *start = allocate(strlen(line) + 1, 1), *end = start;
    bool is_quoted = false, is_blank = true;
    *cells = (string_list){0};
    for (const char *at = line;; at++) {
        if (*at == '"' && is_quoted && at[1] == '"') {
            *end++ = *at++;
        } else if (*at == '"' && (is_quoted || is_blank)) {
            is_quoted = !is_quoted;
        } else if (*at && (is_quoted || *at != separator)) {
            is_blank = is_blank && *at == ' ';
            *end++ = *at;
        } else {
            APPEND(*cells, trimmed(start, end));
            if (!*at)
                return !is_quoted;
            start = ++end;
            is_blank = true;
        }
    }
}

// ---- The header ----

// "d_type" is D's, and "dtype" everyone's.
static int column_titled(const char *title) {
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (same_word(title, titles[i].title) && strcasecmp(title, "d_type") != 0)
            return titles[i].column;
    // Alone, "f" and "r" are flags; a table of convolutions means something else by them.
    return same_word(title, "f") || same_word(title, "r") ? NO_FIELD : find_field(title);
}

static bool read_header(const char *line, char separator, table_header *header, sighting *seen) {
    string_list cells;
    if (!strchr(line, separator) || !cut_into_cells(line, separator, &cells) || cells.count > MOST_COLUMNS)
        return false;
    table_header made = {.separator = separator, .width = cells.count};
    int uses[COLUMN_COUNT] = {0}, titled = 0;
    for (size_t i = 0; i < cells.count; i++) {
        made.fields[i] = column_titled(cells.items[i] + strspn(cells.items[i], "# ")); // As NumPy writes it.
        titled += *cells.items[i] != '\0';
        if (made.fields[i] != NO_FIELD)
            uses[made.fields[i]]++;
    }
    if (!uses[KEY_M] || !uses[KEY_N] || !uses[KEY_K])
        return false;
    for (size_t i = 0; i < cells.count; i++) {
        const int field = made.fields[i];
        if (field != NO_FIELD && field < FIELD_COUNT && uses[field] > 1)
            return !cannot_read(seen, "two columns mean \"%.40s\"; rename one", cells.items[i]);
        if (field == COLUMN_B && !uses[COLUMN_A])
            made.fields[i] = uses[KEY_BATCH] ? NO_FIELD : KEY_BATCH;
    }
    made.is_row_major = titled == 4 && uses[KEY_BIAS];
    made.repeats = uses[COLUMN_KERNEL];
    *header = made;
    return true;
}

// ---- Rows ----

static bool is_by_rows(const char *operand_text) { return operand_text && strstr(operand_text, ":row"); }

// An operand whose layout is not the result's is a transposed one. FP32 on tensor cores is TF32.
static void read_cutlass_operands(const char *const cells[COLUMN_COUNT], draft *call) {
    const char *result = cells[COLUMN_D] ? cells[COLUMN_D] : cells[COLUMN_C];
    if (!cells[COLUMN_A] || !strchr(cells[COLUMN_A], ':'))
        return;
    for (int i = 0; i < 4; i++)
        if (cells[COLUMN_A + i])
            call->text[FIELD_TYPE_A + i] = split(cells[COLUMN_A + i], ":").items[0];
    for (int i = 0; i < 2; i++)
        call->text[KEY_TRANSA + i] = is_by_rows(cells[COLUMN_A + i]) == is_by_rows(result) ? "N" : "T";
    call->text[KEY_LAYOUT] = is_by_rows(result) ? "row" : "col";
    if (cells[COLUMN_OP_CLASS] && strstr(cells[COLUMN_OP_CLASS], "tensorop") &&
        strcmp(call->text[FIELD_TYPE_A], "f32") == 0)
        call->text[FIELD_COMPUTE] = "tf32";
}

static void read_row(const table_header *header, string_list row, sighting *seen) {
    const char *cells[COLUMN_COUNT] = {0};
    for (size_t i = 0; i < row.count; i++) {
        if (*row.items[i] && i >= header->width) {
            cannot_read(seen, "it has more cells than the header's %zu", header->width);
            return;
        }
        if (same_word(row.items[i], "total") || same_word(row.items[i], "sum") ||
            same_word(row.items[i], "grand total")) {
            cannot_read(seen, "it looks like a row of totals");
            return;
        }
        if (*row.items[i] && header->fields[i] != NO_FIELD)
            cells[header->fields[i]] = row.items[i];
    }
    draft call = {0};
    memcpy((void *)call.text, (const void *)cells, sizeof call.text);
    // Where commas do not separate cells, they may be decimal.
    for (key_id key = KEY_ALPHA; key <= KEY_BETA; key++)
        if (call.text[key] && header->separator != ',')
            call.text[key] = join(split(call.text[key], ","), ".");
    read_cutlass_operands(cells, &call);
    if (header->is_row_major) {
        call.text[KEY_LAYOUT] = "row";
        call.assumed |= 1U << ASSUMED_ROW_MAJOR;
    }
    call.assumed |= call.text[KEY_LAYOUT] ? 0 : 1U << ASSUMED_COLUMN_MAJOR;
    call.assumed |= header->repeats && !call.text[KEY_CALLS] ? 1U << ASSUMED_ONE_CALL : 0;
    seen->repeats = header->repeats;
    resolve_draft(&call, seen);
}

bool read_table_line(source *from, sighting *seen) {
    line_reader *line = &from->lines;
    table_header *header = &from->header;
    if (strncmp(line->text, "sep=", 4) == 0) // Excel's hint.
        return true;
    const bool may_be_header = strpbrk(line->text, "mM") && strpbrk(line->text, "kK");
    for (const char *separator = ",;\t|"; may_be_header && *separator; separator++)
        if (read_header(line->text, *separator, header, seen))
            return true;
    if (!header->separator || !strchr(line->text, header->separator))
        return false;
    // A quoted cell may hold line breaks.
    enum { MOST_LINES = 32 };
    string_list row;
    for (int lines = 1; !cut_into_cells(line->text, header->separator, &row); lines++)
        if (lines == MOST_LINES || !extend_line(line))
            return !cannot_read(seen, "a quote opens here, and does not close in the %d lines from here",
                                lines);
    read_row(header, row, seen);
    return true;
}
