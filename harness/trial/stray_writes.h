// The reason that a stray write gives: where it fell, and how far it went.
#pragma once

#include "fault.h"
#include "state.h"

// `at` is the first byte of the buffer that should not have changed. The workspace is operand OPERAND_COUNT.
void describe_stray_write(const trial *self, const contender *who, operand which, size_t at, fault *into);
