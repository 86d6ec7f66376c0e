// The plans that stage whole chunks in shared memory: how they cut up C, and what that costs.
#pragma once

#include "gemm/stream/plan.hpp"
#include "gemm/stream/run_layout.cuh"
#include "gemm/stream/staged.cuh"

#include <cstdio>

namespace tilemark::stream {

using StagedLaunch = const char *(*)(const tilemark_call &, const Problem &, const Staging &,
                                     const LaunchShape &);

struct StagedKernel {
    StagedLaunch launch;
    bool on_tensor_cores;
    int threads;
    int chunk_bytes; // Of A, B and C together.

    // With the most padding that a layout can need.
    size_t shared_bytes() const { return chunk_bytes / 2 * 5 + 256; }
};

class StagedPlan final : public StreamPlan {
public:
    StagedPlan(PlanFacts own, PlanList &list, const std::string &prefix, const StagedKernel &staged)
        : StreamPlan(std::move(own), list, "stream.staged"), kernel(staged),
          wave(list.constant("stream.staged.wave_us")), block(list.constant("stream.staged.block_ns")),
          copy(list.constant("stream.staged.copy_ps")), lone(list.constant("stream.staged.lone_factor")),
          tile(list.constant(prefix + ".tile_ns")), step(list.constant(prefix + ".step_ns")) {}

    const char *run(const Problem &asked, const tilemark_call &call, Planner &planner) const override {
        const Problem gemm = transposes(asked.signature) ? asked.transposed() : asked;
        const Signature &size = gemm.signature;
        const Cut cut = cut_up(size, planner.device);
        const int whole[] = {size.m, size.n, size.batch, size.k},
                  part[] = {cut.rows, cut.columns, cut.entries, size.k};
        RunLayout layout(value_bytes(size), kernel.threads);
        const auto runs = [&](const Operand &matrix, Axis down, Axis along) {
            const auto side = [&](Axis axis, int64_t stride) {
                return Side{axis, whole[axis], part[axis], stride * value_bytes(size)};
            };
            return layout.add(matrix.data, side(down, matrix.row_stride), side(along, matrix.column_stride),
                              side(ENTRIES, matrix.entry_stride));
        };
        // C comes first, so that no thread reads on into what another writes.
        const Runs c = runs(gemm.c, ROWS, COLUMNS), b = runs(gemm.b, DEPTH, COLUMNS),
                   a = runs(gemm.a, ROWS, DEPTH);
        layout.reach(a, ROWS, cut.down.count() * tile_m, cut.deep.count(), size.k);
        layout.reach(b, COLUMNS, cut.tile_columns * tile_n, cut.deep.count(), size.k);
        const Staging staging{{a, b, c},
                              {Radix(ceil_div(size.m, cut.rows)), Radix(ceil_div(size.n, cut.columns))},
                              {cut.rows, cut.columns, cut.entries},
                              Radix(cut.down.each),
                              Radix(cut.tile_columns),
                              cut.down.each * tile_m,
                              cut.deep.each,
                              kernel.on_tensor_cores};
        const dim3 grid(static_cast<unsigned>(cut.blocks(size)));
        return kernel.launch(
            call, gemm, staging,
            {grid, dim3(kernel.threads), static_cast<size_t>(layout.shared_bytes), Start::EARLY});
    }

    void describe(const Signature &gemm, Planner &planner, tilemark_choice &choice) const override {
        const Cut cut = cut_up(oriented(gemm), planner.device);
        std::snprintf(choice.kernel, sizeof choice.kernel, "stream staged %d of %dx%d", cut.entries,
                      transposes(gemm) ? cut.columns : cut.rows, transposes(gemm) ? cut.rows : cut.columns);
    }

private:
    // A chunk has all of a short side, and otherwise so many columns.
    static constexpr int SHORT_SIDE = 48, CUT_COLUMNS = 32;
    // The longest k, with a short side and without.
    static constexpr int MOST_DEPTH = 256, MOST_WIDE_DEPTH = 32;

    struct Turns {
        int each, turns;
        int count() const { return each * turns; }
    };
    struct Cut {
        int rows, columns, entries; // No rows if the least chunk does not fit.
        int tile_columns;
        Turns down, deep; // Of tiles along the rows, and of entries.

        double blocks(const Signature &gemm) const {
            return rows == 0 ? INFINITY
                             : double{1} * ceil_div(gemm.m, rows) * ceil_div(gemm.n, columns) *
                                   ceil_div(gemm.batch, entries);
        }
    };

    // The kernel wants a short side on the columns.
    int whole_side() const {
        return least(SHORT_SIDE, (kernel.on_tensor_cores ? kernel.threads / 32 : kernel.threads) * tile_n);
    }
    bool transposes(const Signature &gemm) const { return gemm.m < gemm.n && gemm.m <= whole_side(); }
    Signature oriented(const Signature &gemm) const { return transposes(gemm) ? gemm.transposed() : gemm; }

