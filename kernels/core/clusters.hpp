// How many clusters of blocks a GPU runs at once.
#pragma once

#include <algorithm>

namespace tilemark {

constexpr int MOST_CLUSTER_BLOCKS = 8;

// A cluster of more than two blocks lies within one GPC, of about 16 multiprocessors, and on an H100 one
// multiprocessor in eleven is left over from those.
inline int resident_clusters(int blocks, int per_multiprocessor, int multiprocessors) {
    constexpr int GPC = 16;
    if (blocks <= 2)
        return std::max(multiprocessors * per_multiprocessor / blocks, 1);
    const int usable = multiprocessors - multiprocessors / 11;
    return usable / GPC * (GPC * per_multiprocessor / blocks) + usable % GPC * per_multiprocessor / blocks;
}

} // namespace tilemark
