// tilemark record and tilemark exec: run a program under the preload layer, and say what its calls were.
#include "commands.h"

#include "import.h"
#include "notice.h"
#include "preloading.h"
#include "support/files.h"
#include "support/json.h"
#include "support/memory.h"

#include <inttypes.h>
#include <string.h>

static const char NO_CALLS[] = "no GEMM or TRSM call to cuBLAS was seen. A program that opens cuBLAS itself, "
                               "as JAX does, or that links it "
                               "statically, is out of reach; `tilemark import` can read its logs";

// The command's failure outweighs ours.
static exit_code finish(const finished_command *done, exit_code own, error *err) {
    if (*err->message)
        notice(err->message);
    *err = (error){0};
    const exit_code theirs = end_like(done);
    return theirs ? theirs : own;
}

exit_code command_record(options *given, error *err) {
    TRY(probe_config_out(given, err));
    finished_command done;
    TRY(run_preloaded(given->files, "none", &done, err));
    if (!ledger_calls(done.book, FATE_COUNT)) {
        notice(format("no config was written, since %s", NO_CALLS));
        return finish(&done, EXIT_PASSED, err);
    }
    const tally calls = ledger_tally(done.book, FATE_COUNT);
    const char *line = shell_command(given->files);
    const exit_code code =
        publish_config(given, &calls, format("%.60s", line), format("Recorded from %s", line), err);
    return finish(&done, code == EXIT_BAD_INPUT ? EXIT_PASSED : code, err);
}

// ---- exec ----

static const char *reason_for(const ledger *book, fate met) {
    const bool has_cause = book->has_message && (met == PASSED_NO_KERNELS || met == FAILED_TO_LAUNCH);
    return printable(format("%s%s%.*s", fate_reasons[met], has_cause ? ": " : "",
                            has_cause ? (int)sizeof book->message : 0, book->message));
}

static cJSON *cases_json(const ledger *book, fate met) {
    const tally all = ledger_tally(book, met), settled = tally_settle(&all);
    cJSON *cases = cJSON_CreateObject();
    for (size_t i = 0; i < settled.entries.count; i++) {
        const test_case *test = &settled.entries.items[i]->test;
        cJSON_AddNumberToObject(cases, test->id, (double)test->calls);
    }
    return cases;
}

static cJSON *report_json(const ledger *book, string_list words) {
    const uint64_t taken = ledger_calls(book, TAKEN);
    cJSON *made = adopt_json(cJSON_CreateObject());
    cJSON_AddStringToObject(made, "command", printable(shell_command(words)));
    cJSON_AddNumberToObject(made, "taken", (double)taken);
    cJSON_AddNumberToObject(made, "passed_on", (double)(ledger_calls(book, FATE_COUNT) - taken));
    cJSON_AddItemToObject(made, "taken_cases", cases_json(book, TAKEN));
    cJSON *reasons = cJSON_AddArrayToObject(made, "reasons");
    for (fate met = TAKEN + 1; met < FATE_COUNT; met++) {
        const uint64_t calls = ledger_calls(book, met);
        if (!calls)
            continue;
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddStringToObject(entry, "reason", reason_for(book, met));
        cJSON_AddNumberToObject(entry, "calls", (double)calls);
        cJSON_AddItemToObject(entry, "cases", cases_json(book, met));
        cJSON_AddItemToArray(reasons, entry);
    }
    return made;
}

static exit_code write_report(const options *given, const ledger *book, error *err) {
    output_file file;
    TRY(output_open(given->calls_report, &file, err));
    char *text = or_out_of_memory(cJSON_Print(report_json(book, given->files)));
    fprintf(file.stream, "%s\n", text);
    cJSON_free(text);
    return output_commit(&file, err);
}

static void summarise(const ledger *book) {
    const uint64_t all = ledger_calls(book, FATE_COUNT);
    notice(
        all ? format("took %" PRIu64 " of %s", ledger_calls(book, TAKEN), counted(all, "GEMM or TRSM call"))
            : NO_CALLS);
    // These are the user's to mend.
    static const fate troubles[] = {PASSED_UNKNOWN_GPU, PASSED_NO_MEMORY, PASSED_NO_KERNELS,
                                    FAILED_TO_LAUNCH};
    for (size_t i = 0; i < COUNT_OF(troubles); i++) {
        const uint64_t calls = ledger_calls(book, troubles[i]);
        if (calls)
            notice(format("in %s, %s", counted(calls, "call"), reason_for(book, troubles[i])));
    }
}

exit_code command_exec(options *given, error *err) {
    if (given->calls_report)
        TRY(probe_beside_inputs(given, "--report", given->calls_report, err));
    finished_command done;
    TRY(run_preloaded(given->files, given->takes_all ? "all" : "faster", &done, err));
    summarise(done.book);
    return finish(&done, given->calls_report ? write_report(given, done.book, err) : EXIT_PASSED, err);
}
