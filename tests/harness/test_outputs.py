"""Each output format, read back by a parser of its own."""

import csv
import html
import io
import re
import unittest
from xml.etree import ElementTree

from support import ProgramTest, result, row

HOSTILE = "=1+1,\"<b>&</script>|*x*`[a](b)"
SVG = "{http://www.w3.org/2000/svg}"


class Outputs(ProgramTest):
    def setUp(self):
        super().setUp()
        times = {("auto", 1024): 40, ("auto", 1023): 80, ("auto", 2048): 100}
        times.update({("cublas", size): 200 for size in (1024, 1023, 2048)})
        self.rows = [row(size, variant, time_us) for (variant, size), time_us in times.items()]
        self.write("r.json", result(self.rows))

    def report(self, flag, *more):
        return self.tilemark("report", "r.json", flag, "-", *more).stdout

    def chart(self, name):
        return ElementTree.fromstring(self.report("--svg", "--chart", name))

    def test_the_terminal_gives_the_geometric_mean_of_speed_ups(self):
        self.assertRegex(self.tilemark("report", "r.json").stdout, r"gemm f32 +auto +3 +2\.92x +2\.00x +5\.00x")

    def test_csv_has_a_line_for_each_row(self):
        lines = list(csv.DictReader(io.StringIO(self.report("--csv"))))
        self.assertEqual(len(lines), 6)
        self.assertEqual([lines[0][key] for key in ("m", "time_us", "speedup", "side", "device")],
                         ["1024", "40", "5", "", "Test GPU"])

    def test_junit_fails_the_rows_that_the_gate_fails(self):
        self.write("new.json", result([row(1024, time_us=90), row(1023, time_us=80),
                                       row(2048, "naive", None, status="skipped", reason="too slow")]))
        self.tilemark("gate", "new.json", "--baseline", "r.json", "--junit", "j.xml", "--md", "v.md", exits=3)
        suite = ElementTree.fromstring(self.read("j.xml"))[0]
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "skipped")], ["7", "5", "1"])
        self.assertEqual([[child.tag for child in test] for test in suite[:3]], [["failure"], [], ["skipped"]])
        self.assertIn("| slower | gemm/f32/1024x1024x1024 | auto | 125.0% slower", self.read("v.md"))

    def test_exports_have_what_their_readers_need(self):
        self.tilemark("report", "r.json", "--gbench", "g.json", "--action-benchmark", "a.json")
        exported = self.load("g.json")
        self.assertEqual((exported["context"]["caches"], len(exported["benchmarks"])), ([], 6 * 15))
        self.assertEqual([exported["benchmarks"][1][key] for key in ("name", "real_time", "cpu_time", "time_unit")],
                         ["auto/gemm/f32/1024x1024x1024", 40, 40, "us"])
        first = self.load("a.json")[0]
        self.assertEqual((first["unit"], round(first["value"])), ("GFLOPS", 53687))

    def test_bars_are_as_long_as_their_ratios(self):
        bars = [float(bar.get("width")) for bar in self.chart("speedup").iter(SVG + "rect") if bar.get("rx") == "2"]
        self.assertEqual([round(5 * bar / bars[0], 2) for bar in bars], [5, 2.5, 2])
        self.assertIn("0.50x", [text.text for text in self.chart("ragged/gemm/f32").iter(SVG + "text")])
        self.tilemark("report", "r.json", "--svg", "-", "--chart", "devices", exits=2, says="roofline/gemm/f32")

    def test_a_chart_that_cannot_be_drawn_is_refused_before_anything_runs_or_is_written(self):
        for name, cause in [("spedup", 'did you mean "speedup"'), ("size/gem", "unknown operation"),
                            ("size/gemm/f33", "unknown precision"), ("size/gemm/f32/x", "expected KIND")]:
            self.tilemark("report", "r.json", "--csv", "c", "--svg", "s", "--chart", name, exits=2, says=cause)
        run = "-f gemm --size 8,16 --variant naive --svg s --json j "
        for flags in ("pie", "devices", "ragged", "speedup", "error/trsm", "error/gemm/f64", "size --case '*x8'"):
            self.run_on_host(run + "--chart " + flags, exits=2, says="--chart")
        for flags in ("--timing none", "--no-peer", "--no-peer --dry-run", "--precision f16"):
            self.run_on_host(run + flags, exits=4, says="nothing to draw")
        self.assertEqual(self.files(), ["r.json"])
        self.run_on_host(run + "--size 63,64 --chart 'RAG*/gemm'")
        self.assertIn("ragged/gemm/f32", self.read("s"))

    def test_suites_from_one_device_share_a_series_and_the_fastest_peers_are_kept(self):
        self.write("more.json", result([row(4096), row(2048)], name="more"))
        drawn = self.tilemark("report", "r.json", "more.json", "--svg", "-").stdout
        lines = ElementTree.fromstring(drawn).iter(SVG + "polyline")
        self.assertEqual([len(line.get("points").split()) for line in lines], [2, 3])
        self.tilemark("compare", "r.json", "more.json", "--svg", "-", "--chart", "devices", says="auto, more.json")
        files = [self.write(f"{i}", result([row(8), row(8, "cublas", 100 + i)], device=f"GPU {i}")) for i in range(5)]
        drawn = self.tilemark("report", *files, "--svg", "-", "--chart", "roofline", says="9 of 10 series").stdout
        self.assertEqual(set(re.findall(r"cublas, GPU (\d)", drawn)), set("0123"))

    def test_the_page_has_every_chart_and_needs_no_network(self):
        self.write("other.json", result(self.rows, device="Other GPU"))
        page = self.tilemark("compare", "r.json", "other.json", "--html", "-").stdout
        self.assertEqual(re.findall(r'data-chart="(\w+)', page),
                         ["devices", "size", "speedup", "error", "roofline", "ragged"])
        self.assertIn("auto, Other GPU", page)
        self.assertNotRegex(page, r"\b(src|href)=|url\(|@import|\bnan\b")

    def test_names_stay_text_in_every_format(self):
        rows = [row(size, HOSTILE, kernel="bell\a") for size in (8, 16)]
        rows.append(row(9, HOSTILE, None, status="wrong", reason=HOSTILE))
        self.write("r.json", result(rows, device=HOSTILE, name=HOSTILE))
        line = next(csv.DictReader(io.StringIO(self.report("--csv"))))
        self.assertEqual((line["variant"], line["device"], line["kernel"]), ("'" + HOSTILE, "'" + HOSTILE, "bell?"))
        self.assertEqual(ElementTree.fromstring(self.report("--junit"))[0][0].get("classname"), HOSTILE)
        self.assertIn(HOSTILE, [text.text for text in self.chart("size").iter(SVG + "text")])
        page = self.report("--html")
        self.assertEqual((page.count("<b>"), page.count("</script>")), (0, 1))
        self.assertIn(HOSTILE, html.unescape(page))
        self.assertIn('| \\=1+1,"&lt;b&gt;&amp;&lt;/script&gt;\\|\\*x\\*\\`\\[a\\](b) |', self.report("--md"))


