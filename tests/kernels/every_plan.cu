// A plug-in with a variant for every GEMM plan that a cost model could choose, so that the harness checks
// them all whatever the models happen to pick.
#include "forced_plans.cuh"
#include "split/split.cuh"
#include "tensor/wgmma_plan.cuh"
#include "tiled/plan.cuh"

namespace {

using namespace tilemark;

// No slice may be empty.
template <class T>
TiledPlan<T> tiled_plan(const tilemark_call *call) {
    TiledPlan<T> plan = forced<TiledPlan<T>>(call);
    const int steps = ceil_div(gemm_of<T>(*call->problem).k, plan.kernel->depth);
    plan.slices = steps == 0 ? 1 : ceil_div(steps, ceil_div(steps, plan.slices));
    return plan;
}

template <class T>
const char *accepts_tiled(const tilemark_call *call) {
    const auto &plan = forced<TiledPlan<T>>(call);
    const bool needs_hopper = static_cast<const void *>(plan.family) == &split_fused_family(float{});
    if ((needs_hopper && !split_runs_on(*call->device)) ||
        (plan.family->arithmetic.unit != TILEMARK_UNIT_CORES && usable_architecture(*call->device) < 80))
        return "needs a newer GPU";
    return plan.kernel->shared_bytes > call->device->shared_bytes ? "needs more shared memory" : nullptr;
}

struct Rows : ForcedRows {
    template <class T>
    void add_plan(const std::string &family, const TiledPlan<T> &plan) {
        const std::string name = family + "." + std::to_string(plan.kernel->m) + "x" +
                                 std::to_string(plan.kernel->n) + "x" + std::to_string(plan.kernel->depth) +
                                 (plan.kernel->entries > 1 ? ".small" : "") +
                                 (plan.transposed ? ".transposed." : ".") + std::to_string(plan.slices);
        tilemark_variant &row =
            add(name, plan, TILEMARK_GEMM, [](const tilemark_call *call, tilemark_choice *) {
                change_order();
                return tiled_plan<T>(call).run(*call, gemm_of<T>(*call->problem));
            });
        row.precisions = Elements<T>::PRECISIONS;
        row.accepts = accepts_tiled<T>;
        row.workspace = [](const tilemark_call *call) {
            return tiled_plan<T>(call).workspace(gemm_of<T>(*call->problem));
        };
    }

    template <class T>
    void add_family(const std::string &name, const TiledFamily<T> &family) {
        for (const TiledKernel<T> &kernel : family)
            for (const int slices : {1, 3}) {
                add_plan<T>(name, {&family, &kernel, slices, false, 0});
                if (kernel.takes_row_major_c)
                    add_plan<T>(name, {&family, &kernel, slices, true, 0});
            }
    }

    // With enough slices, too, for each size of team that adds them up.
    template <class T>
    void add_simt(const std::string &name) {
        const TiledFamily<T> &family = simt_family(T{});
        add_family(name, family);
        for (const int slices : {12, 40})
            add_plan<T>(name, {&family, family.kernels + 1, slices, false, 0});
    }

    // As on sm_90 and, where that differs, as on sm_75.
    template <class T>
    void add_narrow(const std::string &precision) {
        tilemark_device device{};
        device.architecture = 90;
        const TiledFamily<T> &family = narrow_family<T>(device);
        add_family(precision + ".tensor", family);
        device.architecture = 75;
        if (&narrow_family<T>(device) != &family)
            add_family(precision + ".widened", narrow_family<T>(device));

        tilemark_variant &row = add(precision + ".tensor.wgmma", 0, TILEMARK_GEMM,
                                    [](const tilemark_call *call, tilemark_choice *) {
                                        change_order();
                                        return WgmmaGemm<T>::run(*call, gemm_of<T>(*call->problem));
                                    });
        row.precisions = Elements<T>::PRECISIONS;
        row.accepts = [](const tilemark_call *call) {
            return WgmmaGemm<T>::takes(gemm_of<T>(*call->problem), *call->device)
                       ? nullptr
                       : "needs sm_90, and a product";
        };
        row.workspace = [](const tilemark_call *call) {
            return WgmmaGemm<T>::workspace(gemm_of<T>(*call->problem), *call->device);
        };
    }

    Rows() {
        add_simt<float>("simt");
        add_simt<double>("f64.simt");
        add_simt<Complex<float>>("c32.simt");
        add_simt<Complex<double>>("c64.simt");
        add_family("split.mma", split_mma_family(float{}));
        add_family("split.fused", split_fused_family(float{}));
        add_family("f64.tensor", tensor_family(double{}));
        add_family("c64.tensor", tensor_family(Complex<double>{}));
        add_narrow<Tf32>("tf32");
        add_narrow<Half>("f16");
        add_narrow<BFloat>("bf16");
    }
};

} // namespace

const tilemark_plugin *tilemark_plugin_entry(void) {
    static const Rows rows;
    static const tilemark_plugin plugin = rows.plugin();
    return &plugin;
}
