// What the harness can ask of the emulator. Emulated variants take host pointers and finish before they
// return.
#pragma once

#include "tilemark.h"

#ifdef __cplusplus
extern "C" {
#endif

// The GPU that the emulator models: a small sm_80.
tilemark_device emulator_device(void);

// A missing barrier may show in only one order, so a check runs both.
typedef enum emulator_order { EMULATOR_FORWARD, EMULATOR_REVERSE } emulator_order;

// Sets the order in which later launches run their blocks, and the threads of each.
void emulator_set_order(emulator_order order);

#ifdef __cplusplus
}
#endif
