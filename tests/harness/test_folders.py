"""Wherever results are read, a folder stands for the results in it."""

import csv
import json
import shutil
import unittest
from xml.etree import ElementTree

from support import FIXTURES, ProgramTest, result, row


class FolderTest(ProgramTest):
    def fill(self, folder, **contents):
        (self.folder / folder).mkdir(exist_ok=True)
        for name, content in contents.items():
            self.write(f"{folder}/{name}.json", content)
        return folder


class Reading(FolderTest):
    def test_only_results_are_read_and_other_json_gets_a_notice(self):
        self.fill("f", r9=result([row(9)]), r10=result([row(10)]), config={"name": "complete"}, notes="plain words")
        self.tilemark("gate", "f/r9.json", "--json", "f/verdict.json")
        self.fill("f/inner.json", r=result([row(7)]))
        for name in ("f/.hidden.json", "f/r9.json.bak", "f/notes.txt"):
            self.write(name, result([row(7)]))
        done = self.tilemark("report", "f/", "--csv", "-",
                             says=[f"passed over f/{name}.json" for name in ("config", "notes", "verdict")])
        self.assertEqual([line.split(",")[0] for line in done.stdout.splitlines()[1:]],
                         ["gemm/f32/9x9x9", "gemm/f32/10x10x10"])

    def test_a_result_that_is_cut_off_anywhere_is_not_passed_over(self):
        self.tilemark("report", self.write("r", result([row(8)])), "--json", "whole")
        for length in (0, 1, 20, 40, 400):
            self.fill("f", good=result([row(8)]), cut=self.read("whole")[:length])
            self.tilemark("gate", "f", exits=2, says="f/cut.json")

    def test_a_folder_without_results_is_refused_by_every_command(self):
        self.fill("f", config={"cases": []})
        self.write("r", result([row(8)]))
        for command in ("gate f", "gate r --baseline f", "compare r f", "report f", "trend f", "merge f --json m",
                        "tune --from f --out t", "run --device host -f gemm --size 8 --baseline f"):
            self.tilemark(*command.split(), exits=2, says="f holds no result")

    def test_no_output_overwrites_a_result_in_a_folder(self):
        self.fill("f", a=result([row(8)]))
        self.write("r", result([row(8)]))
        for command in ("gate f --json", "gate r --baseline f --json", "compare f r --json", "report f --csv",
                        "merge f --json", "tune --from f --out"):
            self.tilemark(*command.split(), "f/a.json", exits=2, says="would overwrite")
        for _ in range(2):
            self.tilemark("compare", "f", "r", "--json", "f/comparison.json")

    def test_merge_and_tune_take_folders(self):
        self.fill("parts")
        for part in (1, 2):
            self.run_on_host(f"-f gemm --size 8,9 --variant openblas --timing none --shard {part}/2",
                             "--json", f"parts/{part}.json")
        self.tilemark("merge", "parts", "--json", "all.json", says="Merged 2 parts into 2 rows")
        shutil.copy(FIXTURES / "plan-timings.json", self.folder / self.fill("timings"))
        self.tilemark("tune", "--from", "timings", "--out", "a")
        self.tilemark("tune", "--from", "timings/plan-timings.json", "--out", "b")
        self.assertEqual(self.read("a"), self.read("b"))

    def test_a_report_tells_results_apart_by_their_labels(self):
        self.fill("f", **{label: result([row(8), row(size)], label=label, name=f"suite {size}",
                                        plugins=[{"path": "k.so", "sha256": label}])
                          for label, size in (("v1", 9), ("v2", 10))})
        self.tilemark("report", "f", "--csv", "c", "--junit", "j", "--html", "p", "--svg", "s")
        self.assertEqual([line["label"] for line in csv.DictReader(self.read("c").splitlines())],
                         ["v1", "v1", "v2", "v2"])
        labels = ElementTree.fromstring(self.read("j")).findall("testsuite/properties/property[@name='label']")
        self.assertEqual([each.get("value") for each in labels], ["v1", "v2"])
        self.assertIn("suite 10 on Test GPU (v2)", self.read("p"))
        self.assertIn("auto, v2<", self.read("s"))


class Gating(FolderTest):
    def test_a_folder_of_baselines_is_pooled(self):
        self.fill("old", **{f"r{time_us}": result([row(8, time_us=time_us)]) for time_us in (99, 100, 101)})
        self.tilemark("gate", self.write("r", result([row(8, time_us=150)])), "--baseline", "old", exits=3,
                      says="was 100")

    def test_each_result_meets_the_baselines_of_its_own_suite_and_method(self):
        suites = {"a": result([row(8)], name="a"), "b": result([row(9)], name="b"),
                  "hot": result([row(8, time_us=50)], name="a", timing="hot")}
        gate = ("gate", self.fill("new", **suites), "--baseline", self.fill("old", **suites))
        self.tilemark(*gate, says="PASSED in all 3 results")
        self.fill("new", b=result([row(9, time_us=200)], name="b"))
        found = json.loads(self.tilemark(*gate, "--json", "-", "--junit", "j.xml", exits=3,
                                         says="FAILED in 1 of 3 results: new/b.json").stdout)
        self.assertEqual((found["exit_code"], found["rows_compared"]), (3, 3))
        self.assertRegex(*[each["detail"] for each in found["rows"]], "^b.json: 100.0% slower")
        self.assertEqual([suite.get("failures") for suite in ElementTree.fromstring(self.read("j.xml"))], list("010"))
        (self.folder / "new/b.json").unlink()
        self.tilemark(*gate, exits=3, says='no result is of "b" with cold timing')
        self.fill("new", b=suites["b"], c=result([row(7)], name="c"))
        self.tilemark(*gate, exits=4, says='no baseline is of "c"')


