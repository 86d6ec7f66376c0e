// The configs that come with the program, found by name from any folder.
#pragma once

#include "status.h"
#include "string_list.h"

// Their names, such as "ci", in order.
string_list shipped_configs(void);

// The file of that name if there is one, or else the shipped config of that name.
exit_code find_config(const char *name, const char **path, error *err);
