// The ratios of a run with --against.
#pragma once

#include "document.h"
#include "result.h"

// A line for each row that was timed against its namesake.
void view_pairs(document *page, const result *run);
