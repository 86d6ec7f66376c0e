// The table of GPU generations.
#include "architecture.h"

#include "precision.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>

// Rates are flops per multiprocessor per clock, a multiply-add counting two: NVIDIA's dense peak for the
// generation's data-centre or workstation part, over its multiprocessors and boost clock. FP16 accumulates in
// FP32. Zero is a unit that the generation lacks, or one with no published rate.
typedef struct generation {
    int architecture;
    int shared_kib;
    double f32, f64, tensor_f16, tensor_tf32, tensor_f64, tensor_f8, tensor_i8;
} generation;

static const generation generations[] = {
    {75, 64, 128, 4, 1024, 0, 0, 0, 2048},               // T4
    {80, 163, 128, 64, 2048, 1024, 128, 0, 4096},        // A100
    {86, 99, 256, 4, 1024, 512, 0, 0, 2048},             // A40
    {87, 163, 256, 0, 2048, 0, 0, 0, 4096},              // Jetson Orin
    {89, 99, 256, 4, 1024, 512, 0, 2048, 2048},          // L40S
    {90, 227, 256, 128, 4096, 2048, 256, 8192, 8192},    // H100, H200
    {100, 227, 256, 128, 8192, 4096, 128, 16384, 16384}, // B200
    {103, 227, 256, 4, 8192, 4096, 0, 16384, 0},         // B300
    {110, 227, 256, 0, 8192, 0, 0, 16384, 0},            // Jetson Thor
    {120, 99, 256, 4, 1024, 512, 0, 2048, 2048},         // RTX PRO 6000
    {121, 99, 256, 0, 1024, 0, 0, 2048, 0},              // GB10
};

// Parts whose tensor cores accumulate in FP32, or in integers, at a share of their generation's rate. It is
// zero where published figures disagree or leave it open.
typedef struct tensor_shares {
    const char *name;
    double floating, integer;
} tensor_shares;

static const tensor_shares slower_tensor_cores[] = {{"*GeForce*", 0.5, 1}, {"* L40", 0.5, 0.5},
                                                    {"*RTX PRO*", 0, 0},   {"*GB10", 0, 0},
                                                    {"* H20", 0, 0},       {"* H20-*", 0, 0}};

static tensor_shares tensor_shares_of(const char *name) {
    for (size_t i = 0; i < sizeof slower_tensor_cores / sizeof *slower_tensor_cores; i++)
        if (fnmatch(slower_tensor_cores[i].name, name, 0) == 0)
            return slower_tensor_cores[i];
    return (tensor_shares){name, 1, 1};
}

static generation generation_of(int architecture) {
    for (size_t i = 0; i < sizeof generations / sizeof *generations; i++)
        if (generations[i].architecture == architecture)
            return generations[i];
    return (generation){0};
}

const char *known_architectures(void) {
    enum { COUNT = sizeof generations / sizeof *generations };
    static char list[COUNT * sizeof ", 999"];
    for (size_t i = 0, length = 0; i < COUNT; i++)
        length += (size_t)snprintf(list + length, sizeof list - length, "%s%d", i ? ", " : "",
                                   generations[i].architecture);
    return list;
}

size_t architecture_shared_bytes(int architecture) {
    return (size_t)generation_of(architecture).shared_kib << 10;
}

static double device_gflops(const device_facts *facts, double flops_per_clock) {
    const double rate = flops_per_clock * facts->device.multiprocessors * facts->clock_mhz / 1e3;
    return facts->device.kind == TILEMARK_CUDA && rate > 0 ? rate : NAN;
}

double peak_gflops(const device_facts *facts, tilemark_unit unit, tilemark_precision type) {
    const generation rates = generation_of(facts->device.architecture);
    const tensor_shares shares = tensor_shares_of(facts->name);
    switch (unit) {
    case TILEMARK_UNIT_CORES:
        return device_gflops(facts, sums_in_double(&precisions[type]) ? rates.f64 : rates.f32);
    case TILEMARK_UNIT_TENSOR_F16:
        return device_gflops(facts, shares.floating * rates.tensor_f16);
    case TILEMARK_UNIT_TENSOR_TF32:
        return device_gflops(facts, shares.floating * rates.tensor_tf32);
    case TILEMARK_UNIT_TENSOR_F64:
        return device_gflops(facts, rates.tensor_f64);
    case TILEMARK_UNIT_TENSOR_F8:
        return device_gflops(facts, shares.floating * rates.tensor_f8);
    case TILEMARK_UNIT_TENSOR_I8:
        return device_gflops(facts, shares.integer * rates.tensor_i8);
    default:
        return NAN;
    }
}

double memory_gb_per_s(const device_facts *facts) {
    // The memory moves data on both edges of its clock.
    const double rate = 2 * facts->memory_clock_mhz * facts->memory_bus_bits / 8 / 1e3;
    return rate > 0 ? rate : NAN;
}

// GeForce and workstation cards boost to as much as 118% of the clock that they report, and their memory can
// be overclocked. Integrated GPUs go further, and their reported memory clocks are no guide at all.
static const double MOST_BOOST = 1.3, MOST_INTEGRATED_BOOST = 2;

// Only inputs of one byte can reach the 8-bit units' rate: any other would take several of their products.
double ceiling_gflops(const device_facts *facts, tilemark_precision type) {
    const generation rates = generation_of(facts->device.architecture);
    const double for_bytes = precisions[type].bytes == 1 ? fmax(rates.tensor_f8, rates.tensor_i8) : 0;
    return (facts->is_integrated ? MOST_INTEGRATED_BOOST : MOST_BOOST) *
           device_gflops(facts, fmax(rates.tensor_f16, for_bytes));
}

double ceiling_gb_per_s(const device_facts *facts) {
    return facts->is_integrated ? NAN : MOST_BOOST * memory_gb_per_s(facts);
}
