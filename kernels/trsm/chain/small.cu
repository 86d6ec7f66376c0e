// `chain.small`: TRSM with whole triangles in shared memory. How a batch is dealt out, and at what cost.
#include "core/cost.hpp"
#include "trsm/chain/chain.hpp"
#include "trsm/chain/small_kernel.cuh"
#include "trsm/chain/zero.cuh"

#include <cstdio>

namespace tilemark {
namespace {

using namespace small_chain;

constexpr int MIN_THREADS = 128; // With fewer right-hand sides than this, the rest help to copy.
constexpr int MAX_ORDER = 256;

constexpr Family FAMILY{"chain.small", TILEMARK_TRSM,
                        "a thread for each right-hand side; triangles that fit in shared memory"};

struct SmallCost {
    DeviceCost device;
    Constant tile;              // For a warp alone to use a tile of the triangle.
    Constant busy_tile;         // What that takes from a busy multiprocessor.
    Constant busy_copy;         // And what moving one value does.
    Constant start, copy_round; // For a block alone. In a round, each of its threads copies a value.
    Constant busy_block, call;  // To start each block of a busy multiprocessor, and the first.
    Constant memory;
    Constant ragged_copy; // Where the order is padded.
    Constant lone_block;  // The share of its time that a block loses with no other to overlap.

    SmallCost(PlanList &list, const std::string &name)
        : device(list), tile(list.constant(name + ".tile_us")),
          busy_tile(list.constant(name + ".busy_tile_us")), busy_copy(list.constant(name + ".busy_copy_ns")),
          start(list.constant(name + ".start_us")), copy_round(list.constant(name + ".copy_round_us")),
          busy_block(list.constant(name + ".busy_block_us")), call(list.constant(name + ".call_us")),
          memory(list.constant(name + ".memory_factor")),
          ragged_copy(list.constant(name + ".ragged_copy_factor")),
          lone_block(list.constant(name + ".lone_block_factor")) {}
};

// How a batch is dealt out. The kernel's Partition follows from it, with divisions that a prediction can
// spare.
template <class T>
struct Shape {
    int panels, width, entries, threads, steps;
    int triangle_pitch, side_pitch;
    int64_t blocks;
    size_t shared_bytes;

    // Odd pitches, in vectors and in values, keep neighbouring triangles and sides in different banks.
    Shape(int sides, const Signature &trsm)
        : panels(ceil_div(trsm.n, sides)), width(ceil_div(trsm.n, panels)),
          entries(least(sides / width, trsm.batch)),
          threads(greatest(round_up(entries * width, 32), MIN_THREADS)), steps(ceil_div(trsm.m, STEP)),
          triangle_pitch(steps * (steps + 1) / 2 * TILE + PER_VECTOR<T>), side_pitch(trsm.m | 1),
          blocks(int64_t{panels} * ceil_div(trsm.batch, entries)),
          shared_bytes(sizeof(T) * entries * (triangle_pitch + width * side_pitch)) {}

    bool fits(const tilemark_device &device) const {
        return shared_bytes <= device.shared_bytes && blocks <= INT_MAX;
    }

    Partition partition(const Signature &trsm) const {
        const bool by_columns = !trsm.b.row_major;
        const int team_size = least(by_columns ? trsm.m : width, threads);
        const Teams side_teams(threads / team_size, entries);
        // clang-format off
        return {trsm.m, width, entries, panels, steps, STEP * steps - trsm.m, triangle_pitch, side_pitch,
                {threads / 32, entries}, side_teams, team_size, ceil_div(by_columns ? width : trsm.m, side_teams.parts)};
        // clang-format on
    }
};

template <class T>
class SmallChainPlan final : public Plan {
public:
    SmallChainPlan(PlanFacts own, const SmallCost &constants, int most)
        : Plan(std::move(own)), cost(constants), most_sides(most) {}

    const char *declines(const Signature &trsm, const tilemark_device &device) const override {
        const bool taken = trsm.empty() || (trsm.m <= MAX_ORDER && Shape<T>(most_sides, trsm).fits(device));
        return taken ? nullptr : "the triangle does not fit in shared memory";
    }

