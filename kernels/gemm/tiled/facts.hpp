// What the launch and the cost model both know of a tiled GEMM kernel, and of split-K.
#pragma once

#include "core/plan_list.hpp"

namespace tilemark {

struct TiledFacts {
    int m, n, depth, threads, blocks_per_multiprocessor;
    size_t shared_bytes;
    const char *kind = "pipelined"; // Kernels of a kind move their values alike, and share those costs.
    bool takes_row_major_c = false; // Then it can also run the transposed problem.
    int entries = 1;                // How many entries of a batch share a block.
    bool sums_in_clusters = false;  // Whether split-K can do without a second launch.
};

// How k is cut: into that many splits, of which only the last can be less deep.
struct SplitK {
    int count, depth;
    bool in_cluster = false;
};

// Queues the kernel, and with several splits of k, the sum of their partial results.
using LaunchTiles = const char *(*)(const tilemark_call &call, const Problem &gemm, const TiledFacts &facts,
                                    SplitK splits);

struct TiledKernel {
    tilemark_precision input;
    TiledFacts facts;
    LaunchTiles launch;
};

// The leading dimension of a partial result, whose columns are padded to whole vectors.
inline int64_t partial_pitch(const Signature &gemm) {
    const int per_vector = 16 / static_cast<int>(FORMATS[FORMATS[gemm.input].accumulator].bytes);
    return (int64_t{gemm.m} + per_vector - 1) & -per_vector;
}

// How many lanes share the splits of one vector of results, when they are added up.
constexpr int FEW_SPLITS = 8, MANY_SPLITS = 32;
inline int reduction_team(int splits) { return splits > MANY_SPLITS ? 8 : splits > FEW_SPLITS ? 4 : 1; }

} // namespace tilemark
