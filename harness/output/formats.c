// The table of output formats, and the writing of a report in each that was asked for.
#include "formats.h"

#include "charts/chart.h"
#include "results/write.h"
#include "support/files.h"
#include "support/memory.h"

#include <string.h>

static void write_subject(FILE *out, const report *from) {
    const cJSON *data = subject_json(from);
    if (!data) {
        write_result(out, from->results);
        return;
    }
    write_json(out, data);
    fputc('\n', out);
}

static void write_page(FILE *out, const report *from) { write_markdown(out, &from->page); }

static void write_chart(FILE *out, const report *from) { draw_chart(out, from->chart); }

const output_format output_formats[FORMAT_COUNT] = {
    [FORMAT_JSON] = {"json", "the result file; from gate, compare and trend, their table", write_subject},
    [FORMAT_CSV] = {"csv", "the same, a line for each row", write_csv},
    [FORMAT_MD] = {"md", "what the terminal shows, as Markdown", write_page},
    [FORMAT_HTML] = {"html", "one self-contained page with charts", write_html},
    [FORMAT_JUNIT] = {"junit", "JUnit XML, a test for each row", write_junit},
    [FORMAT_SVG] = {"svg", "one of the page's charts", write_chart},
    [FORMAT_GBENCH] = {"gbench", "samples for Google Benchmark's compare.py", write_gbench},
    [FORMAT_ACTION_BENCHMARK] = {"action-benchmark", "GFLOPS for github-action-benchmark",
                                 write_action_benchmark},
};

static bool same_destination(const char *a, const char *b) {
    if (strcmp(a, "-") == 0 || strcmp(b, "-") == 0)
        return strcmp(a, b) == 0;
    return is_regular_path(a) && strcmp(resolved_path(a), resolved_path(b)) == 0;
}

static bool names_chart(const char *name, const char *id) {
    return !name || glob_matches(name, id) || glob_matches(format("%s/*", name), id);
}

// Finds the first part of the name that no chart has.
static exit_code check_chart_name(const char *name, error *err) {
    string_list ids = all_chart_ids(), parts = split(name, "/");
    for (size_t i = 0; i < ids.count; i++)
        if (names_chart(name, ids.items[i]))
            return EXIT_PASSED;
    static const char *const nouns[] = {"kind", "operation", "precision"};
    for (size_t part = 0; part < parts.count && part < COUNT_OF(nouns); part++) {
        string_list known = {0};
        bool found = false;
        for (size_t i = 0; i < ids.count; i++) {
            const char *word = split(ids.items[i], "/").items[part];
            found = found || glob_matches(parts.items[part], word);
            if (!contains(known, word))
                APPEND(known, word);
        }
        if (!found)
            return fail(err, EXIT_BAD_INPUT, "--chart %.100s: unknown %s \"%.60s\"%s", name, nouns[part],
                        parts.items[part], suggestion(parts.items[part], known));
    }
    return fail(err, EXIT_BAD_INPUT, "--chart %.100s: expected KIND[/OP[/PRECISION]]", name);
}

exit_code probe_outputs(const output_paths *paths, string_list inputs, error *err) {
    if (paths->chart_name && !paths->of[FORMAT_SVG])
        return fail(err, EXIT_BAD_INPUT, "--chart needs --svg");
    if (paths->chart_name)
        TRY(check_chart_name(paths->chart_name, err));
    for (format_id id = 0; id < FORMAT_COUNT; id++) {
        const char *path = paths->of[id], *name = output_formats[id].name;
        for (format_id other = 0; path && other < id; other++)
            if (paths->of[other] && same_destination(path, paths->of[other]))
                return fail(err, EXIT_BAD_INPUT, "--%s and --%s both write to %s", output_formats[other].name,
                            name, path);
        for (size_t i = 0; path && is_regular_path(path) && i < inputs.count; i++)
            if (same_destination(path, inputs.items[i]))
                return fail(err, EXIT_BAD_INPUT, "--%s would overwrite %s, which is an input", name, path);
    }
    for (format_id id = 0; id < FORMAT_COUNT; id++)
        if (paths->of[id])
            TRY(output_probe(paths->of[id], err));
    return EXIT_PASSED;
}

exit_code find_chart(report *in, const char *name, error *err) {
    chart_list charts = make_charts(in->results, in->count, in->subject != ABOUT_COMPARISON);
    string_list ids = {0};
    for (size_t i = 0; i < charts.count; i++) {
        in->chart = &charts.items[i];
        if (names_chart(name, in->chart->id))
            return EXIT_PASSED;
        APPEND(ids, in->chart->id);
    }
    if (!ids.count)
        return fail(err, EXIT_UNMEASURED, "--svg: there is no timed row, and so nothing to draw");
    return fail(err, EXIT_BAD_INPUT, "--chart %s: these rows give only %s", name, join(ids, ", "));
}

static exit_code write_output(report from, format_id id, const output_paths *paths, error *err) {
    if (id == FORMAT_SVG)
        TRY(find_chart(&from, paths->chart_name, err));
    output_file file;
    TRY(output_open(paths->of[id], &file, err));
    output_formats[id].write(file.stream, &from);
    return output_commit(&file, err);
}

exit_code publish(const report *from, const output_paths *paths, error *err) {
    exit_code code = EXIT_PASSED;
    FILE *terminal = stdout;
    // Files come first, so that a reader who closes the pipe early cannot cost them.
    for (int to_stream = 0; to_stream <= 1; to_stream++)
        for (format_id id = 0; id < FORMAT_COUNT; id++) {
            const char *path = paths->of[id];
            if (!path || is_regular_path(path) == to_stream)
                continue;
            code = worse(code, write_output(*from, id, paths, err));
            if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
                terminal = stderr;
        }
    write_plain(terminal, &from->page);
    fflush(terminal);
    return code;
}
