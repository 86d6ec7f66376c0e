"""Plans from the command line: listing them, forcing them, and fitting a tuning to their times."""

import json
import os
import re
import unittest

from support import FIXTURES, ProgramTest, result, row

TIMINGS = FIXTURES / "plan-timings.json"
SMALL = "-f gemm --shapes 9x5x70 --timing none --json out.json"


class Forcing(ProgramTest):
    def variants(self):
        return [row["variant"] for row in self.load("out.json")["rows"]]

    def test_a_listed_name_runs_as_a_row_of_its_own(self):
        names = self.tilemark("list", "--plans").stdout.splitlines()
        self.assertIn("simt.f32.32x32x64", names)
        self.run_on_host(SMALL, "--plan", "SIMT.f32.32x32x64")
        self.assertEqual(self.variants(), ["simt.f32.32x32x64"])
        self.assertEqual(self.load("out.json")["rows"][0]["kernel"], "simt 32x32")

    def test_a_case_meets_only_plans_of_its_precision_and_the_variants_named(self):
        self.run_on_host(SMALL, "--precision", "f32,c64", "--plan", "*.8x8x8.small", "--variant", "naive")
        self.assertEqual(self.variants(), ["naive", "simt.f32.8x8x8.small", "naive", "simt.c64.8x8x8.small"])

    def test_no_glob_of_variants_brings_in_a_plan(self):
        self.run_on_host(SMALL, "--variant", "simt*")
        self.assertEqual(self.variants(), ["simt"])

    def test_a_glob_that_would_run_nothing_is_refused(self):
        self.run_on_host(SMALL, "--plan", "smit.*", exits=2, says=["smit.*", "list --plans"])
        self.run_on_host(SMALL, "--plan", "chain.*", exits=4, says="--plan chain.*")
        self.run_on_host(SMALL, "--shortlist", exits=2, says="--plan")

    def test_plans_that_all_decline_do_not_pass_on_the_strength_of_the_peer(self):
        self.run_on_host("-f gemm --size 8 --plan fringe.*", exits=4, says="past a multiple of 128")

    def test_a_shortlist_is_shorter_and_has_the_choice_of_auto(self):
        self.run_on_host(SMALL, "--plan", "*", "--shortlist", "--variant", "auto")
        auto, *plans = self.load("out.json")["rows"]
        self.assertIn(auto["kernel"], [plan["kernel"] for plan in plans])
        self.assertEqual({plan["status"] for plan in plans}, {"pass"})

    def test_a_shortlist_keeps_what_is_required_and_shows_in_a_dry_run(self):
        flags = "-f gemm --size 16 --plan simt.f32.* --shortlist --timing none --json out.json"
        self.run_on_host(flags, "--require", "*.256x128x32.splitk.fill50", exits=4, says="too short to split")
        self.run_on_host(flags)
        self.run_on_host(flags, "--dry-run", says=f"{len(self.variants())} rows")

    def test_a_failure_is_repeated_with_plan(self):
        wrong = row(64, "simt.f32.32x32x64", time_us=None, status="wrong", reason="off", plan=True)
        self.tilemark("gate", self.write("r.json", result([wrong])), exits=1, says="--plan simt.f32.32x32x64")

    def test_a_baseline_does_not_miss_the_rows_that_plan_left_out(self):
        plan = row(64, "simt.f32.32x32x64", plan=True)
        self.write("old.json", result([row(64), plan, row(64, "simt.f32.64x64x32", plan=True)]))
        for globs, exits in (["simt.f32.32x32x64"], 0), (["simt.*"], 3):
            self.tilemark("gate", self.write("new.json", result([plan], selection={"plans": globs})),
                          "--baseline", "old.json", exits=exits)


