// What the loads of the dot products ask of each level of memory, for their cost model.
#pragma once

#include "gemm/stream/dots.cuh"
#include "gemm/stream/plan.hpp"

namespace tilemark::stream {

// How a product is dealt out. Teams follow one another along the columns, then the rows, then the entries.
struct Shares {
    int tile_rows, tile_columns, layer_bits, splits, depth;
    int64_t teams, blocks; // For one split.
};

// A signature has no strides, so this takes the operands to have no gaps.
class DotsTraffic {
public:
    double warp_lines;  // The cache lines that a warp touches for one value of k in each layer.
    double block_bytes; // What L2 hands a block for one value of k.
    double scatter;     // A sector over the length of the pieces in which a block reads A.

    DotsTraffic(const Signature &gemm, const Shares &shares, int across_bits, int tile_m, int tile_n) {
        const int bytes = value_bytes(gemm), team_bits = across_bits + shares.layer_bits;
        const Strides a(gemm.a, gemm.m, gemm.k, bytes), b(gemm.b.transposed(), gemm.n, gemm.k, bytes);
        const Span warp(shares, 32 >> least(team_bits, 5)), block(shares, DOTS_THREADS >> team_bits);
        const int layers = 1 << least(shares.layer_bits, 5 - across_bits);

        const double a_lines = touched(1 << across_bits, a.line) * touched(layers, a.depth) *
                               touched(warp.rows, tile_m * a.line) * touched(warp.entries, a.entry);
        const double b_lines = touched(layers, b.depth) * touched(warp.columns, tile_n * b.line) *
                               touched(warp.entries, b.entry);
        warp_lines = (tile_m >> across_bits) * a_lines + tile_n * b_lines;

        const double rows = least<double>(block.rows * tile_m, gemm.m);
        block_bytes = least<double>(block.entries, gemm.batch) *
                      (a.fetched(rows) + b.fetched(least<double>(block.columns * tile_n, gemm.n)));
        scatter = gemm.a.row_major || rows == gemm.m ? 0 : least(SECTOR_BYTES / (rows * bytes), 1.0);
    }

private:
    static constexpr double SECTOR_BYTES = 32, LINE_BYTES = 128;

    // Of A's rows or B's columns, in bytes.
    struct Strides {
        double line, depth, entry;

        Strides(const Layout &layout, double lines, double k, double bytes)
            : line(layout.row_major ? k * bytes : bytes), depth(layout.row_major ? bytes : lines * bytes),
              entry(layout.shared ? 0 : lines * k * bytes) {}

        double fetched(double lines) const {
            return greatest(lines * least(line, depth), least(depth, SECTOR_BYTES));
        }
    };

    // The tiles of so many neighbouring teams, along each axis.
    struct Span {
        double columns, rows, entries;

        Span(const Shares &shares, double teams)
            : columns(least<double>(teams, shares.tile_columns)),
              rows(least<double>(teams / columns, shares.tile_rows)), entries(teams / (columns * rows)) {}
    };

    // The cache lines of evenly spaced loads.
    static double touched(double loads, double stride) {
        return 1 + (loads - 1) * least(stride / LINE_BYTES, 1.0);
    }
};

} // namespace tilemark::stream
