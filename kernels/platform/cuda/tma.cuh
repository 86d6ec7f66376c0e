// TMA, Hopper's tensor memory accelerator. emulator/tma.cuh models it on a CPU.
//
// In shared memory a box starts at a multiple of 1024 bytes, and is swizzled: the 16-byte chunk i of column j
// lies at place i xor j % 8 in a column of 128 bytes, or at i xor j / 2 % 4 in one of 64.
#pragma once

#include "hopper.cuh"
#include "platform/tma_matrix.cuh"

namespace tilemark {

// What TMA knows of a matrix. It must reach a kernel as a __grid_constant__ parameter.
class TensorMap {
public:
    const char *describe(const TmaMatrix &matrix, TmaBox shape) {
        static const auto encode =
            driver_function<PFN_cuTensorMapEncodeTiled_v12000>("cuTensorMapEncodeTiled");
        const TmaCoordinates size = matrix.size;
        const cuuint64_t bytes = matrix.value_bytes;
        const cuuint64_t sizes[] = {cuuint64_t(size.row), cuuint64_t(size.column), cuuint64_t(size.entry)};
        const cuuint64_t strides[] = {matrix.column_stride * bytes, matrix.entry_stride * bytes};
        const cuuint32_t box[] = {cuuint32_t(shape.column_bytes / bytes), cuuint32_t(shape.columns), 1};
        const cuuint32_t dense[] = {1, 1, 1};
        const CUtensorMapDataType type = matrix.rounds_to_tf32 ? CU_TENSOR_MAP_DATA_TYPE_TFLOAT32
                                         : bytes == 4          ? CU_TENSOR_MAP_DATA_TYPE_UINT32
                                         : bytes == 2          ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                                               : CU_TENSOR_MAP_DATA_TYPE_UINT8;
        const CUtensorMapSwizzle swizzle =
            shape.column_bytes == SWIZZLE_BYTES ? CU_TENSOR_MAP_SWIZZLE_128B : CU_TENSOR_MAP_SWIZZLE_64B;
        const bool described =
            encode && encode(&map, type, 3, const_cast<void *>(matrix.data), sizes, strides, box, dense,
                             CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
                             CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
        return described ? nullptr : "the driver could not describe a matrix to TMA";
    }

    // Spares the first copy from waiting for this description.
    __device__ __forceinline__ void prefetch() const { asm volatile("prefetch.tensormap [%0];" ::"l"(&map)); }

    // Copies a box to the same place in the cluster's first `blocks` blocks, or with 1 to this block, and
    // counts its bytes at the barrier of each. What lies outside the matrix arrives as zero.
    __device__ __forceinline__ void load_async(void *to, TmaCoordinates from, Mbarrier &barrier,
                                               int blocks) const {
        if (blocks == 1)
            asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
                         " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(to)),
                         "l"(&map), "r"(from.row), "r"(from.column), "r"(from.entry),
                         "r"(shared_address(&barrier))
                         : "memory");
        else
            asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
                         ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(shared_address(to)),
                         "l"(&map), "r"(from.row), "r"(from.column), "r"(from.entry),
                         "r"(shared_address(&barrier)), "h"(static_cast<uint16_t>((1 << blocks) - 1))
                         : "memory");
    }

    // Copies a box out, as far as the matrix reaches.
    __device__ __forceinline__ void store_async(TmaCoordinates to, const void *from) const {
        asm volatile(
            "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];" ::"l"(&map),
            "r"(to.row), "r"(to.column), "r"(to.entry), "r"(shared_address(from))
            : "memory");
    }

private:
    CUtensorMap map;
};

__device__ __forceinline__ void commit_tma_stores() {
    asm volatile("cp.async.bulk.commit_group;" ::: "memory");
}

// Waits until at most that many of this thread's committed groups have yet to read shared memory.
template <int PENDING>
__device__ __forceinline__ void wait_for_tma_stores() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(PENDING) : "memory");
}

// A warp stores four 8 x 8 matrices of 16-bit values. Lane 4g + t holds columns 2t and 2t + 1 of row g of
// each. Lane 8i + j gives the place of matrix i's row j or, if TRANSPOSED, of its column j.
template <bool TRANSPOSED>
__device__ __forceinline__ void store_matrices(void *place, Words pairs) {
    if constexpr (TRANSPOSED)
        asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                         shared_address(place)),
                     "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
                     : "memory");
    else
        asm volatile(
            "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(shared_address(place)),
            "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
            : "memory");
}

// The reverse.
template <bool TRANSPOSED>
__device__ __forceinline__ Words load_matrices(const void *place) {
    Words pairs;
    if constexpr (TRANSPOSED)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
                     : "r"(shared_address(place))
                     : "memory");
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
                     : "r"(shared_address(place))
                     : "memory");
    return pairs;
}

} // namespace tilemark
