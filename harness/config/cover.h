// `cover`: values for the keys that an entry leaves unset, from the table of keys.
#pragma once

#include "covering_array.h"
#include "values.h"

typedef struct probed_key {
    key_id key;
    struct {
        value_list *items;
        size_t count;
    } classes;
} probed_key;

typedef struct probed_keys {
    probed_key *items;
    size_t count;
} probed_keys;

typedef struct cover {
    probed_keys apart, combined;
    covering_array rows; // Of the combined keys. It is repeated for each combination of the others.
    size_t case_count;
} cover;

// Every combination of the classes of any `strength` keys, among those that `is_set` does not mark.
const cover *make_cover(tilemark_op op, const bool is_set[RESOLVED_KEY_COUNT], int strength);

// Sets its keys as in the case of that index, once the others are set. A leading dimension gets its padding.
void apply_cover(const cover *self, size_t index, test_case *test);
// The rest, once the leading dimensions are resolved.
void apply_cover_strides(const cover *self, size_t index, test_case *test);
