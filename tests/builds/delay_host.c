// A delay on the host, for testing the experiment itself.
#include "delay.h"

#include "../../harness/support/clock.h"

tilemark_device_kind delayed_device(void) { return TILEMARK_HOST; }

const char *queue_delay(void *stream, double delay_us) {
    (void)stream;
    for (const double end_s = now_s() + delay_us / 1e6; now_s() < end_s;) {
    }
    return NULL;
}
