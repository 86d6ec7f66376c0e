// `chain`: TRSM in one launch, by substitution on CUDA cores.
//
// B is cut into panels of right-hand sides, and a panel into links of 32 rows. A block holds a few
// neighbouring links, one to a warp. In step j the tile X_j reaches shared memory, from the warp that solved
// it or from a block above, and every later link subtracts its share.
#include "chain/chain.cuh"

#include "chain/mailbox.cuh"
#include "common/cost.cuh"
#include "common/family.cuh"

namespace tilemark {
namespace {

using namespace chain;

constexpr int MAX_WARPS = 16; // Also as many as a multiprocessor has registers for.
constexpr int PREFETCH_STEPS = 4;
constexpr size_t TICKET_BYTES = 256;

struct Layout {
    int links, panels, warps;
    int groups;       // Blocks in a panel.
    unsigned *ticket; // These two exist only where there are several groups.
    float *mail;
};

struct WarpTiles {
    TriangleTile passing, diagonal;
    bool inverted; // Whether the diagonal holds reciprocals.
};

template <int WIDTH>
struct Shared {
    SolvedTile<WIDTH> solved[2];
    unsigned ticket;
    WarpTiles triangle[MAX_WARPS]; // A launch asks only for those that its warps use.
};

// Blocks take their work in the order that they start, top rows first. So a block only ever waits for ones
// that are already running, however few fit on the device and in whatever order they are scheduled.
__device__ void take_ticket(const Layout &layout, unsigned &ticket) {
    if (threadIdx.x == 0)
        ticket = layout.groups == 1 ? blockIdx.x : atomicAdd(layout.ticket, 1) - UNSENT;
    __syncthreads();
}

// What a ticket gives the running thread. Its block has the links from `first` up to `end`.
struct Place {
    int panel, first, end, warp, link, lane;

    __device__ Place(const Layout &layout, unsigned ticket)
        : panel(static_cast<int>(ticket) % layout.panels),
          first(static_cast<int>(ticket) / layout.panels * layout.warps),
          end(least(first + layout.warps, layout.links)), warp(static_cast<int>(threadIdx.x / 32)),
          link(first + warp), lane(static_cast<int>(threadIdx.x % 32)) {}

