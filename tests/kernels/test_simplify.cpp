// Which batches run as one product.
#include "planning.hpp"

#include "core/simplify.hpp"

namespace {

using namespace tilemark;

// 256 entries of 64 x n x 32, packed, where all share A.
tilemark_problem sharing_a(int64_t n) {
    tilemark_problem made{};
    made.precision = TILEMARK_BF16;
    made.alpha = {1, 0};
    made.m = made.lda = made.ldc = 64;
    made.n = n;
    made.k = made.ldb = 32;
    made.batch = 256;
    made.stride_b = made.ldb * n;
    made.stride_c = made.ldc * n;
    return made;
}

Signature signature_of(const tilemark_problem &asked) { return simplified(problem_of(asked)).signature; }

void matrices_that_lie_side_by_side_are_joined(void ** /*state*/) {
    const Signature joined = signature_of(sharing_a(3));
    assert_true(joined.m == 64 && joined.n == 3 * 256 && joined.k == 32 && joined.batch == 1);
}

void single_rows_times_a_shared_matrix_are_joined(void ** /*state*/) {
    tilemark_problem rows = sharing_a(48);
    rows.m = rows.lda = rows.ldc = 1;
    rows.stride_a = rows.k;
    rows.stride_b = 0;
    rows.stride_c = rows.n;
    const Signature joined = signature_of(rows);
    assert_true(joined.m == 48 && joined.n == 256 && joined.batch == 1 && !joined.c.row_major);
}

void a_gap_between_entries_matters_unless_they_are_single_columns(void ** /*state*/) {
    for (const int n : {1, 3})
        for (int64_t tilemark_problem::*stride : {&tilemark_problem::stride_b, &tilemark_problem::stride_c}) {
            tilemark_problem gapped = sharing_a(n);
            gapped.*stride += 8;
            assert_int_equal(signature_of(gapped).batch, n == 1 ? 1 : 256);
        }
}

void a_batch_that_shares_nothing_stays_a_batch(void ** /*state*/) {
    tilemark_problem separate = sharing_a(3);
    separate.stride_a = separate.lda * separate.k;
    assert_int_equal(signature_of(separate).batch, 256);
}

void scales_that_each_entry_reads_again_keep_it_a_batch(void ** /*state*/) {
    static constexpr float SCALES[64] = {};
    tilemark_problem scaled = sharing_a(3);
    scaled.precision = TILEMARK_E4M3;
    scaled.scale_a = scaled.scale_b = SCALES;
    assert_int_equal(signature_of(scaled).batch, 1);
    scaled.scale = TILEMARK_SCALE_LINE;
    assert_int_equal(signature_of(scaled).batch, 256);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(matrices_that_lie_side_by_side_are_joined),
        cmocka_unit_test(single_rows_times_a_shared_matrix_are_joined),
        cmocka_unit_test(a_gap_between_entries_matters_unless_they_are_single_columns),
        cmocka_unit_test(a_batch_that_shares_nothing_stays_a_batch),
        cmocka_unit_test(scales_that_each_entry_reads_again_keep_it_a_batch),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
