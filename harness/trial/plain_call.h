// A call that has the device to itself.
#pragma once

#include "state.h"

// The device is idle before and after, so the order of streams plays no part. The answer is gathered.
void call_plainly(const trial *self, contender *who);
