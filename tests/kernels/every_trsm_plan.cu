// A plug-in with a variant for every TRSM plan that a cost model could choose.
#include "chain/chain.cuh"
#include "forced_plans.cuh"
#include "recursive/recursive.cuh"

namespace {

using namespace tilemark;

const char *accepts_chain(const tilemark_call *call) {
    return chain_shared_bytes(forced<ChainPlan>(call)) > call->device->shared_bytes
               ? "needs more shared memory"
               : nullptr;
}

struct Rows : ForcedRows {
    void add_chain(const ChainPlan &plan) {
        const std::string name = "chain." + std::to_string(plan.width) + "." + std::to_string(plan.warps);
        tilemark_variant &row =
            add(name, plan, TILEMARK_TRSM, [](const tilemark_call *call, tilemark_choice *) {
                change_order();
                return run_chain(*call, forced<ChainPlan>(call), trsm_of<float>(*call->problem));
            });
        row.accepts = accepts_chain;
        row.workspace = [](const tilemark_call *call) {
            return chain_workspace(forced<ChainPlan>(call), trsm_of<float>(*call->problem));
        };
    }

    void add_recursive(const RecursivePlan &plan) {
        const std::string name = "recursive." + std::to_string(plan.leaf_order);
        tilemark_variant &row =
            add(name, plan, TILEMARK_TRSM, [](const tilemark_call *call, tilemark_choice *choice) {
                change_order();
                return run_recursive(*call, forced<RecursivePlan>(call), choice);
            });
        row.workspace = [](const tilemark_call *call) {
            return recursive_workspace(*call, forced<RecursivePlan>(call));
        };
    }

    Rows() {
        for (const int width : {4, 8, 16, 32})
            for (const int warps : {2, 4, 8, 16})
                add_chain({width, warps, 0});
        for (const int leaf_order : {32, 128})
            add_recursive({leaf_order, 0});
    }
};

} // namespace

const tilemark_plugin *tilemark_plugin_entry(void) {
    static const Rows rows;
    static const tilemark_plugin plugin = rows.plugin();
    return &plugin;
}
