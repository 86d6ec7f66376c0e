// Text that must fit a width, in a terminal's columns.
#pragma once

#include "string_list.h"

int display_width(const char *text);

// At least one line. Each ends at a space, or else after a slash, or else where it is full.
string_list wrap_text(const char *text, int width);
