// The counts of a program's calls. They lie in a file that all of its processes map, so that they outlive a
// process however it ends. The command that started the program makes the file, and reads it afterwards.
#pragma once

#include "tilemark.h"

#include <stdatomic.h>

// The file's path, if there is one.
#define LEDGER_VARIABLE "TILEMARK_LEDGER"
// "none" passes every call on, and "all" takes even those that would be slower.
#define TAKE_VARIABLE "TILEMARK_TAKE"

// What became of a call.
typedef enum fate {
    TAKEN,
    PASSED_ON_REQUEST,
    PASSED_NOT_FASTER,
    PASSED_UNKNOWN_GPU,
    PASSED_DEVICE_SCALARS,
    PASSED_POINTER_ARRAYS,
    PASSED_CHOSEN_ARITHMETIC,
    PASSED_PART_OF_GPU,
    PASSED_SEPARATE_RESULT,
    PASSED_NO_MEMORY,
    PASSED_NO_KERNELS,
    FAILED_TO_LAUNCH,
    // No case can describe the rest.
    FIRST_FATE_WITHOUT_CASE,
    PASSED_BAD_ARGUMENT = FIRST_FATE_WITHOUT_CASE,
    PASSED_EMPTY,
    PASSED_TYPES,
    PASSED_EPILOGUE,
    PASSED_DESCRIPTOR,
    FATE_COUNT
} fate;

// Calls of one problem that met one fate.
typedef struct ledger_entry {
    _Atomic uint64_t key; // Zero while the entry is free.
    _Atomic uint64_t calls;
    atomic_bool is_written;
    fate outcome;
    unsigned guesses;
    // As in the first of the calls, but `a`, `b` and `c` are only the bytes past a 16-byte boundary.
    tilemark_problem problem;
} ledger_entry;

// What an entry's problem says, but the calls did not.
enum { GUESSED_SCALARS = 1 << 0, GUESSED_STRIDES = 1 << 1, GUESSED_WIDE_SUMS = 1 << 2 };

enum { LEDGER_ENTRIES = 1 << 15 };

typedef struct ledger {
    uint64_t bytes;                     // Its own size, by which another release's is refused.
    _Atomic uint64_t calls[FATE_COUNT]; // Those that have no entry.
    atomic_bool has_message;
    char message[512]; // The first cause of PASSED_NO_KERNELS or FAILED_TO_LAUNCH.
    ledger_entry entries[LEDGER_ENTRIES];
} ledger;
