// The values of case keys as people write them: words, numbers, expressions, ranges and shapes.
#pragma once

#include "keys.h"
#include "support/json.h"

enum { MOST_CASES = 1000000 };

// A shape with only m and n has this for its k.
enum { NO_SIZE = -1 };

typedef struct value_list {
    key_value *items;
    size_t count;
} value_list;

// Every value that the node stands for, in order. There is at least one.
exit_code read_values(const json_source *source, const cJSON *node, key_id key, int64_t block_size,
                      value_list *values, error *err);

// One value of a resolved key, as a result file holds it: no list, range or expression.
exit_code read_one_value(const json_source *source, const cJSON *node, key_id key, key_value *value,
                         error *err);

// A finite number, with or without quotes, followed by the unit if it is not NULL.
bool read_number(const cJSON *node, const char *unit, double *number);
bool parse_number(const char *text, const char *unit, double *number);

// Adds "1.5", "2i", "1-2i" or "-i" to the scalar.
bool parse_scalar(const char *at, tilemark_scalar *scalar);
