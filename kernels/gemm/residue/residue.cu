// The plans of `residue`, which queue its passes: survey both operands, then for each panel encode, multiply
// and decode, and last compute what the guard refused.
#include "gemm/residue/residue.hpp"

#include "gemm/residue/decode.cuh"
#include "gemm/residue/encode.cuh"
#include "gemm/residue/panels.cuh"

#include <cstdio>

namespace tilemark {
namespace {

using namespace residue;

// For one entry, whose k fits a panel.
template <class T, class Way>
const char *multiply(const tilemark_call &call, const Gemm<T> &gemm, PanelSize panel,
                     const Workspace &space) {
    const NumberSystem &system = number_system(IS_COMPLEX<T>);
    const Lines<T> a{gemm.a, gemm.m, gemm.k, space.rows},
        b{gemm.b.transposed(), gemm.n, gemm.k, space.columns};
    const char *failure = survey(call, a, space.moments, system.largest_norm);
    failure = failure ? failure : survey(call, b, space.moments, system.largest_norm);

    for (int column = 0; !failure && column < gemm.n; column += panel.columns) {
        const Lines<T> columns = b.part(column, panel.columns);
        failure = encode(call, columns, a, space.b, system.encoding);
        for (int row = 0; !failure && row < gemm.m; row += panel.rows) {
            const Lines<T> rows = a.part(row, panel.rows);
            if (column == 0 || gemm.m > panel.rows)
                failure = encode(call, rows, b, space.a, system.encoding);
            Products job{space.a,
                         space.b,
                         space.c,
                         rows.survey,
                         columns.survey,
                         rows.count,
                         columns.count,
                         ceil_div(gemm.k, STEP),
                         {}};
            std::copy_n(system.encoding.moduli, MOST_MODULI, job.moduli);
            failure = failure ? failure : Way::multiply(call, job);
            failure = failure ? failure : decode(call, gemm.from(row, column, 0), job, system.decoding);
        }
    }
    return failure ? failure : Way::fall_back(call, gemm, space.rows, space.columns);
}

// It multiplies the entries of a batch one after another, in one workspace.
template <class T, class Way>
class ResiduePlan final : public Plan {
public:
    ResiduePlan(PlanFacts own, PlanList &list)
        : Plan(std::move(own)), cost(list), passes(list.constant(name + ".passes_us")),
          each_panel(list.constant(name + ".panel_us")), step(list.constant(name + ".step_us")),
          tile(list.constant(name + ".tile_us")), encoding(list.constant(name + ".encoding_memory_factor")),
          decoding(list.constant(name + ".decoding_memory_factor")) {}

    // Grids and counts of tiles are 32-bit.
    const char *declines(const Signature &gemm, const tilemark_device & /*device*/) const override {
        if (!gemm.has_product())
            return "has nothing to multiply";
        return greatest(gemm.m, gemm.n) > 1 << 24 ? "takes up to 2^24 rows and columns" : nullptr;
    }

    double floor_us(const Signature &gemm, const Planner &planner) const override {
        return gemm.batch * planner[passes];
    }

    double predict_us(const Signature &gemm, Planner &planner, double /*to_beat_us*/) const override {
        if (declines(gemm, planner.device))
            return INFINITY;
        const PanelSize panel = panel_size<T>(gemm);
        const double down = ceil_div(gemm.m, panel.rows), across = ceil_div(gemm.n, panel.columns),
                     deep = ceil_div(gemm.k, panel.depth);
        const double blocks =
            double{PLANES<T>} * ceil_div(gemm.m, tile_m) * ceil_div(gemm.n, tile_n) * tile_m / BLOCK_COLUMNS;
        const double waves = rounded_up(blocks / (down * across) * planner.per_multiprocessor);
        const double panel_us =
            planner[each_panel] + waves * (planner[step] * panel.depth / STEP + planner[tile]);
        const double encoded = (gemm.m * (down > 1 ? across : 1) + gemm.n) * gemm.k * gemm.batch;
        const double decoded = double{1} * gemm.m * gemm.n * gemm.batch;
        return cost.launch_us(planner) + gemm.batch * deep * (planner[passes] + down * across * panel_us) +
               planner[encoding] *
                   cost.memory_us(operand_bytes(gemm) + encoded * (sizeof(T) + PLANES<T>), planner) +
               planner[decoding] * deep *
                   cost.memory_us(decoded * PLANES<T> + result_traffic_bytes(gemm), planner);
    }

