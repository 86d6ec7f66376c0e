// Theories of a kernel that computes the right problem with too few digits.
#pragma once

#include "contest.h"

void try_roundings(contest *in);

// Where no theory has the kernel's order of summing, the size of its errors may still name a format.
void judge_size_of_errors(const contest *in, cause *into);
