"""A released config, result and plug-in work as they did."""

import json
import os
import unittest
from pathlib import Path

from support import PLUGIN, ProgramTest

RELEASE = Path(__file__).resolve().parent / "e569aa8"
CONFIG, RESULT = RELEASE / "ci-config.json", RELEASE / "ci-result.json"
ROWS = json.loads(RESULT.read_text())["rows"]


class Released(ProgramTest):
    def test_the_config_gives_the_cases_that_it_gave(self):
        listed = self.tilemark("run", CONFIG, "--dry-run").stdout.split()
        self.assertEqual([word for word in listed if "/" in word], list(dict.fromkeys(row["case"] for row in ROWS)))

    def test_the_result_opens_whole(self):
        self.tilemark("report", RESULT, "--json", "again.json", "--html", "page.html", "--csv", "rows.csv")
        self.assertEqual(self.load("again.json"), json.loads(RESULT.read_text()))

    def test_the_result_is_judged_and_serves_as_a_baseline(self):
        self.tilemark("gate", RESULT, says="PASSED")
        self.tilemark("gate", RESULT, "--baseline", RESULT, says="PASSED")
        slower = json.loads(RESULT.read_text())
        for row in slower["rows"]:
            row.update(time_us=2 * row["time_us"], gflops=row["gflops"] / 2)
            row["samples_us"] = [2 * sample for sample in row["samples_us"]]
        self.tilemark("gate", self.write("slower.json", slower), "--baseline", RESULT, exits=3)

    def test_the_plugin_is_checked_and_timed(self):
        self.run_on_host("-f gemm --shapes 33x20x17 --precision f32,f64 --layout col,row --transa N,T --batch 1,3",
                         "--beta", 0.5, "--plugin", PLUGIN, "--variant", "loops", "--json", "out.json")
        own = [row for row in self.load("out.json")["rows"] if row["variant"] == "loops"]
        self.assertEqual([(row["status"], row["time_us"] > 0) for row in own], [("pass", True)] * 16)

    def test_the_plugin_is_skipped_on_what_it_cannot_know_even_if_it_is_rebuilt(self):
        for plugin in (PLUGIN, os.path.abspath(os.environ["TILEMARK_REBUILT_PLUGIN"])):
            self.run_on_host("-f gemm --size 9 --precision f32,e4m3 --bias false,true --batch 2 --stride-a 0 --no-peer",
                             "--plugin", plugin, "--variant", "loops", "--json", "out.json", says="takes a bias")
            self.assertEqual([row["status"] for row in self.load("out.json")["rows"]], ["pass", *["skipped"] * 3])


if __name__ == "__main__":
    unittest.main()
