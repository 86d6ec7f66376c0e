// Times the builds of each variant against one another, in conditions that differ in nothing but their code.
#pragma once

#include "state.h"

// One variant's builds. Each points to the next variant's, or to NULL.
typedef struct family family;

// Marks the contenders that it takes `in_family`. They must have been warmed up.
family *gather_families(trial *self);

// Takes one more block of samples wherever a verdict is open. Returns whether it took any.
bool sample_families(family *first);

void release_families(family *first);
