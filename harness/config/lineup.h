// Which variants run on a case.
#pragma once

#include "suite.h"
#include "variants/registry.h"

typedef struct lineup_rules {
    variant_list catalog;
    tilemark_device_kind device;
    const char *peer; // The one that --peer names, or NULL.
    bool add_peer;
    bool no_peer;        // Leaves out a peer that only "*" matches, too.
    bool only_plans;     // They take the place of the config's variants.
    const char *against; // The reference build, or NULL.
    bool adds_plugins;   // Every variant of a plug-in runs, whatever the config names.
} lineup_rules;

typedef struct entrant {
    // A row for another operation stands for a variant that lacks this one.
    const tilemark_variant *variant;
    bool is_peer; // Of the device's libraries, one is. Those of another device are only ever skipped.
    bool is_reference;
    bool required;
    threshold_list thresholds;
} entrant;

typedef struct lineup {
    entrant *items;
    size_t count;
} lineup;

// In the catalog's order, with the libraries last.
lineup choose_variants(const lineup_rules *rules, const suite_case *wanted);

// A glob matches a variant by its name with or without its build's.
bool globs_match_variant(string_list globs, const tilemark_variant *row);
bool are_namesakes(const tilemark_variant *a, const tilemark_variant *b);

// Each name once, in both those forms.
string_list variant_names(variant_list catalog);
