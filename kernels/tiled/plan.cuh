// Choosing a tile and a number of slices of k for a GEMM, and running that choice.
#pragma once

#include "common/problem.cuh"

namespace tilemark {

struct Slicing {
    int tile_rows, tile_columns;
    int depth;        // Of one slice.
    int64_t c_stride; // Elements from one slice's result to the next.
};

// What a kernel costs. See common/cost.cuh.
struct TileCost {
    double shared_step_us; // One block's step along k, when its multiprocessor is full.
    double lone_step_us;   // The same when it is alone.
    double overhead_us;    // To start and to store a tile.
    double memory_factor;  // Its time when bound by memory, over the ideal.
};

struct TiledKernel {
    void (*entry)(Gemm<float>, Slicing);
    int m, n, depth, threads, blocks_per_multiprocessor;
    size_t shared_bytes;
    TileCost cost;
    bool takes_row_major_c; // Then it can also run the transposed problem.
};

// What awkward layouts add to a block's time, in picoseconds for each value.
struct LayoutCost {
    double across_lines_ps; // An aligned operand whose neighbouring values belong to different lines.
    double unaligned_ps;    // An operand that cannot be read in vectors.
    double scattered_ps;    // A result that cannot be stored in vectors.
};

struct TiledFamily {
    const char *name;
    tilemark_arithmetic arithmetic;
    const TiledKernel *kernels;
    int count;
    LayoutCost layout;
};

struct TiledPlan {
    const TiledFamily *family;
    const TiledKernel *kernel;
    int slices;
    bool transposed;
    double time_us; // Predicted.
};

const TiledFamily &simt_family();
const TiledFamily &split_mma_family();
const TiledFamily &split_fused_family();

// The family's fastest plan by the cost model. Each family has a kernel that fits every supported GPU.
TiledPlan plan_tiled(const TiledFamily &family, const Gemm<float> &gemm, const tilemark_device &device);

size_t tiled_workspace(const TiledPlan &plan, const Gemm<float> &gemm);
const char *run_tiled(const tilemark_call &call, const TiledPlan &plan, const Gemm<float> &problem);
void describe_tiled(const TiledPlan &plan, tilemark_choice *choice);

// The registry row of a family, showing its first kernel's tile.
tilemark_variant tiled_row(const TiledFamily &family, const char *summary);

} // namespace tilemark
