// What `trend` shows.
#pragma once

#include "document.h"
#include "judge/trend.h"

#include <cjson/cJSON.h>

// How many rows changed, the latest change, the timelines and the notices.
void view_trend_summary(document *page, const trend *found);
// The changes under the results that first show them, the newest first. Long lists are cut, with a note.
void view_changes(document *page, const trend *found);

// "12.0% slower", "error grew 2.50x" or "fails (wrong)".
const char *change_in_words(const change *of);

// An object with a flat row for each change, whose keys are listed in "columns".
cJSON *trend_json(const trend *found);
