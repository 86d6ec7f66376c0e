// `fringe`: a few rows or columns past a multiple of the tile can cost a whole extra wave of tiles. These
// plans cut them off, and give them to a kernel of their own.
#include "gemm/fringe/fringe.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace tilemark {
namespace {

constexpr int LARGEST_TILE = 128, WIDEST_FRINGE = 32;

// A cut saves a part of the body's time, and costs a launch. Below this time that never pays.
constexpr double SHORTEST_CUT_US = 16;

class FringePlan final : public Plan {
public:
    FringePlan(PlanFacts own, Constant share) : Plan(std::move(own)), following(share) {}

    const char *declines(const Signature &gemm, const tilemark_device & /*device*/) const override {
        return width_of(gemm) > 0 ? nullptr : "needs a side that is 1 to 32 past a multiple of 128";
    }

    double predict_us(const Signature &gemm, Planner &planner, double to_beat_us) const override {
        if (width_of(gemm) == 0 || to_beat_us < SHORTEST_CUT_US)
            return INFINITY;
        return body(gemm, planner).time_us + planner[following] * fringe(gemm, planner).time_us;
    }

    size_t workspace(const Signature &gemm, Planner &planner) const override {
        return std::max(body(gemm, planner).plan->workspace(body_of(gemm), planner),
                        fringe(gemm, planner).plan->workspace(fringe_of(gemm), planner));
    }

    const char *run(const Problem &problem, const tilemark_call &call, Planner &planner) const override {
        const Signature &gemm = problem.signature, first = body_of(gemm);
        const char *failure = body(gemm, planner).plan->run(problem.part(first, 0, 0, 0), call, planner);
        const Problem rest =
            problem.part(fringe_of(gemm), cuts_rows() ? first.m : 0, cuts_rows() ? 0 : first.n, 0);
        return failure ? failure : fringe(gemm, planner).plan->run(rest, call, planner);
    }

    void describe(const Signature &gemm, Planner &planner, tilemark_choice &choice) const override {
        const Plan &first = *body(gemm, planner).plan;
        choice = description_of(first, body_of(gemm), planner);
        const size_t used = std::strlen(choice.kernel);
        if (first.level == Level::KERNEL)
            std::snprintf(choice.kernel + used, sizeof choice.kernel - used, " + fringe");
    }

private:
    bool cuts_rows() const { return level == Level::ROW_FRINGE; }

    // Zero if there is no fringe.
    int width_of(const Signature &gemm) const {
        const int side = cuts_rows() ? gemm.m : gemm.n, width = side % LARGEST_TILE;
        return gemm.has_product() && side > LARGEST_TILE && width <= WIDEST_FRINGE ? width : 0;
    }

    Signature body_of(Signature gemm) const {
        (cuts_rows() ? gemm.m : gemm.n) -= width_of(gemm);
        return gemm;
    }
    Signature fringe_of(Signature gemm) const {
        (cuts_rows() ? gemm.m : gemm.n) = width_of(gemm);
        return gemm;
    }

    // What is left when rows are cut off may lose its columns too.
    Choice body(const Signature &gemm, Planner &planner) const {
        return planner.choose(body_of(gemm), cuts_rows() ? Level::COLUMN_FRINGE : Level::KERNEL);
    }
    Choice fringe(const Signature &gemm, Planner &planner) const {
        return planner.choose(fringe_of(gemm), Level::KERNEL);
    }

    Constant following; // The share of its own time that a kernel takes when it follows another.
};

} // namespace

void add_fringes(PlanList &list) {
    static const Family family{"fringe", TILEMARK_GEMM};
    for (const format_facts &format : FORMATS)
        for (const Level level : {Level::COLUMN_FRINGE, Level::ROW_FRINGE}) {
            if (!is_input_format(format.precision))
                continue;
            list.begin_series(family);
            PlanFacts own{list.prefix(format.precision) + (level == Level::ROW_FRINGE ? ".rows" : ".columns"),
                          format.precision,
                          {}};
            own.level = level;
            list.add<FringePlan>(own, list.constant("fringe.following_factor"));
        }
}

} // namespace tilemark
