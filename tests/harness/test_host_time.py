"""`host_us` and `loop_speedup`, from the run through the outputs to the gate."""

import unittest

from support import PLUGIN, ProgramTest, result, row


def pair(size, host_us, **fields):
    """A row that the GPU runs four times as fast as the peer."""
    return [row(size, time_us=25, host_us=host_us, **fields), row(size, "cublas", host_us=10, **fields)]


def old_pair(size, **fields):
    return [row(size, time_us=25, **fields), row(size, "cublas", **fields)]


class HostTime(ProgramTest):
    def report(self, rows, *flags):
        return self.tilemark("report", self.write("r.json", result(rows)), *flags).stdout

    def gate(self, rows, **expectations):
        return self.tilemark("gate", self.write("r.json", result(rows)), **expectations)

    def test_on_the_host_the_call_is_the_work(self):
        flags = f"-f gemm --size 8 --plugin {PLUGIN} --variant test.paced --json r.json"
        shown = self.run_on_host(flags, "--thresholds", '{"max_host_us": 1e6, "min_loop_speedup": 0}').stdout
        self.assertNotIn("Bound by the host", shown)
        paced, peer = self.load("r.json")["rows"]
        self.assertTrue(5000 <= paced["host_us"] <= paced["time_us"] and 0 < peer["host_us"] <= peer["time_us"])
        self.assertEqual(paced["loop_speedup"], paced["speedup"])
        self.run_on_host(flags, "--thresholds", '{"max_host_us": 4000}', exits=3, says="above max_host_us 4000")
        self.tilemark("gate", "r.json", exits=3, says="above max_host_us 4000")

    def test_tables_mark_the_rows_that_are_bound_by_the_host_and_say_why_once(self):
        rows = pair(8, 200) + pair(9, 50) + pair(10, 5)
        shown = self.report(rows, "--html", "r.html", "--md", "r.md")
        self.assertRegex(shown, r"8x8x8 +auto .* 4\.00x +200\* +0\.50x +1\.5")
        self.assertRegex(shown, r"10x10x10 +auto .* 4\.00x +5\.00 +1\.5")
        self.assertRegex(shown, r"mean in a loop\n.*gemm f32 +auto +3 +4\.00x +4\.00x +4\.00x +1\.59x")
        self.assertIn(">200*<", self.read("r.html"))
        self.assertIn("200\\*", self.read("r.md"))
        for text in (shown, self.read("r.html"), self.read("r.md")):
            self.assertEqual(text.count("Bound by the host"), 1)
        for quiet in (pair(8, 5), old_pair(8)):
            self.assertNotRegex(self.report(quiet), r"in a loop|\*")

    def test_csv_gains_its_columns_at_the_end(self):
        header, first = self.report(pair(8, 200), "--csv", "-").splitlines()[:2]
        self.assertRegex(header,
                         ",percent_of_peak,.*,device,host_us,loop_speedup,percent_of_bound,inputs_key,output,.*,calls,cause,"
                         "time_ratio,time_ratio_low,time_ratio_high,pairs,label$")
        self.assertRegex(first, ",Test GPU,200,0.5,+$")
        self.write("old.json", result(old_pair(8)))
        header, first = self.tilemark("compare", "old.json", "r.json", "--csv", "-").stdout.splitlines()[:2]
        self.assertRegex(header, ",gflops_per_watt_2,host_us_1,host_us_2$")
        self.assertRegex(first, ",,200$")

    def test_thresholds_judge_both_figures(self):
        for rule, code in [({"max_host_us": 50}, 0), ({"max_host_us": 49}, 3), ({"min_loop_speedup": 2}, 0),
                           ({"min_loop_speedup": 2.1}, 3), ({"max_host_us": 9, "variants": "cublas"}, 3),
                           ({"max_host_us": 99, "variants": "naive"}, 4)]:
            self.gate(pair(8, 50, thresholds=[rule]), exits=code)

    def test_a_threshold_never_passes_silently_over_a_row_that_lacks_its_figure(self):
        for key, figure in (("max_host_us", "host_us"), ("min_loop_speedup", "loop_speedup")):
            rules = [{key: 2}]
            self.gate(pair(8, 1, thresholds=rules) + old_pair(9, thresholds=rules), exits=4, says=f"has no {figure}")
            self.gate([row(8, time_us=None, thresholds=rules)], exits=4, says="matches no timed row")
        for rules in ([{"min_speedup": 2}], [{"min_loop_speedup": 2}]):
            alone = [row(9, host_us=1, thresholds=rules)]
            self.gate(alone, exits=4, says="its peer was not timed")
            self.gate(pair(8, 1, thresholds=rules) + alone, exits=4, says="its peer was not timed")

    def test_results_with_and_without_the_figures_gate_one_another(self):
        self.write("old", result(old_pair(8)))
        self.write("new", result(pair(8, 200)))
        self.tilemark("gate", "new", "--baseline", "old", says="Compared 2 rows")
        self.tilemark("gate", "old", "--baseline", "new", says="Compared 2 rows")

    def test_edited_figures_are_damage(self):
        for edit in ({"host_us": 30}, {"loop_speedup": 4}, {"host_us": None}, {"loop_speedup": None}):
            made = result(pair(8, 200))
            made["rows"][0].update(edit)
            self.tilemark("gate", self.write("r", made), exits=2, says="loop speed-up that does not follow")
        self.gate([row(8, time_us=None, host_us=3)], exits=2, says="no pass or no time")


if __name__ == "__main__":
    unittest.main()
