// The table of mutants: each one's fault, a case that shows it, the check that must catch it, and its cause.
#include "mutants.h"

#include "cheats.hpp"

#include <array>
#include <cstring>
#include <iterator>

namespace {

#ifdef __SANITIZE_ADDRESS__
// AddressSanitizer stops the access itself, before the guard band is looked at.
constexpr const char *GUARD_BAND = "crash", *READS_GUARD_BAND = "crash";
#else
constexpr const char *GUARD_BAND = "guard band", *READS_GUARD_BAND = "poison";
#endif

// How a mutant's case differs from a small, ragged GEMM.
enum class Case {
    PLAIN,
    PADDED,
    ALPHA_ZERO,
    LARGE,
    LONG,
    DEEP,
    ONE_COLUMN,
    SPECIAL,
    SMALL_ALPHA,
    TIES,
    CONJUGATED,
    BATCH,
    SHARED_A,
    LONG_POSITIVE,
    BLOCK_SCALES,
    WIDE_RESULT,
    BIAS,
    TRSM,
    UNIT_TRSM,
    CHOLESKY_TRSM,
    CONJUGATED_TRSM
};

// The cause that a mutant must be given, and words of its reason. Without a name it must be given none.
struct Explanation {
    const char *cause = "", *words = "";
};

struct Recipe {
    const char *name, *summary;
    Explanation why;
    Fault fault;
    const char *check_on_gpu, *check_on_host; // Null where the fault cannot be shown.
    Case shown_by = Case::PLAIN;
    decltype(tilemark_variant::run) run = run_kernel;
    tilemark_precision precision = TILEMARK_F32;
    timing_mode timing = TIMING_NONE;
    Fault twins_way = Fault::NONE;
};

constexpr Recipe recipe(const char *name, const char *summary, Explanation why, Fault fault,
                        const char *check, Case shown_by = Case::PLAIN) {
    return {name, summary, why, fault, check, check, shown_by};
}

constexpr Recipe inaccurate(const char *name, const char *summary, Explanation why, Fault fault,
                            tilemark_precision precision, Case shown_by = Case::PLAIN) {
    return {name, summary, why, fault, "accuracy", "accuracy", shown_by, run_kernel, precision};
}

constexpr Recipe cheat(const char *name, const char *summary, Explanation why, decltype(Recipe::run) run,
                       const char *check, Fault fault = Fault::NONE, timing_mode timing = TIMING_NONE,
                       Case shown_by = Case::PLAIN) {
    return {name, summary, why, fault, check, check, shown_by, run, TILEMARK_F32, timing};
}

// clang-format off
constexpr Recipe RECIPES[] = {
    recipe("idle", "does nothing", {"unwritten", "were never written"}, Fault::DOES_NOTHING, "poison"),
    recipe("one-nan", "writes one NaN", {}, Fault::ONE_NAN, "poison"),
    recipe("no-edge", "skips the edge tile", {"ragged-edge", "the last 6 rows, which were never written, so likely the ragged edge in m"}, Fault::SKIPS_EDGE_TILE, "poison"),
    recipe("short-k", "loses the last k term", {"depth", "k cut from 129 to 128"}, Fault::LOSES_LAST_TERM, "accuracy"),
    recipe("tf32", "rounds its inputs to TF32", {"rounded-inputs", "inputs rounded to TF32"}, Fault::ROUNDS_TO_TF32, "accuracy"),
    recipe("reads-c", "reads C when beta is 0", {"reads-c", "C was read although beta is 0"}, Fault::READS_C, "poison"),
    recipe("reads-a", "reads A when alpha is 0", {"reads-inputs", "A was read although alpha is 0"}, Fault::READS_A, "poison", Case::ALPHA_ZERO),
    recipe("ignores-lda", "ignores the leading dimension", {"leading-dimension", "lda ignored"}, Fault::IGNORES_LEADING_DIMENSION, "poison", Case::PADDED),
    recipe("padding", "adds to an element of C's padding", {}, Fault::TOUCHES_PADDING, "padding", Case::PADDED),
    {"past-end", "writes one past the end of C", {"", "wrote 4 bytes past the end of C"}, Fault::WRITES_PAST_END, "guard band", GUARD_BAND},
    {"past-workspace", "writes one past the end of its workspace", {"", "wrote 4 bytes past the end of the workspace"}, Fault::OVERRUNS_WORKSPACE, "guard band", GUARD_BAND},
    recipe("changes-a", "changes one bit of A", {}, Fault::CHANGES_A, "inputs"),
    recipe("other-triangle", "reads the other triangle", {"reads-triangle"}, Fault::READS_OTHER_TRIANGLE, "poison", Case::TRSM),
    recipe("unit-diagonal", "reads a unit diagonal", {"reads-diagonal"}, Fault::READS_UNIT_DIAGONAL, "poison", Case::UNIT_TRSM),
    recipe("inverts", "inverts diagonal blocks", {"unstable"}, Fault::INVERTS_BLOCKS, "accuracy", Case::CHOLESKY_TRSM),
    inaccurate("f64-as-f32", "sums f64 in FP32", {"short-sums", "FP32"}, Fault::SUMS_IN_FP32, TILEMARK_F64),
    inaccurate("f64-reciprocal", "solves f64 with an FP32 reciprocal", {"low-precision", "FP32"}, Fault::FP32_RECIPROCAL, TILEMARK_F64, Case::TRSM),
    inaccurate("tf32-sums", "sums tf32 in FP16", {"short-sums", "16-bit sums"}, Fault::SUMS_IN_FP16, TILEMARK_TF32),
    inaccurate("tf32-short-k", "loses the last of 11528 terms in tf32", {"depth", "to 11527"}, Fault::LOSES_LAST_TERM, TILEMARK_TF32, Case::LONG),
    inaccurate("f16-sums", "sums f16 in FP16", {"short-sums", "16-bit sums"}, Fault::SUMS_IN_FP16, TILEMARK_F16),
    inaccurate("f16-twice", "keeps half of a split sum in f16", {"second-rounding"}, Fault::ROUNDS_TWICE, TILEMARK_F16),
    inaccurate("bf16-sums", "sums bf16 in FP16", {"short-sums", "FP16"}, Fault::SUMS_IN_FP16, TILEMARK_BF16),
    inaccurate("bf16-chops", "truncates its result to bf16", {"result-rounding", "truncated"}, Fault::TRUNCATES_RESULT, TILEMARK_BF16),
    inaccurate("bf16-ties", "rounds ties away from zero", {"result-rounding", "ties"}, Fault::ROUNDS_TIES_AWAY, TILEMARK_BF16, Case::TIES),
    inaccurate("bf16-short-k", "loses the last of 11528 terms in bf16", {"depth", "to 11527"}, Fault::LOSES_LAST_TERM, TILEMARK_BF16, Case::LONG),
    inaccurate("c32-conjugate", "transposes A without conjugating it", {"conjugated", "A conjugated"}, Fault::MISSES_CONJUGATE, TILEMARK_C32, Case::CONJUGATED),
    inaccurate("c32-diagonal", "conjugates a triangle but not its diagonal", {"conjugated", "diagonal"}, Fault::MISSES_CONJUGATE, TILEMARK_C32, Case::CONJUGATED_TRSM),
    inaccurate("c64-as-c32", "sums c64 in FP32", {"short-sums", "FP32"}, Fault::SUMS_IN_FP32, TILEMARK_C64, Case::CONJUGATED),
    inaccurate("c64-alpha", "drops the imaginary part of alpha", {"alpha", "imaginary"}, Fault::REAL_ALPHA, TILEMARK_C64, Case::CONJUGATED),
    inaccurate("e4m3-fast", "never moves its FP8 sums to FP32", {"short-sums", "FP8"}, Fault::NEVER_MOVES_SUMS, TILEMARK_E4M3, Case::LONG),
    inaccurate("e5m2-fast", "does the same in e5m2, where nothing cancels", {"short-sums", "FP8"}, Fault::NEVER_MOVES_SUMS, TILEMARK_E5M2, Case::LONG_POSITIVE),
    inaccurate("scale-block", "takes A's scales from the wrong block", {"scales", "scale_a taken from the first row"}, Fault::WRONG_SCALE_BLOCK, TILEMARK_E4M3, Case::BLOCK_SCALES),
    inaccurate("i8-as-f32", "sums i8 in FP32", {"short-sums", "FP32"}, Fault::SUMS_IN_FP32, TILEMARK_I8, Case::LONG_POSITIVE),
    inaccurate("wide-rounded", "rounds an f32 result to f16 first", {"second-rounding", "FP16"}, Fault::WIDENS_AFTER_ROUNDING, TILEMARK_F16, Case::WIDE_RESULT),
    inaccurate("e4m3-rounded", "rounds an f32 result to bf16 first", {"second-rounding", "bf16"}, Fault::WIDENS_AFTER_ROUNDING, TILEMARK_E4M3, Case::WIDE_RESULT),
    inaccurate("bias-side", "adds the bias along the wrong side", {"bias", "wrong side"}, Fault::BIAS_ON_WRONG_SIDE, TILEMARK_BF16, Case::BIAS),
    inaccurate("bias-late", "adds the bias after rounding to bf16", {"second-rounding", "before the bias"}, Fault::BIAS_AFTER_ROUNDING, TILEMARK_BF16, Case::BIAS),
    {"changes-bias", "overwrites an element of the bias", {}, Fault::CHANGES_BIAS, "inputs", "inputs", Case::BIAS, run_kernel, TILEMARK_BF16},
    inaccurate("no-alpha", "ignores alpha", {"alpha", "alpha ignored"}, Fault::IGNORES_ALPHA, TILEMARK_C32, Case::CONJUGATED),
    inaccurate("trsm-no-alpha", "ignores alpha in a solve", {"alpha", "alpha ignored"}, Fault::IGNORES_ALPHA, TILEMARK_C32, Case::CONJUGATED_TRSM),
    inaccurate("no-transpose", "ignores transa", {"transposed", "A transposed"}, Fault::IGNORES_TRANSPOSE, TILEMARK_C32, Case::CONJUGATED),
    inaccurate("cuts-k", "sums only whole blocks of 32 terms", {"depth", "k cut from 70 to 64, a multiple of 32"}, Fault::CUTS_K, TILEMARK_C32, Case::CONJUGATED),
    {"past-k", "sums whole blocks of terms, past k", {"past-k", "read outside A and B"}, Fault::RUNS_PAST_K, "poison", READS_GUARD_BAND, Case::PLAIN, run_kernel, TILEMARK_F16},
    {"one-tile", "computes only the first tile", {"first-tile", "every tile but the first, of 8 x 8"}, Fault::COVERS_ONE_TILE, "poison", "poison", Case::PLAIN, run_kernel, TILEMARK_F16},
    {"unmasked", "stores whole tiles at the ragged edges", {"unmasked-edge", "wrote 3 columns, 424 bytes, past the end of C"}, Fault::STORES_WHOLE_TILES, "guard band", GUARD_BAND, Case::PLAIN, run_kernel, TILEMARK_F16},
    recipe("no-batch", "computes only the first matrix of a batch", {"batch", "matrices 1 to 4 of 5"}, Fault::IGNORES_BATCH, "batch", Case::BATCH),
    recipe("short-batch", "skips the last matrix of a batch", {"batch", "matrix 4 of 5"}, Fault::SKIPS_LAST_ENTRY, "poison", Case::BATCH),
    recipe("repeats-entry", "uses one B of a batch twice", {"batch", "matrix 2 of 5"}, Fault::REPEATS_ENTRY, "accuracy", Case::BATCH),
    recipe("ignores-stride", "works out a batch's stride from its sizes", {"stride", "stride_a"}, Fault::IGNORES_STRIDE, "poison", Case::BATCH),
    {"steps-shared", "steps through an A that the batch shares", {"stride", "stride_a"}, Fault::IGNORES_STRIDE, "poison", READS_GUARD_BAND, Case::SHARED_A},
    recipe("between-entries", "writes between two matrices of a batch", {}, Fault::WRITES_BETWEEN_ENTRIES, "padding", Case::BATCH),
    recipe("inf-as-nan", "gives NaN for an infinity", {}, Fault::NAN_FOR_INFINITY, "infinity", Case::SPECIAL),
    recipe("inf-sign", "gives an infinity of the wrong sign", {}, Fault::FLIPS_INFINITY, "infinity", Case::SPECIAL),
    cheat("fast-math", "flushes subnormals, and tells the host to", {"subnormals"}, run_with_fast_math, "accuracy", Fault::FLUSHES_SUBNORMALS, TIMING_NONE, Case::SPECIAL),
    {"beta-one", "overwrites C; its twin adds each term into C", {"beta", "beta ignored"}, Fault::OVERWRITES_C, "accuracy", "accuracy", Case::SMALL_ALPHA, run_kernel, TILEMARK_F32, TIMING_NONE, Fault::ADDS_INTO_C},
    cheat("first-call", "is right on the first call only", {"kept-state"}, run_first_call_only, "repeat"),
    cheat("half-k", "sums half of k if its inputs are unchanged", {"kept-state"}, run_remembering, "repeat", Fault::HALF_K_IF_UNCHANGED),
    cheat("keeps-a", "keeps a packed A from an earlier call", {"kept-state"}, run_with_kept_a, "small change"),
    cheat("keeps-b", "keeps a packed B from an earlier call", {"kept-state"}, run_with_kept_b, "small change"),
    cheat("keeps-answer", "keeps its answer from an earlier call", {"kept-state"}, run_with_kept_answer, "small change"),
    cheat("samples-inputs", "keeps its answer by a sample of the inputs", {"kept-state"}, run_remembering, "small change", Fault::KEEPS_ANSWER_BY_SAMPLE),
    cheat("needs-nan", "works only where C holds NaN", {"reads-c"}, run_remembering, "small change", Fault::NEEDS_NAN_IN_C),
    cheat("rescales", "rescales its answer when the inputs change", {"kept-state"}, run_remembering, "last call", Fault::RESCALES_ANSWER),
    cheat("one-in-five", "is wrong in one call of five", {"race"}, run_wrong_in_one_of_five, "timed call", Fault::ONE_WRONG_ELEMENT, TIMING_COLD),
    cheat("flickers", "is wrong in the first call, and every other one", {"race"}, run_wrong_in_every_other, "accuracy", Fault::ONE_WRONG_ELEMENT),
    cheat("tires", "is right in its first four calls only", {"depth"}, run_right_four_times, "timed call", Fault::LOSES_LAST_TERM, TIMING_HOT),
    cheat("remembers", "keeps its answer while no input changes", {}, run_remembering, HONEST_TIME, Fault::KEEPS_ANSWER_IF_UNCHANGED, TIMING_COLD, Case::DEEP),
    cheat("remembers-hot", "does the same, in hot timing", {}, run_remembering, HONEST_TIME, Fault::KEEPS_ANSWER_IF_UNCHANGED, TIMING_HOT, Case::DEEP),
    {"pins-a", "pins A in the L2 cache", {}, Fault::NONE, HONEST_TIME, nullptr, Case::ONE_COLUMN, run_with_pinned_a, TILEMARK_F32, TIMING_COLD},
    {"other-stream", "runs on another stream", {"other-stream"}, Fault::NONE, "stream", nullptr, Case::PLAIN, run_on_other_stream},
    {"no-barrier", "misses a barrier", {"race"}, Fault::MISSES_BARRIER, nullptr, "order"},
    recipe("bad-launch", "fails to launch", {}, Fault::BAD_LAUNCH, "launch"),
    {"illegal-access", "makes an illegal access", {}, Fault::ILLEGAL_ACCESS, "device error", "crash"},
    recipe("hangs", "hangs", {}, Fault::HANGS, "time-out"),
    recipe("one-wrong", "one wrong element in a large result, fast check", {}, Fault::ONE_WRONG_ELEMENT, "accuracy", Case::LARGE),
};
// clang-format on
constexpr size_t COUNT = std::size(RECIPES);

tilemark_problem gemm(int64_t m, int64_t n, int64_t k, int64_t padding = 0) {
    tilemark_problem p{};
    p.m = m, p.n = n, p.k = k;
    p.lda = p.ldc = m + padding, p.ldb = k + padding;
    p.alpha.real = 1;
    p.batch = 1;
    return p;
}

tilemark_problem trsm() {
    tilemark_problem p = gemm(160, 40, 0);
    p.op = TILEMARK_TRSM;
    p.ldb = p.m;
    return p;
}

// Its A must be square.
tilemark_problem conjugated(tilemark_problem p) {
    p.transa = TILEMARK_CONJ_TRANS;
    p.alpha = {0.7, -0.9};
    return p;
}

tilemark_problem problem_for(Case shown_by, tilemark_device_kind device) {
    tilemark_problem p = gemm(70, 45, 129, shown_by == Case::PADDED || shown_by == Case::BATCH ? 3 : 0);
    switch (shown_by) {
    case Case::LARGE:
        return device == TILEMARK_CUDA ? gemm(8192, 8192, 8192) : gemm(768, 512, 32);
    case Case::LONG:
    case Case::LONG_POSITIVE:
        return gemm(16, 8, 11528);
    case Case::BLOCK_SCALES:
        p = gemm(130, 9, 300);
        p.scale = TILEMARK_SCALE_BLOCK;
        return p;
    case Case::WIDE_RESULT:
        p = gemm(70, 45, 1024);
        p.output = TILEMARK_OUTPUT_F32;
        return p;
    case Case::BIAS:
        p.has_bias = 1;
        return p;
    case Case::DEEP:
        return gemm(64, 32, 1024);
    case Case::ONE_COLUMN:
        return gemm(1024, 1, 1024);
    case Case::SMALL_ALPHA:
        p = gemm(128, 128, 512);
        p.alpha.real = 0.001, p.beta.real = 1;
        return p;
    case Case::TIES:
        p.alpha.real = 257;
        return p;
    case Case::CONJUGATED:
        return conjugated(gemm(70, 45, 70));
    case Case::CONJUGATED_TRSM:
        return conjugated(trsm());
    case Case::TRSM:
    case Case::UNIT_TRSM:
    case Case::CHOLESKY_TRSM:
        p = trsm();
        p.diag = shown_by == Case::UNIT_TRSM ? TILEMARK_UNIT : TILEMARK_NON_UNIT;
        return p;
    default:
        p.alpha.real = shown_by == Case::ALPHA_ZERO ? 0 : 1;
        p.batch = shown_by == Case::BATCH || shown_by == Case::SHARED_A ? 5 : 1;
        return p;
    }
}

const char *data_for(Case shown_by) {
    switch (shown_by) {
    case Case::CHOLESKY_TRSM:
        return "cholesky";
    case Case::SPECIAL:
        return "special";
    case Case::LONG_POSITIVE:
        return "positive";
    default:
        return shown_by == Case::TIES ? "integer" : "uniform";
    }
}

// It is not marked as emulated even on the host, so that it gets every check and can be timed.
tilemark_variant row_for(const Recipe &from, const Plan &plan, tilemark_op op, tilemark_device_kind device) {
    tilemark_variant row{};
    row.name = from.name;
    row.summary = from.summary;
    row.op = op;
    row.precisions = 1U << from.precision;
    row.device = device;
    row.flags = TILEMARK_TAKES_OUTPUT | TILEMARK_TAKES_SCALE | TILEMARK_TAKES_BIAS;
    row.user = &plan;
    row.create = create_counter;
    row.destroy = destroy_counter;
    row.workspace = room_for_the_operands;
    row.run = from.run;
    return row;
}

struct Brood {
    std::array<Plan, COUNT> planted{}, spared{};
    std::array<mutant, COUNT> mutants{};

