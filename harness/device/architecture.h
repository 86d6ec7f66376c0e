// What each GPU generation can do at best.
#pragma once

#include "backend.h"

// The known compute capabilities, times ten, as a list for messages.
const char *known_architectures(void);

// The most shared memory that a block can ask for, or zero for an unknown compute capability.
size_t architecture_shared_bytes(int architecture);

// The unit's dense rate at the device's highest clock. NaN for an unknown GPU or unit, or one that it lacks.
double peak_gflops(const device_facts *facts, tilemark_unit unit, tilemark_precision type);

// The memory's peak bandwidth, or NaN if it is not known.
double memory_gb_per_s(const device_facts *facts);

// Rates that no unit of the device can reach in that precision, nor its memory, at any clock. NaN if they are
// not known.
double ceiling_gflops(const device_facts *facts, tilemark_precision type);
double ceiling_gb_per_s(const device_facts *facts);
