// What a roofline is made of: a case's flops per byte, and the ceilings of the devices.
#pragma once

#include "family.h"

double flops_per_byte(const tilemark_problem *problem);

// The shares of its device's bandwidth and of its arithmetic peak that a timed row reaches; NaN if unknown.
typedef struct roof_shares {
    double memory, arithmetic;
} roof_shares;

roof_shares shares_reached(const result *on, const result_row *row);

// Adds the roofs that the family's precision can use on each device, and a subtitle that says whose they are.
void add_roofs(const family *of, chart *made);
