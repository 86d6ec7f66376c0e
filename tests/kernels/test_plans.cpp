// The list of plans, the search over it, and the plan cache.
#include "planning.hpp"

#include "core/cost.hpp"

#include <atomic>
#include <set>
#include <thread>

namespace {

using namespace tilemark;

double time_us(const Plan &plan, const Signature &problem) {
    return predict_us(plan, problem, H100, built_in_tuning().constants.data());
}

Decision decide_on(const tilemark_device &device, const Signature &problem) {
    return decide(problem, device, built_in_tuning(), {});
}

void no_two_plans_have_one_name(void ** /*state*/) {
    std::set<std::string> names;
    for (const auto &series : all_plans().series)
        for (const auto &plan : series->plans)
            assert_true(names.insert(plan->name).second);
}

void every_constant_names_its_unit(void ** /*state*/) {
    const std::set<std::string> units{"us", "ns", "ps", "factor"};
    for (const std::string &name : all_plans().constant_names)
        if (units.count(name.substr(name.rfind('_') + 1)) == 0)
            fail_msg("%s", name.c_str());
}

// The search's shortcuts must not hide a faster kernel.
void the_search_finds_what_asking_every_kernel_finds(void ** /*state*/) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 4000; trial++) {
        const Signature problem = any_problem(random, trial % 2 ? TILEMARK_GEMM : TILEMARK_TRSM, 14);
        const Plan &chosen = *decide_on(H100, problem).plan;
        for (const Series *series : series_for(problem.op, problem.input))
            for (const auto &plan : series->plans) {
                const bool within_allowance =
                    decide(problem, H100, built_in_tuning(), {plan.get(), nullptr}).workspace_bytes <=
                    64 << 20;
                if (plan->level == Level::KERNEL && within_allowance &&
                    time_us(*plan, problem) < 0.999 * time_us(chosen, problem))
                    fail_msg("%dx%dx%d: %s beats %s", problem.m, problem.n, problem.k, plan->name.c_str(),
                             chosen.name.c_str());
            }
    }
}

void every_gpu_has_a_plan_that_takes_each_problem(void ** /*state*/) {
    constexpr tilemark_device GPUS[] = {{TILEMARK_CUDA, 75, 40, 64 << 10, 0},
                                        {TILEMARK_CUDA, 80, 108, 163 << 10, 0},
                                        {TILEMARK_CUDA, 86, 1, 99 << 10, 0},
                                        {TILEMARK_CUDA, 89, 142, 99 << 10, 0},
                                        H100,
                                        {TILEMARK_CUDA, 100, 148, 227 << 10, 0},
                                        {TILEMARK_CUDA, 120, 170, 99 << 10, 0}};
    std::mt19937 random(2);
    for (int trial = 0; trial < 20000; trial++) {
        const tilemark_device &gpu = GPUS[trial % std::size(GPUS)];
        const Signature problem = any_problem(random, trial % 2 ? TILEMARK_GEMM : TILEMARK_TRSM, 18);
        Decision made = decide_on(gpu, problem);
        assert_null(made.declined);
        made.parts.push_back({problem, made.plan->level, {made.plan, 0}});
        for (const PlannedPart &part : made.parts) {
            assert_null(part.choice.plan->unavailable(gpu));
            assert_null(part.choice.plan->declines(part.signature, gpu));
        }
    }
}

bool runs_residue(const tilemark_device &device, const Signature &problem) {
    const Decision made = decide_on(device, problem);
    const auto is_residue = [](const Plan *plan) { return plan->name.rfind("residue.", 0) == 0; };
    return is_residue(made.plan) ||
           std::any_of(made.parts.begin(), made.parts.end(),
                       [&](const PlannedPart &part) { return is_residue(part.choice.plan); });
}

void fp64_goes_through_residues_where_that_is_faster(void ** /*state*/) {
    constexpr tilemark_device A100{TILEMARK_CUDA, 80, 108, 163 << 10, 0},
        L40S{TILEMARK_CUDA, 89, 142, 99 << 10, 0};
    for (const tilemark_precision input : {TILEMARK_F64, TILEMARK_C64}) {
        Signature solve = gemm(4096, 4096, 4096, input);
        solve.op = TILEMARK_TRSM;
        solve.reads_result = true;
        assert_true(runs_residue(H100, gemm(8192, 8192, 8192, input)));
        assert_false(runs_residue(H100, gemm(8192, 8192, 64, input)));
        assert_false(runs_residue(H100, gemm(256, 256, 256, input)));
        assert_false(runs_residue(A100, gemm(8192, 8192, 8192, input)));
        assert_true(runs_residue(L40S, gemm(1024, 1024, 1024, input)));
        assert_true(runs_residue(L40S, solve));
        assert_false(runs_residue(L40S, gemm(4096, 1, 4096, input)));
    }
}

void residue_works_in_panels_that_fit_the_workspace(void ** /*state*/) {
    std::mt19937 random(5);
    for (int trial = 0; trial < 4000; trial++) {
        const auto side = [&] { return static_cast<int>(1024 + random() % (1024U << random() % 7)); };
        const Signature problem = gemm(side(), side(), side(), trial % 2 ? TILEMARK_F64 : TILEMARK_C64);
        const Plan &plan =
            plan_named(trial % 2 ? "residue.f64.wgmma.256x256x128" : "residue.c64.wgmma.256x256x128");
        const auto bytes =
            static_cast<double>(decide(problem, H100, built_in_tuning(), {&plan, nullptr}).workspace_bytes);
        if (bytes > workspace_allowance(problem))
            fail_msg("%dx%dx%d takes %.0f bytes", problem.m, problem.n, problem.k, bytes);
    }
}

