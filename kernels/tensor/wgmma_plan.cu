// Plans a GEMM by wgmma: which operands must be realigned first, and what it all costs.
#include "tensor/wgmma_plan.cuh"

#include "common/cost.cuh"
#include "tensor/realign.cuh"
#include "tensor/wgmma.cuh"

#include <cstdio>

namespace tilemark {
namespace {

using namespace tensor;

// See common/cost.cuh. A step is 128 bytes of k.
constexpr double START_US = 0.832, STEP_US = 0.644, BOXED_RESULT_US = 1.71, DIRECT_RESULT_US = 6.82;
constexpr double REALIGNING_US = 2.08, REALIGNING_MEMORY_FACTOR = 2.12;

// Calls visit(Realignment) for each operand that the kernel cannot read where it lies, and returns the
// problem over the copies. A copy keeps its operand's orientation where the kernel can take that.
template <class T, class Visit>
Gemm<T> with_readable_operands(Gemm<T> gemm, char *workspace, Visit visit) {
    size_t used = 0;
    const auto readable = [&](View<const T> operand, int lines, bool is_a) {
        if (readable_in_boxes(operand, is_a))
            return operand;
        const bool along_k = operand.column_stride == 1 || !readable_across_lines<T>(is_a);
        void *memory = workspace ? workspace + used : nullptr;
        const Realignment<T> job =
            along_k ? Realignment<T>(operand.transposed(), gemm.k, lines, gemm.batch, memory)
                    : Realignment<T>(operand, lines, gemm.k, gemm.batch, memory);
        used += job.bytes();
        visit(job);
        return along_k ? job.copy().read_only().transposed() : job.copy().read_only();
    };
    gemm.a = readable(gemm.a, gemm.m, true);
    gemm.b = readable(gemm.b.transposed(), gemm.n, false).transposed();
    return gemm;
}

} // namespace

// The kernel's coordinates are 32-bit, and run a little past the ends.
template <class T>
bool WgmmaGemm<T>::takes(const Gemm<T> &gemm, const tilemark_device &device) {
    constexpr int LARGEST = 1 << 29;
    return device.architecture == 90 && device.shared_bytes >= WGMMA_SHARED_BYTES && !gemm.empty() &&
           gemm.k > 0 && greatest(greatest(gemm.m, gemm.n), gemm.k) <= LARGEST &&
           wgmma_tile_count(gemm, 1) <= LARGEST;
}

template <class T>
double WgmmaGemm<T>::time_us(const Gemm<T> &gemm, const tilemark_device &device) {
    double realigning_us = 0;
    with_readable_operands(gemm, nullptr, [&](const Realignment<T> &job) {
        realigning_us +=
            REALIGNING_US + REALIGNING_MEMORY_FACTOR * memory_us(static_cast<double>(job.bytes()), device);
    });
    const double steps = std::ceil(1.0 * gemm.k * sizeof(T) / 128);
    const double tile_us = STEP_US * steps + (writable_in_boxes(gemm) ? BOXED_RESULT_US : DIRECT_RESULT_US);
    const double turns =
        std::ceil(wgmma_tile_count(gemm, blocks_per_cluster(gemm, device)) / device.multiprocessors);
    return LAUNCH_US + START_US + realigning_us +
           overlapped(turns * tile_us, memory_us(gemm_bytes(gemm), device));
}

template <class T>
size_t WgmmaGemm<T>::workspace(const Gemm<T> &gemm, const tilemark_device & /*device*/) {
    size_t bytes = 0;
    with_readable_operands(gemm, nullptr, [&](const Realignment<T> &job) { bytes += job.bytes(); });
    return bytes;
}

template <class T>
const char *WgmmaGemm<T>::run(const tilemark_call &call, const Gemm<T> &gemm) {
    const char *failure = nullptr;
    const Gemm<T> readable =
        with_readable_operands(gemm, static_cast<char *>(call.workspace), [&](const Realignment<T> &job) {
            failure = failure ? failure : run_realignment(call, job);
        });
    return failure ? failure : run_wgmma(call, readable);
}

template <class T>
void WgmmaGemm<T>::describe(const Gemm<T> &gemm, tilemark_choice *choice) {
    bool realigned = false;
    with_readable_operands(gemm, nullptr, [&](const Realignment<T> &) { realigned = true; });
    std::snprintf(choice->kernel, sizeof choice->kernel, "tensor %dx%d%s", WGMMA_ROWS, WGMMA_COLUMNS,
                  realigned ? ", realigned" : "");
    choice->arithmetic = NARROW_ARITHMETIC<T>;
}

template struct WgmmaGemm<Tf32>;
template struct WgmmaGemm<Half>;
template struct WgmmaGemm<BFloat>;

} // namespace tilemark
