// The largest test ratio that passes. docs/precisions.md derives it.
#pragma once

#include "dataset.h"

double error_limit(const dataset *data);
