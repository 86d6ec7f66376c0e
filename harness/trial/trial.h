// One case on an open device, from its data to the outcome of each variant.
#pragma once

#include "pairing.h"
#include "rig.h"

// Delivers an outcome for each variant that is not NULL. Returns false if the rig is no longer usable.
bool run_trial(rig *in, const test_case *test, const tilemark_variant *const *variants, size_t variant_count,
               const pairing *pairings);
