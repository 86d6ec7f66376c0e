// Element types under the names that libraries and frameworks give them.
#pragma once

// A tilemark_precision, or -1.
int find_type(const char *name);
