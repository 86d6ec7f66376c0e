// Theories of a kernel that looks for its operands in the wrong places, which may lie outside them.
#pragma once

#include "contest.h"

void try_wrong_addresses(contest *in);
