// Rounds numbers for a reader.
#include "figures.h"

#include "memory.h"

#include <math.h>

const char *figure(double value, int digits) {
    if (isnan(value))
        return "";
    if (fabs(value) < 1e-3 || fabs(value) >= 1e9)
        return format("%.*g", digits, value);
    int decimals = digits - 1 - (int)floor(log10(fabs(value)));
    return format("%.*f", decimals > 0 ? decimals : 0, value);
}

const char *as_ratio(double value) {
    if (isnan(value))
        return "";
    return value < 0.1 ? format("%sx", figure(value, 2)) : format("%.2fx", value);
}

const char *as_percent(double percent) { return isnan(percent) ? "" : format("%.1f%%", percent); }
