"""--against, from the command line to the verdict, on plug-ins whose pace is known."""

import csv
import re
import shlex
import subprocess
import sys
import unittest
from pathlib import Path
from xml.etree import ElementTree

from builds_support import CONFIG, BuildsTest, built
from support import PROGRAM

# The host may be busy, so the builds differ threefold and the limit is wide.
AGAINST = "--against old --max-slowdown 50%"
FIGURES = "time_ratio_low", "time_ratio", "time_ratio_high", "pairs"


class Against(BuildsTest):
    def test_an_unchanged_or_faster_build_passes_with_the_configs_own_names(self):
        for old in "quick", "slow":
            rows = self.run_builds(AGAINST, old=old, new="quick", says="Timed 2 rows against old")
            self.assertEqual({variant for _, variant in rows}, {"old:auto", "new:auto", "openblas"})
            self.assertTrue(rows[3, "new:auto"]["required"])
            self.assertLessEqual(rows[3, "new:auto"]["time_ratio"], 1.5)
            self.assertEqual(self.verdict("r.json", exits=0)["rows_paired"], 2)
            self.assertEqual("new.so has the same SHA-256 as the plug-in old" in self.done.stdout, old == "quick")

    def test_a_slower_build_fails_and_every_output_has_its_ratio(self):
        for timing in "cold", "hot":
            row = self.run_builds(f"{AGAINST} --timing {timing} --csv r.csv --junit r.xml --html r.html", old="quick",
                                  new="slow", exits=3, says="Time against old")[3, "new:auto"]
            low, ratio, high, pairs = figures = [row[key] for key in FIGURES]
            self.assertTrue(1.5 < low <= ratio <= high and 2 < ratio < 4 and pairs >= 8, figures)
            for page in self.done.stdout, self.read("r.html"):
                self.assertIn(f"{ratio - 1:+.2%}", page)
            lines = csv.DictReader(self.read("r.csv").splitlines())
            line = next(line for line in lines if line["variant"] == "new:auto")
            self.assertEqual([float(line[key]) for key in FIGURES], figures)
            test = ElementTree.parse(self.folder / "r.xml").find(".//testcase[@classname='new:auto']")
            self.assertEqual([float(test.find(f".//property[@name='{key}']").get("value")) for key in FIGURES], figures)
            self.assertEqual(test.find("failure").get("type"), "slower")
            self.assertCountEqual(self.findings(exits=3), [("slower", size, "new:auto") for size in "34"])

    def test_the_command_that_repeats_a_slow_row_fails_again(self):
        self.run_builds(f"{AGAINST} --size 4", old="quick", new="slow", exits=3)
        command = re.search(r"tilemark (run .*)", self.done.stdout)[1]
        self.tilemark(*shlex.split(command), exits=3, says="against old:auto")

    def test_builds_take_shuffled_turns_on_one_workspace(self):
        self.write("calls", "")
        pairs = self.run_builds("--against old --max-slowdown 50% --size 4 --timing cold --no-peer", old="slow",
                                new="quick")[4, "new:auto"]["pairs"]
        calls = [line.split() for line in self.read("calls").splitlines()]
        shared = {place for _, _, place in calls if len({build for build, _, at in calls if at == place}) == 2}
        turns = [build for build, _, place in calls if place in shared]
        self.assertEqual((len(shared), len(turns)), (1, 2 * pairs))
        for first in range(0, len(turns), 4):
            a, b, c, d = turns[first:first + 4]
            self.assertTrue(a == d != b == c)

    def test_a_cases_own_limit_comes_first(self):
        rule = {"max_slowdown": "900%", "variants": "auto"}
        config = {**CONFIG, "cases": [{"op": "gemm", "size": 3, "thresholds": rule}, {"op": "gemm", "size": 4}]}
        self.run_builds(AGAINST, config, old="quick", new="slow", exits=3)
        self.assertEqual(self.findings(exits=3), [("slower", "4", "new:auto")])

    def test_thresholds_judge_the_new_build_and_the_old_only_by_name(self):
        for variants, failed in {"auto": "new:auto", "*": "new:auto", "old:*": "old:auto"}.items():
            config = {**CONFIG, "defaults": {"thresholds": {"min_gflops": 1000, "variants": variants}}}
            self.run_builds(f"{AGAINST} --size 4", config, old="quick", new="quick", exits=3)
            self.assertEqual(self.findings(exits=3), [("below threshold", "4", failed)])

    def test_a_namesake_that_is_skipped_or_absent_fails(self):
        config = {"timing": "hot", "variants": ["auto", "mine", "other"], "cases": CONFIG["cases"]}
        self.run_builds(AGAINST, config, old="quick", new="choosy", exits=4)
        self.assertCountEqual(self.findings(exits=4), [("missing", "3", "new:auto"), ("missing", "3", "old:mine"),
                                                       ("missing", "4", "old:mine"), ("unpaired", "4", "new:other")])
        self.run_builds(f"{AGAINST} --variant auto", config, old="choosy", new="quick", exits=4, says="no odd size")
        self.assertEqual(self.findings(exits=4), [("unpaired", "3", "new:auto")])

    def test_a_run_that_pairs_nothing_fails(self):
        config = {"timing": "hot", "variants": "auto", "cases": {"op": "gemm", "size": 3}}
        self.run_builds(AGAINST, config, old="choosy", new="choosy", exits=4, says="no variant was timed against old")
        for flags, builds in [("", {}), ("--variant mine", {}), ("--variant old:auto", {"new": "quick"})]:
            rows = self.run_builds(f"{AGAINST} {flags}", old="quick", **builds, exits=4, says="--against old: no")
            self.assertFalse(rows)

    def test_a_build_that_goes_wrong_among_its_samples_costs_only_its_own_row(self):
        self.write("spoil", "")
        for old, new, other in ("slow", "quick", "new:auto"), ("quick", "slow", "old:auto"):
            row = self.run_builds(f"{AGAINST} --size 4 --timing cold", old=old, new=new, exits=1)[4, other]
            self.assertEqual((row["status"], "time_us" in row, "time_ratio" in row), ("pass", True, False))
            self.assertEqual(("unpaired", "4", other) in self.findings(exits=1), other == "new:auto")

    def test_variants_that_the_config_does_not_name_are_still_compared(self):
        rows = self.run_builds(f"{AGAINST} --size 4", {**CONFIG, "variants": "naive", "require": "naive"}, old="quick",
                               new="slow", exits=3, says="were not judged against it: naive")
        self.assertEqual({row["variant"] for row in rows.values() if "time_ratio" in row}, {"new:auto", "new:mine"})

    def test_resuming_a_finished_result_gives_a_close_call_no_second_chance(self):
        self.run_builds(f"{AGAINST} --size 4", old="quick", new="quick")
        saved = self.load("r.json")
        judged = next(row for row in saved["rows"] if "time_ratio" in row)
        judged.update(time_ratio_low=1.505, time_ratio=1.51, time_ratio_high=1.515)
        resume = "run", "--resume", "r.json", "--plugin", "old=old.so", "--plugin", "new=new.so"
        self.write("r.json", saved)
        self.tilemark(*resume, exits=3)
        self.write("r.json", {**saved, "complete": False})
        self.tilemark(*resume, says="timing 1 close call again")

    def test_resume_and_merge_keep_the_comparison(self):
        for part in 1, 2:
            self.run_builds(f"{AGAINST} --shard {part}/2", old="quick", new="slow", exits=3)
            self.write(f"{part}.json", self.read("r.json"))
        self.write("2.json", {**self.load("2.json"), "complete": False, "rows": [], "row_count": 0})
        self.tilemark("run", "--resume", "2.json", "--plugin", "old=old.so", "--plugin", "new=new.so", exits=3,
                      says="the limit is 50%")
        self.tilemark("merge", "1.json", "2.json", "--json", "whole.json")
        self.assertCountEqual(self.findings("whole.json", exits=3), [("slower", size, "new:auto") for size in "34"])

    def test_bad_flags_name_their_cause(self):
        for flags, cause in {"--against olde": 'did you mean "old"', "--against old --timing none": "cold or hot",
                             "--against old --timing sustained": "has sustained",
                             "--max-slowdown 1%": "needs --baseline, or a run with --against"}.items():
            self.run_builds(flags, old="quick", new="quick", exits=2, says=cause)
        self.run_builds("--against old", exits=2, says="--plugin old=FILE")

    def test_the_experiment_counts_what_it_plants(self):
        suite = self.write("suite.json", {**CONFIG, "device": "host", "cases": {"op": ["gemm", "trsm"], "size": 96}})
        for planted, exits, caught in ("400", 0, 2), ("0", 1, 0):
            done = subprocess.run([sys.executable, Path(__file__).resolve().with_name("count_alarms.py"), suite,
                                   "--runs=1", "--limit=50", f"--planted={planted}", f"--program={PROGRAM}",
                                   f"--library={built('library')}", f"--plugin={built('planted_on_host')}"],
                                  cwd=self.folder, capture_output=True, text=True, check=False)
            self.assertEqual(done.returncode, exits, done.stdout + done.stderr)
            self.assertIn(f"0 false alarms in 2 unchanged rows; a planted {planted}% caught in {caught} of 2",
                          done.stdout)


if __name__ == "__main__":
    unittest.main()
