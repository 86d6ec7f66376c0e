"""The `calls` key, and the summary that it weights."""

import csv
import unittest

from support import ProgramTest, result, row


class Calls(ProgramTest):
    def calls_by_case(self, cases):
        self.write("c.json", {"defaults": {"op": "gemm", "variants": "openblas"}, "cases": cases})
        self.run_on_host("c.json --timing none --json r.json")
        return {r["case"]: r.get("calls") for r in self.load("r.json")["rows"]}

    def summary(self, rows):
        shown = self.tilemark("report", self.write("r.json", result(rows))).stdout
        return [" ".join(line.split()) for line in shown.partition("The program's")[2].splitlines()]

    def test_it_is_no_part_of_the_id_and_equal_cases_add_up(self):
        found = self.calls_by_case([{"size": 2, "calls": 5}, {"size": [2, 3]}, {"size": 3}, {"size": 4, "calls": 1},
                                    {"size": [5, 5], "calls": 2**31 - 1}])
        self.assertEqual(found, {"gemm/f32/2x2x2": 6, "gemm/f32/3x3x3": None, "gemm/f32/4x4x4": 1,
                                 "gemm/f32/5x5x5": 2**31 - 1})

    def test_it_is_at_least_one(self):
        self.run_on_host("-f gemm --size 2 --calls 0", exits=2, says="the least is 1")

    def test_a_run_shows_the_summary_and_saves_the_key(self):
        self.run_on_host("-f trsm --size 8 --calls 70 --variant openblas --json r.json", says="70 calls, each at")
        lines = self.tilemark("report", "r.json", "--csv", "-").stdout.splitlines()
        self.assertEqual([line["calls"] for line in csv.DictReader(lines)], ["70"])

    def test_there_is_no_summary_without_it(self):
        self.assertEqual(self.summary([row(8), row(8, "cublas")]), [])

    def test_the_summary_weighs_the_longer_of_the_hosts_and_the_devices_time(self):
        lines = self.summary([
            row(8, "cublas", 2, host_us=10, calls=1000), row(8, "auto", 1, host_us=15, calls=1000),
            row(512, "cublas", 4000, host_us=10, calls=10), row(512, "auto", 1000, host_us=15, calls=10),
            row(512, "mine", 3000, calls=10),
            row(64, "auto", 50, calls=7),
        ])
        expected = ["cublas 2 50.00", "auto 2 25.00 25.00 2.00x", "mine 1 40.00 10.00 1.25x",
                    "the fastest on each case 2 20.00 30.00 2.50x",
                    "gemm/f32/512x512x512 10 40.00 80.0% auto 30.00", "gemm/f32/8x8x8 1000 10.00 20.0% auto -5.000",
                    "Not counted, since no peer was timed: 7 calls in 1 case."]
        self.assertEqual([line for line in lines if line in expected], expected, lines)


if __name__ == "__main__":
    unittest.main()
