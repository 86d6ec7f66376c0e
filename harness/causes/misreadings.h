// Theories of a kernel that computes well, but not the problem that it was given.
#pragma once

#include "contest.h"

void try_misreadings(contest *in);