    // Counted in the passes' code: most are square roots in the survey, and limbs in decoding.
    double fp64_operations(const Signature &gemm) const override {
        constexpr double PER_OPERAND = 16 * PARTS<T>, PER_RESULT = (LIMBS + 1) * PLANES<T> + 12 * PARTS<T>;
        return (PER_OPERAND * (double{1} * gemm.m + gemm.n) * gemm.k + PER_RESULT * gemm.m * gemm.n) *
               gemm.batch;
    }

    size_t workspace(const Signature &gemm, Planner & /*planner*/) const override {
        return workspace_bytes<T>(gemm, panel_size<T>(gemm));
    }

    const char *run(const Problem &problem, const tilemark_call &call, Planner & /*planner*/) const override {
        const PanelSize panel = panel_size<T>(problem.signature);
        Carver carver{static_cast<char *>(call.workspace)};
        const Workspace space = lay_out<T>(problem.signature, panel, carver);
        const Gemm<T> whole = gemm_of<T>(problem);
        const char *failure = nullptr;
        for (int entry = 0; !failure && entry < whole.batch; entry++)
            for (int64_t depth = 0; !failure && depth < whole.k; depth += panel.depth) {
                Gemm<T> gemm = whole.entry(entry).from(0, 0, static_cast<int>(depth));
                gemm.k = least(gemm.k, panel.depth);
                if (depth > 0) {
                    gemm.epilogue.beta = 1;
                    gemm.bias = {};
                }
                failure = multiply<T, Way>(call, gemm, panel, space);
            }
        return failure;
    }

    void describe(const Signature & /*gemm*/, Planner & /*planner*/, tilemark_choice &choice) const override {
        std::snprintf(choice.kernel, sizeof choice.kernel, "residue %dx%d", tile_m, tile_n);
    }

private:
    static constexpr double BLOCK_COLUMNS = 128; // A wider tile takes a pair of blocks.

    DeviceCost cost;
    Constant passes, each_panel; // To start the survey and the fallback, and to start a panel's passes.
    Constant step, tile;         // Of a block of the product.
    Constant encoding, decoding; // The first includes the survey.
};

template <class T, template <class> class Way>
void add_plan(PlanList &list, const Family &family, const char *instruction, Architectures gpus, int side,
              size_t shared_bytes) {
    // A complex multiply-add counts as four real ones.
    const tilemark_arithmetic arithmetic{TILEMARK_UNIT_TENSOR_I8, PLANES<T> / (PARTS<T> * PARTS<T>)};
    list.begin_series(family);
    list.add<ResiduePlan<T, Way<T>>>(
        PlanFacts{list.prefix(PRECISION<T>) + instruction + size_name({side, side, STEP}), PRECISION<T>,
                  arithmetic, gpus, shared_bytes, side, side, STEP},
        list);
}

template <class T>
void add_plans(PlanList &list, const Family &family) {
    add_plan<T, OnWgmma>(list, family, ".wgmma.", HOPPER_ONLY, GROUP, 227 << 10);
    add_plan<T, OnMma>(list, family, ".mma.", EVERY_GPU, 128, 48 << 10);
}

} // namespace

void add_residue(PlanList &list) {
    static const Family family{"residue", TILEMARK_GEMM,
                               "FP64 as exact INT8 products modulo small numbers, guarded; any size, any GPU",
                               true};
    add_plans<double>(list, family);
    add_plans<Complex<double>>(list, family);
}

} // namespace tilemark
