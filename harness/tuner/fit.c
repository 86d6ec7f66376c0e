// Weighted least squares on the logarithms of the times and of the constants, by damped Gauss-Newton steps.
#include "fit.h"

#include "support/memory.h"
#include "variants/registry.h"

#include <math.h>
#include <string.h>

// LAPACK's solver for a symmetric positive definite system, from OpenBLAS.
void dposv_(const char *uplo, const int *n, const int *nrhs, double *a, const int *lda, double *b,
            const int *ldb, int *info, size_t uplo_length);

enum { STEPS = 40 };
// The model has corners, so slopes are taken over a fair distance, and steps are kept short.
static const double SLOPE_SPAN = 0.02, LONGEST_STEP = 0.3, DAMPING = 0.05;
// Holds a constant near its starting value, where the timings say little about it.
static const double ANCHOR_WEIGHT = 0.002;
// A miss of more than this counts by its size rather than by its square.
static const double ORDINARY_MISS = 0.05;
// Longer cases are fewer, and more of a program's time, so they count for somewhat more.
static const double TYPICAL_US = 15, TIME_EXPONENT = 0.5;
// A miss that all the plans of a case share changes no choice, so this much of it is forgiven.
static const double FORGIVEN_SHARE = 0.9;

typedef struct fitter {
    const timings *all;
    const kernel_set *kernels;
    size_t count;
    double *constants;
    double *normal, *gradient; // The normal equations.
    double *case_slopes;       // The weighted sum of one case's slopes.
    double *slopes, *predicted_us;
} fitter;

static double slope_of(fitter *self, const tilemark_call *call, int place) {
    const double value = self->constants[place];
    self->constants[place] = value * exp(SLOPE_SPAN);
    const double above_us = self->kernels->predict_us(call, self->constants);
    self->constants[place] = value * exp(-SLOPE_SPAN);
    const double below_us = self->kernels->predict_us(call, self->constants);
    self->constants[place] = value;
    return log(above_us / below_us) / (2 * SLOPE_SPAN);
}

static void add_timing(fitter *self, const tilemark_call *call, double miss, double weight) {
    const cost_group group = self->kernels->cost_group_of(call->variant);
    for (size_t i = 0; i < group.constant_count; i++)
        self->slopes[i] = slope_of(self, call, group.constants[i]);
    for (size_t i = 0; i < group.constant_count; i++) {
        const size_t row = (size_t)group.constants[i];
        self->gradient[row] += weight * self->slopes[i] * miss;
        self->case_slopes[row] += weight * self->slopes[i];
        for (size_t j = 0; j < group.constant_count; j++)
            self->normal[row * self->count + (size_t)group.constants[j]] +=
                weight * self->slopes[i] * self->slopes[j];
    }
}

static void forgive_shared_miss(fitter *self, double total_weight, double total_miss) {
    for (size_t i = 0; i < self->count; i++) {
        const double share = FORGIVEN_SHARE * self->case_slopes[i] / total_weight;
        self->gradient[i] -= share * total_miss;
        for (size_t j = 0; share != 0 && j < self->count; j++)
            self->normal[i * self->count + j] -= share * self->case_slopes[j];
    }
}

// A plan matters as far as it is near the best, whether in fact or by the model.
static void add_case(fitter *self, const timed_case *next) {
    double least_predicted_us = INFINITY, total_weight = 0, total_miss = 0;
    for (size_t i = 0; i < next->count; i++) {
        const tilemark_call call = call_for(self->all, next, next->items[i].plan);
        self->predicted_us[i] = self->kernels->predict_us(&call, self->constants);
        least_predicted_us = fmin(least_predicted_us, self->predicted_us[i]);
    }
    memset(self->case_slopes, 0, self->count * sizeof *self->case_slopes);
    const double least_us = fastest_plan(next)->time_us;
    for (size_t i = 0; i < next->count; i++) {
        const double miss = log(next->items[i].time_us / self->predicted_us[i]);
        if (!isfinite(miss))
            continue;
        const double nearness =
            fmax(least_us / next->items[i].time_us, least_predicted_us / self->predicted_us[i]);
        const double weight =
            pow(nearness, 4) * pow(least_us / TYPICAL_US, TIME_EXPONENT) / hypot(1, miss / ORDINARY_MISS);
        const tilemark_call call = call_for(self->all, next, next->items[i].plan);
        add_timing(self, &call, miss, weight);
        total_weight += weight;
        total_miss += weight * miss;
    }
    if (total_weight > 0)
        forgive_shared_miss(self, total_weight, total_miss);
}

static void take_step(fitter *self, const double *start) {
    memset(self->normal, 0, self->count * self->count * sizeof *self->normal);
    for (size_t i = 0; i < self->count; i++) {
        self->normal[i * self->count + i] = ANCHOR_WEIGHT + DAMPING;
        self->gradient[i] = ANCHOR_WEIGHT * log(start[i] / self->constants[i]);
    }
    for (size_t i = 0; i < self->all->count; i++)
        add_case(self, &self->all->items[i]);

    const int order = (int)self->count, one = 1;
    int failed = 0;
    dposv_("L", &order, &one, self->normal, &order, self->gradient, &order, &failed, 1);
    for (size_t i = 0; !failed && i < self->count; i++)
        self->constants[i] *= exp(fmax(-LONGEST_STEP, fmin(LONGEST_STEP, self->gradient[i])));
}

const double *fit_constants(const timings *all) {
    fitter self = {.all = all, .kernels = registry_kernels(TILEMARK_CUDA)};
    const double *start = self.kernels->constants(&self.count);
    size_t most_plans = 0;
    for (size_t i = 0; i < all->count; i++)
        most_plans = all->items[i].count > most_plans ? all->items[i].count : most_plans;
    self.constants = memcpy(allocate(self.count, sizeof(double)), start, self.count * sizeof(double));
    self.normal = allocate(self.count * self.count, sizeof(double));
    self.gradient = allocate(self.count, sizeof(double));
    self.case_slopes = allocate(self.count, sizeof(double));
    self.slopes = allocate(self.count, sizeof(double));
    self.predicted_us = allocate(most_plans, sizeof(double));
    for (int step = 0; step < STEPS; step++)
        take_step(&self, start);
    return self.constants;
}

const bool *fitted_constants(const timings *all) {
    const kernel_set *kernels = registry_kernels(TILEMARK_CUDA);
    size_t count = 0;
    kernels->constants(&count);
    bool *fitted = allocate(count, sizeof *fitted);
    FOR_EACH_ITEM (const timed_case, next, *all)
        for (size_t i = 0; i < next->count; i++) {
            const cost_group group = kernels->cost_group_of(next->items[i].plan);
            for (size_t j = 0; j < group.constant_count; j++)
                fitted[group.constants[j]] = true;
        }
    return fitted;
}
