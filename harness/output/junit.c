// Verdicts as JUnit XML: a suite for each result, and a test for each row and each finding that has no row.
#include "report.h"

#include "results/query.h"
#include "support/memory.h"
#include "support/xml.h"

typedef struct junit_test {
    const char *group, *name;
    const result_row *row; // NULL unless the result has it.
    const finding *worst;
    string_list messages;
} junit_test;

typedef struct junit_suite {
    junit_test **items;
    size_t count;
    lookup by_key;
} junit_suite;

static junit_test *test_named(junit_suite *tests, const char *group, const char *name) {
    void **slot = lookup_slot(&tests->by_key, row_key(name, group));
    if (!*slot) {
        junit_test *fresh = *slot = allocate(1, sizeof *fresh);
        *fresh = (junit_test){.group = group, .name = name};
        APPEND(*tests, fresh);
    }
    return *slot;
}

static junit_suite gather_tests(const result *run, const verdict *found) {
    junit_suite tests = {0};
    FOR_EACH_ROW(row, run) { test_named(&tests, row->variant, row->test->id)->row = row; }
    for (size_t i = 0; i < found->findings.count; i++) {
        const finding *next = &found->findings.items[i];
        const char *kind = finding_types[next->kind].name;
        junit_test *test = next->row ? test_named(&tests, next->row->variant, next->row->test->id)
                                     : test_named(&tests, "gate", kind);
        test->worst = test->worst ? test->worst : next;
        APPEND(test->messages, format("%s: %s", kind, next->detail));
    }
    return tests;
}

static bool is_skipped(const junit_test *test) {
    return !test->worst && test->row && test->row->outcome.status == ROW_SKIPPED;
}

static void write_ratio(FILE *out, const outcome *got) {
    const char *const names[] = {"time_ratio", "time_ratio_low", "time_ratio_high", "pairs"};
    const double values[] = {got->time_ratio, got->time_ratio_low, got->time_ratio_high, got->pairs};
    fputs("<properties>", out);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        fprintf(out, "<property name=\"%s\" value=\"%.7g\"/>", names[i], values[i]);
    fputs("</properties>", out);
}

static void write_test(FILE *out, const result *run, const junit_test *test) {
    const bool is_paired = test->row && row_paired(test->row);
    fprintf(out, "    <testcase classname=\"%s\" name=\"%s\"", xml_text(test->group), xml_text(test->name));
    if (test->row && row_timed(test->row))
        fprintf(out, " time=\"%.9f\"", test->row->outcome.time_us / 1e6);
    if (!is_paired && !test->worst && !is_skipped(test)) {
        fputs("/>\n", out);
        return;
    }
    fputc('>', out);
    if (is_paired)
        write_ratio(out, &test->row->outcome);
    if (test->worst) {
        const finding_type *type = &finding_types[test->worst->kind];
        fprintf(out, "<failure type=\"%s\" message=\"%s\">%s\n%s</failure>", type->name,
                xml_text(join(test->messages, "; ")), xml_text(type->advice),
                test->worst->row ? xml_text(repeat_command(run, test->worst->row)) : "");
    } else if (is_skipped(test)) {
        fprintf(out, "<skipped message=\"%s\"/>", xml_text(test->row->outcome.reason));
    }
    fputs("</testcase>\n", out);
}

static void write_suite(FILE *out, const result *run, const verdict *found) {
    junit_suite tests = gather_tests(run, found);
    size_t failures = 0, skipped = 0;
    for (size_t i = 0; i < tests.count; i++) {
        failures += tests.items[i]->worst != NULL;
        skipped += is_skipped(tests.items[i]);
    }
    fprintf(out,
            "  <testsuite name=\"%s on %s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
            xml_text(run->name), xml_text(device_name(run)), tests.count, failures, skipped);
    // Tools follow a suite from run to run by its name, so the label stays out of that.
    if (run->label)
        fprintf(out, "    <properties><property name=\"label\" value=\"%s\"/></properties>\n",
                xml_text(run->label));
    for (size_t i = 0; i < tests.count; i++)
        write_test(out, run, tests.items[i]);
    if (found->notices.count)
        fprintf(out, "    <system-out>%s</system-out>\n", xml_text(join(found->notices, "; ")));
    fputs("  </testsuite>\n", out);
}

void write_junit(FILE *out, const report *from) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tilemark\">\n", out);
    for (size_t i = 0; i < from->count; i++)
        write_suite(out, &from->results[i], &from->verdicts[i]);
    fputs("</testsuites>\n", out);
}