def typed_row(precision, size, variant="auto", batch=1, keys=""):
    """Takes 100 us. `keys` is what the id says of the three that it then sets."""
    made = row(size, variant, precision=precision, batch=batch)
    made["case"] = made["case"].replace("f32", precision) + keys + (f"/batch={batch}" if batch > 1 else "")
    made["gflops"] *= batch * (4 if precision.startswith("c") else 1)
    return {**made, "layout": "row", "transa": "T", "transb": "T"} if keys else made


class Precisions(ProgramTest):
    def chart(self, name, *results):
        files = [self.write(str(i), made) for i, made in enumerate(results)]
        return ElementTree.fromstring(self.tilemark("report", *files, "--svg", "-", "--chart", name).stdout)

    def texts(self, *arguments):
        return [text.text for text in self.chart(*arguments).iter(SVG + "text")]

    def test_means_stand_together_by_precision(self):
        self.write("r", result([typed_row(precision, 8, variant) for variant in ("auto", "simt", "cublas")
                                for precision in ("c64", "f32")]))
        for command, each in ((["report", "r"], 2), (["compare", "r", "r"], 4)):
            self.assertEqual(re.findall(r"(?m)^gemm (\w+) +[(a-z]", self.tilemark(*command).stdout),
                             ["f32"] * each + ["c64"] * each)

    def test_the_roofline_counts_each_precisions_flops_and_bytes_whatever_the_batch(self):
        # A square GEMM has 2 size / 3 flops for each element, or four times that if it is complex.
        for precision, size in {"f32": 600, "tf32": 600, "f64": 1200, "f16": 300, "bf16": 300,
                                "c32": 300, "c64": 600}.items():
            drawn = self.chart("roofline", result([typed_row(precision, size), typed_row(precision, size, batch=7)]))
            hundred = [text.get("x") for text in drawn.iter(SVG + "text") if text.text == "100"]
            self.assertEqual([dot.get("cx") for dot in drawn.iter(SVG + "circle")], 2 * hundred[:1], precision)

    def test_roofs_suit_the_precision_and_every_device_has_them(self):
        for precision, roof in (("c32", "FP16 tensor cores / 3: 133 TFLOPS"),
                                ("bf16", "FP16 tensor cores: 400 TFLOPS")):
            self.assertIn(roof, self.texts("roofline", result([typed_row(precision, 512)])))
        self.assertIn("Test GPU; its peaks are not known", self.texts("roofline", result([typed_row("f64", 512)])))
        drawn = self.chart("roofline", result([row(512)]), result([row(512)], device="Other GPU"))
        self.assertEqual(sum(path.get("stroke-dasharray") == "5 4" for path in drawn.iter(SVG + "path")), 4)

    def test_the_size_chart_draws_the_longest_line_and_says_which(self):
        rows = [typed_row("f16", 16)] + [typed_row("f16", size, batch=100) for size in (32, 64)]
        self.assertIn("Test GPU; batch=100", self.texts("size", result(rows)))

    def test_bars_of_long_cases_can_be_told_apart(self):
        rows = [typed_row("f16", 1024, variant, batch, "/layout=row/transa=T/transb=T")
                for variant in ("auto", "cublas") for batch in (10, 100)]
        self.assertLessEqual({"batch=10", "batch=100"}, set(self.texts("speedup", result(rows))))


if __name__ == "__main__":
    unittest.main()
