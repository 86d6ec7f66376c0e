// The producer warp of the wgmma kernel, which fills the ring of stages.
#pragma once

#include "gemm/wgmma/job.cuh"

namespace tilemark::wgmma {

// Blocks that share the operand load its boxes in turn.
__device__ __forceinline__ void load_operand(unsigned char *stage, const TensorMap &map, Loading how,
                                             int first_line, int k, int entry, Mbarrier &filled) {
#pragma unroll 1
    for (int line = how.sharers > 1 ? cluster_rank() * how.box_lines : 0; line < how.lines;
         line += how.sharers * how.box_lines)
        map.load_async(stage + ptrdiff_t{line} * STEP_BYTES,
                       how.along_k ? TmaCoordinates{k, first_line + line, entry}
                                   : TmaCoordinates{first_line + line, k, entry},
                       filled, how.sharers);
}

// Those of the tile's lines, or of their groups.
template <class T>
__device__ __forceinline__ void load_scales(float *to, const ScalesOf<T> &scales, int first_line, int lines,
                                            int operand_lines, int step) {
#pragma unroll 1
    for (int i = static_cast<int>(threadIdx.x % 32); i << scales.line_shift < lines; i += 32) {
        const int line = first_line + (i << scales.line_shift);
        if (scales.data)
            copy_word_async(to + i, scales.place(least(line, operand_lines - 1), step));
        else
            to[i] = 1;
    }
}

// A stage's scales are the two, at most, of the operand that has them in groups, and from place 4 the
// other's.
template <class T>
__device__ __forceinline__ void load_stage_scales(const Job<T> &job, const Unit &unit, int step, int stage,
                                                  Mbarrier &filled) {
    float *grouped = job.scales(stage), *single = grouped + 4;
    const bool each_row = job.scales_each_row();
    load_scales(each_row ? single : grouped, job.gemm.a_scales, unit.row, job.rows, job.gemm.m, step);
    load_scales(each_row ? grouped : single, job.gemm.b_scales, unit.column, job.columns, job.gemm.n, step);
    arrive_after_copies(filled);
    __syncwarp();
}

// Only blocks of scales need more than one lane.
template <class T>
__device__ __forceinline__ int producer_lanes(const Job<T> &job) {
    return IS_FP8<T> && job.block_scaled ? 32 : 1;
}

template <class T>
__device__ __forceinline__ void feed(const Job<T> &job) {
    StageRing ring(job.barriers(), job.stages);
    for (unsigned index = blockIdx.x; index < job.grid.units; index += gridDim.x) {
        const Unit unit = job.unit(index);
        const int a_entry = job.gemm.a.entry_stride == 0 ? 0 : unit.entry;
        const int b_entry = job.gemm.b.entry_stride == 0 ? 0 : unit.entry;
#pragma unroll 1
        for (int step = unit.first_step; step < unit.first_step + unit.steps; step++, ring.advance()) {
            Mbarrier &filled = ring.wait_until_drained();
            if constexpr (IS_FP8<T>)
                if (job.block_scaled)
                    load_stage_scales(job, unit, step, ring.stage(), filled);
            if (threadIdx.x % 32 != 0)
                continue;
            filled.arrive_expecting(job.stage_bytes);
            load_operand(job.a_stage(ring.stage()), job.a_map, job.a, unit.row, step * DEPTH<T>, a_entry,
                         filled);
            load_operand(job.b_stage(ring.stage()), job.b_map, job.b, unit.column, step * DEPTH<T>, b_entry,
                         filled);
        }
    }
    // A block may not exit while its partner can still arrive at its barriers, nor a thread before its
    // copies.
    if (job.pair_size() > 1 || producer_lanes(job) > 1)
#pragma unroll 1
        for (int i = 0; i < job.stages; i++, ring.advance())
            ring.wait_until_drained();
}

} // namespace tilemark::wgmma