class Comparing(FolderTest):
    def joined(self, *sides, **expectations):
        rows = json.loads(self.tilemark("compare", *sides, "--json", "-", **expectations).stdout)["rows"]
        return {(int(each["case"].rpartition("x")[2]), each["variant"]): each.get("ratio_2", each["status_2"])
                for each in rows}

    def test_times_are_set_only_against_those_of_the_same_method(self):
        self.fill("a", cold=result([row(8), row(9)]), hot=result([row(8, time_us=10)], timing="hot"))
        self.fill("b", cold=result([row(8, time_us=50)]),
                  a_hot=result([row(8, time_us=2), row(9, time_us=1)], timing="hot"))
        self.fill("a", more=result([row(7)]))
        self.assertEqual(self.joined("a", "b"), {(8, "auto"): 2, (9, "auto"): "absent", (7, "auto"): "absent",
                                                 (8, "auto (hot)"): 5, (9, "auto (hot)"): "pass"})
        self.assertEqual(self.joined("a", "b/a_hot.json")[8, "auto"], 5)

    def test_the_median_stands_for_repeats_and_no_failure_is_hidden(self):
        self.fill("a", r=result([row(8), row(9), row(7)]))
        self.fill("b", **{f"r{time_us}": result([row(8, time_us=time_us), row(9)]) for time_us in (10, 50, 60)},
                  checks=result([row(8, time_us=None), row(9, time_us=None, status="wrong"), row(7, time_us=None)],
                                timing="none"))
        self.assertEqual(self.joined("a", "b", says="failed 1 row"),
                         {(8, "auto"): 2, (9, "auto"): "wrong", (7, "auto"): "pass"})

    def test_what_a_folder_mixes_is_shown_or_refused(self):
        self.fill("a", r=result([row(8)]))
        self.fill("b", r=result([row(8)]), s=result([row(9)], software={"commit": "def"}))
        self.tilemark("compare", "a", "b", says="differ in commit: abc, abc or def")
        for fields, code, cause in [({"complete": False}, 4, "b/s.json is incomplete"),
                                    ({"row_count": 5}, 2, "b/s.json is damaged"),
                                    ({"device": "Other GPU"}, 4, "b/s.json from Other GPU")]:
            self.fill("b", s=result([row(9)], **fields))
            self.tilemark("compare", "a", "b", exits=code, says=cause)

    def test_power_limits_plug_ins_and_mixed_parts_are_shown_for_files_and_folders(self):
        def made(watts, build, **fields):
            whole = result([row(8)], plugins=[{"name": "k", "path": "k.so", "sha256": build}], **fields)
            whole["device"]["power_limit_watts"] = watts
            return whole
        parts = [{"part": "1/2", "driver": "1"}, {"part": "2/2", "driver": "2"}]
        self.fill("a", r=made(700, "aa"), s=made(700, "aa"))
        self.fill("b", r=made(700, "aa"), s=made(300, "bb", mixed=parts))
        for side, watts, builds in ("b/s.json", "300", "k=bb"), ("b", "700 or 300", "k=aa and k=bb"):
            shown = " ".join(self.tilemark("compare", "a", side).stdout.split())
            for text in (f"differ in power_limit_watts: 700, {watts}", f"differ in plugins: k=aa, {builds}",
                         f"in parts that differ in driver and had a power limit of {watts} W, unlike a"):
                self.assertIn(text, shown)
        self.assertNotRegex(self.tilemark("compare", "a", "b/r.json").stdout, "differ in|power limit")

    def test_a_long_list_is_cut_to_failures_and_changes_except_on_the_page(self):
        rows = [row(size) for size in range(1, 201)]
        self.fill("a", r=result(rows[:100]), s=result(rows[100:]))
        rows[150], rows[170] = row(151, time_us=300), row(171, time_us=None, status="wrong")
        self.fill("b", r=result(rows[:100]), s=result(rows[100:]))
        shown = self.tilemark("compare", "a", "b", "--html", "p", says="These are 30 of 200 rows").stdout
        listed = [line.split("x")[1] for line in shown.splitlines() if line.startswith("gemm/f32/")]
        self.assertEqual((len(listed), listed[:2]), (30, ["171", "151"]))
        self.assertIn("<td>gemm/f32/200x200x200</td>", self.read("p"))


if __name__ == "__main__":
    unittest.main()
