// The forms that numbers take in tables and charts.
#pragma once

// At least that many significant digits, with no exponent unless it is extreme; "" for NaN.
const char *figure(double value, int digits);
// "1.25x" and "48.1%"; "" for NaN.
const char *as_ratio(double value);
const char *as_percent(double percent);
