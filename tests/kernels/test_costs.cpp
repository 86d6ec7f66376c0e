// What the cost models must agree with the launches about.
#include "platform.cuh"

#include "tensor/wgmma_plan.cuh"

#include <csetjmp>
#include <cstdarg>

extern "C" {
#include <cmocka.h>
}

namespace {

using namespace tilemark;

constexpr tilemark_device H100{TILEMARK_CUDA, 90, 132, 227 << 10, 50 << 20};

Gemm<Tf32> aligned_gemm(int m, int n, int k) {
    constexpr int64_t PITCH = 8192;
    return {{nullptr, 1, PITCH}, {nullptr, 1, PITCH}, {nullptr, 1, PITCH}, m, n, k, 1, 1};
}

// 33 x 16 tiles would fill four waves exactly, but pairs make them 34 x 16.
void the_idle_half_of_a_pair_is_paid_for(void ** /*state*/) {
    const auto time_us = [](int m) { return WgmmaGemm<Tf32>::time_us(aligned_gemm(m, 4096, 4096), H100); };
    assert_true(time_us(33 * 128) > 1.2 * time_us(32 * 128));
    assert_true(time_us(33 * 128) > 0.99 * time_us(34 * 128));
}

} // namespace

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(the_idle_half_of_a_pair_is_paid_for)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
