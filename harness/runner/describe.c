// Records what a run was measured on, and how.
#include "describe.h"

#include "commit.h"
#include "device/architecture.h"

#include <cblas.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

__attribute__((format(printf, 3, 4))) static void add_text(cJSON *object, const char *key,
                                                           const char *pattern, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(text, sizeof text, pattern, arguments);
    va_end(arguments);
    cJSON_AddStringToObject(object, key, text);
}

static void add_if_known(cJSON *object, const char *key, double value) {
    if (value > 0)
        cJSON_AddNumberToObject(object, key, round(value));
}

static void add_peaks(cJSON *device, const device_facts *facts) {
    static const struct {
        const char *key;
        tilemark_unit unit;
        tilemark_precision type;
    } units[] = {{"f32", TILEMARK_UNIT_CORES, TILEMARK_F32},
                 {"f64", TILEMARK_UNIT_CORES, TILEMARK_F64},
                 {"tensor_f16", TILEMARK_UNIT_TENSOR_F16, TILEMARK_F16},
                 {"tensor_tf32", TILEMARK_UNIT_TENSOR_TF32, TILEMARK_TF32},
                 {"tensor_f64", TILEMARK_UNIT_TENSOR_F64, TILEMARK_F64},
                 {"tensor_f8", TILEMARK_UNIT_TENSOR_F8, TILEMARK_E4M3},
                 {"tensor_i8", TILEMARK_UNIT_TENSOR_I8, TILEMARK_I8}};
    cJSON *peaks = cJSON_AddObjectToObject(device, "peak_gflops");
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        add_if_known(peaks, units[i].key, peak_gflops(facts, units[i].unit, units[i].type));
}

cJSON *describe_device(const device_facts *facts) {
    const bool is_gpu = facts->device.kind == TILEMARK_CUDA;
    cJSON *device = cJSON_CreateObject();
    cJSON_AddStringToObject(device, "kind", is_gpu ? "cuda" : "host");
    cJSON_AddStringToObject(device, "name", facts->name);
    add_if_known(device, "cores", facts->cores);
    add_if_known(device, "memory_bytes", facts->memory_bytes);
    if (!is_gpu)
        return device;
    add_text(device, "compute_capability", "%d.%d", facts->device.architecture / 10,
             facts->device.architecture % 10);
    add_if_known(device, "multiprocessors", facts->device.multiprocessors);
    add_if_known(device, "clock_mhz", facts->clock_mhz);
    add_if_known(device, "memory_clock_mhz", facts->memory_clock_mhz);
    add_if_known(device, "memory_gb_per_s", memory_gb_per_s(facts));
    add_if_known(device, "l2_bytes", (double)facts->device.l2_bytes);
    add_if_known(device, "shared_bytes", (double)facts->device.shared_bytes);
    add_if_known(device, "power_limit_watts", facts->power_limit_watts);
    add_peaks(device, facts);
    return device;
}

// The variables that change cuBLAS's arithmetic or choice of kernel, or how kernels are launched.
static void add_environment(cJSON *software) {
    static const char *const prefixes[] = {
        "CUBLAS", "NVIDIA_TF32_OVERRIDE=", "CUDA_LAUNCH_BLOCKING=", "CUDA_FORCE_PTX_JIT="};
    cJSON *environment = cJSON_AddObjectToObject(software, "environment");
    for (char **variable = environ; *variable; variable++)
        for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
            const char *equals = strchr(*variable, '=');
            if (equals && strncmp(*variable, prefixes[i], strlen(prefixes[i])) == 0) {
                char name[128];
                snprintf(name, sizeof name, "%.*s", (int)(equals - *variable), *variable);
                cJSON_AddStringToObject(environment, name, equals + 1);
            }
        }
}

static void add_cuda_version(cJSON *software, const char *key, int version) {
    add_text(software, key, "%d.%d", version / 1000, version % 1000 / 10);
}

cJSON *describe_software(const device_facts *facts) {
    cJSON *software = cJSON_CreateObject();
    cJSON_AddStringToObject(software, "commit", TILEMARK_COMMIT);
    if (facts->device.kind == TILEMARK_CUDA) {
        add_cuda_version(software, "cuda", facts->cuda_version);
        add_cuda_version(software, "driver_cuda", facts->driver_cuda_version);
        if (facts->driver[0])
            cJSON_AddStringToObject(software, "driver", facts->driver);
        const int *cublas = facts->cublas_version;
        add_text(software, "cublas", "%d.%d.%d", cublas[0], cublas[1], cublas[2]);
    }
    char version[32] = "unknown";
    sscanf(openblas_get_config(), "OpenBLAS %31s", version);
    cJSON_AddStringToObject(software, "openblas", version);
    cJSON_AddStringToObject(software, "openblas_core", openblas_get_corename());
    add_environment(software);
    return software;
}

cJSON *describe_method(const run_settings *settings) {
    cJSON *method = cJSON_CreateObject();
    cJSON_AddStringToObject(method, "timing",
                            timing_mode_names[takes_times(settings) ? settings->timing : TIMING_NONE]);
    if (takes_times(settings) && settings->timing == TIMING_COLD)
        cJSON_AddStringToObject(method, "cache", "clean");
    cJSON_AddStringToObject(method, "check", check_mode_names[settings->check]);
    // As text, because a JSON number would lose a large seed's last digits.
    add_text(method, "seed", "%" PRIu64, settings->seed);
    if (settings->inputs_key)
        add_text(method, "inputs_key", "%" PRIu64, settings->inputs_key);
    cJSON_AddNumberToObject(method, "timeout_s", settings->timeout_s);
    add_if_known(method, "as_arch", settings->as_architecture);
    if (settings->profile)
        cJSON_AddTrueToObject(method, "profile");
    return method;
}
