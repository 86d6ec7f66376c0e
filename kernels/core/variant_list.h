// Rows for the harness's registry.
#pragma once

#include "tilemark.h"

typedef struct variant_list {
    const tilemark_variant *rows;
    size_t count;
} variant_list;
