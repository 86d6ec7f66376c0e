// Finds the signs that a result file was edited: figures that do not follow from the others.
#pragma once

#include "result.h"

// The first contradiction, or NULL. `stated_count` is the file's "row_count", or NaN if it has none.
const char *find_damage(const result *read, double stated_count);
