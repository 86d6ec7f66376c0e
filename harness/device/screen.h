// The check of an answer on the GPU, which lets every timed call be checked.
#pragma once

#include "screening.h"

#ifdef __cplusplus
extern "C" {
#endif

// Queues it on the call's stream. It sets *finding to some element that is over its limit, if there is one.
const char *queue_screen(const tilemark_call *call, const screening *equation, uint64_t *finding);

#ifdef __cplusplus
}
#endif
