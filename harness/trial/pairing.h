// Which other variant of a job a variant is judged against.
#pragma once

#include <stdbool.h>

typedef struct pairing {
    bool is_judged;
    int reference; // Its place in the job.
    double limit;  // The share by which it may be slower.
} pairing;
