// A plug-in with a variant for every TRSM plan that a cost model could choose.
#include "chain/small.cuh"
#include "forced_plans.cuh"
#include "recursive/recursive.cuh"

namespace {

using namespace tilemark;

// Each precision has its own list of plans. A variant takes the one at its index, counting round a short
// list.
template <template <class> class Solver>
struct Listed {
    template <class T>
    static Solver<T> solver(const tilemark_call *call) {
        const auto plans = Solver<T>::plans();
        return {trsm_of<T>(*call->problem), plans[forced<size_t>(call) % plans.size()]};
    }

    static size_t longest_list() {
        size_t most = 0;
        for (const auto precision : {TILEMARK_F32, TILEMARK_F64, TILEMARK_C32, TILEMARK_C64})
            most = greatest(most, BlasElements::dispatch(precision, [](auto element) {
                                return Solver<decltype(element)>::plans().size();
                            }));
        return most;
    }
};

struct ToLeaves {
    template <class T>
    static Recursive<T> solver(const tilemark_call *call) {
        return {*call->problem, *call->device, {static_cast<int>(forced<size_t>(call))}};
    }
};

template <class Forcing, class Use>
auto with_forced(const tilemark_call *call, Use use) {
    return BlasElements::dispatch(call->problem->precision, [&](auto element) {
        return use(Forcing::template solver<decltype(element)>(call));
    });
}

struct Rows : ForcedRows {
    template <class Forcing>
    tilemark_variant &add_solve(const std::string &family, size_t number) {
        tilemark_variant &row = add(family + "." + std::to_string(number), number, TILEMARK_TRSM,
                                    [](const tilemark_call *call, tilemark_choice *choice) {
                                        change_order();
                                        return with_forced<Forcing>(call, [&](const auto &solver) {
                                            solver.describe(choice);
                                            return solver.run(*call);
                                        });
                                    });
        row.precisions = BlasElements::PRECISIONS;
        row.accepts = nullptr;
        row.workspace = [](const tilemark_call *call) {
            return with_forced<Forcing>(call, [](const auto &solver) { return solver.workspace(); });
        };
        return row;
    }

    template <template <class> class Solver>
    void add_listed(const std::string &family) {
        for (size_t index = 0; index < Listed<Solver>::longest_list(); index++)
            add_solve<Listed<Solver>>(family, index).accepts = [](const tilemark_call *call) {
                return with_forced<Listed<Solver>>(call, [&](const auto &solver) {
                    return solver.fits(*call->device) ? nullptr : "needs more shared memory";
                });
            };
    }

    Rows() {
        add_listed<Chain>("chain");
        add_listed<SmallChain>("small");
        for (const size_t leaf_order : {32, 128})
            add_solve<ToLeaves>("recursive", leaf_order);
    }
};

} // namespace

const tilemark_plugin *tilemark_plugin_entry(void) {
    static const Rows rows;
    static const tilemark_plugin plugin = rows.plugin();
    return &plugin;
}
