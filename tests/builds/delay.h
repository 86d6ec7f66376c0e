// Time that is added to a call, on one kind of device.
#pragma once

#include "tilemark.h"

#ifdef __cplusplus
extern "C" {
#endif

tilemark_device_kind delayed_device(void);

// Keeps the stream busy for that much longer than a delay of zero does. Returns NULL, or what went wrong.
const char *queue_delay(void *stream, double delay_us);

#ifdef __cplusplus
}
#endif
