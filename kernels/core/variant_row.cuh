// Rows of the harness's registry, for the platform that this copy of the source is built for.
#pragma once

#include "core/variant_list.h"
#include "platform.cuh"

#include <cstdio>

namespace tilemark {

using Run = const char *(*)(const tilemark_call *, tilemark_choice *);

// Declines what no single-matrix kernel can take.
inline const char *accepts_one_matrix(const tilemark_call *call) {
    return call->problem->batch == 1 ? nullptr : "takes one matrix at a time, not a batch";
}

// The row of an FP32 kernel on CUDA cores.
inline tilemark_variant variant_row(const char *name, tilemark_op op, const char *summary, Run run) {
    tilemark_variant row{};
    row.name = name;
    row.summary = summary;
    row.op = op;
    row.precisions = 1U << TILEMARK_F32;
    row.device = PLATFORM_DEVICE;
    row.flags = PLATFORM_FLAGS;
    row.arithmetic = {TILEMARK_UNIT_CORES, 1};
    row.accepts = accepts_one_matrix;
    row.run = run;
    return row;
}

// The same for a kernel that takes batches, of each of those Formats.
template <class Types>
tilemark_variant batched_row(const char *name, tilemark_op op, const char *summary, Run run) {
    tilemark_variant row = variant_row(name, op, summary, run);
    row.precisions = Types::PRECISIONS;
    row.accepts = nullptr;
    return row;
}

inline void name_choice(tilemark_choice *choice, const char *kernel) {
    std::snprintf(choice->kernel, sizeof choice->kernel, "%s", kernel);
}

} // namespace tilemark
