// The tuning file that TILEMARK_TUNING names.
#pragma once

#include "target.h"

// Puts the file in use the first time that any thread calls. Returns NULL, or why it is damaged or is not
// for this target.
const char *tuning_fault(const target *on);
