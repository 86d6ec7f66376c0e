// The progress line, with the time left.
#include "progress.h"

#include "support/clock.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

// The first moments say little about the rest, so the estimate counts as if it had been right for this long.
static const double trust_s = 2;

progress progress_start(size_t total, double total_expected_s) {
    return (progress){.total = total, .total_expected_s = total_expected_s, .started_s = now_s()};
}

double progress_seconds_left(const progress *self, double elapsed_s) {
    return fmax(self->total_expected_s - self->done_expected_s, 0) * (elapsed_s + trust_s) /
           (self->done_expected_s + trust_s);
}

void progress_show(const progress *self, const char *label) {
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0)
        return;
    double left_s = ceil(progress_seconds_left(self, now_s() - self->started_s));
    char line[256];
    snprintf(line, sizeof line, "[%zu/%zu] %.0f:%02.0f left  %s", self->done + 1, self->total,
             floor(left_s / 60), fmod(left_s, 60), label);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
}

void progress_advance(progress *self, double expected_s) {
    self->done++;
    self->done_expected_s += expected_s;
}

void progress_clear(void) {
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}