    double floor_us(const Signature &trsm, const Planner &planner) const override {
        if (trsm.empty() || trsm.m > MAX_ORDER)
            return trsm.empty() ? 0 : INFINITY;
        const double warps = double{1} * trsm.n * trsm.batch / 32 * planner.per_multiprocessor;
        return cost.device.launch_us(planner) +
               greatest(planner[cost.start] + tiles_of(trsm) * planner[cost.tile],
                        warps * tiles_of(trsm) * planner[cost.busy_tile]);
    }

    // A block copies, solves and copies back in turn, so these overlap only as far as blocks share a
    // multiprocessor.
    double predict_us(const Signature &trsm, Planner &planner, double /*to_beat_us*/) const override {
        if (trsm.empty() || trsm.m > MAX_ORDER)
            return trsm.empty() ? 0 : INFINITY;
        const tilemark_device &device = planner.device;
        const Shape<T> shape(most_sides, trsm);
        if (!shape.fits(device))
            return INFINITY;
        const double turns = rounded_up(static_cast<double>(shape.blocks) * planner.per_multiprocessor);
        const double resident =
            least<size_t>(device.shared_bytes / shape.shared_bytes, BLOCKS<T> * MAX_THREADS / shape.threads);
        const int sides = shape.entries * shape.width, warps = ceil_div(sides, 32);
        const double tiles = tiles_of(trsm),
                     values = shape.entries * shape.triangle_pitch + 2 * sides * trsm.m;

        const double block_us = planner[cost.start] + tiles * planner[cost.tile] +
                                values / shape.threads * planner[cost.copy_round];
        const double copy_us =
            values * planner[cost.busy_copy] / 1000 * (trsm.m % STEP == 0 ? 1 : planner[cost.ragged_copy]);
        const double work_us = overlapped(
            rounded_up(turns / resident) * block_us,
            turns * (warps * tiles * planner[cost.busy_tile] + copy_us + planner[cost.busy_block]));
        return cost.device.launch_us(planner) + planner[cost.call] +
               (1 + planner[cost.lone_block] / resident) *
                   overlapped(work_us,
                              planner[cost.memory] * cost.device.cold_memory_us(trsm_bytes(trsm), planner));
    }

    const char *run(const Problem &problem, const tilemark_call &call, Planner & /*planner*/) const override {
        const Trsm<T> trsm = trsm_of<T>(problem);
        if (!problem.signature.has_product())
            return chain::solve_to_zero(call, trsm);
        const Shape<T> shape(most_sides, problem.signature);
        const LaunchShape launched{dim3(shape.blocks), dim3(shape.threads), shape.shared_bytes, Start::EARLY};
        return launch(call, solve_small<T>, spread_out(launched, *call.device), trsm.as_lower(),
                      shape.partition(problem.signature));
    }

    void describe(const Signature &trsm, Planner & /*planner*/, tilemark_choice &choice) const override {
        const Partition partition = trsm.empty() ? Partition{} : Shape<T>(most_sides, trsm).partition(trsm);
        std::snprintf(choice.kernel, sizeof choice.kernel, "chain.small %d of %dx%d", partition.entries,
                      trsm.m, partition.width.value);
    }

private:
    static double tiles_of(const Signature &trsm) { return trsm.m * (trsm.m + STEP) / (2.0 * TILE); }

    SmallCost cost;
    int most_sides; // Right-hand sides that a block takes, of one entry or of several.
};

} // namespace

void add_small_chain(PlanList &list) {
    BlasFormats::for_each([&](auto element) {
        using T = decltype(element);
        list.begin_series(FAMILY);
        const std::string prefix = list.prefix(PRECISION<T>);
        const SmallCost cost(list, prefix);
        for (const int sides : {256, 192, 128, 64, 32, 16, 8, 4, 2, 1})
            list.add<SmallChainPlan<T>>(PlanFacts{prefix + ".sides" + std::to_string(sides),
                                                  PRECISION<T>,
                                                  {TILEMARK_UNIT_CORES, 1},
                                                  EVERY_GPU,
                                                  0,
                                                  STEP,
                                                  1,
                                                  STEP},
                                        cost, sides);
    });
}

} // namespace tilemark
