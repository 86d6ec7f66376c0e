// --shard: one part of a plan.
#pragma once

#include "plan.h"

// Keeps the steps of part `index`, from 1, and notes in the plan's selection which part of what that is.
void keep_shard(plan *whole, int index, int count);
