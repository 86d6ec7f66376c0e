"""What `tilemark compare` tells a reader: its conclusion, its names, its tables and its charts."""

import html
import itertools
import re
import unittest
from xml.etree import ElementTree

from support import ProgramTest, result, row

SVG = "{http://www.w3.org/2000/svg}"


def double(size, **fields):
    made = row(size, precision="f64", **fields)
    return {**made, "case": made["case"].replace("f32", "f64")}


class CompareTest(ProgramTest):
    def compare(self, *results, flags=(), **expectations):
        files = [self.write(f"r{i}.json", made) for i, made in enumerate(results)]
        return self.tilemark("compare", *files, *flags, **expectations).stdout

    def prose(self, *results):
        return " ".join(self.compare(*results).split())


class Conclusion(CompareTest):
    def test_it_comes_first_by_bound_and_by_precision(self):
        # At 1000 GB/s, size 100 moves its 120 kB in 0.12 us.
        old = [row(100, time_us=0.4, percent_of_peak=10), row(4000, time_us=4000, percent_of_peak=60), row(8),
               double(4000, time_us=8000, percent_of_peak=60)]
        new = [row(100, time_us=0.2, percent_of_peak=20), row(4000, time_us=4000, percent_of_peak=60), row(8),
               double(4000, time_us=1000, percent_of_peak=60)]
        sides = result(old, device="NVIDIA H100 80GB HBM3"), result(new, device="NVIDIA H200")
        words = ("H200 is 2.00x as fast as H100 over 4 cases: 2.00x where memory is the bound, 2.83x where arithmetic "
                 "is the bound and 1.00x where neither is. By operation and precision it ranges from 1.26x in "
                 "gemm f32 to 8.00x in gemm f64.")
        self.assertTrue(self.prose(*sides).startswith("tilemark: H200 against H100 " + words), self.prose(*sides))
        self.assertIn("gemm f32 1.26x (3) 2.00x (1) 1.00x (1) 1.00x (1)", self.prose(*sides))
        page = self.compare(*sides, flags=["--html", "-"])
        self.assertEqual(re.search("(?s)<main>.*?<p>(.*?)</p>", page)[1], words)

    def test_devices_go_by_their_best_and_kernels_by_every_row(self):
        old = [row(8, time_us=100), row(8, "cublas", 10)]
        new = [row(8, time_us=400), row(8, "cublas", 10), row(8, "only_here", 1)]
        self.assertIn("Other is 1.00x as fast as Test GPU over 1 case", self.prose(result(old), result(new, "Other")))
        shown = self.prose(result(old, label="old"), result(new, label="new"))
        self.assertIn("new is 0.50x as fast as old over 2 rows", shown)
        self.assertIn("changed most is auto on gemm/f32/8x8x8: 0.25x in new", shown)

    def test_of_many_it_is_about_the_one_that_differs_most(self):
        sides = [result([row(8, time_us=time_us)], label=f"t{time_us}") for time_us in (100, 80, 400, 50)]
        self.assertRegex(self.prose(*sides), "t400 is 0.25x as fast.* other 2 results are 1.25x to 2.00x as fast")
        self.assertIn("other 2 results are 1.25x as fast", self.prose(*sides[:3], sides[1]))
        self.assertIn("t80 is 1.25x as fast as t100", self.prose(*sides[:3]))

    def test_it_says_when_only_the_peer_is_shared(self):
        old, renamed = (result([row(8, variant), row(8, "cublas")]) for variant in ("auto", "new:auto"))
        self.assertIn("only the speed of peers, such as cublas: no other row, such as one of auto",
                      self.prose(old, renamed))
        for same in old, result([row(8, "cublas")]):
            self.assertNotIn("speed of peers", self.prose(same, same))

    def test_it_claims_no_more_than_was_measured(self):
        host = {**result([row(8)]), "device": {"kind": "host", "name": "CPU"}}
        self.assertRegex(self.prose(host, host), r"over 1 row\. .* used no GPU.* peaks are not known")
        both = result([row(8), double(8)])
        self.assertIn("That holds for every operation and precision.", self.prose(both, both))
        untimed = result([row(8, time_us=None)])
        self.assertIn("No row has a time in every result", self.prose(result([row(8)]), untimed))
        self.assertIn("Other has hot timing, unlike Test GPU and ran another commit",
                      self.prose(result([row(8)]), result([row(8)], "Other", "hot", software={"commit": "def"})))