class Tuning(ProgramTest):
    def constants(self, name):
        return {words[1]: float(words[2]) for words in map(str.split, self.read(name).splitlines())
                if words[0] == "constant"}

    def tune(self, timings=TIMINGS, *more, **expectations):
        return self.tilemark("tune", "--from", timings, "--out", "gpu.tuning", *more, **expectations)

    def changed_timings(self, change):
        timings = json.loads(TIMINGS.read_text())
        change(timings)
        return self.write("changed.json", timings)

    def test_the_file_names_the_gpu_and_each_cases_fastest_plan(self):
        self.tune(says="NVIDIA H100")
        lines = self.read("gpu.tuning").splitlines()
        self.assertEqual(lines[:2], ["tilemark tuning 1", "gpu NVIDIA H100 80GB HBM3"])
        by_time = sorted(json.loads(TIMINGS.read_text())["rows"], key=lambda timed: -timed["time_us"])
        fastest = {timed["case"]: timed["variant"] for timed in by_time}
        self.assertCountEqual([line.split()[1] for line in lines if line.startswith("winner")], fastest.values())
        self.tune(TIMINGS, "--constants-only")
        self.assertNotIn("winner", self.read("gpu.tuning"))

    def test_the_fit_learns_that_a_family_is_slower_on_another_gpu(self):
        def slow_down(timings):
            for timed in timings["rows"]:
                if timed["variant"].startswith("split"):
                    timed.update(time_us=3 * timed["time_us"], gflops=timed["gflops"] / 3)
                    timed["samples_us"] = [3 * sample for sample in timed["samples_us"]]

        table = self.tune(self.changed_timings(slow_down)).stdout
        before, _, after, _ = map(float, re.findall(r"([\d.]+)%", re.search(r"^gemm f32.*", table, re.M)[0]))
        self.assertGreater(before, 20)
        self.assertLess(after, 5)

    def test_the_file_has_only_constants_that_were_measured_now_or_earlier(self):
        self.tune()
        first = self.constants("gpu.tuning")
        self.assertNotIn("chain.small.c64.tile_us", first)
        self.write("start.tuning", "tilemark tuning 1\ngpu NVIDIA H100 80GB HBM3\n"
                                   "constant chain.small.c64.tile_us 7.5\nend 1\n")
        self.tune(TIMINGS, "--tuning", "start.tuning")
        self.assertEqual(self.constants("gpu.tuning"), {**first, "chain.small.c64.tile_us": 7.5})

    def test_a_name_with_stray_spaces_matches_its_own_file(self):
        spaced = self.changed_timings(lambda timings: timings["device"].update(name="Some  GPU "))
        self.tune(spaced)
        self.tune(spaced, "--tuning", "gpu.tuning")

    def test_a_stopped_run_is_fitted_with_a_notice(self):
        self.tune(self.changed_timings(lambda timings: timings.update(complete=False)), says="was stopped")

    def test_timings_that_cannot_be_fitted_leave_no_file(self):
        other = self.changed_timings(lambda timings: timings["device"].update(name="Other GPU"))
        self.tune(TIMINGS, "--from", other, exits=4, says="one model of GPU")
        self.tune(self.changed_timings(lambda timings: timings["method"].update(as_arch=80)), exits=4, says="--as-arch")
        self.tune(FIXTURES.parents[1] / "released/e569aa8/ci-result.json", exits=4, says="no plan was timed")
        self.tilemark("tune", "ci", "--out", "gpu.tuning", "--device", "host", exits=4, says="needs a GPU")
        self.tilemark("tune", "ci", "--out", "gpu.tuning", "--timing", "none", exits=2, says="--timing none")
        self.tilemark("tune", "ci", exits=2, says="--out")
        on_host = json.dumps({"device": "host", "cases": [{"op": "gemm", "size": 8}]})
        self.tilemark("tune", "-", "--out", "gpu.tuning", input=on_host, exits=4, says="needs a GPU")
        self.tilemark("tune", "--from", other, "--out", other, exits=2, says="overwrite")
        self.assertEqual(self.files(), ["changed.json"])

    def test_a_damaged_file_or_one_for_another_device_is_refused_with_the_cause(self):
        self.tune()
        self.write("cut.tuning", self.read("gpu.tuning")[:2000].rpartition("\n")[0])
        for name, cause in ("gpu.tuning", "is for NVIDIA H100"), ("cut.tuning", "cut short"), ("no", "No such file"):
            self.run_on_host(SMALL, "--tuning", name, exits=2, says=[name, cause])
            self.run_on_host(SMALL, exits=2, says=cause, env={**os.environ, "TILEMARK_TUNING": name})
        self.run_on_host(SMALL, "--tuning", ".", exits=2, says="Is a directory")
        self.assertNotIn("out.json", self.files())

    def test_a_result_says_which_tuning_was_used(self):
        self.run_on_host(SMALL, "--variant", "auto", says="built-in (NVIDIA H100")
        self.assertEqual(self.load("out.json")["method"]["tuning"], "built-in (NVIDIA H100 80GB HBM3)")


if __name__ == "__main__":
    unittest.main()
