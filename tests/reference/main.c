// Runs the tests of the test data and of the oracle.
#include "bench.h"

int main(void) {
    return run_data_tests() + run_extra_tests() + run_judging_tests() + run_precision_tests() != 0;
}
