// `auto` for TRSM: whichever of our kernels the cost models expect to be fastest on this shape and device.
#include "chain/chain.cuh"
#include "common/family.cuh"
#include "recursive/recursive.cuh"

namespace tilemark {
namespace {

constexpr const char *SUMMARY = "the fastest of our solves for the case; any size, any GPU";

struct TrsmPlans {
    Trsm<float> trsm;
    ChainPlan chain;
    RecursivePlan recursive;

    explicit TrsmPlans(const tilemark_call *call)
        : trsm(trsm_of<float>(*call->problem)), chain(plan_chain(trsm, *call->device)),
          recursive(plan_recursive(*call->problem, *call->device)) {}
    bool recursion_wins() const { return recursive.time_us < chain.time_us; }
};

tilemark_variant trsm_row() {
    tilemark_variant row =
        variant_row("auto", TILEMARK_TRSM, SUMMARY, [](const tilemark_call *call, tilemark_choice *choice) {
            const TrsmPlans plans(call);
            if (plans.recursion_wins())
                return run_recursive(*call, plans.recursive, choice);
            describe_chain(plans.chain, choice);
            return run_chain(*call, plans.chain, plans.trsm);
        });
    row.workspace = [](const tilemark_call *call) {
        const TrsmPlans plans(call);
        return plans.recursion_wins() ? recursive_workspace(*call, plans.recursive)
                                      : chain_workspace(plans.chain, plans.trsm);
    };
    return row;
}

} // namespace

variant_list auto_trsm_variants() {
    static const tilemark_variant row = trsm_row();
    return {&row, 1};
}

} // namespace tilemark
