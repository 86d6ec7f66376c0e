// Finds the fastest plan for a problem, and for each of its parts.
#pragma once

#include "core/plan_list.hpp"
#include "select/tuning.hpp"

namespace tilemark {

// The plans that may run a whole problem: one, those of a family, or with neither, all. Its parts may take
// any.
struct Scope {
    const Plan *plan;
    const Family *family;
};

struct PlannedPart {
    Signature signature;
    Level highest;
    Choice choice;
};

// All that running a problem needs to know. Nothing in it depends on the operands' addresses.
struct Decision {
    const char *declined; // Null, or why no plan in the scope takes the problem.
    const Plan *plan;
    size_t workspace_bytes;
    std::vector<PlannedPart> parts;
};

Decision decide(const Signature &problem, const tilemark_device &device, const Tuning &tuning, Scope scope);

// The time that the plan would take by those constants. Infinite if it cannot run the problem.
double predict_us(const Plan &plan, const Signature &problem, const tilemark_device &device,
                  const double *constants);

// Hands a running plan the parts that were decided on.
class Replay final : public Planner {
public:
    Replay(const Decision &decision, const tilemark_device &target)
        : Planner(target, nullptr), parts(decision.parts) {}
    Choice choose(const Signature &part, Level highest) override;

private:
    const std::vector<PlannedPart> &parts;
};

} // namespace tilemark
