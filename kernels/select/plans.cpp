// The one place that names every family. The variants, `auto`, --plan, the tuner and the tests all read it.
#include "select/plans.hpp"

#include "gemm/fringe/fringe.hpp"
#include "gemm/residue/residue.hpp"
#include "gemm/simt/simt.hpp"
#include "gemm/split/split.hpp"
#include "gemm/stream/stream.hpp"
#include "gemm/tensor/tensor.hpp"
#include "trsm/chain/chain.hpp"
#include "trsm/panel/panel.hpp"
#include "trsm/recursive/recursive.hpp"

#include <algorithm>

namespace tilemark {
namespace {

struct Plans {
    PlanList list;
    std::vector<const Series *> by_kind[TILEMARK_TRSM + 1][FORMAT_TABLE_ROWS];

    Plans() {
        // From the plainest to the fastest, as tables show them.
        for (auto add : {add_simt, add_widened, add_split_mma, add_split_fused, add_split_tma, add_split,
                         add_tensor, add_residue, add_stream, add_fringes, add_small_chain, add_chain,
                         add_tensor_chain, add_recursive})
            add(list);

        // The sooner a search meets a fast plan, the more of the others it can pass over.
        for (auto series = list.series.rbegin(); series != list.series.rend(); ++series)
            by_kind[(*series)->family->op][(*series)->plans.front()->input].push_back(series->get());
        for (auto &by_format : by_kind)
            for (auto &kind : by_format)
                std::stable_sort(kind.begin(), kind.end(), [](const Series *a, const Series *b) {
                    return a->plans.front()->level < b->plans.front()->level;
                });
    }
};

// Never destroyed, since another thread may still be calling while the program exits.
const Plans &plans() {
    static const Plans &made = *new Plans;
    return made;
}

} // namespace

const PlanList &all_plans() { return plans().list; }

const std::vector<const Series *> &series_for(tilemark_op op, tilemark_precision input) {
    return plans().by_kind[op][input];
}

} // namespace tilemark
