// A GPU's clock, power and throttling, from NVML where the driver has it.
#pragma once

#include "backend.h"

// Finds the device in NVML, and adds its power limit and driver to the facts. Without NVML it does nothing.
void sensors_open(device_facts *facts);

// What is not known is NaN, or empty.
typedef struct sensor_summary {
    double clock_mhz, power_watts;
    char throttle_reasons[64]; // Every one that was seen, or "none".
} sensor_summary;

// Polls on a thread of its own in between, so that the load never waits for NVML.
void sensors_start(void);
sensor_summary sensors_stop(void);
