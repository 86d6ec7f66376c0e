// Tunings: their text, and what they change.
#include "planning.hpp"

namespace {

using namespace tilemark;

constexpr const char *ODD_CHOICE = "simt.f32.8x8x8.small";

std::string fault_in(const std::string &text, Tuning &into) {
    std::istringstream stream(text);
    into = {"", built_in_tuning().constants, {}};
    return read_tuning(stream, into);
}

Tuning with_a_winner() {
    Tuning made{"Some GPU", built_in_tuning().constants, {}};
    made.measured.flip();
    made.winners[gemm(512, 512, 512)] = &plan_named(ODD_CHOICE);
    return made;
}

// So every constant has been fitted, and none is left from a plan that has gone.
void the_built_in_file_is_what_tune_writes(void ** /*state*/) {
    assert_string_equal(tuning_text(built_in_tuning()).c_str(), BUILT_IN_TUNING);
    assert_true(built_in_tuning().winners.empty());
    for (const bool measured : built_in_tuning().measured)
        assert_true(measured);
}

void a_tuning_survives_its_text_however_that_was_saved(void ** /*state*/) {
    std::mt19937 random(1);
    Tuning written = with_a_winner(), read;
    for (int i = 0; i < 100; i++) {
        const Signature problem = any_problem(random, i % 2 ? TILEMARK_GEMM : TILEMARK_TRSM, 12);
        written.winners[problem] = decide(problem, H100, built_in_tuning(), {}).plan;
    }
    const std::string text = tuning_text(written);
    for (const std::string &saved :
         {text, "\xEF\xBB\xBF" + std::regex_replace(text, std::regex("\n"), "\r\n"),
          text.substr(0, text.size() - 1),
          "# A note\n\n" + std::regex_replace(text, std::regex(" "), " \t") + "\n\n"}) {
        assert_string_equal(fault_in(saved, read).c_str(), "");
        assert_true(read.gpu == written.gpu && read.constants == written.constants &&
                    read.winners == written.winners);
    }
}

void damage_is_named(void ** /*state*/) {
    const char *const damages[][3] = {
        {"^tilemark tuning 1", "{", "line 1: expected \"tilemark tuning 1\""},
        {"tuning 1", "tuning 2", "has format 2"},
        {"gpu Some GPU", "gpu", "line 2: expected \"gpu\""},
        {"launch_us [^\n]*", "launch_us 4,5", "device.launch_us must be one number"},
        {"launch_us [^\n]*", "launch_us -4", "device.launch_us must be one number"},
        {"launch_us [^\n]*", "launch_us nan", "device.launch_us must be one number"},
        {"launch_us", "lunch_us", "no constant \"device.lunch_us\""},
        {"constant device.launch_us[^\n]*\n", "$&$&", "device.launch_us is given twice"},
        {"constant device.launch_us[^\n]*\n", "", "were lines lost"},
        {"winner simt", "winner smit", "no plan \"smit"},
        {"winner", "wiener", "expected \"constant\""},
        {"512 1 col", "512 col", "expected a plan, m, n, k"},
        {"overwrite", "lower", "expected a plan, m, n, k"},
        {"end [0-9]+\n", "", "cut short"},
        {"end [0-9]+\n", "$&end", "more after"},
    };
    Tuning read;
    const std::string text = tuning_text(with_a_winner());
    for (const auto &[pattern, replacement, message] : damages) {
        const std::string fault = fault_in(std::regex_replace(text, std::regex(pattern), replacement), read);
        if (fault.find(message) == std::string::npos)
            fail_msg("\"%s\" lacks \"%s\"", fault.c_str(), message);
    }
    assert_string_equal(fault_in("", read).c_str(), "is empty");
    assert_string_equal(fault_in(std::string(1000, 'x'), read).c_str(),
                        "line 1: is too long for a tuning file");
    for (size_t length = 0; length + 1 < text.size(); length += length + 200 < text.size() ? 197 : 1)
        assert_string_not_equal(fault_in(text.substr(0, length), read).c_str(), "");
}

void a_winner_is_taken_for_its_own_case_where_it_can_run(void ** /*state*/) {
    Tuning tuning = with_a_winner();
    assert_string_equal(decide(gemm(512, 512, 512), H100, tuning, {}).plan->name.c_str(), ODD_CHOICE);
    assert_string_not_equal(decide(gemm(512, 512, 516), H100, tuning, {}).plan->name.c_str(), ODD_CHOICE);

    tuning.winners[gemm(512, 512, 512)] = &plan_named("split.f32.128x128x64");
    tilemark_device older = H100;
    older.architecture = 80;
    assert_null(decide(gemm(512, 512, 512), older, tuning, {}).plan->unavailable(older));
}

void constants_change_the_choice(void ** /*state*/) {
    Tuning tuning = with_a_winner();
    assert_string_equal(decide(gemm(4096, 4096, 4096), H100, tuning, {}).plan->name.c_str(),
                        "split.f32.128x128x64");
    tuning.constants[all_plans().constant_places.at("split.f32.128x128x64.step_us")] *= 10;
    assert_string_not_equal(decide(gemm(4096, 4096, 4096), H100, tuning, {}).plan->name.c_str(),
                            "split.f32.128x128x64");
}

// The H100's constants say that they are fast, and on this chip they are not. The k is too short for
// `residue`.
void slow_tensor_cores_are_used_only_once_they_have_been_timed(void ** /*state*/) {
    constexpr tilemark_device SM_89{TILEMARK_CUDA, 89, 128, 99 << 10, 72 << 20};
    const auto unit_by = [&](const Tuning &tuning) {
        return decide(gemm(4096, 4096, 64, TILEMARK_F64), SM_89, tuning, {}).plan->arithmetic.unit;
    };
    Tuning tuning = with_a_winner();
    assert_int_equal(unit_by(built_in_tuning()), TILEMARK_UNIT_CORES);
    assert_int_equal(unit_by(tuning), TILEMARK_UNIT_TENSOR_F64);
    tuning.measured[all_plans().constant_places.at("tensor.f64.128x64x16.shared_step_us")] = false;
    assert_int_equal(unit_by(tuning), TILEMARK_UNIT_CORES);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(the_built_in_file_is_what_tune_writes),
        cmocka_unit_test(a_tuning_survives_its_text_however_that_was_saved),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(a_winner_is_taken_for_its_own_case_where_it_can_run),
        cmocka_unit_test(constants_change_the_choice),
        cmocka_unit_test(slow_tensor_cores_are_used_only_once_they_have_been_timed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
