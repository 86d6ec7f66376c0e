// Reading whole files, and writing them so that a failure leaves the older one as it was.
#pragma once

#include "status.h"

#include <stdbool.h>
#include <stdio.h>

enum { LARGEST_FILE_MIB = 2047 };

// The text ends in a NUL after its length. The path "-" is standard input.
exit_code read_file(const char *path, size_t most_mib, char **text, size_t *length, error *err);

// A file being written. A regular file appears under its name only when it is committed.
typedef struct output_file {
    FILE *stream;
    const char *path;
    const char *target, *temporary; // NULL for standard output ("-"), a pipe or a device.
} output_file;

exit_code output_open(const char *path, output_file *file, error *err);
exit_code output_commit(output_file *file, error *err);

// Tries the path, and the disk, without changing what is there.
exit_code output_probe(const char *path, error *err);

// Whether the path is, or would be created as, a regular file.
bool is_regular_path(const char *path);

// The file that the path leads to, through any links, whether or not it exists yet.
const char *resolved_path(const char *path);

// The program's own file. It must be set where the process is another program's.
const char *program_path(void);
void set_program_path(const char *path);

// Something that comes with the program, by its paths from the program's folder: in a build folder or a
// bundle, and in an installed tree.
const char *shipped_path(const char *built, const char *installed);

// Fails with EXIT_UNMEASURED and the cause in errno.
exit_code cannot_write(const char *path, error *err);

// Marks a file, which is open for writing, as this process's until it closes it.
void claim_file(int descriptor);
exit_code refuse_if_claimed(const char *path, error *err);
