// What a roofline is made of: a case's flops per byte, and the ceilings of the devices.
#include "roofline.h"

#include "config/keys.h"
#include "precision.h"
#include "results/query.h"
#include "support/figures.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>

static bool sums_in_single(const precision *type) { return !sums_in_double(type); }
static bool is_single(const precision *type) { return sums_in_single(type) && !type->on_tensor_cores; }
static bool has_narrow_factors_only(const precision *type) { return type->factors != type->stored; }

// FP32's accuracy takes three FP16 products for each of its own.
static const struct {
    const char *key, *name;
    int products_per_flop;
    bool (*serves)(const precision *type);
} units[] = {
    {"f32", "FP32 cores", 1, sums_in_single},
    {"f64", "FP64 cores", 1, sums_in_double},
    {"tensor_f16", "FP16 tensor cores", 1, has_narrow_result},
    {"tensor_f16", "FP16 tensor cores / 3", 3, is_single},
    {"tensor_tf32", "TF32 tensor cores", 1, has_narrow_factors_only},
    {"tensor_f64", "FP64 tensor cores", 1, sums_in_double},
};

// The least traffic: each operand once, half of a triangle, and the result read as well where it is an input.
double flops_per_byte(const tilemark_problem *problem) {
    const operation *op = &operations[problem->op];
    bool solves = key_applies(KEY_UPLO, problem->op);
    double elements = 0;
    for (int i = 0; i < op->operands; i++) {
        shape stored = op->shape_of(problem, (operand)i);
        double passes = solves && i == OPERAND_A ? 0.5 : 1;
        passes += i == (int)op->output && (solves || !is_zero(problem->beta));
        elements += passes * (double)stored.rows * (double)stored.columns;
    }
    double bytes = elements * (double)problem->batch * (double)precisions[problem->precision].bytes;
    return problem_flops(problem) / bytes;
}

// Returns the device's bandwidth in GB/s, or NaN if it has no known roof.
static double add_device_roofs(const track *line, chart *made) {
    const precision *type = &precisions[line->items[0]->test->problem.precision];
    size_t before = made->roofs.count;
    double bandwidth = json_number(line->from->device, "memory_gb_per_s");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        double peak = json_number(json_member(line->from->device, "peak_gflops"), units[i].key) /
                      units[i].products_per_flop;
        if (isnormal(bandwidth * peak) && bandwidth > 0 && peak > 0 && units[i].serves(type))
            APPEND(made->roofs, (roof){format("%s: %s TFLOPS", units[i].name, figure(peak / 1e3, 2)),
                                       bandwidth, peak, before > 0});
    }
    return made->roofs.count > before ? bandwidth : NAN;
}

void add_roofs(const family *of, chart *made) {
    string_list seen = {0}, known = {0};
    for (size_t i = 0; i < of->count; i++) {
        const char *device = device_name(of->items[i]->from);
        if (contains(seen, device))
            continue;
        APPEND(seen, device);
        double bandwidth = add_device_roofs(of->items[i], made);
        if (!isnan(bandwidth))
            APPEND(known, format("%s, at %.0f GB/s", device, bandwidth));
    }
    made->subtitle = known.count ? format("Roofs of %s", join(known, "; fainter, of "))
                                 : format("%s; its peaks are not known", made->subtitle);
}
