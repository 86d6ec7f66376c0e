// The plans of a kernel of `chain`: one for each number of warps in a block.
#pragma once

#include "core/plan_list.hpp"

namespace tilemark::chain {

constexpr size_t TICKET_BYTES = 256;

struct Partition {
    int links, warps;
    int groups;           // Blocks in a panel.
    int panels_per_entry; // Panels are numbered through the whole batch.
    int64_t panels;
    unsigned *ticket; // These two exist only where there are several groups.
    float *mail;
};

struct Kernel {
    tilemark_precision input;
    int rows, width; // Of a link.
    int most_warps;
    size_t block_bytes, warp_bytes; // Of shared memory.
    // The workspace starts with the ticket and the mailbox, which take that many bytes.
    const char *(*launch)(const tilemark_call &call, const Problem &trsm, Partition partition,
                          size_t shared_bytes, size_t mail_bytes);
};

void add_plans(PlanList &list, const Family &family, std::initializer_list<Kernel> kernels);

} // namespace tilemark::chain