    template <int WIDTH>
    __device__ Mailbox<WIDTH> mailbox(const Layout &layout) const {
        return Mailbox<WIDTH>(layout.mail +
                              (layout.groups == 1 ? 0 : int64_t{panel} * layout.links * ROWS * WIDTH));
    }
};

// The steps before the link's own. Whatever does not depend on other links is done first.
template <int WIDTH>
__device__ __forceinline__ Residual<WIDTH> subtract_links_above(const Trsm<float> &trsm, const Layout &layout,
                                                                Shared<WIDTH> &shared) {
    const Place place(layout, shared.ticket);
    const int link = place.link;
    WarpTiles &tiles = shared.triangle[place.warp];
    TriangleReader reader(trsm, link, place.lane);
    Fetched fetched;
    reader.fetch_diagonal(fetched, link, trsm.unit);
    Residual<WIDTH> residual(place.lane);
    residual.prefetch(share_of(trsm, link, place.panel * WIDTH), place.lane);

#pragma unroll 1
    for (int tile = 0; tile < least(link, PREFETCH_STEPS); tile++)
        reader.prefetch(tile);
    reader.deliver(fetched, tiles.diagonal);
    __syncwarp();
    const bool inverted =
        invert_diagonal(tiles.diagonal, trsm.unit || place.lane >= trsm.order - link * ROWS, place.lane);
    if (place.lane == 0)
        tiles.inverted = inverted;

    Mailbox<WIDTH> mailbox = place.mailbox<WIDTH>(layout);
#pragma unroll 1
    for (int step = -1; step < link; step++) {
        if (step >= 0)
            reader.deliver(fetched, tiles.passing);
        if (step + 1 < link)
            reader.fetch(fetched, step + 1);
        else
            residual.fetch(fetched, share_of(trsm, link, static_cast<int>(opaque(place.panel)) * WIDTH));
        if (step < 0)
            continue;
        if (step + PREFETCH_STEPS < link)
            reader.prefetch(step + PREFETCH_STEPS);
        if (step < place.first)
            mailbox.receive(step, step + 1 < place.first, shared.solved[step % 2],
                            32 * (place.end - place.first));
        __syncthreads();
        residual.subtract(tiles.passing, shared.solved[step % 2]);
        __syncwarp();
    }
    residual.add(trsm.alpha, fetched);
    return residual;
}

// A warp exits when its link is done. Barriers do not wait for warps that have exited.
template <int WIDTH>
__global__ void __launch_bounds__(32 * MAX_WARPS, 1) solve_chain(Trsm<float> trsm, Layout layout) {
    auto &shared = shared_memory<Shared<WIDTH>>();
    follow_earlier_work();
    take_ticket(layout, shared.ticket);
    if (Place(layout, shared.ticket).link >= layout.links)
        return;
    const Residual<WIDTH> residual = subtract_links_above(trsm, layout, shared);

    const Place place(layout, shared.ticket);
    const WarpTiles &tiles = shared.triangle[place.warp];
    SolvedTile<WIDTH> &x = shared.solved[place.link % 2];
    residual.write(x);
    __syncwarp();
    solve_diagonal_tile(tiles.diagonal, tiles.inverted, x, place.lane);
    __syncthreads();
    if (place.end < layout.links)
        place.mailbox<WIDTH>(layout).send(place.link, x, place.lane);
    store_solution(x, share_of(trsm, place.link, place.panel * WIDTH), place.lane);
}

constexpr int ZERO_THREADS = 256;

__global__ void write_zeros(View<float> b, int rows, int columns) {
    const int64_t index = int64_t{blockIdx.x} * ZERO_THREADS + threadIdx.x;
    if (index / rows < columns)
        b(index % rows, index / rows) = 0;
}

// What a link costs. See common/cost.cuh.
struct LinkCost {
    double solve_us, subtract_us; // For a warp alone.
    double share_us;              // What loading, solving and storing it takes from a busy multiprocessor.
};

struct Width {
    int width;
    void (*entry)(Trsm<float>, Layout);
    size_t shared_bytes_before_tiles;
    LinkCost cost;

