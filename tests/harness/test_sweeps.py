"""Many variants and many failures, as the summary, the charts and the findings show them."""

import csv
import io
import re
import unittest

from support import ProgramTest, result, row


class Sweeps(ProgramTest):
    def report(self, rows, *flags):
        self.write("r.json", result(rows))
        return re.sub(" +", " ", self.tilemark("report", "r.json", *flags, exits=None).stdout)

    def sweep(self, times, **fields):
        return [row(size, variant, time_us, **fields) for variant, each in times.items()
                for size, time_us in zip((64, 128, 256), each, strict=True) if time_us]

    def test_the_summary_names_each_winner_and_the_best_single_variant(self):
        shown = self.report(self.sweep({"small": (10, 30, 90), "even": (11, 22, 44), "large": (30, 20, 40),
                                        "cublas": (5, 40, 40)}))
        for line in ["gemm/f32/64x64x64 small 10.00 0.50x even 10.0%", "gemm/f32/128x128x128 large 20.00 2.00x even",
                     "Best single variant for gemm f32: even, the fastest on 0 of 3 cases. Against the fastest on each "
                     "case it loses 10.0% in the geometric mean"]:
            self.assertIn(line, shown)

    def test_the_worst_loss_names_its_case(self):
        shown = self.report(self.sweep({"a": (10, 30, 40), "b": (20, 20, 80)}))
        self.assertIn("a, the fastest on 2 of 3 cases. Against the fastest on each case it loses 14.5% in the "
                      "geometric mean, and at most 50.0%, on gemm/f32/128x128x128.", shown)

    def test_one_variant_is_no_sweep(self):
        self.assertNotIn("fastest", self.report(self.sweep({"auto": (1, 2, 3), "cublas": (3, 2, 1)})))

    def test_a_variant_that_fails_or_declines_is_not_the_best_single_one(self):
        rows = self.sweep({"broken": (1, 1, 1), "picky": (2, None, 2), "steady": (9, 9, 9)})
        rows.append(row(512, "broken", None, status="wrong", reason="accuracy: no"))
        self.assertIn("for gemm f32: steady, ", self.report(rows))
        self.assertRegex(self.report([each for each in rows if each["variant"] != "steady"]),
                         r"for gemm f32: picky, .* It has no time on 1 case\.")

    def test_plug_ins_have_their_own_best_beside_the_built_in_variants(self):
        shown = self.report(self.sweep({"auto": (1, 1, 1), "simt": (2, 2, 2)}) +
                            self.sweep({"mine.1": (4, 4, 4), "mine.2": (3, 3, 3)}, plugin=True))
        self.assertIn("gemm/f32/64x64x64 auto 1.000 simt 100.0% mine.2 200.0%", shown)
        self.assertIn("Best single plug-in variant for gemm f32: mine.2, the fastest on 3 of 3 cases.", shown)

    def drawn(self, rows):
        return set(re.findall(r"<title>([\w.]+), ", self.report(rows, "--svg", "-", "--chart", "size")))

    def test_charts_keep_winners_and_plug_ins_before_faster_variants(self):
        rows = self.sweep({f"fast{i}": (50, 50, 10 + i) for i in range(10)})
        rows += self.sweep({"tiny": (1, 900, 900), "cublas": (9, 9, 9)})
        rows += self.sweep({"mine": (999, 999, 999)}, plugin=True)
        self.assertEqual(self.drawn(rows), {"tiny", "mine", "cublas"} | {f"fast{i}" for i in range(5)})

    def test_charts_grow_for_a_large_sweep_and_give_each_series_its_own_colour(self):
        own = {f"mine.{i}": (99 + i,) * 3 for i in range(12)}
        rows = self.sweep(own, plugin=True) + self.sweep({"auto": (1, 1, 1), "simt": (2, 2, 2), "cublas": (9,) * 3})
        self.assertEqual(self.drawn(rows), {*own, "auto", "cublas"})
        colours = re.findall(r'<polyline fill="none" stroke="(#\w+)"', self.report(rows, "--svg", "-"))
        self.assertEqual(len(set(colours)), 14)
        many = self.sweep({f"mine.{i}": (99 + i, 99 + i, 200 - i) for i in range(40)}, plugin=True)
        self.assertEqual((len(self.drawn(many)), {"mine.0", "mine.39"} - self.drawn(many)), (24, set()))


def failed(size, variant, status="wrong", reason="accuracy: too far", **fields):
    return row(size, variant, None, status=status, reason=reason, **fields)


class Findings(ProgramTest):
    def findings(self, rows):
        self.write("r.json", result(rows))
        shown = self.tilemark("gate", "r.json", exits=1).stdout
        return [re.split("  +", line) for line in shown.splitlines() if re.match(r"\w+ +gemm/", line)], shown

    def test_failures_are_grouped_by_variant_and_cause(self):
        rows = [failed(size, "mine", cause="alpha" if size < 30 else "depth") for size in range(1, 41)]
        rows += [failed(50, "mine"), failed(51, "mine", reason="padding: wrote"), failed(1, "other", cause="alpha")]
        lines, shown = self.findings(rows)
        self.assertEqual([line[2:] for line in lines],
                         [["mine", "alpha", "28 cases", "accuracy: too far"], ["other", "alpha", "accuracy: too far"],
                          ["mine", "depth", "10 cases", "accuracy: too far"], ["mine", "accuracy: too far"],
                          ["mine", "padding: wrote"]])
        self.assertNotIn("not shown", shown)
        listed = list(csv.DictReader(io.StringIO(self.tilemark("gate", "r.json", "--csv", "-", exits=1).stdout)))
        self.assertEqual((len(listed), listed[0]["cause"]), (43, "alpha"))

    def test_the_cap_hides_no_crash_and_no_kind_of_finding(self):
        rows = [failed(size, f"wrong{i}") for i in range(30) for size in (1, 2)]
        rows += [failed(3, f"crash{i}", "crashed", "crash: signal 11") for i in range(25)]
        rows += [failed(4, "crash0", "timeout", "time-out: 1 s"), failed(5, "crash0", "crashed", "launch: no")]
        rows.append(failed(6, "needed", "skipped", "declined", required=True))
        lines, shown = self.findings(rows)
        self.assertEqual([line[0] for line in lines], ["wrong"] + ["crashed"] * 26 + ["timeout", "required"])
        self.assertIn("58 more are not shown", shown)

    def test_one_variant_does_not_crowd_out_another(self):
        rows = [failed(size, "many", cause=f"cause-{size}") for size in range(1, 30)] + [failed(99, "one")]
        lines, _ = self.findings(rows)
        self.assertEqual([line[2] for line in lines], ["many"] * 19 + ["one"])


if __name__ == "__main__":
    unittest.main()
