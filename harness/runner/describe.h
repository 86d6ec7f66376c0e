// The `device`, `software` and `method` objects of a result file. The caller owns what these return.
#pragma once

#include "device/backend.h"
#include "settings.h"

#include <cjson/cJSON.h>

cJSON *describe_device(const device_facts *facts);
cJSON *describe_software(const device_facts *facts);
cJSON *describe_method(const run_settings *settings);