class Names(CompareTest):
    def test_each_result_has_a_short_name_of_its_own(self):
        commits = [{"software": {"commit": commit}} for commit in ("0123456789ab", "fedcba987654", "0123456000ab")]
        for fields, names in [
                ([{"label": "ours"}, {"device": "NVIDIA H200"}], ["ours", "H200"]),
                ([{"device": "NVIDIA A100 40GB"}, {"device": "NVIDIA A100 80GB"}], ["A100 40GB", "A100 80GB"]),
                (commits[:2], ["0123456", "fedcba9"]), (commits[::2], ["0123456789ab", "0123456000ab"]),
                ([{}, {"timing": "hot"}], ["cold", "hot"]), ([{"label": "x"}] * 2, ["r0.json", "r1.json"]),
                ([{"label": "ours"}, {}, {"label": " "}], ["ours", "r1.json", "r2.json"]),
                ([{"label": "ours", **commits[0]}, commits[1]], ["ours", "fedcba9"]),
                ([{"label": "a1" * 20}, {"label": "202701020304"}], ["a1a1a1a", "202701020304"]),
                ([{"label": "a" * 40}, {"label": "a" * 39 + "b"}], ["a" * 40, "a" * 39 + "b"]),
                ([{"device": "B"}, {}, {}], ["B", "Test GPU (r1.json)", "Test GPU (r2.json)"])]:
            shown = self.compare(*(result([row(8)], **each) for each in fields), flags=["--json", "c", "--html", "p"])
            self.assertEqual(self.load("c")["names"], names)
            self.assertIn(f"auto, {names[1]}<", self.read("p"))
            self.assertNotRegex(shown + re.sub("<[^>]*>", "", self.read("p").partition("<main>")[2]), r"(?<!&)#\d")
        self.tilemark("compare", "r1.json", "r1.json", says="Test GPU (2) against Test GPU (1)")

    def test_no_absolute_path_is_shown(self):
        files = []
        for side in ("old", "new"):
            (self.folder / side).mkdir()
            made = result([row(8), row(9, time_us=None, status="wrong", reason="in /secret/kernel.py")],
                          name="/secret/suite.json", command={"settings": ["--plugin", "/secret/mine.so"]},
                          method={"timing": "cold", "tuning": f"/secret/{side}.tuning"})
            files.append(self.folder / self.write(f"{side}/r.json", made))
        shown = self.tilemark("compare", *files, "--html", "p", "--md", "m", "--svg", "s", "--chart", "devices",
                              says=["new/r.json against old/r.json", "tuning: old.tuning, new.tuning"]).stdout
        for text in (shown, *map(self.read, "pms")):
            self.assertNotRegex(text, f"secret|{self.folder.name}")

    def test_the_test_ratio_is_explained_where_it_first_appears(self):
        for rows in ([row(8)], [row(8, time_us=None)], [row(8, time_us=None, status="wrong", reason="test ratio 99")]):
            texts = [self.compare(result(rows), result(rows), flags=flags) for flags in ([], ["--html", "-"])]
            for text in [*texts, self.tilemark("report", "r0.json", "--html", "-").stdout]:
                words = " ".join(html.unescape(re.sub("<[^>]*>", " ", text)).split())
                self.assertRegex(words[words.index("test ratio"):], "^test ratio is the largest error")

    def test_the_data_keep_their_numbered_fields(self):
        self.compare(result([row(8)]), result([row(8, time_us=50)], "Other", "hot"), flags=["--json", "c"])
        data = self.load("c")
        self.assertEqual([data[key] for key in ("files", "devices", "differences")],
                         [["r0.json", "r1.json"], ["Test GPU", "Other"], ["#1 and #2 differ in timing: cold, hot"]])
        self.assertEqual(data["geometric_means"][0], {"operation": "gemm f32", "variant": "(all)", "ratio_2": 2})


