// A plug-in with a variant for every GEMM plan that a cost model could choose, so that the harness checks
// them all whatever the models happen to pick.
#include "forced_plans.cuh"
#include "split/split.cuh"
#include "tiled/plan.cuh"

namespace {

using namespace tilemark;

// No slice may be empty.
TiledPlan tiled_plan(const tilemark_call *call) {
    TiledPlan plan = forced<TiledPlan>(call);
    const int steps = ceil_div(gemm_of<float>(*call->problem).k, plan.kernel->depth);
    plan.slices = steps == 0 ? 1 : ceil_div(steps, ceil_div(steps, plan.slices));
    return plan;
}

const char *accepts_tiled(const tilemark_call *call) {
    const TiledPlan &plan = forced<TiledPlan>(call);
    if ((plan.family == &split_fused_family() && !split_runs_on(*call->device)) ||
        (plan.family == &split_mma_family() && usable_architecture(*call->device) < 80))
        return "needs a newer GPU";
    return plan.kernel->shared_bytes > call->device->shared_bytes ? "needs more shared memory" : nullptr;
}

struct Rows : ForcedRows {
    void add_tiled(const TiledPlan &plan) {
        const std::string name = std::string(plan.family->name) + "." + std::to_string(plan.kernel->m) + "x" +
                                 std::to_string(plan.kernel->n) + (plan.transposed ? ".transposed." : ".") +
                                 std::to_string(plan.slices);
        tilemark_variant &row =
            add(name, plan, TILEMARK_GEMM, [](const tilemark_call *call, tilemark_choice *) {
                change_order();
                return run_tiled(*call, tiled_plan(call), gemm_of<float>(*call->problem));
            });
        row.accepts = accepts_tiled;
        row.workspace = [](const tilemark_call *call) {
            return tiled_workspace(tiled_plan(call), gemm_of<float>(*call->problem));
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
    }
};

} // namespace

const tilemark_plugin *tilemark_plugin_entry(void) {
    static const Rows rows;
    static const tilemark_plugin plugin = rows.plugin();
    return &plugin;
}
