// Four predictions at once. A new shape is predicted for every kernel, and a solve has a dozen shapes in it,
// so the cost models with many plans work in the host's vector registers, without branches.
#pragma once

#include "core/cost.hpp"

namespace tilemark {

constexpr int LANES = 4;
using Lanes = float __attribute__((vector_size(LANES * sizeof(float))));
using LaneMask = int __attribute__((vector_size(LANES * sizeof(int))));

inline Lanes in_each(double value) { return static_cast<float>(value) - Lanes{}; }

inline Lanes least(Lanes a, Lanes b) { return a < b ? a : b; }
inline Lanes greatest(Lanes a, Lanes b) { return a > b ? a : b; }
inline bool any(LaneMask mask) { return (mask[0] | mask[1] | mask[2] | mask[3]) != 0; }

// These two are for counts, which are not negative. From 2^24 on, a float is whole already.
inline Lanes rounded_down(Lanes count) {
    const Lanes cut =
        __builtin_convertvector(__builtin_convertvector(least(count, in_each(0x1p24)), LaneMask), Lanes);
    return count < 0x1p24F ? cut : count;
}
inline Lanes rounded_up(Lanes count) {
    const Lanes whole = rounded_down(count);
    return whole < count ? whole + 1 : whole;
}

inline Lanes overlapped(Lanes a_us, Lanes b_us) {
    const Lanes longer = greatest(a_us, b_us), share = least(a_us, b_us) / (longer + 1e-9F);
    return longer * (1 + OVERLAP_LOSS * share * share * share);
}

inline Lanes values_of(const Constant (&constants)[LANES], const Planner &planner) {
    return Lanes{static_cast<float>(planner[constants[0]]), static_cast<float>(planner[constants[1]]),
                 static_cast<float>(planner[constants[2]]), static_cast<float>(planner[constants[3]])};
}

// Improves the choice if a lane can. plan_of(lane) gives that lane's plan.
template <class PlanOf>
void take_fastest(Choice &best, Lanes times_us, PlanOf plan_of) {
    if (!any(times_us < static_cast<float>(best.time_us)))
        return;
    int fastest = 0;
    for (int lane = 1; lane < LANES; lane++)
        fastest = times_us[lane] < times_us[fastest] ? lane : fastest;
    best = {plan_of(fastest), times_us[fastest]};
}

} // namespace tilemark
