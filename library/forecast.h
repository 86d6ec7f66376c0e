// What libtilemark tells the preload layer beyond tilemark.h. The two are built and installed together.
#pragma once

#include "tilemark.h"

// As tilemark_workspace_sized. It also predicts the device's time for the call, with cold caches.
tilemark_status tilemark_private_forecast(tilemark_context *context, const tilemark_problem *problem,
                                          size_t problem_bytes, double *time_us);