class Terminal(CompareTest):
    def test_any_number_of_results_fits_120_columns_and_loses_no_figure(self):
        keys = {"layout": "row", "transa": "T", "transb": "T", "host_us": 5, "percent_of_peak": 40}
        for count, label in ((2, "x" * 150), (10, "a rather long label, number "), (10, "界" * 9), (30, "")):
            rows = [row(16384, "a_long_variant." * 3, 1000 * (i + 1), **keys) for i in range(count)]
            sides = [result([{**each, "case": each["case"] + "/layout=row/transa=T/transb=T"}], label=f"{label}{i}")
                     for i, each in enumerate(rows)]
            shown = self.compare(*sides)
            self.assertLessEqual(max(len(line) + line.count("界") for line in shown.splitlines()), 120)
            self.assertLessEqual({f"{each['gflops']:.0f}" for each in rows}, set(shown.split()))

    def test_ten_commits_stand_on_one_line(self):
        for naming in (lambda i: {"software": {"commit": str(i) * 12}}, lambda i: {"label": f"{i}f" * 20},
                       lambda i: {"label": f"v1.20-{i}-gabcdef{i}"}):
            shown = self.compare(*(result([row(4096, time_us=1000 / (i + 1))], **naming(i)) for i in range(10)))
            self.assertRegex(shown, r"4096x4096x4096 +auto" + "".join(rf" +{i}\.00x" for i in range(2, 11)))
        self.assertRegex(shown, "case +variant" + "".join(f" +gabcdef{i}" for i in range(1, 10)))


class Charts(CompareTest):
    def chart(self, name, *results):
        return ElementTree.fromstring(self.compare(*results, flags=["--svg", "-", "--chart", name]))

    def texts(self, *arguments):
        return [text.text for text in self.chart(*arguments).iter(SVG + "text")]

    def test_a_slow_variant_that_changed_is_in_every_chart(self):
        def sweep(slowest_us):
            return [row(size, f"v{i}", slowest_us if i == 39 else 100 + i) for size in (8, 16) for i in range(40)]
        for device in ("Test GPU", "Other GPU"):
            sides = result(sweep(500), label="old"), result(sweep(1000), device, label="new")
            for name in ("size", "error", "roofline"):
                self.assertLessEqual({"v39, old", "v39, new"}, set(self.texts(name, *sides)))
            self.assertLessEqual({"v39, new", "0.50x"}, set(self.texts("devices", *sides)))

    def test_the_one_case_that_changed_has_its_bar(self):
        old = [row(size) for size in range(1, 2501)]
        self.assertLessEqual({"2500x2500x2500", "0.50x"},
                             set(self.texts("devices", result(old), result([*old[:-1], row(2500, time_us=200)]))))

    def test_the_one_result_whose_peer_changed_is_drawn(self):
        sides = [result([row(8), row(8, "cublas", 900 if i == 9 else 100)], label=f"r{i}") for i in range(10)]
        self.assertLessEqual({"cublas, r0", "cublas, r9"}, set(self.texts("error", *sides)))

    def test_a_series_has_one_colour_in_every_chart_and_the_page_leads_with_the_ratios(self):
        # "a" is drawn before "b", and has no square case for the chart of sizes.
        rows = [row(8, "b"), row(16, "b"), {**row(16, "a", 1), "n": 8, "case": "gemm/f32/16x8x16", "gflops": 4.096}]
        sides = result(rows, label="old"), result(rows, label="new")

        def legend(name):
            parts = list(self.chart(name, *sides).iter())
            return {text.text: key.get("fill") for key, text in itertools.pairwise(parts)
                    if key.tag == SVG + "rect" and (text.text or "").startswith("b, ")}
        colours = legend("error")
        self.assertEqual(len(set(colours.values())), 2)
        self.assertEqual(legend("size"), colours)
        self.assertEqual(legend("devices"), {"b, new": colours["b, new"]})
        page = self.compare(*sides, flags=["--html", "-"])
        self.assertLess(page.index("speed over old"), page.index("throughput against size"))

    def test_lines_that_coincide_all_show(self):
        def top_colours(*paces):
            drawn = self.chart("size", *(result([row(size, time_us=pace * size**3) for size in (8, 64)])
                                         for pace in paces))
            stripes = {path.get("stroke") for path in drawn.iter(SVG + "path") if path.get("stroke-width") == "2.5"}
            return stripes, [float(dot.get("r")) for dot in drawn.iter(SVG + "circle")][::2]
        self.assertEqual(top_colours(1, 1, 1.001), ({"#d55e00", "#009e73"}, [8, 6, 4]))
        self.assertEqual(top_colours(1, 2, 3), (set(), [4, 4, 4]))


if __name__ == "__main__":
    unittest.main()
