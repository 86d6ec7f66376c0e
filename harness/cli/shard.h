// --shard: one part of an agenda.
#pragma once

#include "agenda.h"

// Keeps the steps of part `index`, from 1, and notes in the agenda's selection which part of what that is.
void keep_shard(agenda *whole, int index, int count);
