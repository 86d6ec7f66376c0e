// A host plug-in whose calls last PACE_US, or what its library says. It takes plain column-major GEMM.
#include <tilemark.h>

#include <chrono>
#include <cstdio>
#include <cstring>
#include <unistd.h>

#ifndef PACE_US
extern "C" int linked_pace_us(void);
#define PACE_US linked_pace_us()
#endif

// The system's loader binds such a static once for the whole process, however many builds define it.
template <class Tag>
struct Shared {
    static int pace_us;
    static long calls;
};
template <class Tag>
int Shared<Tag>::pace_us = PACE_US;
template <class Tag>
long Shared<Tag>::calls = 0;

namespace {

using Build = Shared<int>;

enum { ODD_SIZE = 3 };

// If there is a file named "calls" in the working folder, each call adds a line to it.
void note_call(const tilemark_call *call) {
    if (FILE *log = access("calls", F_OK) == 0 ? std::fopen("calls", "a") : nullptr) {
        std::fprintf(log, "%p %ld %p\n", static_cast<void *>(&Build::calls), ++Build::calls, call->workspace);
        std::fclose(log);
    }
}

const char *multiply(const tilemark_call *call, tilemark_choice *choice) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(Build::pace_us);
    note_call(call);
    std::snprintf(choice->kernel, sizeof choice->kernel, "%s at %d", call->variant->name, Build::pace_us);
    std::memset(call->workspace, 0, call->workspace_bytes);
    const tilemark_problem *p = call->problem;
    const auto *a = static_cast<const float *>(p->a), *b = static_cast<const float *>(p->b);
    for (int64_t at = 0; at < p->m * p->n; at++) {
        double sum = 0;
        for (int64_t l = 0; l < p->k; l++)
            sum += double{a[at % p->m + l * p->lda]} * b[l + at / p->m * p->ldb];
        static_cast<float *>(p->c)[at % p->m + at / p->m * p->ldc] = static_cast<float>(sum);
    }
    // With a file named "spoil" there, the slow build goes wrong while it is being timed.
    static int right_calls = 12;
    if (Build::pace_us > 200 && access("spoil", F_OK) == 0 && right_calls-- <= 0)
        *static_cast<float *>(p->c) += 1;
    while (std::chrono::steady_clock::now() < end) {
    }
    return nullptr;
}

#ifdef CHOOSY
constexpr bool IS_CHOOSY = true;
#else
constexpr bool IS_CHOOSY = false;
#endif

tilemark_variant row_named(const char *name) {
    tilemark_variant row{};
    row.name = name;
    row.precisions = 1 << TILEMARK_F32;
    row.device = TILEMARK_HOST;
    row.accepts = [](const tilemark_call *call) {
        return IS_CHOOSY && call->problem->m == ODD_SIZE ? "takes no odd size" : nullptr;
    };
    row.workspace = [](const tilemark_call *) { return static_cast<size_t>(Build::pace_us); };
    row.run = multiply;
    return row;
}

const tilemark_variant variants[] = {row_named("auto"), row_named(IS_CHOOSY ? "other" : "mine")};

} // namespace

TILEMARK_PLUGIN(variants)
