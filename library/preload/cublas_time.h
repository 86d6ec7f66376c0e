// The time that cuBLAS takes on a problem when it does well.
#pragma once

#include "driver.h"
#include "tilemark.h"

// On the current device, in microseconds. NaN for a generation of GPU on which it has not been measured.
double cublas_time_us(const driver *cuda, const tilemark_problem *problem);
