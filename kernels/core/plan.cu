// What all plans have in common.
#include "core/plan.hpp"
#include "platform.cuh"

namespace tilemark {

// Hopper's kernels are in every build. The others have the instructions that the build was asked for.
bool Plan::has_instructions_on(const tilemark_device &device) const {
    const bool is_exact = architectures.oldest == architectures.newest;
    const int architecture = is_exact ? device.architecture : usable_architecture(device);
    return architecture >= architectures.oldest && architecture <= architectures.newest;
}

const char *Plan::unavailable(const tilemark_device &device) const {
    if (!has_instructions_on(device))
        return architectures.otherwise;
    return shared_bytes <= device.shared_bytes ? nullptr : "its tiles do not fit in shared memory";
}

double Plan::fp64_operations(const Signature &problem) const {
    if (level != Level::KERNEL || (input != TILEMARK_F64 && input != TILEMARK_C64))
        return 0;
    const double per_term = (input == TILEMARK_C64 ? 4 : 1) * (problem.op == TILEMARK_TRSM ? 0.5 : 1);
    return per_term * problem.m * problem.n * problem.k * problem.batch;
}

tilemark_choice description_of(const Plan &plan, const Signature &problem, Planner &planner) {
    tilemark_choice choice{"", plan.arithmetic};
    plan.describe(problem, planner, choice);
    return choice;
}

} // namespace tilemark
