// The parts of cuBLAS's and the driver's binary interfaces that the layer uses. They are the same in CUDA 12
// and 13, so it builds with neither. tests/preload/abi.c holds them to NVIDIA's headers.
#pragma once

#include <stddef.h>

enum { NV_SUCCESS = 0, NV_NOT_INITIALIZED = 1, NV_EXECUTION_FAILED = 13 };

// cudaDataType.
enum {
    NV_F32 = 0,
    NV_F64 = 1,
    NV_F16 = 2,
    NV_I8 = 3,
    NV_C32 = 4,
    NV_C64 = 5,
    NV_I32 = 10,
    NV_BF16 = 14,
    NV_E4M3 = 28,
    NV_E5M2 = 29
};

enum {
    NV_COMPUTE_16F = 64,
    NV_COMPUTE_16F_PEDANTIC = 65,
    NV_COMPUTE_32F = 68,
    NV_COMPUTE_32F_PEDANTIC = 69,
    NV_COMPUTE_64F = 70,
    NV_COMPUTE_64F_PEDANTIC = 71,
    NV_COMPUTE_32I = 72,
    NV_COMPUTE_32I_PEDANTIC = 73,
    NV_COMPUTE_TF32 = 77,
    NV_COMPUTE_32F_EMULATED = 78,
    NV_COMPUTE_64F_EMULATED = 79
};

// A math mode is one of the first three, or another, with or without the flag.
enum { NV_DEFAULT_MATH = 0, NV_TENSOR_OP_MATH = 1, NV_TF32_MATH = 3, NV_NO_NARROW_REDUCTION = 16 };

// Transposes, sides, triangles, diagonals and cuBLASLt's first two orders have tilemark.h's values.
enum { NV_POINTER_MODE_HOST = 0 };

// ---- cuBLASLt ----

enum {
    NV_LAYOUT_TYPE = 0,
    NV_LAYOUT_ORDER = 1,
    NV_LAYOUT_ROWS = 2,
    NV_LAYOUT_COLS = 3,
    NV_LAYOUT_LD = 4,
    NV_LAYOUT_BATCH_COUNT = 5,
    NV_LAYOUT_STRIDE = 6,
    NV_LAYOUT_PLANE_OFFSET = 7,
    NV_LAYOUT_BATCH_MODE = 8
};

enum {
    NV_DESC_COMPUTE_TYPE = 0,
    NV_DESC_SCALE_TYPE = 1,
    NV_DESC_POINTER_MODE = 2,
    NV_DESC_TRANSA = 3,
    NV_DESC_TRANSB = 4,
    NV_DESC_TRANSC = 5,
    NV_DESC_FILL_MODE = 6,
    NV_DESC_EPILOGUE = 7,
    NV_DESC_BIAS_POINTER = 8,
    NV_DESC_BIAS_STRIDE = 10,
    NV_DESC_SM_COUNT_TARGET = 15,
    NV_DESC_A_SCALE_POINTER = 17,
    NV_DESC_B_SCALE_POINTER = 18,
    NV_DESC_C_SCALE_POINTER = 19,
    NV_DESC_D_SCALE_POINTER = 20,
    NV_DESC_AMAX_D_POINTER = 21,
    NV_DESC_BIAS_TYPE = 26,
    NV_DESC_A_SCALE_MODE = 31,
    NV_DESC_B_SCALE_MODE = 32,
    // CUDA 12's counters for overlapping a product with communication.
    NV_DESC_IN_COUNTERS = 29,
    NV_DESC_OUT_COUNTERS = 30
};

enum { NV_FILL_FULL = 2, NV_EPILOGUE_NONE = 1, NV_EPILOGUE_BIAS = 4 };
enum { NV_SCALE_TENSOR = 0, NV_SCALE_LINE = 3, NV_SCALE_VECTOR_128 = 4, NV_SCALE_BLOCK_128 = 5 };

// ---- The driver ----

enum { NV_MULTIPROCESSORS = 16, NV_MEMORY_KHZ = 36, NV_MEMORY_BUS_BITS = 37, NV_CAPABILITY_MAJOR = 75 };
enum { NV_CAPTURE_NONE = 0, NV_CAPTURE_ACTIVE = 1, NV_CAPTURE_MODE_RELAXED = 2 };
enum {
    NV_PINNED = 1,
    NV_ON_DEVICE = 1,
    NV_RELEASE_THRESHOLD = 4,
    NV_NO_DESTRUCTOR_SYNC = 1,
    NV_MOVE_REFERENCE = 1
};

typedef struct nv_pool_properties {
    int allocation_type, handle_types, location_type, device;
    size_t unused[9];
} nv_pool_properties;
