// Finds the functions that the layer stands in for, in a cuBLAS that the program has already loaded.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

enum { MOST_LIBRARIES = 8 };

// One function's address in each library. It starts zeroed.
typedef struct original {
    _Atomic(void *) in[MOST_LIBRARIES];
} original;

typedef enum library_kind { CUBLAS, CUBLASLT } library_kind;

// The number of the library that the code at that address would have called, or NO_LIBRARY.
enum { NO_LIBRARY = -1 };
int library_of(const void *caller, library_kind kind);

// NULL if there is no such library, or it lacks the function.
void *find_original(original *known, int library, const char *name);
