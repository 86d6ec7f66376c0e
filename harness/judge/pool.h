// Makes the results of a folder into one side of a comparison.
#pragma once

#include "result.h"
#include "status.h"

// What one operand names: a file, or the files of a folder.
typedef struct result_group {
    const char *path;
    const result *items;
    size_t count;
} result_group;

// One result for each group, with one row for each case, variant and timing method. The sides are compared by
// the method that all have and that timed the most rows; a row of any other has it after its variant's name,
// as in "auto (hot)". Fails on a group from several devices.
exit_code pool_results(const result_group *groups, size_t count, result **sides, error *err);
