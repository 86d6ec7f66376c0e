// A report's subject as data.
#include "report.h"

cJSON *subject_json(const report *from) {
    if (from->subject == ABOUT_COMPARISON) {
        comparison joined = join_results(from->results, from->count);
        return comparison_json(&joined);
    }
    return from->subject == ABOUT_VERDICT ? verdict_json(from->verdicts) : NULL;
}
