// `chain.tensor`: FP32 TRSM in one launch on Hopper. A block solves the whole triangle for a panel of
// right-hand sides, link by link. Links are solved by substitution, as in `chain`, but what they contribute
// to the links below is three TF32 products.
#include "trsm/panel/panel.hpp"

#include "core/cost.hpp"
#include "trsm/chain/zero.cuh"
#include "trsm/panel/multiplier.cuh"
#include "trsm/panel/solver.cuh"

#include <cstdio>

namespace tilemark {
namespace {

using namespace panel;

constexpr int SOLVER_REGISTERS = 160, MULTIPLIER_REGISTERS = 80;
static_assert((SOLVER_REGISTERS + MULTIPLIERS * MULTIPLIER_REGISTERS) * WARPGROUP <=
              65536 / THREADS / 8 * 8 * THREADS);

// All of an entry's blocks want the same part of the triangle at the same time, and would each wait for it to
// come from memory. So they first share out fetching it to L2.
__device__ __forceinline__ void prefetch_triangle(const Trsm<float> &trsm, int panel, int panels) {
    constexpr int PREFETCHERS = MULTIPLIERS * WARPGROUP / 32;
    const int piece = static_cast<int>(threadIdx.x % 32) * ROWS;
#pragma unroll 1
    for (int line = panel * PREFETCHERS + warp_in_block() - SOLVERS; line < trsm.order;
         line += panels * PREFETCHERS) {
        const int row = trsm.a.column_major() ? piece + ROWS / 2 : line,
                  column = trsm.a.column_major() ? line : piece;
        if (row < trsm.order && column < row)
            prefetch_to_l2(&trsm.a(row, column));
    }
}

template <int WIDTH>
__global__ void __launch_bounds__(THREADS, 1) solve_panel(Trsm<float> whole, int panels, bool in_vectors) {
    auto &shared = shared_memory<Shared<WIDTH>>();
    const int warp = warp_in_block(), links = ceil_div(whole.order, ROWS),
              panel = static_cast<int>(blockIdx.x % panels);
#pragma unroll 1
    for (int link = warp; link < links; link += THREADS / 32)
        if (is_elected()) {
            shared.barriers[link].summed.initialise(WARPGROUP);
            shared.barriers[link].solved.initialise(32);
            shared.barriers[link].stored.initialise(32);
        }
    Trsm<float> trsm = whole.entry(blockIdx.x / panels);
    trsm.b = trsm.b.from(0, int64_t{panel} * WIDTH);
    trsm.n -= panel * WIDTH;
    __syncthreads();
    follow_earlier_work();

    if (warp < SOLVERS) {
        grow_registers_to<SOLVER_REGISTERS>();
#pragma unroll 1
        for (int link = warp; link < links; link += SOLVERS)
            LinkSolver<WIDTH>(trsm, shared, link).run();
    } else {
        shrink_registers_to<MULTIPLIER_REGISTERS>();
        prefetch_triangle(trsm, panel, least(panels, trsm.order));
        if (in_vectors)
            multiply_links<RowReader<4>>(trsm, shared, warp / 4 - 1);
        else
            multiply_links<RowReader<1>>(trsm, shared, warp / 4 - 1);
    }
}

template <int WIDTH>
class PanelPlan final : public Plan {
public:
    PanelPlan(PlanFacts own, PlanList &list)
        : Plan(std::move(own)), cost(list), start(list.constant(name + ".start_us")),
          wave(list.constant(name + ".wave_us")), link(list.constant(name + ".link_us")),
          step_by_columns(list.constant(name + ".step_by_columns_us")),
          step_by_rows(list.constant(name + ".step_by_rows_us")),
          step_in_vectors(list.constant(name + ".step_in_vectors_us")),
          memory(list.constant(name + ".memory_factor")) {}

    const char *declines(const Signature &trsm, const tilemark_device & /*device*/) const override {
        if (trsm.m > MOST_LINKS<WIDTH> * ROWS)
            return "the solution would not fit in shared memory";
        return blocks_for(trsm) <= INT_MAX ? nullptr : "would need more blocks than a grid holds";
    }

    // The path down the links overlaps the products off it.
    double predict_us(const Signature &trsm, Planner &planner, double /*to_beat_us*/) const override {
        if (declines(trsm, planner.device))
            return INFINITY;
        const double links = ceil_div(trsm.m, ROWS);
        const Constant step = !trsm.a.row_major                                   ? step_by_columns
                              : trsm.a.aligned && (trsm.lower || trsm.m % 4 == 0) ? step_in_vectors
                                                                                  : step_by_rows;
        const double block_us =
            planner[wave] + overlapped(links * planner[link], links * (links - 1) / 2 * planner[step]);
        return cost.launch_us(planner) + planner[start] +
               overlapped(rounded_up(blocks_for(trsm) * planner.per_multiprocessor) * block_us,
                          planner[memory] * cost.cold_memory_us(trsm_bytes(trsm), planner));
    }

    const char *run(const Problem &problem, const tilemark_call &call, Planner & /*planner*/) const override {
        if (!problem.signature.has_product())
            return chain::solve_to_zero(call, trsm_of<float>(problem));
        const Trsm<float> trsm = trsm_of<float>(problem).as_lower();
        const int panels = ceil_div(trsm.n, WIDTH);
        return launch(call, solve_panel<WIDTH>,
                      {dim3(panels * trsm.batch), dim3(THREADS), shared_bytes, Start::EARLY}, trsm, panels,
                      has_vector_rows(trsm));
    }

    void describe(const Signature & /*trsm*/, Planner & /*planner*/, tilemark_choice &choice) const override {
        std::snprintf(choice.kernel, sizeof choice.kernel, "chain.tensor %dx%d", tile_m, tile_n);
    }

private:
    static double blocks_for(const Signature &trsm) {
        return double{1} * ceil_div(trsm.n, WIDTH) * trsm.batch;
    }

    DeviceCost cost;
    Constant start, wave, link;
    Constant step_by_columns, step_by_rows, step_in_vectors; // While the other multipliers are busy too.
    Constant memory;
};

template <int WIDTH>
void add_plan(PlanList &list, const Family &family) {
    constexpr int ORDER = MOST_LINKS<WIDTH> * ROWS;
    list.begin_series(family);
    list.add<PanelPlan<WIDTH>>(PlanFacts{list.prefix(TILEMARK_F32) + "." + size_name({ORDER, WIDTH}),
                                         TILEMARK_F32,
                                         {TILEMARK_UNIT_TENSOR_TF32, 3},
                                         HOPPER_ONLY,
                                         sizeof(Shared<WIDTH>),
                                         ORDER,
                                         WIDTH,
                                         ROWS},
                               list);
}

} // namespace

void add_tensor_chain(PlanList &list) {
    static const Family family{
        "chain.tensor", TILEMARK_TRSM,
        "substitution in one launch, joined by three TF32 products; orders up to 1024, sm_90"};
    add_plan<32>(list, family);
    add_plan<16>(list, family);
}

} // namespace tilemark
