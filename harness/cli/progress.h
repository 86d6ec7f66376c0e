// The progress line, with the time left. It shows only when standard error is a terminal.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct progress {
    size_t total, done;
    double total_expected_s, done_expected_s; // As expected.
    double started_s;
} progress;

progress progress_start(size_t total, double total_expected_s);
void progress_show(const progress *self, const char *label);
void progress_advance(progress *self, double expected_s);
void progress_clear(void);

// The time expected for what is left, scaled by how the part that is done compared with its estimate.
double progress_seconds_left(const progress *self, double elapsed_s);