    bool is_thin(const Signature &gemm) const override {
        return gemm.k <= (least(gemm.m, gemm.n) <= SHORT_SIDE ? MOST_DEPTH : MOST_WIDE_DEPTH) &&
               double{1} * gemm.m * gemm.n * gemm.batch < 0x1p34;
    }

    const char *declines_shape(const Signature &gemm, const tilemark_device &device) const override {
        if (!is_thin(gemm))
            return "k is too long, or C too large";
        return cut_up(oriented(gemm), device).blocks(oriented(gemm)) <= INT_MAX
                   ? nullptr
                   : "its chunks do not fit in shared memory";
    }

    // Deals things out evenly among chunks, and then among turns. `aligning` is a power of two, and chunks
    // that are a multiple of it apart keep the first one's alignment.
    static Turns deal(int needed, int in_chunk, int in_turn, int aligning) {
        int most = least(in_turn, in_chunk);
        most &= most >= 4 * aligning ? -aligning : -1;
        const int count = ceil_div(needed, ceil_div(needed, in_chunk / most * most));
        const int turns = ceil_div(count, most);
        return {least(most, (ceil_div(count, turns) + aligning - 1) & -aligning), turns};
    }

    // As many as fit, but few enough to leave every multiprocessor some blocks.
    static int portion(int fitting, double in_all, const tilemark_device &device) {
        constexpr int LEAST_BLOCKS = 2;
        return static_cast<int>(
            least<double>(fitting, rounded_up(in_all / (LEAST_BLOCKS * device.multiprocessors))));
    }

    Cut cut_up(const Signature &gemm, const tilemark_device &device) const {
        const int bytes = value_bytes(gemm), room = kernel.chunk_bytes / bytes;
        const auto aligning = [&](int values) {
            return VECTOR_BYTES >> __builtin_ctz(values * bytes | VECTOR_BYTES);
        };
        const int columns = gemm.n <= whole_side() ? gemm.n : CUT_COLUMNS,
                  tile_columns = ceil_div(columns, tile_n), tile_rows = ceil_div(gemm.m, tile_m);
        const int in_turn = (kernel.on_tensor_cores ? kernel.threads / 32 : kernel.threads) / tile_columns;
        const int fitting_tiles = (room - gemm.k * tile_columns * tile_n) / ((gemm.k + columns) * tile_m);
        if (fitting_tiles <= 0)
            return {};
        const int allowed =
            portion(fitting_tiles, double{1} * tile_rows * ceil_div(gemm.n, columns) * gemm.batch, device);
        if (columns < gemm.n || gemm.batch == 1 || tile_rows > least(allowed, in_turn)) {
            const Turns down = deal(tile_rows, allowed, in_turn, aligning(tile_m));
            return {least(down.count() * tile_m, gemm.m), columns, 1, tile_columns, down, {1, 1}};
        }
        const int past_edges = gemm.k * (tile_rows * tile_m - gemm.m + tile_columns * tile_n - gemm.n);
        const int fitting = (room - past_edges) / (gemm.k * (gemm.m + gemm.n) + gemm.m * gemm.n);
        const Turns deep = deal(gemm.batch, portion(fitting, gemm.batch, device), in_turn / tile_rows,
                                aligning(gemm.m * gemm.k | gemm.k * gemm.n | gemm.m * gemm.n));
        return {gemm.m, gemm.n, least(deep.count(), gemm.batch), tile_columns, {tile_rows, 1}, deep};
    }

    double working_us(const Signature &asked, const Planner &planner, double /*to_beat_us*/) const override {
        const Signature gemm = oriented(asked);
        const Cut cut = cut_up(gemm, planner.device);
        const double all_blocks = cut.blocks(gemm);
        if (all_blocks > INT_MAX)
            return INFINITY;
        const double blocks = rounded_up(all_blocks * planner.per_multiprocessor);
        const int results = cut.rows * cut.columns, warps = kernel.threads / 32;
        const double operands = gemm.k * (cut.rows + cut.columns), bytes = cut.entries * value_bytes(gemm);
        const double resident = least(
            static_cast<double>(planner.device.shared_bytes) / (bytes * (operands + results)), 32.0 / warps);
        const double tile_ns =
            cut.down.turns * cut.deep.turns * (planner[tile] + ceil_div(gemm.k, tile_k) * planner[step]);
        const double copy_ns =
            bytes * (operands + (gemm.reads_result ? 2 : 1) * results) * planner[copy] / 1000;

        const double busy_us = blocks * (warps * (planner[block] + tile_ns) + copy_ns) / 1000;
        const double block_us = planner[wave] + planner[lone] * (tile_ns + copy_ns / warps) / 1000;
        return overlapped(overlapped(busy_us, greatest(blocks / resident, 1.0) * block_us),
                          memory_us(gemm, planner));
    }

    StagedKernel kernel;
    Constant wave;        // A block's waits for memory.
    Constant block, copy; // A multiprocessor's time to start a warp, and to copy a byte.
    Constant lone;        // How much slower one warp works than the whole multiprocessor.
    Constant tile, step;  // Its time to start and finish a warp's turn, and for each of its steps along k.
};

} // namespace tilemark::stream
