// Which plans are worth timing on a case: those that may win, and enough others to fit every kernel's cost.
#pragma once

#include "config/lineup.h"

// Starts zeroed, but for the device.
typedef struct shortlister {
    const tilemark_device *device;
    size_t *group_cases; // On how many cases each kernel has been listed.
} shortlister;

// Entrants that are required, or are not plans, all stay.
lineup shortlist(shortlister *self, const test_case *test, lineup entrants);