    size_t shared_bytes(int warps) const { return shared_bytes_before_tiles + warps * sizeof(WarpTiles); }
};

template <int WIDTH>
constexpr Width width_row(LinkCost cost) {
    return {WIDTH, solve_chain<WIDTH>, offsetof(Shared<WIDTH>, triangle), cost};
}

const Width WIDTHS[] = {
    width_row<4>({0.77, 0.264, 0.363}),
    width_row<8>({0.808, 0.357, 0.378}),
    width_row<16>({1.01, 0.473, 0.463}),
    width_row<32>({1.29, 0.645, 0.658}),
};

const Width &width_of(const ChainPlan &plan) {
    const Width *row = WIDTHS;
    while (row->width != plan.width)
        row++;
    return *row;
}

Layout layout_of(const ChainPlan &plan, const Trsm<float> &trsm) {
    const int links = ceil_div(trsm.order, ROWS);
    return {links, ceil_div(trsm.n, plan.width), plan.warps, ceil_div(links, plan.warps), nullptr, nullptr};
}

// The path down one panel and the work of all panels overlap.
double predict_us(const Width &width, int warps, const Trsm<float> &trsm, const tilemark_device &device) {
    constexpr double START_US = 0.905, HAND_OVER_US = 0.628, CLEARING_US = 2.02;
    constexpr double CROWDING_PER_WARP = 0.193, BUSY_SUBTRACT_FACTOR = 0.429;
    const ChainPlan plan{width.width, warps, 0};
    const Layout layout = layout_of(plan, trsm);
    const double links = layout.links;
    const double turns = std::ceil(1.0 * layout.panels * layout.groups / device.multiprocessors);

    const double crowding = greatest(1.0, CROWDING_PER_WARP * least<double>(turns * warps, MAX_WARPS));
    const double path_us = START_US + links * width.cost.solve_us +
                           (links - 1) * crowding * width.cost.subtract_us +
                           (layout.groups - 1) * HAND_OVER_US;
    const double panel_us =
        links * ((links - 1) / 2 * BUSY_SUBTRACT_FACTOR * width.cost.subtract_us + width.cost.share_us);
    const double mail_us =
        layout.groups == 1
            ? 0
            : CLEARING_US + memory_us(static_cast<double>(chain_workspace(plan, trsm)), device);
    return LAUNCH_US + mail_us + overlapped(path_us, turns * panel_us / layout.groups);
}

} // namespace

ChainPlan plan_chain(const Trsm<float> &trsm, const tilemark_device &device) {
    const int links = greatest(ceil_div(trsm.order, ROWS), 1);
    ChainPlan best{WIDTHS[0].width, 1, INFINITY};
    for (const Width &width : WIDTHS)
        for (int most = 2; most <= MAX_WARPS; most *= 2) {
            const int warps = least(most, links);
            if (width.shared_bytes(warps) > device.shared_bytes)
                continue;
            const double time_us =
                trsm.order == 0 || trsm.n == 0 ? 0 : predict_us(width, warps, trsm, device);
            if (time_us < best.time_us)
                best = {width.width, warps, time_us};
        }
    return best;
}

size_t chain_shared_bytes(const ChainPlan &plan) { return width_of(plan).shared_bytes(plan.warps); }

size_t chain_workspace(const ChainPlan &plan, const Trsm<float> &trsm) {
    const Layout layout = layout_of(plan, trsm);
    return layout.groups <= 1
               ? 0
               : TICKET_BYTES + sizeof(float) * layout.panels * plan.width * layout.links * ROWS;
}

const char *run_chain(const tilemark_call &call, const ChainPlan &plan, const Trsm<float> &trsm) {
    if (trsm.order == 0 || trsm.n == 0)
        return nullptr;
    if (trsm.alpha == 0) {
        const LaunchShape shape{dim3(ceil_div<int64_t>(int64_t{trsm.order} * trsm.n, ZERO_THREADS)),
                                ZERO_THREADS};
        return trsm.b.column_major()
                   ? launch(call, write_zeros, shape, trsm.b, trsm.order, trsm.n)
                   : launch(call, write_zeros, shape, trsm.b.transposed(), trsm.n, trsm.order);
    }

    Layout layout = layout_of(plan, trsm);
    if (layout.groups > 1) {
        layout.ticket = static_cast<unsigned *>(call.workspace);
        layout.mail = static_cast<float *>(call.workspace) + TICKET_BYTES / sizeof(float);
        if (const char *failure = fill_bytes(call, call.workspace, UNSENT_BYTE, chain_workspace(plan, trsm)))
            return failure;
    }
    const LaunchShape shape{dim3(layout.panels * layout.groups), dim3(32 * plan.warps),
                            chain_shared_bytes(plan), Start::EARLY};
    return launch(call, width_of(plan).entry, spread_out(shape, *call.device), trsm.as_lower(), layout);
}

void describe_chain(const ChainPlan &plan, tilemark_choice *choice) {
    std::snprintf(choice->kernel, sizeof choice->kernel, "chain %dx%d", ROWS * plan.warps, plan.width);
    choice->arithmetic = {TILEMARK_UNIT_CORES, 1};
}

variant_list chain_variants() {
    static const tilemark_variant row = [] {
        tilemark_variant made =
            variant_row("chain", TILEMARK_TRSM, "substitution in one launch, on CUDA cores; any size",
                        [](const tilemark_call *call, tilemark_choice *choice) {
                            const Trsm<float> trsm = trsm_of<float>(*call->problem);
                            const ChainPlan plan = plan_chain(trsm, *call->device);
                            describe_chain(plan, choice);
                            return run_chain(*call, plan, trsm);
                        });
        made.workspace = [](const tilemark_call *call) {
            const Trsm<float> trsm = trsm_of<float>(*call->problem);
            return chain_workspace(plan_chain(trsm, *call->device), trsm);
        };
        made.tile_m = made.tile_n = made.tile_k = ROWS;
        made.shared_bytes = chain_shared_bytes({ROWS, 4, 0});
        return made;
    }();
    return {&row, 1};
}

} // namespace tilemark
