"""`tilemark run`, `list` and `merge`, on the host."""

import json
import os
import pty
import shlex
import subprocess
import unittest

from support import FIXTURES, PLUGIN, PROGRAM, ProgramTest

CONFIGS = FIXTURES.parents[2] / "configs"


class Running(ProgramTest):
    def rows(self, name="r.json"):
        return {(row["case"], row["variant"]): row for row in self.load(name)["rows"]}

    def planned(self, flags, *more):
        lines = self.run_on_host(flags + " --dry-run", *more).stdout.splitlines()
        return dict(line.split() for line in lines[1:-2])

    def test_the_built_in_suite_checks_kernels_times_openblas_and_says_that_no_gpu_was_used(self):
        lines = self.run_on_host("-f trsm", says="saved the result in tilemark-").stdout.splitlines()
        self.assertIn("No GPU was used", lines[0])
        self.assertIn("No GPU was used", lines[-1])
        (saved,) = self.files()
        rows = [row for row in self.load(saved)["rows"] if row["status"] == "pass"]
        self.assertEqual({row["op"] for row in rows}, {"trsm"})
        self.assertIn("naive", {row["variant"] for row in rows})
        self.assertEqual({row["variant"] for row in rows if "time_us" in row}, {"openblas"})

    def test_a_row_holds_its_case_and_figures_that_agree(self):
        self.run_on_host("-f gemm -m 8 -n 9 -k 10 --variant test.right --json r.json --plugin", PLUGIN)
        result = self.load("r.json")
        self.assertEqual((result["format"], result["complete"], result["device"]["kind"]), (1, True, "host"))
        self.assertIn(result["software"]["commit"], self.tilemark("--version").stdout)
        ours, peer = result["rows"]
        self.assertEqual([ours[key] for key in ("case", "lda", "ldb", "alpha")], ["gemm/f32/8x9x10", 8, 10, 1])
        self.assertAlmostEqual(ours["gflops"] * ours["time_us"], 1.44, 4)
        self.assertAlmostEqual(ours["speedup"] * ours["time_us"] / peer["time_us"], 1, 4)
        self.assertEqual(self.files(), ["r.json"])

    def test_a_stored_config_still_gives_the_same_cases(self):
        expected = (FIXTURES / "config.cases").read_text().split()
        self.assertEqual(list(self.planned("", FIXTURES / "config.json")), expected)

    def test_every_shipped_config_is_read(self):
        for config in CONFIGS.glob("*.json"):
            self.tilemark("run", config, "--dry-run", "--device", "cuda", says="Nothing was run")

    def test_flags_override_the_config_and_equal_cases_pool_their_variants(self):
        cases = [{"variants": "naive", "m": 2}, {"variants": "matrixmul.16", "m": 2}, {"m": 3}]
        config = self.write("c.json", {"variants": "matrixmul.32", "defaults": {"op": "gemm", "size": 4},
                                       "cases": cases})
        self.assertEqual(self.planned(config), {"gemm/f32/2x4x4": "naive,matrixmul.16,openblas",
                                                "gemm/f32/3x4x4": "matrixmul.32,openblas"})
        self.assertEqual(self.planned("c.json --size 5 --variant naive --no-peer"), {"gemm/f32/5x5x5": "naive"})
        self.assertEqual(self.planned("c.json --case */3x* --timing none --transa=t --alpha -2"),
                         {"gemm/f32/3x4x4/transa=T/alpha=-2": "matrixmul.32"})

    def test_a_declined_case_fails_only_when_required_or_when_nothing_else_ran(self):
        flags = "-f gemm --size 5 --variant matrixmul.*"
        self.run_on_host(flags + ",naive", says="2 rows of matrixmul.16, matrixmul.32: ")
        self.run_on_host(flags, exits=4, says="every variant that --variant names was skipped")
        self.run_on_host(flags + " --require matrixmul.16", exits=4, says="required")
        self.run_on_host(flags + " --require naive", exits=4, says="--require naive matches no variant")
        self.run_on_host(flags + " --no-peer", exits=4, says="nothing ran")
        self.run_on_host("-f trsm --size 32 --variant matrixmul.32 --require *", exits=4, says="has no trsm")

    def test_what_a_config_requires_must_run_unless_a_flag_leaves_it_out(self):
        for required, variants in [("cublas", "*"), ("simt", "naive"), ("chain", "naive,chain")]:
            self.write("c.json", {"require": required, "variants": variants, "cases": {"op": "gemm", "size": 4}})
            self.run_on_host("c.json", exits=4, says=f'"require": {required} matches no variant')
            self.run_on_host("c.json --variant naive")

    def test_a_wrong_result_comes_with_a_command_that_repeats_it(self):
        first = self.run_on_host("-f gemm --size 4 --alpha -0.3 --pad 1 --seed 7 --variant test.wrong --json r.json",
                                 "--plugin", PLUGIN, exits=1)
        (command,) = [line for line in first.stdout.splitlines() if line.startswith("    tilemark run")]
        self.tilemark(*shlex.split(command)[1:], "--json", "again.json", exits=1)
        wrong = self.load("r.json")["rows"][0]
        self.assertEqual(self.load("again.json")["rows"][0], wrong)
        self.assertIn(wrong["reason"], first.stdout)
        self.assertNotIn("time_us", wrong)

    def test_a_crash_and_a_hang_each_cost_one_row(self):
        self.write("hang", "")
        self.run_on_host("-f gemm --size 2:4:1 --variant test.crashes,test.hangs --timeout 1 --timing none",
                         "--json", "r.json", "--plugin", PLUGIN, exits=1)
        self.assertEqual([row["status"] for row in self.load("r.json")["rows"]],
                         ["pass", "pass", "crashed", "timeout", "pass", "pass"])

    def test_a_variant_that_rewrites_its_problem_spoils_no_other_row(self):
        self.run_on_host("-f gemm --size 4 --variant test.shortens --json r.json --plugin", PLUGIN, exits=1)
        self.assertEqual([row["status"] for row in self.load("r.json")["rows"]], ["wrong", "pass"])

    def test_a_plug_in_that_ends_its_process_while_loading_is_refused(self):
        for trouble, cause in [("exit", "exited with status 0 while loading"), ("crash", "crashed while loading")]:
            self.write(f"{trouble}-on-load", "")
            self.run_on_host("-f gemm --size 2 --plugin", PLUGIN, exits=2, says=[PLUGIN, cause])

    def test_thresholds_are_enforced_by_the_run_and_by_the_gate_later(self):
        for rule, code in [({"min_gflops": 1e9, "variants": "openblas"}, 3), ({"min_gflops": 1e9}, 4),
                           ({"max_error": 0}, 1), ({"min_gflops": 0, "variants": "open*"}, 0)]:
            self.run_on_host("-f gemm --size 8 --variant naive --json r.json --thresholds", json.dumps(rule),
                             exits=code)
            self.tilemark("gate", "r.json", exits=code)

    def test_a_suspect_is_measured_again_before_it_is_judged(self):
        flags = f"-f gemm --size 2,3 --variant test.paced --no-peer --plugin {shlex.quote(PLUGIN)} --json"
        self.run_on_host(flags, "old.json")
        gated = ["new.json", "--baseline", "old.json", "--max-slowdown", "300%"]
        self.write("slow", "")
        self.run_on_host(flags, *gated, "--case", "*/2x*", exits=3, says="slower")
        self.write("once", "")
        self.run_on_host(flags, *gated, says="measuring 1 slow case again")
        self.tilemark("gate", *gated)

    def test_standard_output_holds_only_the_format_that_asked_for_it(self):
        self.write("print-on-load", "")
        done = self.run_on_host("-f gemm --size 4 --variant naive --json - --plugin", PLUGIN, says="hello")
        self.assertEqual(len(json.loads(done.stdout)["rows"]), 2)
        self.assertIn("PASSED", done.stderr)
        self.assertNotIn("\r", done.stderr)
        self.assertEqual(self.files(), ["print-on-load"])

    def test_a_terminal_gets_a_progress_line(self):
        ours, theirs = pty.openpty()
        subprocess.run([PROGRAM, *"run --device host -f gemm --size 4,5 --variant naive".split()], cwd=self.folder,
                       stdout=subprocess.DEVNULL, stderr=theirs, check=True)
        self.assertRegex(os.read(ours, 4096).decode(), r"\[1/2\] \d+:\d\d left  gemm/f32/4x4x4")
        os.close(ours)
        os.close(theirs)

    def test_bad_command_lines_name_the_cause_and_run_nothing(self):
        self.write("huge.json", " " * (16 * 2**20 + 1))
        (self.folder / "wide.json").write_text("{}", encoding="utf-16")
        for flags, cause in [("--varient x", 'did you mean "--variant"'), ("--variant nope", "matches no variant"),
                             ("-m 4", "-f is missing"), ("-f gemm -m 4", 'needs "n"'), ("--timing warm", "cold|hot"),
                             ("-f gemm --size 4,096", "thousands"), ("-f gemm --size -1", "--size: -1 is negative"),
                             ("-f gemm --size 4 --side L", "side"), ("--seed -1", "whole number"),
                             ("--json", "needs a value"), ("--no-peer=1", "takes no value"), ("--shard 0/2", "from 1"),
                             ("--timeout 0", "above 0"), ("--max-slowdown 5%", "needs --baseline"),
                             ("--case nope", "matches no case"), ("--json a --csv ./a", "both write"),
                             ("--case gemm*,nope", "--case nope matches no case"),
                             ("--chart size", "needs --svg"), ("--plugin absent.so", "absent.so"),
                             ("absent.json", "No such file"), ("huge.json", "16 MiB"), ("wide.json", "UTF-16")]:
            self.run_on_host(flags, exits=2, says=cause)
        self.tilemark("gate", "a", "--seed", "1", exits=2, says="does not take --seed")
        self.tilemark("rnu", exits=2, says='did you mean "run"')
        self.assertEqual(self.files(), ["huge.json", "wide.json"])

    def test_a_gpu_that_was_asked_for_is_never_replaced_by_the_host(self):
        config = self.write("c.json", {"device": "cuda:999", "cases": [{"op": "gemm", "size": 1}]})
        self.tilemark("run", config, exits=4)
        self.run_on_host("c.json --variant naive")

    def test_list_shows_tiles_and_plug_ins(self):
        shown = self.tilemark("list", "--plugin", PLUGIN, says=["host", "test.paced"]).stdout
        self.assertRegex(shown, r"matrixmul\.16 +gemm .* 16x16x16 +64x16=1024 .* 2048 ")

    def test_shards_split_the_cost_and_merge_into_the_whole(self):
        flags = "-f gemm --size 2:7:1 --variant naive --timing none"
        self.run_on_host(flags, "--json", "r.json")
        for part in (1, 2, 3):
            self.run_on_host(flags, "--shard", f"{part}/3", "--json", part)
            self.assertEqual(len(self.rows(str(part))), 2)
        self.tilemark("merge", 3, 1, 2, "--json", "merged.json")
        self.assertEqual(self.rows("merged.json"), self.rows())
        self.tilemark("gate", "merged.json", "--baseline", "r.json")
        self.tilemark("gate", 1, "--baseline", "r.json")

        self.tilemark("merge", 1, 3, "--json", "no", exits=4, says="missing part 2/3")
        self.tilemark("merge", 1, 2, 2, 3, "--json", "no", exits=4, says="2/3 is repeated")
        self.write("other", {**self.load("2"), "device": {"kind": "cuda", "name": "Other GPU"}})
        self.tilemark("merge", 1, "other", 3, "--json", "no", exits=4, says="Other GPU")
        self.assertNotIn("no", self.files())

    def test_a_case_that_will_be_skipped_does_not_take_a_shard_to_itself(self):
        flags = "-f gemm --size 64,65,66,67,4096 --variant naive --timing none --dry-run"
        for part in (1, 2):
            self.assertEqual(self.run_on_host(flags, "--shard", f"{part}/2").stdout.count("gemm/f32/6"), 2)

    def test_more_shards_than_cases_still_merge(self):
        flags = "-f gemm --size 4 --variant naive --timing none"
        self.run_on_host(flags, "--shard", "1/2", "--json", 1)
        self.run_on_host(flags, "--shard", "2/2", "--json", 2, exits=4)
        self.tilemark("merge", 2, 1, "--json", "r.json")
        self.assertEqual(len(self.rows()), 1)
        self.tilemark("gate", "r.json")


if __name__ == "__main__":
    unittest.main()
