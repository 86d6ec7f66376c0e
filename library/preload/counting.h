// Writes to the ledger. Without one, these do nothing.
#pragma once

#include "call.h"

void count_call(const call *done);
void note_failure(const char *message);
