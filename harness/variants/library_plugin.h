// A libtilemark of any release, as a plug-in with the variant `auto`.
#pragma once

#include "tilemark.h"

#include <stdbool.h>

// Takes dlopen's handle. Returns NULL if it is no libtilemark; the plug-in lasts as long as the program.
const tilemark_plugin *library_as_plugin(void *handle);

bool is_library_variant(const tilemark_variant *row);
