// The border with Python. For a Python plug-in the whole program runs inside the interpreter, which lends it
// these functions. python/tilemark/_abi.py has the same structure.
#pragma once

#include "result.h"
#include "tilemark.h"

// Each function returns NULL, or a message that lasts until the next is called.
typedef struct python_bridge {
    // Imports the file in a spare process, and makes a row for each of its variants.
    const char *(*list)(const char *path, double timeout_s, const tilemark_plugin **plugin);

    // The rest are for a worker. This imports the variant's file if need be, and makes arrays of the
    // problem's operands for all the variant's calls until the next `prepare`.
    const char *(*prepare)(const tilemark_call *call, int ordinal);
    // The `run` of every row. It keeps what the function returns.
    const char *(*run)(const tilemark_call *call, tilemark_choice *choice);
    // Checks the kind of thing that the last call returned, and queues its copying to the output.
    const char *(*collect)(const tilemark_call *call);
    row_status status; // Of the row that the last message was about.
} python_bridge;

// NULL unless the program runs inside Python.
extern python_bridge *python_host;

bool is_python_file(const char *path);

static inline bool is_python_variant(const tilemark_variant *row) {
    return python_host && row->run == python_host->run;
}
