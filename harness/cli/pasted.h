// A line of rocblas-bench or hipblaslt-bench, pasted after `tilemark run`.
#pragma once

#include "status.h"
#include "string_list.h"

// If any argument is only theirs, replaces all that describe the call with tilemark's flags for the same
// case.
exit_code translate_pasted_flags(string_list *arguments, error *err);
