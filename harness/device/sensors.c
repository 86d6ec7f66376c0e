// Loads NVML at run time: it comes with the driver, and some toolkits lack even its header.
#include "sensors.h"

#include "support/clock.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { NVML_SUCCESS = 0, NVML_CLOCK_SM = 1, POLL_US = 5000 };

static struct {
    void *device; // NULL without NVML.
    int (*init)(void);
    int (*driver_version)(char *version, unsigned size);
    int (*device_at)(const char *pci_id, void **device);
    int (*power_limit_mw)(void *device, unsigned *limit);
    int (*clock_mhz)(void *device, int clock, unsigned *value);
    int (*throttle_bits)(void *device, unsigned long long *reasons);
    int (*energy_mj)(void *device, unsigned long long *total);
} nvml;

static const struct {
    const char *name;
    void *pointer;
} functions[] = {{"nvmlInit_v2", &nvml.init},
                 {"nvmlSystemGetDriverVersion", &nvml.driver_version},
                 {"nvmlDeviceGetHandleByPciBusId_v2", &nvml.device_at},
                 {"nvmlDeviceGetEnforcedPowerLimit", &nvml.power_limit_mw},
                 {"nvmlDeviceGetClockInfo", &nvml.clock_mhz},
                 {"nvmlDeviceGetCurrentClocksThrottleReasons", &nvml.throttle_bits},
                 {"nvmlDeviceGetTotalEnergyConsumption", &nvml.energy_mj}};

// NVML's bits for what holds a clock down, gathered by cause. Being idle is not among them.
static const struct {
    const char *name;
    unsigned long long bits;
} throttles[] = {{"clock_setting", 0x2 | 0x100}, {"power_cap", 0x4},       {"hardware", 0x8},
                 {"sync_boost", 0x10},           {"thermal", 0x20 | 0x40}, {"power_brake", 0x80}};

void sensors_open(device_facts *facts) {
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        void *address = library ? dlsym(library, functions[i].name) : NULL;
        if (!address)
            return;
        memcpy(functions[i].pointer, &address, sizeof address);
    }
    // NVML numbers devices in its own way, so the bus address is what identifies ours.
    if (nvml.init() != NVML_SUCCESS || nvml.device_at(facts->pci_id, &nvml.device) != NVML_SUCCESS) {
        nvml.device = NULL;
        return;
    }
    if (nvml.driver_version(facts->driver, sizeof facts->driver) != NVML_SUCCESS)
        facts->driver[0] = '\0';
    unsigned limit_mw;
    if (nvml.power_limit_mw(nvml.device, &limit_mw) == NVML_SUCCESS)
        facts->power_limit_watts = limit_mw / 1e3;
}

typedef struct energy_reading {
    double time_s;
    unsigned long long total_mj;
} energy_reading;

static struct poller {
    pthread_t thread;
    atomic_bool running;
    double clock_sum_mhz;
    int clock_count, throttle_count, energy_count;
    unsigned long long throttle_bits;
    energy_reading first_step, last_step;
} poller;

// The energy counter moves only about ten times a second, so power is taken between the moments when it
// moves.
static void poll_energy(void) {
    unsigned long long total_mj;
    if (nvml.energy_mj(nvml.device, &total_mj) != NVML_SUCCESS || total_mj == poller.last_step.total_mj)
        return;
    poller.last_step = (energy_reading){now_s(), total_mj};
    if (++poller.energy_count == 2)
        poller.first_step = poller.last_step;
}

static void *poll_sensors(void *unused) {
    for (; poller.running; usleep(POLL_US)) {
        unsigned clock_mhz;
        if (nvml.clock_mhz(nvml.device, NVML_CLOCK_SM, &clock_mhz) == NVML_SUCCESS) {
            poller.clock_sum_mhz += clock_mhz;
            poller.clock_count++;
        }
        unsigned long long bits;
        if (nvml.throttle_bits(nvml.device, &bits) == NVML_SUCCESS) {
            poller.throttle_bits |= bits;
            poller.throttle_count++;
        }
        poll_energy();
    }
    return unused;
}

void sensors_start(void) {
    poller = (struct poller){.running = nvml.device != NULL};
    if (poller.running && pthread_create(&poller.thread, NULL, poll_sensors, NULL) != 0)
        poller.running = false;
}

static void name_throttles(char *names, size_t size) {
    size_t used = 0;
    for (size_t i = 0; i < sizeof throttles / sizeof *throttles && used < size; i++)
        if (poller.throttle_bits & throttles[i].bits)
            used += (size_t)snprintf(names + used, size - used, "%s%s", used ? "," : "", throttles[i].name);
    if (used == 0)
        snprintf(names, size, "none");
}

sensor_summary sensors_stop(void) {
    if (atomic_exchange(&poller.running, false))
        pthread_join(poller.thread, NULL);
    sensor_summary seen = {NAN, NAN, ""};
    if (poller.clock_count > 0)
        seen.clock_mhz = poller.clock_sum_mhz / poller.clock_count;
    if (poller.energy_count > 2)
        seen.power_watts = (double)(poller.last_step.total_mj - poller.first_step.total_mj) / 1e3 /
                           (poller.last_step.time_s - poller.first_step.time_s);
    if (poller.throttle_count > 0)
        name_throttles(seen.throttle_reasons, sizeof seen.throttle_reasons);
    return seen;
}
