// How a product is cut into panels whose residues fit the workspace, and where everything lies in it.
#pragma once

#include "core/carver.cuh"
#include "core/cost.hpp"
#include "gemm/residue/planes.cuh"
#include "gemm/residue/survey.cuh"

namespace tilemark::residue {

// The sides are whole groups, and the depth whole steps.
struct PanelSize {
    int rows, columns, depth;
};

struct Workspace {
    Survey rows, columns;
    Moments *moments;
    Planes a, b, c;
};

// The length of the fewest equal pieces, in whole units, that are no longer than `longest`.
inline int even_piece(int length, int longest, int unit) {
    return round_up(ceil_div(length, ceil_div(length, longest)), unit);
}

template <class T>
Workspace lay_out(const Signature &gemm, PanelSize panel, Carver &carver) {
    const auto survey = [&](int lines) -> Survey {
        const size_t groups = ceil_div(lines, GROUP);
        return {carver.take<double>(groups * GROUP), carver.take<Roughness>(groups)};
    };
    const auto planes = [&](int64_t lines, int64_t pitch) -> Planes {
        return {carver.take<unsigned char>(PLANES<T> * lines * pitch), pitch, lines * pitch};
    };
    const size_t most_lines = round_up<size_t>(greatest(gemm.m, gemm.n), GROUP);
    return {survey(gemm.m),
            survey(gemm.n),
            carver.take<Moments>(most_lines * stretches_in(panel.depth)),
            planes(least(panel.rows, gemm.m), panel.depth),
            planes(least(panel.columns, gemm.n), panel.depth),
            planes(panel.columns, panel.rows)};
}

template <class T>
size_t workspace_bytes(const Signature &gemm, PanelSize panel) {
    Carver counter{nullptr};
    lay_out<T>(gemm, panel, counter);
    return counter.used;
}

// Residues take about twice their operand's memory, which is more than `auto` may ask for. B is encoded once,
// and A again for each panel of B, so those are as wide as leaves A's enough rows to fill the GPU. If even
// the smallest panels are too large, so is the workspace.
template <class T>
PanelSize panel_size(Signature gemm) {
    constexpr int ENOUGH_ROWS = 1024, LONGEST_SIDE = 1 << 16;
    gemm.batch = 1;
    const int depth = even_piece(gemm.k, LONGEST_DEPTH, STEP);
    const double bytes_per_plane =
        (workspace_allowance(gemm) - static_cast<double>(workspace_bytes<T>(gemm, {0, 0, depth}))) /
        PLANES<T>;
    const auto longest_beside = [&](int length, int other) {
        const double lines = (bytes_per_plane - double{1} * other * depth) / (depth + other);
        return even_piece(
            length, static_cast<int>(std::clamp<double>(lines, GROUP, LONGEST_SIDE)) / GROUP * GROUP, GROUP);
    };
    const int fewest_rows = round_up(least(ceil_div(gemm.m, 2), ENOUGH_ROWS), GROUP);
    const int columns = longest_beside(gemm.n, fewest_rows);
    return {longest_beside(gemm.m, columns), columns, depth};
}

} // namespace tilemark::residue
