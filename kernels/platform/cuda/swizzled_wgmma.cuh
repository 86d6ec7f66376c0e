// The wgmma products that read what TMA has loaded. emulator/swizzled_wgmma.cuh models them on a CPU.
#pragma once

#include "hopper.cuh"
#include "platform/tma_matrix.cuh"

namespace tilemark {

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
};

// The instruction names each accumulator, so these spell them out for each width. The other operands pose as
// outputs too, which gives them the first numbers whatever the width.
// clang-format off
#define FOUR(kind, of, i) kind(of[i]), kind(of[i + 1]), kind(of[i + 2]), kind(of[i + 3])
#define EIGHT(kind, of, i) FOUR(kind, of, i), FOUR(kind, of, i + 4)
#define SIXTEEN(kind, of, i) EIGHT(kind, of, i), EIGHT(kind, of, i + 8)
#define SUMS_8(kind) FOUR(kind, d, 0)
#define SUMS_16(kind) SUMS_8(kind), FOUR(kind, d, 4)
#define SUMS_32(kind) SUMS_16(kind), EIGHT(kind, d, 8)
#define SUMS_64(kind) SUMS_32(kind), SIXTEEN(kind, d, 16)
#define SUMS_96(kind) SUMS_64(kind), SIXTEEN(kind, d, 32)
#define SUMS_128(kind) SUMS_96(kind), SIXTEEN(kind, d, 48)
#define SUMS_160(kind) SUMS_128(kind), SIXTEEN(kind, d, 64)
#define SUMS_192(kind) SUMS_160(kind), SIXTEEN(kind, d, 80)
#define SUMS_224(kind) SUMS_192(kind), SIXTEEN(kind, d, 96)
#define SUMS_256(kind) SUMS_224(kind), SIXTEEN(kind, d, 112)
#define NAMES_8 "%19,%20,%21,%22"
#define NAMES_16 NAMES_8 ",%23,%24,%25,%26"
#define NAMES_32 NAMES_16 ",%27,%28,%29,%30,%31,%32,%33,%34"
#define NAMES_64 NAMES_32 ",%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,%48,%49,%50"
#define NAMES_96 NAMES_64 ",%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63,%64,%65,%66"
#define NAMES_128 NAMES_96 ",%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,%80,%81,%82"
#define NAMES_160 NAMES_128 ",%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95,%96,%97,%98"
#define NAMES_192 NAMES_160 ",%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111,%112,%113,%114"
#define NAMES_224 NAMES_192 ",%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127,%128,%129,%130"
#define NAMES_256 NAMES_224 ",%131,%132,%133,%134,%135,%136,%137,%138,%139,%140,%141,%142,%143,%144,%145,%146"

// Four products use up a box. Between them a descriptor moves on by 32 bytes along k, or by 16 columns.
#define ALONG "2"
#define ACROSS "128"
#define QUARTER(width, NAMES, types, first, a_operand, rest)                                                 \
    " wgmma.mma_async.sync.aligned.m64n" #width types " {" NAMES "}, " a_operand ", b, " first rest ";"
#define ADVANCE(a_step, b_step) " add.s64 a, a, " a_step "; add.s64 b, b, " b_step ";"
#define STEP(width, SUMS, NAMES, kind, types, rest, advance, a0, a1, a2, a3)                                 \
    asm volatile("{.reg .pred accumulate; .reg .b64 a, b;"                                                   \
                 " setp.ne.b32 accumulate, %0, 0; mov.b64 a, %1; mov.b64 b, %2;"                             \
                 QUARTER(width, NAMES, types, "accumulate", a0, rest) advance                                \
                 QUARTER(width, NAMES, types, "1", a1, rest) advance                                         \
                 QUARTER(width, NAMES, types, "1", a2, rest) advance                                         \
                 QUARTER(width, NAMES, types, "1", a3, rest) "}"                                             \
                 : "+r"(accumulate), "+l"(a), "+l"(b), SIXTEEN("+r", rows, 0), SUMS(kind))
#define SHARED(kind, types, rest, a_step, b_step, ...)                                                       \
    STEP(__VA_ARGS__, kind, types, rest, ADVANCE(a_step, b_step), "a", "a", "a", "a")
#define EITHER_WAY(types, ...)                                                                               \
    if constexpr (A_ALONG_K && B_ALONG_K) SHARED("+f", types, ", 1, 1, 0, 0", ALONG, ALONG, __VA_ARGS__);    \
    else if constexpr (A_ALONG_K) SHARED("+f", types, ", 1, 1, 0, 1", ALONG, ACROSS, __VA_ARGS__);           \
    else if constexpr (B_ALONG_K) SHARED("+f", types, ", 1, 1, 1, 0", ACROSS, ALONG, __VA_ARGS__);           \
    else SHARED("+f", types, ", 1, 1, 1, 1", ACROSS, ACROSS, __VA_ARGS__)
