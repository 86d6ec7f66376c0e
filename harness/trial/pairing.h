// Which other variant of a job a variant is judged against.
#pragma once

#include <stdbool.h>

typedef struct pairing {
    bool is_judged;
    int reference; // Its place in the job.
    double limit;  // The share by which it may be slower.
    double margin; // If not zero, it is sampled until its interval is this narrow, wherever that lies.
} pairing;
