// A list of borrowed strings.
#pragma once

#include <stddef.h>

typedef struct string_list {
    const char **items;
    size_t count;
} string_list;
