// A device that poses as another GPU generation, for --as-arch.
#pragma once

#include "status.h"
#include "tilemark.h"

// Gives the device that generation's number and its limit on shared memory. It fails, and changes nothing, if
// the generation is unknown or the device could not run what would then be chosen.
exit_code pose_as(tilemark_device *device, int architecture, error *err);
