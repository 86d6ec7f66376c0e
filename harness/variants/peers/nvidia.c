// Puts a problem in the terms of NVIDIA's libraries.
#include "nvidia.h"

const char PEER_HAS_NO_KERNEL[] = "the library has no kernel for this case";

#if TILEMARK_HAVE_CUDA

// What the cuBLAS manual recommends for Hopper, and more than it asks for on older GPUs.
enum { WORKSPACE_BYTES = 32 << 20 };

static const struct {
    cudaDataType stored;
    cublasComputeType_t computed;
} types[FORMAT_TABLE_ROWS] = {
    [TILEMARK_F32] = {CUDA_R_32F, CUBLAS_COMPUTE_32F},
    [TILEMARK_F64] = {CUDA_R_64F, CUBLAS_COMPUTE_64F},
    [TILEMARK_TF32] = {CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
    [TILEMARK_F16] = {CUDA_R_16F, CUBLAS_COMPUTE_32F},
    [TILEMARK_BF16] = {CUDA_R_16BF, CUBLAS_COMPUTE_32F},
    [TILEMARK_C32] = {CUDA_C_32F, CUBLAS_COMPUTE_32F},
    [TILEMARK_C64] = {CUDA_C_64F, CUBLAS_COMPUTE_64F},
    [TILEMARK_E4M3] = {CUDA_R_8F_E4M3, CUBLAS_COMPUTE_32F},
    [TILEMARK_E5M2] = {CUDA_R_8F_E5M2, CUBLAS_COMPUTE_32F},
    [TILEMARK_I8] = {CUDA_R_8I, CUBLAS_COMPUTE_32I},
    [TILEMARK_I32] = {CUDA_R_32I, CUBLAS_COMPUTE_32I},
};

cudaDataType stored_type(tilemark_precision format) { return types[format].stored; }
cublasComputeType_t computed_type(tilemark_precision inputs) { return types[inputs].computed; }

cublasOperation_t transpose_of(const tilemark_problem *problem, tilemark_trans trans) {
    if (trans == TILEMARK_NO_TRANS)
        return CUBLAS_OP_N;
    return trans == TILEMARK_CONJ_TRANS && FORMATS[problem->precision].is_complex ? CUBLAS_OP_C : CUBLAS_OP_T;
}

const char *message_of(cublasStatus_t status) {
    return status == CUBLAS_STATUS_SUCCESS ? NULL : cublasGetStatusString(status);
}

size_t library_workspace(const tilemark_call *call) {
    (void)call;
    return WORKSPACE_BYTES;
}

int real_architecture(void) {
    int ordinal = 0, major = 0, minor = 0;
    const bool known =
        cudaGetDevice(&ordinal) == cudaSuccess &&
        cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, ordinal) == cudaSuccess &&
        cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, ordinal) == cudaSuccess;
    return known ? 10 * major + minor : 0;
}

// Only the data-centre parts' tensor cores take FP64 at speed.
tilemark_unit best_unit(int architecture, tilemark_precision inputs) {
    const tilemark_unit unit = FORMATS[inputs].tensor_unit;
    const bool present =
        unit == TILEMARK_UNIT_TENSOR_F64
            ? architecture == 80 || architecture == 90 || architecture == 100
            : unit != TILEMARK_UNIT_UNKNOWN && architecture >= FORMATS[inputs].tensor_architecture;
    return present ? unit : TILEMARK_UNIT_CORES;
}

bool must_hide_scalars(const tilemark_problem *problem) {
    return FORMATS[result_format(problem)].bytes == 2 && (float)problem->beta.real == 1 &&
           !alpha_is_zero(problem);
}

bool hide_scalars(hidden_scalars *self, const tilemark_problem *problem, void *stream) {
    const float both[] = {(float)problem->alpha.real, 1};
    if (self->on_device && self->sent_alpha == both[0])
        return true;
    self->sent_alpha = both[0];
    return (self->on_device || cudaMalloc((void **)&self->on_device, sizeof both) == cudaSuccess) &&
           cudaMemcpyAsync(self->on_device, both, sizeof both, cudaMemcpyDefault, stream) == cudaSuccess;
}

#else

const char *accepts_without_cuda(const tilemark_call *call) {
    (void)call;
    return "this build has no CUDA";
}

const char *run_without_cuda(const tilemark_call *call, tilemark_choice *choice) {
    (void)choice;
    return accepts_without_cuda(call);
}

#endif
