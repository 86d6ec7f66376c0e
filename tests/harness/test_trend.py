"""`tilemark trend`, on histories with known steps, noise and outliers."""

import csv
import io
import json
import random
import re
import resource
import unittest
from datetime import datetime, timedelta

from support import ProgramTest, result, row


def day(number):
    return (datetime(2027, 1, 1) + timedelta(days=number)).strftime("%Y-%m-%dT%H:%M:%SZ")


def timed(*series):
    """The rows of each result, from a series of times for each row. The first row has size 1."""
    return [[row(size, time_us=time_us) for size, time_us in enumerate(times, 1)]
            for times in zip(*series, strict=True)]


class TrendTest(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "h").mkdir()
        self.dice = random.Random(1)

    def add(self, number, rows, file=None, **fields):
        """File names are in no order, so that only the times can give it."""
        fields = {"label": f"v{number}", "started": day(number), **fields}
        made = {key: value for key, value in result(rows, **fields).items() if value is not None}
        return self.write(f"h/{file or self.dice.getrandbits(48)}.json", made)

    def record(self, history):
        for old in (self.folder / "h").iterdir():
            old.unlink()
        for number, rows in enumerate(history):
            self.add(number, rows)

    def found(self, **expectations):
        return json.loads(self.tilemark("trend", "h", "--json", "-", **expectations).stdout)["rows"]

    def changes(self, history=None, **expectations):
        """Each as its row's size, its kind and its result, with "?" if it is unconfirmed."""
        if history:
            self.record(history)
        return sorted((int(each["case"].rpartition("x")[2]), each["change"],
                       each["result"] + "?" * (each["certainty"] == "unconfirmed"))
                      for each in self.found(**expectations))

    def noisy(self, times, deviation):
        return [time_us * self.dice.gauss(1, deviation) for time_us in times]


class Steps(TrendTest):
    def test_noiseless_steps_are_placed_and_sized_exactly(self):
        self.record(timed([100] * 10 + [125] * 10 + [50] * 10, [100] * 30, [100] * 15 + [102] * 15))
        self.assertEqual(self.changes(), [(1, "faster", "v20"), (1, "slower", "v10"), (3, "slower", "v15")])
        newest = self.found()[0]
        self.assertEqual((newest["previous"], newest["started"]), ("v19", day(20)))
        self.assertAlmostEqual(newest["after"] / newest["before"], 2.5, 5)
        self.tilemark("trend", "h", says=["2 of 3 rows changed over 30 results", "25.0% slower", "150.0% faster"])

    def test_steps_are_found_among_noise_and_outliers(self):
        places = range(10, 90, 2)
        series = [self.noisy([100] * place + [104] * (100 - place), 0.005) for place in places]
        for place, times in zip(places, series, strict=True):
            times[place - 5] *= 1.5
            times[place + 5] *= 0.7
        self.assertEqual(self.changes(timed(*series)),
                         [(size, "slower", f"v{place}") for size, place in enumerate(places, 1)])

    def test_noise_of_any_kind_gives_few_rows_a_step(self):
        kinds = {"small": lambda: self.dice.gauss(100, 0.3), "large": lambda: self.dice.gauss(100, 5),
                 "a timer's ticks": lambda: self.dice.choice([100] * 9 + [103]),
                 "two machines": lambda: self.dice.gauss(self.dice.choice([100, 108]), 0.3),
                 "frequent outliers": lambda: self.dice.gauss(self.dice.choice([100] * 9 + [140]), 1)}
        for kind, draw in kinds.items():
            changed = {size for size, _, _ in self.changes(timed(*([draw() for _ in range(100)] for _ in range(100))))}
            self.assertLessEqual(len(changed), 4, kind)

    def test_a_lone_outlier_or_a_pair_is_no_step_but_three_in_a_row_are(self):
        def strays(*places):
            return [1000 if i in places else 100 for i in range(30)]
        self.assertEqual(self.changes(timed(*(strays(i) for i in range(29)), strays(9, 10))), [])
        self.assertEqual(self.changes(timed(strays(9, 10, 11))), [(1, "faster", "v12"), (1, "slower", "v9")])

    def test_a_step_at_the_end_is_unconfirmed_until_a_second_result_agrees(self):
        self.assertEqual(self.changes(timed([100] * 19 + [110], [100] * 18 + [110] * 2)),
                         [(1, "slower", "v19?"), (2, "slower", "v18")])
        self.tilemark("trend", "h", says="10.0% slower (unconfirmed)")

    def test_a_young_history_keeps_its_step_as_it_grows(self):
        for times, expected in [([100], []), ([100, 101], []), ([100, 120], ["v1?"]), ([100, 120, 120], ["v1?"]),
                                ([100, 100, 120], ["v2?"]), ([100, 100, 120, 120], ["v2"]), ([100, 120, 100], [])]:
            self.assertEqual([name for _, _, name in self.changes(timed(times))], expected, times)

    def test_a_step_under_one_percent_counts_only_when_others_add_to_it(self):
        self.assertEqual(self.changes(timed([100] * 30 + [100.7] * 60, [100] * 30 + [100.7] * 30 + [101.4] * 30)),
                         [(2, "slower", "v60")])

    def test_error_has_its_own_steps_even_from_zero_and_without_times(self):
        history = [[row(1, error=1 if i < 8 else 3), row(2, time_us=None, error=0 if i < 5 else 0.5),
                    row(3, error=(2 if i < 12 else 0.5) * self.dice.gauss(1, 0.05)), row(4, error=9 if i == 7 else 1)]
                   for i in range(20)]
        self.assertEqual(self.changes(history), [(1, "error grew", "v8"), (2, "error grew", "v5"),
                                                 (3, "error fell", "v12")])
        self.tilemark("trend", "h", says=["error grew 3.00x", "test ratio 3.00", "The test ratio is"])


