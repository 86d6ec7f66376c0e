// The plans that run a product as dot products: how they deal out the threads, and what that costs.
#pragma once

#include "gemm/stream/dots_traffic.cuh"
#include "gemm/stream/plan.hpp"

#include <cstdio>

namespace tilemark::stream {

struct DotsKernel {
    int rows, columns, unroll, blocks_per_multiprocessor;
    const char *(*launch)(const tilemark_call &, const Problem &, const Teams &);
};

template <class Shape>
DotsKernel dots_kernel() {
    return {Shape::ROWS, Shape::COLUMNS, Shape::UNROLL, Shape::BLOCKS, launch_dots<Shape>};
}

class DotsPlan final : public StreamPlan {
public:
    DotsPlan(PlanFacts own, PlanList &list, const std::string &prefix, const DotsKernel &dots, bool split_k)
        : StreamPlan(std::move(own), list, "stream.dots"), kernel(dots),
          across_bits(bits_for(tile_m / dots.rows)), splits_k(split_k),
          round(list.constant("stream.dots.round_us")), lone(list.constant("stream.dots.lone_factor")),
          split(list.constant("stream.dots.split_us")), scatter(list.constant("stream.dots.scatter_factor")),
          line(list.constant("stream.dots.line_ns")), fetch(list.constant("stream.dots.fetch_ps")),
          sum(list.constant("stream.dots.sum_ns")), result(list.constant("stream.dots.result_ns")),
          warp_round(list.constant(prefix + ".round_ns")) {}

    size_t workspace(const Signature &gemm, Planner &planner) const override {
        const size_t splits = share_out(oriented(gemm), planner.device).splits;
        return splits_k ? splits * gemm.m * gemm.n * gemm.batch * FORMATS[FORMATS[input].accumulator].bytes
                        : 0;
    }

    const char *run(const Problem &asked, const tilemark_call &call, Planner &planner) const override {
        const Problem gemm = transposes(asked.signature) ? asked.transposed() : asked;
        const Shares shares = share_out(gemm.signature, planner.device);
        return kernel.launch(call, gemm,
                             {across_bits, shares.layer_bits, Radix(shares.tile_columns),
                              Radix(shares.tile_rows), static_cast<int>(shares.teams), shares.splits,
                              shares.depth});
    }

    void describe(const Signature &gemm, Planner &planner, tilemark_choice &choice) const override {
        std::snprintf(choice.kernel, sizeof choice.kernel,
                      splits_k ? "stream dots %dx%d, k/%d" : "stream dots %dx%d",
                      transposes(gemm) ? tile_n : tile_m, transposes(gemm) ? tile_m : tile_n,
                      share_out(oriented(gemm), planner.device).splits);
    }

private:
    static constexpr int MOST_COLUMNS = 16, MOST_TILE_COLUMNS = 4, BLOCK_BITS = 8;
    static_assert(1 << BLOCK_BITS == DOTS_THREADS);

    // The kernel wants the long side on the rows.
    static bool transposes(const Signature &gemm) { return gemm.n > gemm.m; }
    static Signature oriented(const Signature &gemm) { return transposes(gemm) ? gemm.transposed() : gemm; }

    bool is_thin(const Signature &gemm) const override {
        return least(gemm.m, gemm.n) <= MOST_COLUMNS && double{1} * gemm.m * gemm.n * gemm.batch < 1 << 30;
    }

    const char *misfit(const Signature &gemm) const {
        if (gemm.n > MOST_TILE_COLUMNS * tile_n || 2 * gemm.n <= tile_n)
            return "its tile has the wrong number of columns";
        return across_bits > 0 && (gemm.a.row_major || 2 * gemm.m <= tile_m)
                   ? "the long side is too short, or does not lie across k"
                   : nullptr;
    }

    const char *declines_shape(const Signature &asked, const tilemark_device &device) const override {
        if (!is_thin(asked))
            return "C has too many rows and columns";
        const Signature gemm = oriented(asked);
        if (const char *reason = misfit(gemm))
            return reason;
        return splits_k && share_out(gemm, device).splits == 1
                   ? "k is too short to split, or its tiles fill the GPU"
                   : nullptr;
    }

