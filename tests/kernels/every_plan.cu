// A plug-in with a variant for every plan that a cost model could choose, so that the harness checks them all
// whatever the models happen to pick. It is built for the GPU and for the emulator, as the kernels are.
#include "chain/chain.cuh"
#include "common/family.cuh"
#include "emulator/emulator.h"
#include "recursive/recursive.cuh"
#include "split/split.cuh"
#include "tiled/plan.cuh"

#include <deque>
#include <string>
#include <vector>

namespace {

using namespace tilemark;

struct Forced {
    std::string name;
    TiledPlan tiled;
    ChainPlan chain;
    RecursivePlan recursive;
};

const Forced &forced(const tilemark_call *call) { return *static_cast<const Forced *>(call->variant->user); }

// This plug-in has an emulator of its own, whose order the harness cannot set.
void change_order() {
    static bool reverse;
    reverse = !reverse;
    emulator_set_order(reverse ? EMULATOR_REVERSE : EMULATOR_FORWARD);
}

// No slice may be empty.
TiledPlan tiled_plan(const tilemark_call *call) {
    TiledPlan plan = forced(call).tiled;
    const int steps = ceil_div(gemm_of<float>(*call->problem).k, plan.kernel->depth);
    plan.slices = steps == 0 ? 1 : ceil_div(steps, ceil_div(steps, plan.slices));
    return plan;
}

const char *accepts_tiled(const tilemark_call *call) {
    const TiledPlan &plan = forced(call).tiled;
    if ((plan.family == &split_fused_family() && !split_runs_on(*call->device)) ||
        (plan.family == &split_mma_family() && usable_architecture(*call->device) < 80))
        return "needs a newer GPU";
    return plan.kernel->shared_bytes > call->device->shared_bytes ? "needs more shared memory" : nullptr;
}

const char *accepts_chain(const tilemark_call *call) {
    return chain_shared_bytes(forced(call).chain) > call->device->shared_bytes ? "needs more shared memory"
                                                                               : nullptr;
}

struct Rows {
    std::deque<Forced> plans;
    std::vector<tilemark_variant> variants;

    tilemark_variant &add(const Forced &plan, tilemark_op op, Run run) {
        plans.push_back(plan);
        variants.push_back(variant_row(plans.back().name.c_str(), op, "a forced plan", run));
        variants.back().flags = 0; // A plug-in may not set them.
        variants.back().user = &plans.back();
        return variants.back();
    }

    void add_tiled(const TiledPlan &plan) {
        const std::string name = std::string("plan.") + plan.family->name + "." +
                                 std::to_string(plan.kernel->m) + "x" + std::to_string(plan.kernel->n) +
                                 (plan.transposed ? ".transposed." : ".") + std::to_string(plan.slices);
        tilemark_variant &row =
            add({name, plan, {}, {}}, TILEMARK_GEMM, [](const tilemark_call *call, tilemark_choice *) {
                change_order();
                return run_tiled(*call, tiled_plan(call), gemm_of<float>(*call->problem));
            });
        row.accepts = accepts_tiled;
        row.workspace = [](const tilemark_call *call) {
            return tiled_workspace(tiled_plan(call), gemm_of<float>(*call->problem));
        };
    }

    void add_chain(const ChainPlan &plan) {
        const std::string name =
            "plan.chain." + std::to_string(plan.width) + "." + std::to_string(plan.warps);
        tilemark_variant &row =
            add({name, {}, plan, {}}, TILEMARK_TRSM, [](const tilemark_call *call, tilemark_choice *) {
                change_order();
                return run_chain(*call, forced(call).chain, trsm_of<float>(*call->problem));
            });
        row.accepts = accepts_chain;
        row.workspace = [](const tilemark_call *call) {
            return chain_workspace(forced(call).chain, trsm_of<float>(*call->problem));
        };
    }

    void add_recursive(const RecursivePlan &plan) {
        const std::string name = "plan.recursive." + std::to_string(plan.leaf_order);
        tilemark_variant &row =
            add({name, {}, {}, plan}, TILEMARK_TRSM, [](const tilemark_call *call, tilemark_choice *choice) {
                change_order();
                return run_recursive(*call, forced(call).recursive, choice);
            });
        row.workspace = [](const tilemark_call *call) {
            return recursive_workspace(*call, forced(call).recursive);
        };
    }

    Rows() {
        for (const TiledFamily *family : {&simt_family(), &split_mma_family(), &split_fused_family()})
            for (const TiledKernel *kernel = family->kernels; kernel < family->kernels + family->count;
                 kernel++)
                for (const int slices : {1, 3}) {
                    add_tiled({family, kernel, slices, false, 0});
                    if (kernel->takes_row_major_c)
                        add_tiled({family, kernel, slices, true, 0});
                }
        // Enough slices for each size of team that adds them up.
        for (const int slices : {12, 40})
            add_tiled({&simt_family(), simt_family().kernels + 1, slices, false, 0});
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
    static const tilemark_plugin plugin{TILEMARK_PLUGIN_VERSION, sizeof(tilemark_variant),
                                        rows.variants.size(), rows.variants.data()};
    return &plugin;
}
