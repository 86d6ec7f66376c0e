// --dry-run: what a run would do, and what it would leave undone.
#pragma once

#include "agenda.h"

// The runner must be one that only asks. Without one, variants are judged by their rows in the catalog alone.
exit_code print_agenda(const agenda *steps, tilemark_device_kind device, runner *asker, error *err);
