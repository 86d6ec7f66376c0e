// Timed rows in the formats of other benchmark tools.
#include "report.h"

#include "judge/names.h"
#include "results/query.h"
#include "results/write.h"
#include "support/figures.h"
#include "support/memory.h"

// What the row's benchmark is called. With several results, the name says which it is from.
static const char *benchmark_name(const report *from, const char *label, const result_row *row) {
    const char *name = format("%s/%s", row->variant, row->test->id);
    return printable(from->count > 1 ? format("%s/%s", label, name) : name);
}

// Writes one element of a JSON array, and deletes it.
static void write_element(FILE *out, cJSON *element, size_t *written) {
    fputs((*written)++ ? ",\n  " : "\n  ", out);
    write_json(out, element);
    cJSON_Delete(element);
}

static void write_samples(FILE *out, const char *name, const result_row *row, size_t *written) {
    for (int i = 0; i < row->outcome.sample_count; i++) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddStringToObject(entry, "name", name);
        cJSON_AddStringToObject(entry, "run_name", name);
        cJSON_AddStringToObject(entry, "run_type", "iteration");
        cJSON_AddNumberToObject(entry, "repetitions", row->outcome.sample_count);
        cJSON_AddNumberToObject(entry, "repetition_index", i);
        cJSON_AddNumberToObject(entry, "threads", 1);
        cJSON_AddNumberToObject(entry, "iterations", 1);
        cJSON_AddItemToObject(entry, "real_time", measured_json(row->outcome.samples_us[i]));
        cJSON_AddItemToObject(entry, "cpu_time", measured_json(row->outcome.samples_us[i]));
        cJSON_AddStringToObject(entry, "time_unit", "us");
        write_element(out, entry, written);
    }
}

static void write_rate(FILE *out, const char *name, const result_row *row, size_t *written) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "name", name);
    cJSON_AddStringToObject(entry, "unit", "GFLOPS");
    cJSON_AddItemToObject(entry, "value", measured_json(row->outcome.gflops));
    if (row->outcome.noise >= 0)
        cJSON_AddStringToObject(entry, "range",
                                format("± %s", figure(row->outcome.noise * row->outcome.gflops, 2)));
    write_element(out, entry, written);
}

static void write_array(FILE *out, const report *from,
                        void (*write_row)(FILE *, const char *, const result_row *, size_t *)) {
    size_t written = 0;
    fputc('[', out);
    for (size_t i = 0; i < from->count; i++) {
        const char *label = exported_name(from->results, from->count, i);
        FOR_EACH_ROW(row, &from->results[i]) {
            if (row_timed(row))
                write_row(out, benchmark_name(from, label, row), row, &written);
        }
    }
    fputs("\n]", out);
}

void write_gbench(FILE *out, const report *from) {
    cJSON *context = adopt_json(cJSON_CreateObject());
    cJSON_AddStringToObject(context, "date", printable(from->results->started));
    cJSON_AddStringToObject(context, "host_name", printable(device_name(from->results)));
    cJSON_AddStringToObject(context, "executable", "tilemark");
    cJSON_AddArrayToObject(context, "caches");
    fputs("{\"context\": ", out);
    write_json(out, context);
    fputs(",\n\"benchmarks\": ", out);
    write_array(out, from, write_samples);
    fputs("}\n", out);
}

void write_action_benchmark(FILE *out, const report *from) {
    write_array(out, from, write_rate);
    fputc('\n', out);
}
