// Turns addresses in a padded buffer into places in the host's packed copy.
#include "operands.h"

addressing addressing_of(const tilemark_problem *problem, operand which) {
    const tilemark_trans trans = which == OPERAND_A                                   ? problem->transa
                                 : which == OPERAND_B && problem->op == TILEMARK_GEMM ? problem->transb
                                                                                      : TILEMARK_NO_TRANS;
    const int64_t strides[] = {problem->stride_a, problem->stride_b, problem->stride_c};
    const int64_t pitch = leading_dimension(problem, which);
    const bool by_rows = (problem->layout == TILEMARK_ROW_MAJOR) == (trans == TILEMARK_NO_TRANS);
    return (addressing){by_rows ? pitch : 1, by_rows ? 1 : pitch, strides[which],
                        trans == TILEMARK_CONJ_TRANS};
}

static tilemark_scalar element_at(const evidence *from, const region *in, const char *packed,
                                  const precision *type, size_t end, int64_t address) {
    const size_t at = in->first + (size_t)address * type->bytes;
    const size_t offset = packed && at < end ? packed_place(in, at) : OUTSIDE;
    const uint64_t word = from->is_unpoisoned ? 0 : (uint64_t)in->poison << 32 | in->poison;
    const union {
        uint64_t words[2];
        char bytes[2 * sizeof word];
    } poison = {{word, word}};
    double parts[2] = {0, 0};
    type->stored->load(parts, offset == OUTSIDE ? poison.bytes : packed + offset, (size_t)type->parts);
    return (tilemark_scalar){parts[0], parts[1]};
}

tilemark_scalar input_at(const evidence *from, operand which, const precision *type, int64_t address) {
    const region *in = &from->regions[which];
    return element_at(from, in, from->data->operands[which], type, region_end(in), address);
}

tilemark_scalar answer_at(const evidence *from, int64_t address) {
    const region *in = &from->regions[operations[from->data->problem.op].output];
    return element_at(from, in, from->answer, from->view.type, region_end(in), address);
}

const tilemark_scalar *input_line(evidence *from, operand which, struct line_address address,
                                  int64_t length) {
    kept_line *line = &from->lines[which];
    if (line->address.type != address.type || line->address.first != address.first ||
        line->address.step != address.step || line->is_unpoisoned != from->is_unpoisoned)
        *line = (kept_line){address, from->is_unpoisoned, 0, line->values};
    const region *in = &from->regions[which];
    for (const size_t end = region_end(in); line->length < length; line->length++)
        line->values[line->length] = element_at(from, in, from->data->operands[which], address.type, end,
                                                address.first + line->length * address.step);
    return line->values;
}
