// A settled tally as a config, and as notes on how it differs from the program.
#pragma once

#include "tally.h"

#include <stdio.h>

void write_config(FILE *out, const tally *calls, const char *name, const char *description);

// "12 calls in 3 cases".
const char *tally_size(const tally *calls);
// What was assumed, and what was left out.
string_list tally_notes(const tally *calls);
