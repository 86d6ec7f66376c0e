// The names of the settings, as flags and result files spell them.
#include "settings.h"

const char *const check_mode_names[] = {[CHECK_AUTO] = "auto", [CHECK_FULL] = "full", [CHECK_FAST] = "fast"};
const char *const timing_mode_names[] = {
    [TIMING_COLD] = "cold", [TIMING_HOT] = "hot", [TIMING_SUSTAINED] = "sustained", [TIMING_NONE] = "none"};
