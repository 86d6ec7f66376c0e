// Decides where a call runs, runs it if that is on our kernels, and counts it.
#include "route.h"

#include "../arguments.h"
#include "../forecast.h"
#include "core/formats.h"
#include "counting.h"
#include "cublas_time.h"
#include "workspace.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// A plan's predicted time is off by about a tenth, and the fixed costs of a call by a microsecond or two.
static const double LEAST_EXPECTED_GAIN = 1.1, LEAST_SAVING_US = 2;

enum { REMEMBERED_DECISIONS = 512 };

static struct {
    bool takes_none, takes_all;
    const driver *cuda; // NULL unless all that follows is there.
    __typeof__(&tilemark_private_forecast) forecast;
    __typeof__(&tilemark_run_sized) run;
    pthread_key_t decisions;
} layer;

// libtilemark brings the kernels, a CUDA runtime and the C++ library, so only a process that needs it loads
// it.
static void start(void) {
    const char *take = getenv(TAKE_VARIABLE);
    layer.takes_none = take && strcmp(take, "none") == 0;
    layer.takes_all = take && strcmp(take, "all") == 0;
    if (layer.takes_none)
        return;
    void *library = dlopen("libtilemark.so.1", RTLD_LAZY | RTLD_LOCAL);
    layer.forecast = library ? dlsym(library, "tilemark_private_forecast") : NULL;
    layer.run = layer.forecast ? dlsym(library, "tilemark_run_sized") : NULL;
    if (!layer.run)
        note_failure(dlerror());
    else if (pthread_key_create(&layer.decisions, free))
        note_failure("the program has used up its keys for thread-specific data");
    else if (!(layer.cuda = loaded_driver()))
        note_failure("the program has loaded no driver for CUDA 12 or later");
}

typedef struct decision {
    uint64_t key;
    size_t workspace_bytes;
    fate outcome;
} decision;

// The thread's place for a key, or NULL. A thread-local array would come out of the stack of every thread in
// every process, and a small stack has no room for it.
static decision *place_for(uint64_t key) {
    decision *table = pthread_getspecific(layer.decisions);
    if (!table && (table = calloc(REMEMBERED_DECISIONS, sizeof *table)) &&
        pthread_setspecific(layer.decisions, table)) {
        free(table);
        return NULL;
    }
    return table ? &table[key % REMEMBERED_DECISIONS] : NULL;
}

static decision decide(const tilemark_problem *problem) {
    tilemark_context context = {0};
    double ours_us = 0;
    if (layer.forecast(&context, problem, sizeof *problem, &ours_us)) {
        note_failure(context.message);
        return (decision){.outcome = PASSED_NO_KERNELS};
    }
    const double theirs_us = cublas_time_us(layer.cuda, problem);
    const bool is_faster = LEAST_EXPECTED_GAIN * ours_us + LEAST_SAVING_US < theirs_us;
    const fate outcome = layer.takes_all || is_faster ? TAKEN
                         : isnan(theirs_us)           ? PASSED_UNKNOWN_GPU
                                                      : PASSED_NOT_FASTER;
    return (decision){.workspace_bytes = context.needed_bytes, .outcome = outcome};
}

static fate run(const call *self, size_t workspace_bytes) {
    const workspace scratch =
        workspace_bytes ? borrow_workspace(layer.cuda, self->stream, workspace_bytes) : (workspace){0};
    if (workspace_bytes && !scratch.memory)
        return PASSED_NO_MEMORY;
    tilemark_context context = {
        .stream = self->stream, .workspace = scratch.memory, .workspace_bytes = workspace_bytes};
    const tilemark_problem *problem = &self->problem;
    const tilemark_status status = layer.run(&context, problem, sizeof *problem);
    return_workspace(layer.cuda, self->stream, scratch);
    if (status == TILEMARK_SUCCESS)
        return TAKEN;
    note_failure(context.message);
    // After a failed launch the result may be partly written, and cuBLAS can only redo a call that does not
    // read it.
    const bool reads_result =
        problem->op == TILEMARK_TRSM || !rounds_to_zero(problem->precision, problem->beta);
    return status == TILEMARK_DEVICE_FAILED && reads_result ? FAILED_TO_LAUNCH : PASSED_NO_KERNELS;
}

static bool is_sound(const tilemark_problem *problem) {
    return !fault_in_problem(problem) && !missing_operand(problem);
}

// BLAS forbids it, but a program may rely on the order in which cuBLAS's kernel reads and writes.
static bool overwrites_an_input(const tilemark_problem *p) {
    return p->op == TILEMARK_GEMM ? p->c == p->a || p->c == p->b : p->b == p->a;
}

// While any thread captures a graph, the driver forbids allocating unless the thread says that it knows
// better.
static fate try_our_kernels(const call *self) {
    const uint64_t key = call_key(self, current_context(layer.cuda));
    decision *known = place_for(key);
    if (!known)
        return PASSED_NO_MEMORY;
    if (known->key == key && known->outcome != TAKEN)
        return known->outcome;
    if (!is_sound(&self->problem) || overwrites_an_input(&self->problem))
        return PASSED_BAD_ARGUMENT;
    int capture_mode = NV_CAPTURE_MODE_RELAXED;
    const bool is_relaxed = !layer.cuda->exchange_capture_mode(&capture_mode);
    if (known->key != key) {
        *known = decide(&self->problem);
        // A thread's first call gives it a context.
        known->key = call_key(self, current_context(layer.cuda));
    }
    const fate outcome = known->outcome == TAKEN ? run(self, known->workspace_bytes) : known->outcome;
    if (is_relaxed)
        layer.cuda->exchange_capture_mode(&capture_mode);
    return outcome;
}

int route(call *self) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    tilemark_problem *problem = &self->problem;
    if (problem->m == 0 || problem->n == 0 || problem->batch == 0)
        pass_on(self, PASSED_EMPTY);
    if (problem->batch == 1)
        problem->stride_a = problem->stride_b = problem->stride_c = 0;
    if (!layer.cuda)
        pass_on(self, layer.takes_none ? PASSED_ON_REQUEST : PASSED_NO_KERNELS);

    if (self->outcome == TAKEN)
        self->outcome = try_our_kernels(self);
    else if (self->outcome < FIRST_FATE_WITHOUT_CASE && !(self->guesses & GUESSED_STRIDES) &&
             !is_sound(problem))
        self->outcome = PASSED_BAD_ARGUMENT;
    count_call(self);
    return self->outcome == TAKEN              ? NV_SUCCESS
           : self->outcome == FAILED_TO_LAUNCH ? NV_EXECUTION_FAILED
                                               : FOR_CUBLAS;
}
