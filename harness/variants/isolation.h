// Keeps a variant's floating-point modes and locale apart from the harness's.
//
// A plug-in can change rounding, traps and flushing to zero as it loads or in any call, as one built with
// -ffast-math does. It keeps those modes, as it would in a program of its own, and nothing else gets them.
#pragma once

#include "tilemark.h"

#include <fenv.h>

// Gives this thread a locale of its own, which a plug-in's setlocale does not reach.
void isolate_locale(void);

// The modes that the variant runs in. They start as the defaults, and last as long as the program.
femode_t *modes_of(const tilemark_variant *variant);

// A variant's code runs between these two.
void enter_modes(const femode_t *own);
void leave_modes(femode_t *own);
