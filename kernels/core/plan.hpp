// A plan: one way to run an operation in one format. docs/tuning.md describes plans for users.
#pragma once

#include "core/signature.hpp"

#include <climits>
#include <cmath>
#include <string>

namespace tilemark {

class Plan;

// A fitted number of the cost model, by its place in a tuning.
enum class Constant : int {};

// Some plans cut a problem into parts, and hand each to a plan of a lower level.
enum class Level { KERNEL, COLUMN_FRINGE, ROW_FRINGE, RECURSION };

struct Choice {
    const Plan *plan; // Null if there is none.
    double time_us;   // Predicted.
};

// What a plan is handed: the device, the cost model's constants, and plans for its parts.
class Planner {
public:
    const tilemark_device &device;
    const double per_multiprocessor; // One over their number.

    double operator[](Constant which) const { return constants[static_cast<int>(which)]; }

    // The fastest plan up to that level. When a plan runs, it may ask only for parts that it asked for when
    // it stated its workspace.
    virtual Choice choose(const Signature &part, Level highest) = 0;

protected:
    Planner(const tilemark_device &target, const double *values)
        : device(target), per_multiprocessor(1.0 / target.multiprocessors), constants(values) {}
    ~Planner() = default;

private:
    const double *constants;
};

// The GPUs that have a kernel's instructions.
struct Architectures {
    int oldest, newest;
    const char *otherwise;
};
constexpr Architectures EVERY_GPU{0, INT_MAX, nullptr};
constexpr Architectures FROM_SM_80{80, INT_MAX, "needs the tensor cores of sm_80 or later"};
constexpr Architectures HOPPER_ONLY{90, 90, "needs Hopper's wgmma instructions (sm_90)"};

struct PlanFacts {
    std::string name;
    tilemark_precision input;
    tilemark_arithmetic arithmetic;
    Architectures architectures = EVERY_GPU;
    size_t shared_bytes = 0; // For a block, where that does not depend on the problem.
    int tile_m = 0, tile_n = 0, tile_k = 0;
    Level level = Level::KERNEL;
    // It beats CUDA cores only on sm_80, sm_90 and sm_10x, which constants from another GPU cannot tell.
    bool needs_fast_tensor_cores = false;
};

class Plan : public PlanFacts {
public:
    size_t cost_group = 0; // The list sets it.

    explicit Plan(PlanFacts facts) : PlanFacts(std::move(facts)) {}
    virtual ~Plan() = default;

    // Null, or why it cannot run on this device at all. The rest is only for devices where it can.
    const char *unavailable(const tilemark_device &device) const;
    bool has_instructions_on(const tilemark_device &device) const;

    // Null, or why it does not take this problem.
    virtual const char *declines(const Signature & /*problem*/, const tilemark_device & /*device*/) const {
        return nullptr;
    }

    // Infinite if it declines, and it may be as soon as the time is sure to be above `to_beat_us`.
    virtual double predict_us(const Signature &problem, Planner &planner, double to_beat_us) const = 0;

    // A time, quick to work out, that no plan of its series can beat.
    virtual double floor_us(const Signature & /*problem*/, const Planner & /*planner*/) const { return 0; }

    // The multiply-adds in double precision that its own kernels issue.
    virtual double fp64_operations(const Signature &problem) const;

    virtual size_t workspace(const Signature & /*problem*/, Planner & /*planner*/) const { return 0; }
    virtual const char *run(const Problem &problem, const tilemark_call &call, Planner &planner) const = 0;

    // Names what runs. The choice arrives with the plan's own arithmetic.
    virtual void describe(const Signature &problem, Planner &planner, tilemark_choice &choice) const = 0;
};

// Asks the plan, as `describe` expects to be asked.
tilemark_choice description_of(const Plan &plan, const Signature &problem, Planner &planner);

} // namespace tilemark
