// What a run will do: the suite's cases that the flags keep, each with its variants.
#pragma once

#include "config/lineup.h"
#include "options.h"
#include "runner/runner.h"

typedef struct step {
    const test_case *test;
    lineup entrants;
    job work;
    double expected_s;
    bool done; // By the run that is being resumed.
} step;

typedef struct agenda {
    step *items;
    size_t count;
    cJSON *selection; // What the flags narrowed, for the result file.
} agenda;

// Adds the plans that --plan names to the catalog, for every kind of device.
exit_code add_plans(const options *given, variant_list *catalog, error *err);

// Reads the configs, or the sizes on the command line. With neither, the suite stays empty until make_agenda.
exit_code read_suite(const options *given, variant_list catalog, suite *cases, error *err);

exit_code make_agenda(const options *given, variant_list catalog, tilemark_device_kind device, suite *cases,
                      agenda *made, error *err);

// Leaves each step only the plans that are worth timing.
void keep_shortlists(agenda *steps, const tilemark_device *device, const run_settings *settings);

size_t agenda_row_count(const agenda *of);

// The row that the entrant will fill, with nothing measured yet.
result_row entrant_row(const step *of, const entrant *who);
