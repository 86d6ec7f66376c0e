// Choosing a tile and a number of slices of k for a GEMM, and running that choice.
#pragma once

#include "common/planner.cuh"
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

template <class T>
struct TiledKernel {
    void (*entry)(Gemm<T>, Slicing);
    int m, n, depth, threads, blocks_per_multiprocessor;
    size_t shared_bytes;
    TileCost cost;
    bool takes_row_major_c; // Then it can also run the transposed problem.
    int entries = 1;        // How many entries of a batch share a block.
};

// What awkward layouts add to a block's time, in picoseconds for each value.
struct LayoutCost {
    double across_lines_ps; // An aligned operand whose neighbouring values belong to different lines.
    double unaligned_ps;    // An operand that cannot be read in vectors.
    double scattered_ps;    // A result that cannot be stored in vectors.
    // Blocks that finish together all wait for C together. This share of its time in memory is exposed.
    double exposed_results = 0;
};

// Each family has a kernel that fits the shared memory of every GPU that it runs on.
template <class T>
struct TiledFamily {
    const char *name;
    tilemark_arithmetic arithmetic;
    const TiledKernel<T> *kernels;
    int count;
    LayoutCost layout;

    const TiledKernel<T> *begin() const { return kernels; }
    const TiledKernel<T> *end() const { return kernels + count; }
};

// The families, each for the type of its argument.
const TiledFamily<float> &simt_family(float);
const TiledFamily<double> &simt_family(double);
const TiledFamily<Complex<float>> &simt_family(Complex<float>);
const TiledFamily<Complex<double>> &simt_family(Complex<double>);
const TiledFamily<double> &tensor_family(double); // From sm_80.
const TiledFamily<Complex<double>> &tensor_family(Complex<double>);
const TiledFamily<float> &split_mma_family(float);
const TiledFamily<float> &split_fused_family(float);
template <class T>
const TiledFamily<T> &narrow_family(const tilemark_device &device);

template <class T>
struct TiledPlan {
    const TiledFamily<T> *family;
    const TiledKernel<T> *kernel;
    int slices;
    bool transposed;
    double time_us; // Predicted.

    // The family's fastest plan by the cost model.
    static TiledPlan best(const TiledFamily<T> &family, const Gemm<T> &gemm, const tilemark_device &device);

    size_t workspace(const Gemm<T> &gemm) const;
    const char *run(const tilemark_call &call, const Gemm<T> &gemm) const;
    void describe(tilemark_choice *choice) const;
};

// The planner of one family. See common/planner.cuh.
template <class T, const TiledFamily<T> &(*FAMILY)(T)>
class BestTiled {
public:
    BestTiled(const tilemark_problem &problem, const tilemark_device &device)
        : gemm(gemm_of<T>(problem)), plan(TiledPlan<T>::best(FAMILY(T{}), gemm, device)) {}

    double time_us() const { return plan.time_us; }
    size_t workspace() const { return plan.workspace(gemm); }
    const char *run(const tilemark_call &call) const { return plan.run(call, gemm); }
    void describe(tilemark_choice *choice) const { plan.describe(choice); }

private:
    Gemm<T> gemm;
    TiledPlan<T> plan;
};

// The row of a family, which shows its first FP32 kernel.
template <class Types, template <class> class Planner>
tilemark_variant tiled_row(const TiledFamily<float> &family, const char *summary) {
    tilemark_variant row = planned_row<Types, Planner>(family.name, TILEMARK_GEMM, summary);
    row.arithmetic = family.arithmetic;
    row.tile_m = family.kernels->m;
    row.tile_n = family.kernels->n;
    row.tile_k = family.kernels->depth;
    row.shared_bytes = family.kernels->shared_bytes;
    return row;
}

} // namespace tilemark
