// The classic family's rows: what each variant accepts, and how classic.auto picks among them.
#include "ladder/classic/tiles.cuh"
#include "ladder/ladder.cuh"

#include <algorithm>
#include <deque>
#include <new>
#include <string>

namespace tilemark::classic {
namespace {

// The rules of classic.auto are those of CUBLAS in 2008, not tuned to any later GPU.
constexpr int64_t SMALL_MAX_ELEMENTS = 6400, FAST_MAX_LENGTH = 2000;
constexpr size_t COALESCING_BYTES = 64;

// ---- What a variant accepts ----

bool fast_reaches(placement matrix, int64_t rows, int64_t columns) {
    return matrix.row_stride == 1 ? Fast::reaches(columns, matrix.column_stride, rows)
                                  : Fast::reaches(rows, matrix.row_stride, columns);
}

bool fast_reaches(const tilemark_problem &problem) {
    const geometry shape = geometry_of(&problem);
    const extent size = shape.size;
    return fast_reaches(shape.a, size.y, size.depth) && fast_reaches(shape.b, size.depth, size.x) &&
           fast_reaches(shape.c, size.y, size.x);
}

const char *accepts_on(Axes axes, const tilemark_call &call) {
    const tilemark_problem &problem = *call.problem;
    const int tile = static_cast<int>(axes.tile());
    if (const char *reason = accepts_one_matrix(&call))
        return reason;
    if (!axes.edge && !is_tile_multiple(problem, tile))
        return "takes only sizes that are multiples of its tile";
    if (axes.tier != BASE && !fast_reaches(problem))
        return "an index would not fit its 24-bit multiplies";
    if (axes.tex && !Textures::fit(gemm_of<float>(problem)))
        return "an operand is longer than a texture";
    return accepts_shared_memory(*call.device, operand_tile_bytes(tile, PADDING));
}

// ---- What classic.auto picks ----

TierId pick_tier(const tilemark_problem &problem) {
    const int64_t m = problem.m, n = problem.n, k = problem.k;
    const bool is_gemm = problem.op == TILEMARK_GEMM;
    if (is_gemm && std::max({m * n, m * k, n * k}) <= SMALL_MAX_ELEMENTS && fast_reaches(problem))
        return SMALL;
    const int64_t longest =
        std::max({m, n, problem.lda, problem.ldb, is_gemm ? std::max(k, problem.ldc) : 0});
    return longest <= FAST_MAX_LENGTH ? FAST : BASE;
}

// The GPUs of 2008 served a load in one transaction only if it began on such a boundary; textures had a
// cache.
bool lines_are_aligned(const void *data, int64_t leading_dimension) {
    return (reinterpret_cast<uintptr_t>(data) | leading_dimension * sizeof(float)) % COALESCING_BYTES == 0;
}

Axes pick(const tilemark_problem &problem) {
    Axes axes{pick_tier(problem), false, false, false};
    axes.edge = !is_tile_multiple(problem, static_cast<int>(axes.tile()));
    if (axes.tier == SMALL)
        return axes;
    axes.sw = geometry_of(&problem).size.x > MAX_GRID_Y * axes.tile();
    axes.tex = problem.op == TILEMARK_GEMM && Textures::fit(gemm_of<float>(problem)) &&
               !(lines_are_aligned(problem.a, problem.lda) && lines_are_aligned(problem.b, problem.ldb));
    return axes;
}

// ---- Rows ----

struct TierText {
    const char *name, *summary;
};
constexpr TierText TIER_TEXTS[] = {{"base", "64-bit indices"},
                                   {"fast", "24-bit indices"},
                                   {"small", "24-bit indices, one result per thread"}};

std::string name_of(tilemark_op op, Axes axes) {
    const char *reader = op == TILEMARK_TRSM ? "" : axes.tex ? ".tex" : ".gld";
    return std::string("classic.") + TIER_TEXTS[axes.tier].name + reader + (axes.sw ? ".sw" : ".hw") +
           (axes.edge ? ".edge" : ".full");
}

std::string summary_of(Axes axes) {
    return std::string(TIER_TEXTS[axes.tier].summary) + (axes.tex ? ", textures" : "") +
           (axes.sw ? ", a fixed grid" : "") + (axes.edge ? "; any size" : "; tile multiples only");
}

// A row's `user` points to one of these, and classic.auto's to nothing.
struct Variant {
    Axes axes;
    std::string name, summary;
};

Axes axes_for(const tilemark_call &call) {
    const auto *variant = static_cast<const Variant *>(call.variant->user);
    return variant ? variant->axes : pick(*call.problem);
}

const char *accepts(const tilemark_call *call) { return accepts_on(axes_for(*call), *call); }

const char *run(const tilemark_call *call, tilemark_choice *choice) {
    const Axes axes = axes_for(*call);
    if (!call->variant->user)
        name_choice(choice, name_of(call->problem->op, axes).c_str());
    const int64_t max_x = axes.sw ? INT64_MAX : MAX_GRID_Y * axes.tile();
    return for_each_piece(*call->problem, max_x, [&](const tilemark_problem &piece) {
        return piece.op == TILEMARK_GEMM ? launch_gemm(*call, axes, gemm_of<float>(piece))
                                         : launch_trsm(*call, axes, trsm_of<float>(piece));
    });
}

const char *create(const tilemark_variant * /*variant*/, const tilemark_device * /*device*/, void **state) {
    *state = new (std::nothrow) Textures;
    return *state ? nullptr : "out of memory";
}

void destroy(void *state) { delete static_cast<Textures *>(state); }

class Family {
public:
    Family() {
        for (const tilemark_op op : {TILEMARK_GEMM, TILEMARK_TRSM}) {
            for (const TierId tier : {BASE, FAST, SMALL})
                for (const bool tex : {false, true})
                    for (const bool sw : {false, true})
                        for (const bool edge : {false, true})
                            if (op == TILEMARK_GEMM ? !(tier == SMALL && sw) : !(tier == SMALL || tex))
                                add_variant(op, {tier, tex, sw, edge});
            add_row("classic.auto", op, "picks a classic kernel by size and alignment; any size")
                .shared_bytes = operand_tile_bytes(Base::TILE, PADDING);
        }
    }

    variant_list list() const { return {rows.data(), rows.size()}; }

private:
    std::deque<Variant> variants; // A deque never moves them.
    std::vector<tilemark_variant> rows;

    tilemark_variant &add_row(const char *name, tilemark_op op, const char *summary) {
        tilemark_variant &row = rows.emplace_back(variant_row(name, op, summary, run));
        row.create = create;
        row.destroy = destroy;
        row.accepts = accepts;
        return row;
    }

    void add_variant(tilemark_op op, Axes axes) {
        const Variant &variant = variants.emplace_back(Variant{axes, name_of(op, axes), summary_of(axes)});
        tilemark_variant &row = add_row(variant.name.c_str(), op, variant.summary.c_str());
        set_square_tile(row, static_cast<int>(axes.tile()), PADDING);
        row.user = &variant;
    }
};

} // namespace
} // namespace tilemark::classic

variant_list tilemark::classic_variants() {
    static const classic::Family family;
    return family.list();
}
