// What a trial will do with a case, as far as that can be told without a device.
#pragma once

#include "case.h"
#include "settings.h"

// Whether the problem is to be checked by panels and projections, if its data allow that.
bool checks_fast(const run_settings *settings, const tilemark_problem *problem);

// The same for the calls after the first, of which there are many.
bool checks_later_calls_fast(const run_settings *settings, const tilemark_problem *problem);

// Whether the variant would be called, as far as its row tells: `accepts` needs a device, and may decline
// more.
bool may_run(const tilemark_variant *row, const tilemark_problem *problem, tilemark_device_kind device);

// The same, and not in the emulator.
bool may_be_timed(const tilemark_variant *row, const tilemark_problem *problem, tilemark_device_kind device);

// Whether the case cannot be checked, or the variant's row rules it out. If so, this writes the reason.
bool is_unsuited(const tilemark_variant *row, const test_case *test, tilemark_device_kind device,
                 char *reason, size_t size);
