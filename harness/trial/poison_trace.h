// Which poison reached an answer.
#pragma once

#include "causes/cause.h"
#include "follow_up.h"

// Calls the variant with no poison at all, and then with each kind alone. Returns false if poison plays no
// part; the evidence then holds another answer, if any call was made.
bool trace_poison(follow_up *calls, const testimony *first, cause *into);
