// Times builds again, in every position, where their position alone could have decided a verdict.
//
// The build that a process calls first gets its code loaded first, and where code lies moves a kernel's time.
// No number of samples in that process shows it. The same order gives nearly the same places again, so the
// effect cancels over new workers in which the builds' order is rotated.
#pragma once

#include "runner/runner.h"

typedef struct close_call {
    const test_case *test;
    struct {
        struct contestant {
            const tilemark_variant *variant;
            double limit;
            outcome *standing;
        } * items;
        size_t count;
    } builds; // Of one variant. The first is the reference.
} close_call;

typedef struct close_call_list {
    close_call *items;
    size_t count;
} close_call_list;

// `rows` are the job's, and must last until the rematch.
void note_close_calls(const job *work, result_row *rows, close_call_list *into);

// Only the rows' ratios change, unless a build now fails.
exit_code rematch(runner *device, close_call_list calls, error *err);
