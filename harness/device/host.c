// Reads the host's processor and memory from /proc and /sys.
#include "host.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The rest of the first line that starts with `key`, less the separator. Empty if there is none.
static void read_field(const char *path, const char *key, char *value, size_t size) {
    value[0] = '\0';
    FILE *file = fopen(path, "r");
    if (!file)
        return;
    char line[PATH_MAX];
    while (!value[0] && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0) {
            const char *start = line + strlen(key) + strspn(line + strlen(key), ": \t");
            snprintf(value, size, "%.*s", (int)strcspn(start, "\n"), start);
        }
    fclose(file);
}

// Infinite where the file gives no number.
static double read_limit(const char *path, const char *key) {
    char text[64], *end;
    read_field(path, key, text, sizeof text);
    const double value = strtod(text, &end);
    return end == text ? INFINITY : value;
}

void host_processor_name(char *name, size_t size) {
    read_field("/proc/cpuinfo", "model name", name, size);
    if (!name[0])
        snprintf(name, size, "host");
}

// The least that this process's control group, or any above it, allows.
static double control_group_bytes(void) {
    char group[PATH_MAX / 2] = "", path[PATH_MAX];
    read_field("/proc/self/cgroup", "0::", group, sizeof group);
    double least = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(path, sizeof path, "/sys/fs/cgroup%s/memory.max", group);
        least = fmin(least, read_limit(path, ""));
    }
    return least;
}

double host_free_bytes(void) {
    const double held = 1024 * read_limit("/proc/self/status", "VmRSS");
    return fmin(1024 * read_limit("/proc/meminfo", "MemAvailable"), control_group_bytes() - held);
}
