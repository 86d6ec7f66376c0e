// A report's subject as data.
#include "report.h"

#include "judge/suites.h"
#include "trend_view.h"

cJSON *subject_json(const report *from) {
    if (from->subject == ABOUT_COMPARISON) {
        comparison joined = join_results(from->results, from->count);
        return comparison_json(&joined);
    }
    if (from->subject == ABOUT_HISTORY)
        return trend_json(from->trend);
    if (from->subject != ABOUT_VERDICT)
        return NULL;
    const verdict all = joint_verdict(from->results, from->verdicts, from->count);
    return verdict_json(&all);
}