// What a new shape costs the host is the number of its searches.
void a_solve_of_any_order_has_few_kinds_of_part(void ** /*state*/) {
    std::mt19937 random(3);
    size_t most = 0;
    for (int trial = 0; trial < 5000; trial++)
        most = std::max(most, decide_on(H100, any_problem(random, TILEMARK_TRSM, 18)).parts.size());
    assert_in_range(most, 8, 20);
}

void the_longest_k_is_split_within_the_workspace(void ** /*state*/) {
    for (const int k : {(1 << 24) + 1, (1 << 30) + 65, INT_MAX})
        for (const char *name : {"simt.f32.8x8x8.small.splitk.fill400", "simt.f32.32x1x512.splitk.fill50"}) {
            const Decision made =
                decide(gemm(8, 8, k), H100, built_in_tuning(), {&plan_named(name), nullptr});
            assert_null(made.declined);
            assert_in_range(made.workspace_bytes, 2 * 8 * 8 * sizeof(float), 64 << 20);
        }
}

// 33 x 16 tiles would fill four waves exactly, but pairs make them 34 x 16.
void the_idle_half_of_a_pair_is_paid_for(void ** /*state*/) {
    const auto wgmma_us = [](int m) {
        return time_us(plan_named("tensor.tf32.wgmma.128x256x32.pairs"), gemm(m, 4096, 4096, TILEMARK_TF32));
    };
    assert_true(wgmma_us(33 * 128) > 1.1 * wgmma_us(32 * 128));
    assert_true(wgmma_us(33 * 128) > 0.99 * wgmma_us(34 * 128));
}

// On an H100 the first plan of each takes about twice as long as the second.
void short_lines_and_unaligned_rows_are_paid_for(void ** /*state*/) {
    Signature thin = gemm(3200, 8, 1536, TILEMARK_BF16), odd = gemm(10335, 702, 47, TILEMARK_TF32);
    thin.b.row_major = true;
    odd.a.aligned = odd.b.aligned = odd.c.aligned = false;
    assert_true(time_us(plan_named("tensor.bf16.wgmma.64x32x64.transposed"), thin) >
                1.3 * time_us(plan_named("tensor.bf16.wgmma.128x16x64.cluster.fill100"), thin));
    assert_true(time_us(plan_named("tensor.tf32.wgmma.128x160x32.transposed"), odd) >
                1.3 * time_us(plan_named("tensor.tf32.wgmma.128x256x32"), odd));
}

void a_repeated_problem_is_not_planned_again(void ** /*state*/) {
    const auto first = decision_for(gemm(777, 130, 900), H100, {});
    assert_ptr_equal(decision_for(gemm(777, 130, 900), H100, {}).get(), first.get());

    tilemark_device older = H100;
    older.architecture = 75;
    Signature unaligned = gemm(777, 130, 900);
    unaligned.a.aligned = false;
    assert_ptr_not_equal(decision_for(gemm(777, 130, 900), older, {}).get(), first.get());
    assert_ptr_not_equal(decision_for(unaligned, H100, {}).get(), first.get());
}

void the_cache_forgets_all_but_so_many(void ** /*state*/) {
    std::vector<std::weak_ptr<const Decision>> made;
    for (int m = 1; made.size() < 10 * CACHED_DECISIONS; m++)
        made.push_back(decision_for(gemm(m, 5, 5), H100, {}));
    const auto alive =
        std::count_if(made.begin(), made.end(), [](const auto &decision) { return !decision.expired(); });
    assert_in_range(alive, CACHED_DECISIONS * 9 / 10, CACHED_DECISIONS);
}

// There are more problems than the cache holds, so threads replace what others are reading.
void threads_get_the_decisions_that_one_would(void ** /*state*/) {
    std::mt19937 random(4);
    std::vector<std::pair<Signature, Decision>> expected;
    while (expected.size() < 2 * CACHED_DECISIONS) {
        const Signature problem = any_problem(random, random() % 2 ? TILEMARK_GEMM : TILEMARK_TRSM, 13);
        expected.emplace_back(problem, decide_on(H100, problem));
    }
    std::atomic<int> differences{0};
    const auto ask = [&](unsigned seed) {
        std::mt19937 own(seed);
        for (int i = 0; i < 20000; i++) {
            const auto &[problem, decision] = expected[own() % expected.size()];
            const auto got = decision_for(problem, H100, {});
            differences += got->plan != decision.plan || got->workspace_bytes != decision.workspace_bytes ||
                           got->parts.size() != decision.parts.size();
        }
    };
    std::thread threads[] = {std::thread(ask, 1), std::thread(ask, 2), std::thread(ask, 3),
                             std::thread(ask, 4)};
    for (std::thread &thread : threads)
        thread.join();
    assert_int_equal(differences, 0);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(no_two_plans_have_one_name),
        cmocka_unit_test(every_constant_names_its_unit),
        cmocka_unit_test(the_search_finds_what_asking_every_kernel_finds),
        cmocka_unit_test(every_gpu_has_a_plan_that_takes_each_problem),
        cmocka_unit_test(fp64_goes_through_residues_where_that_is_faster),
        cmocka_unit_test(residue_works_in_panels_that_fit_the_workspace),
        cmocka_unit_test(a_solve_of_any_order_has_few_kinds_of_part),
        cmocka_unit_test(the_longest_k_is_split_within_the_workspace),
        cmocka_unit_test(the_idle_half_of_a_pair_is_paid_for),
        cmocka_unit_test(short_lines_and_unaligned_rows_are_paid_for),
        cmocka_unit_test(a_repeated_problem_is_not_planned_again),
        cmocka_unit_test(the_cache_forgets_all_but_so_many),
        cmocka_unit_test(threads_get_the_decisions_that_one_would),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
