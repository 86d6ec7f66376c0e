// Reads files of calls in any of the known formats, which may be mixed.
#include "import.h"

#include "formats.h"
#include "support/files.h"
#include "support/memory.h"

#include <errno.h>
#include <string.h>

enum { MOST_LINES_NAMED = 10, MOST_LINES_TRIED = 1000, LONGEST_ID = 1024 };

static const struct {
    const char *name;
    bool (*read)(source *from, sighting *seen);
} formats[] = {
    {"cuBLASLt's log", read_cublaslt_line},
    {"cuBLAS's log", read_cublas_line},
    {"a list of rocblas-bench or hipblaslt-bench commands", read_bench_line},
    {"a file of TunableOp's", read_tunableop_line},
    {"CSV whose header names m, n and k", read_table_line},
};

string_list import_formats(void) {
    string_list names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        APPEND(names, formats[i].name);
    return names;
}

// Returns the name of the line's format, or NULL. Empty rows and comments show nothing.
static const char *read_line(source *from, sighting *seen) {
    const char *text = from->lines.text, first = text[strspn(text, " \t,;|\"-")];
    if (from->lines.is_cut || from->lines.has_nul) {
        cannot_read(seen, from->lines.is_cut ? "it is longer than 64 KiB" : "it holds a NUL character");
        return NULL;
    }
    if (!first || (first == '#' && !strpbrk(text, ",;\t")) || (first == '#' && strstr(text, "-bench")))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].read(from, seen))
            return formats[i].name;
    if (first != '#')
        cannot_read(seen, "it is in no known format: \"%.60s\"", printable(text));
    return NULL;
}

typedef struct reading {
    const char *name;
    tally *into;
    string_list *notes;
    size_t cases, bad_lines;
} reading;

static void take(reading *self, size_t line_number, const sighting *seen) {
    if (seen->kind == SAW_NONSENSE && self->bad_lines++ < MOST_LINES_NAMED)
        APPEND(*self->notes,
               format("%s:%zu: cannot read this line: %s", self->name, line_number, seen->reason));
    if (seen->kind == SAW_CASE || seen->kind == SAW_OTHER_CALL)
        tally_add(self->into, seen);
    self->cases += seen->kind == SAW_CASE;
}

static const char *why_not_text(const line_reader *first) {
    if (strncmp(first->text, "\x1f\x8b", 2) == 0)
        return "it is compressed; pipe it through zcat, and name \"-\"";
    if (strncmp(first->text, "PK\3\4", 4) == 0)
        return "it is a workbook or an archive; save the sheet as CSV";
    return first->has_nul ? "it is not UTF-8, nor UTF-16 with a byte-order mark; save it as UTF-8" : NULL;
}

static exit_code read_lines(reading *self, source *from, error *err) {
    for (bool has_line = true; has_line;) {
        has_line = next_line(&from->lines);
        const char *objection = from->lines.number == 1 ? why_not_text(&from->lines) : NULL;
        if (objection)
            return fail(err, EXIT_BAD_INPUT, "%s: %s", self->name, objection);
        // All that a line needs is released before anything is kept of it.
        const void *mark = memory_mark();
        sighting seen = {.test.calls = 1};
        char id[LONGEST_ID] = "";
        if (has_line)
            read_line(from, &seen);
        else
            end_cublas_record(from, &seen);
        if (seen.kind == SAW_CASE)
            snprintf(id, sizeof id, "%s", seen.test.id);
        seen.test.id = id;
        release_memory_since(mark);
        take(self, from->lines.number, &seen);
        if (has_line && seen.kind == SAW_CASE && feof(from->lines.stream))
            APPEND(*self->notes, format("%s:%zu: this line has no line end, so check that it is not cut off",
                                        self->name, from->lines.number));
    }
    if (ferror(from->lines.stream))
        return fail(err, EXIT_BAD_INPUT, "cannot read %s: %s", self->name, strerror(errno));
    return EXIT_PASSED;
}

exit_code import_file(const char *path, tally *into, string_list *notes, error *err) {
    const bool is_piped = strcmp(path, "-") == 0;
    reading self = {is_piped ? "standard input" : path, into, notes, 0, 0};
    source *from = allocate(1, sizeof *from);
    from->lines.stream = is_piped ? stdin : fopen(path, "re");
    if (!from->lines.stream)
        return fail(err, EXIT_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    const exit_code code = read_lines(&self, from, err);
    if (!is_piped)
        fclose(from->lines.stream);
    if (self.bad_lines > MOST_LINES_NAMED)
        APPEND(*notes, format("%s: cannot read %s", self.name,
                              counted(self.bad_lines - MOST_LINES_NAMED, "more line")));
    if (code || self.cases)
        return code;
    return fail(
        err, EXIT_BAD_INPUT,
        "%s holds no GEMM or TRSM that tilemark can run. import reads: %s. cuBLASLt logs products from "
        "CUBLASLT_LOG_LEVEL=2",
        self.name, join(import_formats(), "; "));
}

const char *importable_format(const char *path) {
    source *from = allocate(1, sizeof *from);
    from->lines.stream = is_regular_path(path) ? fopen(path, "re") : NULL;
    if (!from->lines.stream)
        return NULL;
    const char *found = NULL;
    while (!found && from->lines.number < MOST_LINES_TRIED && next_line(&from->lines) &&
           from->lines.text[strspn(from->lines.text, " \t")] != '{')
        found = read_line(from, &(sighting){.test.calls = 1});
    fclose(from->lines.stream);
    return found;
}
