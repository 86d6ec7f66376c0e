// One entry of a config's `cases`, with its lists multiplied out.
#pragma once

#include "cover.h"

// What one object says: `defaults`, an entry of `cases`, or the flags.
typedef struct layer {
    const json_source *source;
    const cJSON *object;
    const cJSON *keys[KEY_COUNT];
    int cover; // Its strength, or zero.
} layer;

// Each overrides those before it.
enum { LAYER_DEFAULTS, LAYER_ENTRY, LAYER_FLAGS, LAYER_COUNT };

typedef struct axis {
    key_id key;
    const layer *from;
    value_list values;
} axis;

// Every combination of the axes' values, for one operation and one block size.
typedef struct grid {
    tilemark_op op;
    struct {
        axis *items;
        size_t count;
    } axes;
    const cover *cover; // Of the keys that have no axis, or NULL.
    size_t case_count;  // It stops growing once it is past MOST_CASES.
    const struct request *request;
} grid;

typedef struct grid_list {
    grid *items;
    size_t count;
    size_t case_count;
} grid_list;

// Finds the object's case keys, and refuses a pair that set the same thing. The object may be NULL.
exit_code read_layer(const json_source *source, const cJSON *object, layer *read, error *err);

// The operations that the entry names and the flags keep; or, if it names none, those of the flags.
exit_code entry_operations(const layer *const layers[LAYER_COUNT], value_list *ops, error *err);

// Adds the entry's grids for those operations, without expanding them. The layers must outlast the grids.
exit_code add_grids(const layer *const layers[LAYER_COUNT], value_list ops, const struct request *request,
                    grid_list *grids, error *err);

// The grid's case of that index, resolved and with its id. The last key varies fastest. A faulty case may be
// left out if a config gave it a key that does not suit the precision which the flags or a cover gave it.
exit_code grid_case(const grid *from, size_t index, test_case *test, bool *is_left_out, error *err);
