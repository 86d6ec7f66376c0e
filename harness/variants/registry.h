// Every built-in variant, for every kind of device.
#pragma once

#include "select/kernel_set.h"

enum { EVERY_FEATURE = TILEMARK_TAKES_OUTPUT | TILEMARK_TAKES_SCALE | TILEMARK_TAKES_BIAS };

// Rows in the order that tables show them; they last as long as the program. A name has one row for each
// operation and kind of device that it serves. A build without CUDA still knows every name.
variant_list registry_variants(void);

// The row of that name, or NULL.
const tilemark_variant *registry_find(const char *name, tilemark_op op, tilemark_device_kind device);

// The tuned kernels for that kind of device. A build without CUDA has only the emulator's.
const kernel_set *registry_kernels(tilemark_device_kind device);

// A row for each plan and kind of device. They are variants only where --plan asks for them.
variant_list registry_plans(void);

// The plan of that name among registry_kernels(device)'s, or NULL.
const tilemark_variant *registry_find_plan(const char *name, tilemark_device_kind device);
