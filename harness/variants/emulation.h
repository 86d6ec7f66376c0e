// Which problems the emulator is given.
#pragma once

#include "tilemark.h"

// NULL if the emulator gets through the problem in a few seconds, or else a reason to skip it.
const char *emulator_declines(const tilemark_problem *problem);
