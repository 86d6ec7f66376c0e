// Configs and flags in, distinct resolved cases out.
#pragma once

#include "grid.h"
#include "result.h"
#include "settings.h"

enum { MOST_CONFIG_MIB = 16 };

// What one entry of a config asks for on each of its cases.
typedef struct request {
    string_list variants, require;
    string_list own_variants; // The config's, whatever the flags say.
    threshold_list thresholds;
} request;

typedef struct suite_case {
    test_case test;
    // More than one where equal cases collapsed.
    struct {
        const request **items;
        size_t count;
    } requests;
} suite_case;

typedef struct suite_entry {
    const layer *layers[LAYER_COUNT];
    const request *request;
} suite_entry;

typedef struct suite {
    suite_case *cases;
    size_t case_count;
    string_list names;
    string_list paths;    // Of the files that were read.
    string_list required; // The configs' `require` globs.
    const char *device;   // What the configs ask for, or NULL.
    const char *timing;   // What every config asks for, or NULL.
    string_list imposed;  // The operations of -f that no entry has, and that every entry therefore takes.
    size_t left_out;      // Cases with a key that does not suit the precision which --precision gave them.

    // The reader's own state.
    struct {
        suite_entry *items;
        size_t count;
    } entries;
    string_list known_variants;
    json_source flag_source;
    layer flags;
    grid_list grids;
} suite;

// `flags` holds case keys, `variants`, `require` and `thresholds`, and overrides every config.
exit_code suite_begin(suite *self, cJSON *flags, string_list known_variants, error *err);

// The name is a path, or that of a shipped config.
exit_code suite_add_file(suite *self, const char *name, error *err);
exit_code suite_add_text(suite *self, const char *name, const char *text, size_t length, error *err);
// The cases that the flags alone describe.
exit_code suite_add_flags(suite *self, error *err);

// Expands everything that was added.
exit_code suite_finish(suite *self, error *err);

// Reads "auto", "host", "cuda" or "cuda:N" into the device and its ordinal.
bool parse_device(const char *text, run_settings *into);
