// What a roofline is made of: a case's flops per byte, and the ceilings of the devices.
#pragma once

#include "family.h"

double flops_per_byte(const tilemark_problem *problem);

// Adds the roofs that the family's precision can use on each device, and a subtitle that says whose they are.
void add_roofs(const family *of, chart *made);