#define ANY_FORMAT(...)                                                                                      \
    if constexpr (std::is_same_v<T, Half>) { EITHER_WAY("k16.f32.f16.f16", __VA_ARGS__); }                   \
    else if constexpr (std::is_same_v<T, BFloat>) { EITHER_WAY("k16.f32.bf16.bf16", __VA_ARGS__); }          \
    else if constexpr (std::is_same_v<T, E4m3>) SHARED("+f", "k32.f32.e4m3.e4m3", ", 1, 1", ALONG, ALONG, __VA_ARGS__); \
    else if constexpr (std::is_same_v<T, E5m2>) SHARED("+f", "k32.f32.e5m2.e5m2", ", 1, 1", ALONG, ALONG, __VA_ARGS__); \
    else if constexpr (std::is_same_v<T, Int8>) SHARED("+r", "k32.s32.s8.s8", "", ALONG, ALONG, __VA_ARGS__); \
    else if constexpr (A_ALONG_K) SHARED("+f", "k8.f32.tf32.tf32", ", 1, 1", ALONG, ALONG, __VA_ARGS__);     \
    else STEP(__VA_ARGS__, "+f", "k8.f32.tf32.tf32", ", 1, 1", ADVANCE(ALONG, ALONG), "{%3, %4, %5, %6}",    \
              "{%7, %8, %9, %10}", "{%11, %12, %13, %14}", "{%15, %16, %17, %18}")

template <class T, int LINES, bool A_ALONG_K, bool B_ALONG_K, class Sum>
__device__ __forceinline__ void start_step(Sum *d, uint64_t a, uint32_t (&rows)[16], uint64_t b, int accumulate) {
    static_assert(sizeof(T) == 2 || B_ALONG_K);
    if constexpr (LINES == 8) { ANY_FORMAT(8, SUMS_8, NAMES_8); }
    else if constexpr (LINES == 16) { ANY_FORMAT(16, SUMS_16, NAMES_16); }
    else if constexpr (LINES == 32) { ANY_FORMAT(32, SUMS_32, NAMES_32); }
    else if constexpr (LINES == 64) { ANY_FORMAT(64, SUMS_64, NAMES_64); }
    else if constexpr (LINES == 96) { ANY_FORMAT(96, SUMS_96, NAMES_96); }
    else if constexpr (LINES == 128) { ANY_FORMAT(128, SUMS_128, NAMES_128); }
    else if constexpr (LINES == 160) { ANY_FORMAT(160, SUMS_160, NAMES_160); }
    else if constexpr (LINES == 192) { ANY_FORMAT(192, SUMS_192, NAMES_192); }
    else if constexpr (LINES == 224) { ANY_FORMAT(224, SUMS_224, NAMES_224); }
    else if constexpr (LINES == 256) { ANY_FORMAT(256, SUMS_256, NAMES_256); }
    else static_assert(LINES < 0, "this width needs its lines above");
}
// clang-format on

// A warpgroup starts D = A B^T (+ D), for 64 lines of A and that many of B, over a box's depth. D is laid out
// as for wgmma_f16. FP8's sums keep about 14 bits.
template <class T, int LINES, bool A_ALONG_K, bool B_ALONG_K, class Sum>
__device__ __forceinline__ void wgmma_swizzled(Sum *d, SwizzledOperand<A_ALONG_K> a,
                                               SwizzledOperand<B_ALONG_K> b, bool accumulate) {
    static_assert(sizeof(T) == 2 || A_ALONG_K);
    uint32_t unused[16] = {};
    wgmma_fence();
    start_step<T, LINES, A_ALONG_K, B_ALONG_K>(d, a.descriptor, unused, b.descriptor, accumulate);
}

// The same in TF32, with each warp's 16 lines of A in registers, as for mma_tf32 on each 8 of k.
template <int LINES>
__device__ __forceinline__ void wgmma_swizzled(float *d, const float (&a)[4][4], SwizzledOperand<true> b,
                                               bool accumulate) {
    uint32_t rows[16];
    memcpy(rows, a, sizeof rows);
    pin_registers(rows);
    wgmma_fence();
    start_step<Tf32, LINES, false, true>(d, 0, rows, b.descriptor, accumulate);
}

#undef ANY_FORMAT
#undef EITHER_WAY
#undef SHARED
#undef STEP
#undef ADVANCE
#undef QUARTER
#undef ACROSS
#undef ALONG
#undef SIXTEEN
#undef EIGHT
#undef FOUR

} // namespace tilemark
