// The shape that an answer's wrong elements make.
#pragma once

#include "cause.h"
#include "evidence.h"

// Says where they lie if that is an edge, a block or some of a batch, and whether they were ever written.
// The variant lends its tile, if it has one.
void locate_errors(const evidence *from, const tilemark_variant *variant, cause *into);

// "the ragged edge in m", and the like.
const char *ragged_edges(bool in_m, bool in_n);