class Histories(TrendTest):
    def test_rows_may_fail_for_a_while_and_come_and_go(self):
        def rows(i):
            yield row(1, time_us=None, status="crashed") if 5 <= i < 8 else row(1, time_us=100 if i < 5 else 150)
            yield row(2, time_us=None, status="skipped") if i % 2 else row(2, time_us=100 if i < 9 else 50)
            yield row(3, time_us=None, status="wrong") if i == 15 else row(3)
            yield row(4 if i < 10 else 5)
        self.assertEqual(self.changes([list(rows(i)) for i in range(16)]),
                         [(1, "fails", "v5"), (1, "passes again", "v8"), (1, "slower", "v8"), (2, "faster", "v10"),
                          (3, "fails", "v15")])
        self.tilemark("trend", "h", "--html", "-", says=["Still failing: 1 row", "No longer run: 2 rows",
                                                         "fails (crashed) at v5", "last run at v9"])

    def test_another_device_or_method_is_another_history(self):
        for i in range(40):
            conditions = [{}, {"device": "Other GPU"}, {"timing": "hot"},
                          {"method": {"timing": "cold", "as_arch": 80}}][i // 10]
            self.add(i, [row(1, time_us=100 * (1 + i // 10) * (1.2 if 25 <= i < 30 else 1))], **conditions)
        self.assertEqual([(each["result"], each["device_and_method"]) for each in self.found()],
                         [("v25", "Test GPU, hot timing")])

    def test_suites_that_take_turns_have_not_ended(self):
        for i in range(10):
            self.add(i, [row(1 + i % 2)], name=f"suite {i % 2}")
        self.assertNotIn("No longer", self.tilemark("trend", "h", says="Nothing changed in 2 rows").stdout)

    def test_a_shard_or_a_selection_ends_only_its_own_rows(self):
        def shard(index, suite):
            return {"shard": {"index": index, "count": 2, "suite": suite}}
        self.add(0, [row(1, time_us=None, status="wrong"), row(3)], selection=shard(1, "a"))
        self.add(1, [row(2)], selection=shard(2, "a"))
        self.add(2, [row(2, time_us=100.1)], selection={"cases": ["*2"]})
        self.assertNotIn("No longer", self.tilemark("trend", "h", says="Still failing: 1 row").stdout)
        self.add(3, [row(1)], selection=shard(1, "b"))
        self.tilemark("trend", "h", says="No longer run: 1 row")
        self.add(4, [row(1, time_us=100.1)])
        self.tilemark("trend", "h", says="No longer run: 2 rows")

    def test_a_rebuilt_plug_in_and_mixed_parts_are_named(self):
        for i in range(10):
            self.add(i, [row(1, time_us=100 if i < 5 else 200)], file=f"r{i}",
                     plugins=[{"path": "k.so", "sha256": "aa" if i < 5 else "bb"}],
                     mixed=[{"part": "1/2", "driver": "1"}, {"part": "2/2", "driver": "2"}] if i == 7 else None)
        self.tilemark("trend", "h", says=["the two differ in plugins: aa, bb", "h/r7.json: measured in parts"])

    def test_bad_files_are_named_and_cost_only_themselves(self):
        self.record(timed([100] * 5 + [120] * 5))
        self.add(10, [row(1, time_us=120)], "stopped", complete=False)
        self.write("h/config.json", {"cases": []})
        self.assertEqual(self.changes(says=["h/stopped.json: incomplete", "passed over h/config.json"]),
                         [(1, "slower", "v5")])
        self.add(11, [row(1, time_us=500)], "edited", row_count=7)
        self.write("h/torn.json", json.dumps(result([row(1)]))[:200])
        self.assertEqual(self.changes(exits=2, says=["h/edited.json is damaged", "h/torn.json:1", "left out 2 of 13"]),
                         [(1, "slower", "v5")])

    def test_a_shard_beside_its_merged_result_does_not_confirm_a_step(self):
        self.record(timed([100] * 9, [100] * 9))
        parts = [self.add(9, [row(index, time_us=200 * index)], file=f"part-{index}",
                          selection={"shard": {"index": index, "count": 2}}) for index in (1, 2)]
        alone = self.changes()
        self.tilemark("merge", *parts, "--json", "h/whole.json")
        self.assertEqual(alone, [(1, "slower", "v9?"), (2, "slower", "v9?")])
        self.assertEqual(self.changes(says="h/part-1.json and 1 more: a shard of a merged result"), alone)

    def test_a_copy_does_not_confirm_a_step(self):
        self.record(timed([100] * 9))
        self.write("h/latest.json", self.read(self.add(9, [row(1, time_us=150)])))
        self.assertEqual(self.changes(says="h/latest.json: a copy"), [(1, "slower", "v9?")])

    def test_equal_or_missing_times_go_by_the_names_of_the_files(self):
        for started, says in ((day(0), ()), (None, "no time")):
            for i in range(12):
                self.add(i, [row(1, time_us=100 if i < 8 else 120)], f"run-{i}", started=started)
            self.assertEqual(self.changes(says=says), [(1, "slower", "v8")])

    def test_times_are_ordered_across_time_zones(self):
        self.add(0, [row(1, time_us=100)], started="2027-01-01T12:00:00+09:00")
        self.add(1, [row(1, time_us=200)], started="2027-01-01T04:00:00Z")
        self.assertEqual(self.changes(), [(1, "slower", "v1?")])

    def test_without_labels_a_commit_names_a_result_unless_others_share_it(self):
        for commit, name in ((lambda i: f"c{i}", "c5"), (lambda i: f"c{i // 5}", "h/n5.json")):
            for i in range(10):
                self.add(i, [row(1, time_us=100 if i < 5 else 120)], f"n{i}", label=None,
                         software={"commit": commit(i)})
            self.assertEqual(self.changes(), [(1, "slower", name)])

    def test_nothing_to_follow_is_said(self):
        self.tilemark("trend", "h", exits=2, says="h holds no result")
        self.tilemark("trend", "gone.json", exits=2, says="cannot read gone.json")
        self.add(0, [row(1, time_us=None, status="skipped")])
        self.tilemark("trend", "h", exits=4, says="no row ran")
        self.add(1, [row(1)])
        self.tilemark("trend", "h", says="no history yet")


class Outputs(TrendTest):
    def test_the_page_has_a_chart_for_each_row_and_the_worst_come_first(self):
        history = timed(*([100] * 6 + [after] * 6 for after in (100, 50, 110, 150, 100)))
        history[-1][4] = row(5, time_us=None, status="wrong")
        self.record(history)
        page = self.tilemark("trend", self.folder / "h", "--html", "-").stdout
        self.assertEqual(re.findall(r"<figcaption><b>gemm/f32/(\d)", page), list("54321"))
        self.assertEqual(page.count("<svg"), 5)
        self.assertNotIn(str(self.folder), page)
        self.assertNotRegex(page, r"\b(src|href)=|url\(|\bnan\b|\binf\b")

    def test_a_step_comes_with_what_else_changed(self):
        for i in range(8):
            self.add(i, [row(1, time_us=100 if i < 4 else 120, kernel="old" if i < 4 else "new")],
                     label=f"=<b>{i}", software={"cublas": "13.1" if i < 4 else "13.2"})
        self.tilemark("trend", "h", "--md", "t.md", "--csv", "t.csv", "--html", "t.html",
                      says=["At =<b>4", "after =<b>3", "differ in cublas: 13.1, 13.2", "new, was old"])
        self.assertIn("### At =&lt;b&gt;4", self.read("t.md"))
        self.assertIn("slower at =&lt;b&gt;4", self.read("t.html"))
        self.assertEqual([line["result"] for line in csv.DictReader(io.StringIO(self.read("t.csv")))], ["'=<b>4"])

    def test_formats_that_cannot_hold_a_history_are_refused(self):
        file = self.add(0, [row(1)])
        offered = re.findall(r"(?m)^  (--\S+)", self.tilemark("trend", "--help").stdout)
        self.assertEqual(offered, ["--json", "--csv", "--md", "--html"])
        for flag in ("--svg", "--chart", "--junit", "--gbench", "--action-benchmark"):
            self.tilemark("trend", "h", flag, "out", exits=2, says=f"does not take {flag}")
        self.tilemark("trend", "h", "--json", file, exits=2, says="which is an input")

    def test_a_thousand_results_take_seconds(self):
        self.record(timed(*(self.noisy([100] * 700 + [103 if i == 7 else 100] * 300, 0.003) for i in range(32))))
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.tilemark("trend", "h", "--html", "t.html", says=["1 of 32 rows changed over 1000 results", "At v700"])
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before.ru_utime, 10)
        self.assertLess(len(self.read("t.html")), 1_000_000)


if __name__ == "__main__":
    unittest.main()
