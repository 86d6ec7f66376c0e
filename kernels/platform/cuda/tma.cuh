// TMA, Hopper's tensor memory accelerator, and the wgmma products that read what it loads. emulator/tma.cuh
// models each on a CPU.
//
// TMA copies a box: 128 bytes of each of some columns of a matrix. In shared memory a box starts at a
// multiple of 1024 bytes, and is swizzled: the 16-byte chunk i of column j lies at place i xor j % 8 in that
// column.
#pragma once

#include "hopper.cuh"
#include "platform/tma_matrix.cuh"

#include <type_traits>

namespace tilemark {

// Tf32 is rounded to the nearest as it is loaded.
constexpr CUtensorMapDataType tma_type(Tf32) { return CU_TENSOR_MAP_DATA_TYPE_TFLOAT32; }
constexpr CUtensorMapDataType tma_type(float) { return CU_TENSOR_MAP_DATA_TYPE_FLOAT32; }
constexpr CUtensorMapDataType tma_type(Half) { return CU_TENSOR_MAP_DATA_TYPE_FLOAT16; }
constexpr CUtensorMapDataType tma_type(BFloat) { return CU_TENSOR_MAP_DATA_TYPE_BFLOAT16; }

// What TMA knows of a matrix. It must reach a kernel as a __grid_constant__ parameter.
template <class T>
class TensorMap {
public:
    const char *describe(const TmaMatrix<T> &matrix, int box_columns) {
        static const auto encode =
            driver_function<PFN_cuTensorMapEncodeTiled_v12000>("cuTensorMapEncodeTiled");
        const TmaCoordinates size = matrix.size;
        const cuuint64_t sizes[] = {cuuint64_t(size.row), cuuint64_t(size.column), cuuint64_t(size.entry)};
        const cuuint64_t strides[] = {matrix.column_stride * sizeof(T), matrix.entry_stride * sizeof(T)};
        const cuuint32_t box[] = {SWIZZLE_BYTES / sizeof(T), cuuint32_t(box_columns), 1}, dense[] = {1, 1, 1};
        const bool described =
            encode &&
            encode(&map, tma_type(T{}), 3, const_cast<T *>(matrix.data), sizes, strides, box, dense,
                   CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                   CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
        return described ? nullptr : "the driver could not describe a matrix to TMA";
    }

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

// An operand made of boxes, 64 lines to every 8 KiB. If ALONG_K, a box's columns are its lines; if not, they
// are values of k, which only f16 and bf16 allow.
template <bool ALONG_K>
struct SwizzledOperand {
    uint64_t descriptor;

    __device__ __forceinline__ explicit SwizzledOperand(const void *start) {
        constexpr uint64_t NEXT_64_LINES = 64 * SWIZZLE_BYTES, NEXT_8_COLUMNS = 8 * SWIZZLE_BYTES,
                           SWIZZLED = 1;
        descriptor = (shared_address(start) & 0x3ffff) >> 4 | (NEXT_64_LINES >> 4) << 16 |
                     (NEXT_8_COLUMNS >> 4) << 32 | SWIZZLED << 62;
    }
    // The descriptor for one of the four products that use up a box.
    __device__ __forceinline__ uint64_t quarter(int index) const {
        return descriptor + index * (ALONG_K ? 32 : 16 * SWIZZLE_BYTES) / 16;
    }
};

#define EIGHT(i)                                                                                             \
    "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3]), "+f"(d[i + 4]), "+f"(d[i + 5]),              \
        "+f"(d[i + 6]), "+f"(d[i + 7])
#define THIRTY_TWO(i) EIGHT(i), EIGHT(i + 8), EIGHT(i + 16), EIGHT(i + 24)
#define SWIZZLED_PRODUCT(shape_and_types, operands, ...)                                                     \
    asm volatile("{.reg .pred accumulate; setp.ne.b32 accumulate, %128, 0;"                                  \
                 " wgmma.mma_async.sync.aligned." shape_and_types " {"                                       \
                 " %0,  %1,  %2,  %3,  %4,  %5,  %6,  %7,  %8,  %9,  %10, %11, %12, %13, %14, %15,"          \
                 " %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31,"          \
                 " %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47,"          \
                 " %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63,"          \
                 " %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79,"          \
                 " %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95,"          \
                 " %96,  %97,  %98,  %99,  %100, %101, %102, %103, %104, %105, %106, %107, %108, %109,"      \
                 " %110, %111, %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123,"      \
                 " %124, %125, %126, %127}, " operands ";}"                                                  \
                 : THIRTY_TWO(0), THIRTY_TWO(32), THIRTY_TWO(64), THIRTY_TWO(96)                             \
                 : "r"(int{accumulate}), "l"(b.quarter(quarter)), __VA_ARGS__)

// A warpgroup starts D = A B^T (+ D), for 64 lines of A and 256 of B, over a quarter of a box's depth. D is
// laid out as for wgmma_f16.
template <class T, bool A_ALONG_K, bool B_ALONG_K>
__device__ __forceinline__ void wgmma_swizzled(float (&d)[128], SwizzledOperand<A_ALONG_K> a,
                                               SwizzledOperand<B_ALONG_K> b, int quarter, bool accumulate) {
    static_assert(!std::is_same_v<T, Tf32> || (A_ALONG_K && B_ALONG_K));
    if constexpr (std::is_same_v<T, Half>)
        SWIZZLED_PRODUCT("m64n256k16.f32.f16.f16", "%130, %129, accumulate, 1, 1, %131, %132",
                         "l"(a.quarter(quarter)), "n"(int{!A_ALONG_K}), "n"(int{!B_ALONG_K}));
    else if constexpr (std::is_same_v<T, BFloat>)
        SWIZZLED_PRODUCT("m64n256k16.f32.bf16.bf16", "%130, %129, accumulate, 1, 1, %131, %132",
                         "l"(a.quarter(quarter)), "n"(int{!A_ALONG_K}), "n"(int{!B_ALONG_K}));
    else
        SWIZZLED_PRODUCT("m64n256k8.f32.tf32.tf32", "%130, %129, accumulate, 1, 1", "l"(a.quarter(quarter)));
}

// The same in TF32, with each warp's 16 lines of A in registers, as for mma_tf32.
__device__ __forceinline__ void wgmma_swizzled(float (&d)[128], const float (&a)[4], SwizzledOperand<true> b,
                                               int quarter, bool accumulate) {
    SWIZZLED_PRODUCT("m64n256k8.f32.tf32.tf32", "{%130, %131, %132, %133}, %129, accumulate, 1, 1",
                     "r"(__float_as_uint(a[0])), "r"(__float_as_uint(a[1])), "r"(__float_as_uint(a[2])),
                     "r"(__float_as_uint(a[3])));
}

#undef SWIZZLED_PRODUCT
#undef THIRTY_TWO
#undef EIGHT

} // namespace tilemark
