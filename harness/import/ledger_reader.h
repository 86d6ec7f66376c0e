// What the preload layer's ledger says, once the program has ended.
#pragma once

#include "../../library/preload/ledger.h"
#include "tally.h"

extern const char *const fate_reasons[FATE_COUNT];

// Of all the calls that met that fate, or any fate for FATE_COUNT.
uint64_t ledger_calls(const ledger *book, fate met);

// The calls that met that fate, or any fate for FATE_COUNT.
tally ledger_tally(const ledger *book, fate met);
