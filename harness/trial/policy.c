// Which check a case gets, and which variants are called on it.
#include "policy.h"

#include "checker.h"
#include "variants/emulation.h"

bool checks_fast(const run_settings *settings, const tilemark_problem *problem) {
    return settings->check == CHECK_FAST || (settings->check == CHECK_AUTO && is_large(problem));
}

bool may_run(const tilemark_variant *row, const tilemark_problem *problem, tilemark_device_kind device) {
    return row->op == problem->op && row->device == device && row->precisions >> problem->precision & 1 &&
           !(row->flags & TILEMARK_EMULATED && emulator_declines(problem));
}
