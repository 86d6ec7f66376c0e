// What a roofline is made of: a case's flops per byte, and the ceilings of the devices.
#include "roofline.h"

#include "footprint.h"
#include "results/query.h"
#include "support/figures.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>

static bool sums_in_single(const precision *type) { return !sums_in_double(type) && !is_integer(type); }
static bool has_16_bits(const precision *type) { return type->bytes == 2; }
static bool is_fp8(const precision *type) { return type->has_scales; }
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
    {"tensor_f16", "FP16 tensor cores", 1, has_16_bits},
    {"tensor_f16", "FP16 tensor cores / 3", 3, is_single},
    {"tensor_tf32", "TF32 tensor cores", 1, has_narrow_factors_only},
    {"tensor_f64", "FP64 tensor cores", 1, sums_in_double},
    {"tensor_f8", "FP8 tensor cores", 1, is_fp8},
    {"tensor_i8", "INT8 tensor cores", 1, is_integer},
};

// The least traffic of a call that does all its flops.
double flops_per_byte(const tilemark_problem *problem) {
    tilemark_problem working = *problem;
    working.alpha = (tilemark_scalar){1, 0};
    return problem_flops(problem) / (problem_bytes_read(&working) + problem_bytes_written(&working));
}

// In GFLOPS, or NaN if the unit is of no use to the precision or its peak is not known.
static double unit_peak(const result *on, size_t unit, const tilemark_problem *problem) {
    const double peak = json_number(json_member(on->device, "peak_gflops"), units[unit].key);
    return peak > 0 && units[unit].serves(&precisions[problem->precision])
               ? peak / units[unit].products_per_flop
               : NAN;
}

roof_shares shares_reached(const result *on, const result_row *row) {
    const tilemark_problem *problem = &row->test->problem;
    const double bytes = problem_bytes_read(problem) + problem_bytes_written(problem);
    roof_shares reached = {bytes / row->outcome.time_us / 1e3 / json_number(on->device, "memory_gb_per_s"),
                           row->outcome.percent_of_peak / 100};
    // A row that does not say which unit it ran on is held to the fastest. When alpha is zero it used none.
    for (size_t i = 0; isnan(row->outcome.percent_of_peak) && i < COUNT_OF(units); i++)
        reached.arithmetic = fmin(reached.arithmetic, (is_zero(problem->alpha) ? 0 : row->outcome.gflops) /
                                                          unit_peak(on, i, problem));
    return reached;
}

// Returns the device's bandwidth in GB/s, or NaN if it has no known roof.
static double add_device_roofs(const track *line, chart *made) {
    size_t before = made->roofs.count;
    double bandwidth = json_number(line->from->device, "memory_gb_per_s");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        double peak = unit_peak(line->from, i, &line->items[0]->test->problem);
        if (isnormal(bandwidth * peak) && bandwidth > 0)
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
