// Right host variants with awkward names and habits.
#include <tilemark.h>

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

// It turns on flushing to zero, as a library that GCC 12 builds with -ffast-math does.
__attribute__((constructor)) static void load(void) {
#ifdef __SSE__
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
    setlocale(LC_ALL, "");
}

static const char *multiply(const tilemark_call *call, tilemark_choice *choice) {
    const tilemark_problem *p = call->problem;
    for (int64_t at = 0; at < p->m * p->n; at++) {
        float sum = 0;
        for (int64_t l = 0; l < p->k; l++)
            sum +=
                ((const float *)p->a)[at % p->m + l * p->lda] * ((const float *)p->b)[l + at / p->m * p->ldb];
        ((float *)p->c)[at] = sum;
    }
    uselocale(LC_GLOBAL_LOCALE);
    snprintf(choice->kernel, sizeof choice->kernel, "%.1f", 0.5);
    return NULL;
}

static const char *chatter(const tilemark_call *call, tilemark_choice *choice) {
    fputs("a call\n", stderr);
    return multiply(call, choice);
}

// Its worker is killed, if it can remove a file named "kill".
static const char *be_killed(const tilemark_call *call, tilemark_choice *choice) {
    if (unlink("kill") == 0)
        kill(getpid(), SIGKILL);
    return multiply(call, choice);
}

static const char *fail_late(const tilemark_call *call, tilemark_choice *choice) {
    static int calls;
    multiply(call, choice);
    *(float *)call->problem->c += ++calls > 3 ? 1 : 0;
    return NULL;
}

static const char *decline_odd(const tilemark_call *call) { return call->problem->m % 2 ? "m is odd" : NULL; }

#define HOST_GEMM                                                                                            \
    .op = TILEMARK_GEMM, .precisions = 1 << TILEMARK_F32, .device = TILEMARK_HOST, .accepts = decline_odd

static const tilemark_variant variants[] = {
    {.name = "gemm<128,64>", HOST_GEMM, .run = multiply},
    {.name = "tile[16]", HOST_GEMM, .run = multiply},
    {.name = "tile1", HOST_GEMM, .run = multiply},
    {.name = "late<1,[2]>,3", HOST_GEMM, .run = fail_late},
    {.name = "chatters", HOST_GEMM, .run = chatter},
    {.name = "killed", HOST_GEMM, .run = be_killed},
};

TILEMARK_PLUGIN(variants)
