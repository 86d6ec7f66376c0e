// The page of a history.
#pragma once

#include "judge/trend.h"

#include <stdio.h>

void write_trend_page(FILE *out, const trend *found);
