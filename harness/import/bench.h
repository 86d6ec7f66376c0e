// The flags of rocblas-bench and hipblaslt-bench.
#pragma once

#include "draft.h"

// Reads the words that are such flags, or name the program. Returns the other words.
string_list read_bench_flags(string_list words, sighting *seen);

// Whether the word is such a flag or names the program, but means nothing to tilemark. `next` may be NULL.
bool is_only_for_bench(const char *word, const char *next);
