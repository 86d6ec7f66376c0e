// What Linux says about the host.
#pragma once

#include <stddef.h>

void host_processor_name(char *name, size_t size);

// The memory that this process could still take, within the limits of its container or batch job.
double host_free_bytes(void);