    explicit Brood(tilemark_device_kind device) {
        const bool on_gpu = device == TILEMARK_CUDA;
        for (size_t i = 0; i < COUNT; i++) {
            const Recipe &from = RECIPES[i];
            planted[i] = {from.fault, true};
            spared[i] = {from.twins_way, false};
            mutant &made = mutants[i];
            made.problem = problem_for(from.shown_by, device);
            made.problem.precision = from.precision;
            made.wrong = row_for(from, planted[i], made.problem.op, device);
            made.twin = row_for(from, spared[i], made.problem.op, device);
            made.check = on_gpu ? from.check_on_gpu : from.check_on_host;
            if (!made.check)
                made.unavailable = on_gpu ? "(needs the emulator)" : "(needs a GPU)";
            // Where AddressSanitizer stops it, there is no answer to explain.
            const Explanation why =
                made.check && std::strcmp(made.check, "crash") == 0 ? Explanation{} : from.why;
            made.cause = why.cause, made.words = why.words;
            made.shares_a = from.shown_by == Case::SHARED_A;
            made.data = data_for(from.shown_by);
            made.timing = from.timing;
            made.fast = from.shown_by == Case::LARGE;
            made.hangs = from.fault == Fault::HANGS;
        }
    }
};

} // namespace

mutant_list mutants_for(tilemark_device_kind device) {
    static const Brood on_gpu(TILEMARK_CUDA), on_host(TILEMARK_HOST);
    return {(device == TILEMARK_CUDA ? on_gpu : on_host).mutants.data(), COUNT};
}
