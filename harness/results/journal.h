// A result file that grows as a run goes, and is whole JSON whenever the run is stopped.
#pragma once

#include "result.h"
#include "status.h"

#include <sys/types.h>

typedef struct journal {
    const char *path;
    const char *backup; // The file that was at the path, kept until the run is complete; or NULL.
    int descriptor;
    off_t tail_at;
    size_t rows_saved;
} journal;

// Saves the rows so far. With `keep_older`, a file already at the path moves to a backup.
exit_code journal_open(journal *self, const char *path, bool keep_older, const result *run, error *err);

// Adds the rows that are new, at a cost that does not depend on those before.
exit_code journal_append(journal *self, const result *run, error *err);

// Replaces the file by the finished result, and drops the backup.
exit_code journal_finish(journal *self, const result *run, error *err);

// A power cut or a kill in mid-write can leave the last line torn. Returns the text without that line, or
// NULL if it is not that of an unfinished run.
const char *journal_without_torn_row(const char *text);
