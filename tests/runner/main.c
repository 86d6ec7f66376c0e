// Runs one group of the runner's tests on one device: `test_runner GROUP cuda|host`.
#include "support.h"

#include "runner/selftest.h"

#include <stdio.h>
#include <string.h>

enum { EXIT_SKIPPED = 77 };

static int run_selftest(void) {
    const run_settings settings = test_settings();
    error err;
    const exit_code code = selftest_run(&settings, stdout, &err);
    if (code != EXIT_PASSED)
        puts(err.message);
    return code;
}

static const struct {
    const char *name;
    int (*run)(void);
} groups[] = {{"faults", run_fault_tests},
              {"figures", run_figure_tests},
              {"host-time", run_host_time_tests},
              {"plug-ins", run_plugin_tests},
              {"properties", run_property_tests},
              {"selftest", run_selftest},
              {"later-calls", run_later_call_tests},
              {"screen", run_screen_tests},
              {"timing", run_timing_tests},
              {"audition", run_audition_tests},
              {"causes", run_cause_tests}};

static bool has_gpu(void) {
    cJSON *devices = runner_list_devices(&(error){0});
    const bool found = cJSON_GetArraySize(devices) > 1;
    cJSON_Delete(devices);
    return found;
}

int main(int argc, char **argv) {
    for (size_t i = 0; i < sizeof groups / sizeof *groups && argc == 3; i++)
        if (strcmp(argv[1], groups[i].name) == 0) {
            tested_device = strcmp(argv[2], "cuda") == 0 ? DEVICE_CUDA : DEVICE_HOST;
            return tested_device == DEVICE_CUDA && !has_gpu() ? EXIT_SKIPPED : groups[i].run() != 0;
        }
    fputs("usage: test_runner GROUP cuda|host\n", stderr);
    return 2;
}
