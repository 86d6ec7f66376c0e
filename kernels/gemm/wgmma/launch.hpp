// The launches of the wgmma family, for its plans.
#pragma once

#include "gemm/wgmma/schedule.hpp"

namespace tilemark::wgmma {

// A copy, in the workspace, of a matrix that TMA cannot read. Its columns are aligned.
struct Realignment {
    Operand from;
    int rows, columns, entries, value_bytes;

    // Long columns start on cache lines, as TMA's boxes then do.
    int64_t pitch() const {
        const int64_t bytes = int64_t{rows} * value_bytes, unit = bytes > 1024 ? 128 : 16;
        return (bytes + unit - 1) / unit * unit / value_bytes;
    }
    size_t bytes() const {
        return (static_cast<size_t>(pitch()) * columns * entries * value_bytes + 255) / 256 * 256;
    }
    Operand copy(const void *memory) const {
        return {memory, 1, pitch(), entries == 1 ? 0 : pitch() * columns, false};
    }
};

const char *realign(const tilemark_call &call, const Realignment &job, void *memory);

// TMA must be able to read both operands, and no size may be zero. If `transposed`, the kernel is given the
// transposed problem. Splits in the workspace start at the call's.
const char *multiply(const tilemark_call &call, const Problem &gemm, const Method &method, bool transposed);

} // namespace tilemark::wgmma