    // A team has the layers to load all of k in one round, unless it needs fewer to keep half the GPU's
    // threads busy. Then it takes a few rounds, so that adding up the layers costs less.
    Shares share_out(const Signature &gemm, const tilemark_device &device) const {
        constexpr int ROUND_BITS = 2, LEAST_TEAM_BITS = 3;
        Shares made{((gemm.m - 1) >> bits_for(tile_m)) + 1,
                    ((gemm.n - 1) >> bits_for(tile_n)) + 1,
                    0,
                    1,
                    gemm.k,
                    0,
                    0};
        made.teams = int64_t{made.tile_rows} * made.tile_columns * gemm.batch;
        const int resident = device.multiprocessors * kernel.blocks_per_multiprocessor;
        const int one_round_bits = greatest(bits_for(gemm.k) - bits_for(kernel.unroll), 0);
        const int filling_bits = bits_for(resident * DOTS_THREADS / 2) - bits_for(made.teams);
        const int team_bits = std::max({filling_bits, LEAST_TEAM_BITS, across_bits});
        made.layer_bits = least(one_round_bits, BLOCK_BITS - across_bits);
        if (!splits_k)
            made.layer_bits =
                least(made.layer_bits, greatest(one_round_bits - ROUND_BITS, team_bits - across_bits));
        made.blocks = ((made.teams - 1) >> (BLOCK_BITS - across_bits - made.layer_bits)) + 1;
        if (splits_k && 2 * made.blocks <= resident) {
            const int round_depth = kernel.unroll << made.layer_bits, rounds = ceil_div(gemm.k, round_depth);
            const int each = ceil_div(rounds, least(resident / static_cast<int>(made.blocks), MOST_SPLITS));
            made.splits = ceil_div(rounds, each);
            made.depth = made.splits == 1 ? gemm.k : each * round_depth;
        }
        return made;
    }

    double working_us(const Signature &asked, const Planner &planner, double to_beat_us) const override {
        const Signature gemm = oriented(asked);
        if (misfit(gemm))
            return INFINITY;
        const Shares shares = share_out(gemm, planner.device);
        if (splits_k && shares.splits == 1)
            return INFINITY;

        const int sums = kernel.rows * kernel.columns, steps = ((shares.depth - 1) >> shares.layer_bits) + 1;
        const int exchanges =
            sums * greatest(value_bytes(gemm) / 4, 1) * least(shares.layer_bits, 5 - across_bits);
        const double rounds = ((steps - 1) >> bits_for(kernel.unroll)) + 1;
        const double warp_ns = rounds * planner[warp_round] + exchanges * planner[sum] +
                               (((sums - 1) >> shares.layer_bits) + 1) * planner[result];
        const double blocks =
            rounded_up(static_cast<double>(shares.blocks) * shares.splits * planner.per_multiprocessor);
        const double waiting_us = greatest(blocks / kernel.blocks_per_multiprocessor, 1.0) *
                                  (rounds * planner[round] + planner[lone] * warp_ns * 1e-3);
        const double finishing_us = splits_k ? planner[split] : 0;
        if (waiting_us + finishing_us > to_beat_us)
            return INFINITY;

        const DotsTraffic traffic(gemm, shares, across_bits, tile_m, tile_n);
        const double busy_us = blocks * (DOTS_THREADS / 32.0) *
                               overlapped(warp_ns, steps * traffic.warp_lines * planner[line]) * 1e-3;
        const double fetching_us = blocks * shares.depth * traffic.block_bytes * planner[fetch] * 1e-6;
        const double moving_us = memory_us(gemm, planner) * (1 + planner[scatter] * traffic.scatter);
        return overlapped(overlapped(busy_us, waiting_us), overlapped(fetching_us, moving_us)) + finishing_us;
    }

    DotsKernel kernel;
    int across_bits;
    bool splits_k;
    Constant round;   // A thread's wait for one round of loads.
    Constant lone;    // How much slower one warp works than the whole multiprocessor.
    Constant split;   // The second launch.
    Constant scatter; // How much slower memory is in pieces of one sector.
    // A multiprocessor's time for a cache line of a load, and for a byte from L2.
    Constant line, fetch;
    // Its time for a warp to exchange a word of sums, to store a result from each lane, and for a round.
    Constant sum, result, warp_round;
};

} // namespace tilemark::stream
