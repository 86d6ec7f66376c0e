// What the plans of `stream` share.
#pragma once

#include "core/cost.hpp"

namespace tilemark::stream {

inline int value_bytes(const Signature &gemm) { return static_cast<int>(FORMATS[gemm.input].bytes); }

class StreamPlan : public Plan {
public:
    // The prefix is that of the kernel's constants.
    StreamPlan(PlanFacts own, PlanList &list, const std::string &prefix)
        : Plan(std::move(own)), device_cost(list), start(list.constant(prefix + ".start_us")),
          memory(list.constant(prefix + ".memory_factor")) {}

    const char *declines(const Signature &gemm, const tilemark_device &device) const final {
        if (!gemm.has_product())
            return "there is nothing to multiply";
        if (gives_wider_result(gemm))
            return "it gives results only in the format of its inputs";
        return declines_shape(gemm, device);
    }

    double predict_us(const Signature &gemm, Planner &planner, double to_beat_us) const final {
        const double idle_us = least_us(planner);
        return suits(gemm) ? idle_us + working_us(gemm, planner, to_beat_us - idle_us) : INFINITY;
    }

    double floor_us(const Signature &gemm, const Planner &planner) const final {
        return suits(gemm) ? least_us(planner) + memory_us(gemm, planner) : INFINITY;
    }

protected:
    // Whether any plan of the series may take it.
    virtual bool is_thin(const Signature &gemm) const = 0;
    virtual const char *declines_shape(const Signature &gemm, const tilemark_device &device) const = 0;
    // As predict_us(), for a thin problem and without the launch. It is no less than memory_us().
    virtual double working_us(const Signature &gemm, const Planner &planner, double to_beat_us) const = 0;

    double memory_us(const Signature &gemm, const Planner &planner) const {
        const double lines =
            gemm.m * (gemm.a.shared ? 1.0 : gemm.batch) + gemm.n * (gemm.b.shared ? 1.0 : gemm.batch);
        return planner[memory] *
               device_cost.memory_us(lines * gemm.k * value_bytes(gemm) + result_traffic_bytes(gemm),
                                     planner);
    }

private:
    static bool gives_wider_result(const Signature &gemm) {
        return gemm.result != FORMATS[gemm.input].result;
    }
    bool suits(const Signature &gemm) const {
        return gemm.has_product() && !gives_wider_result(gemm) && is_thin(gemm);
    }

    double least_us(const Planner &planner) const { return device_cost.launch_us(planner) + planner[start]; }

    DeviceCost device_cost;
    Constant start, memory;
};

} // namespace tilemark::stream
