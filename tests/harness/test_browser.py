"""The HTML pages in Chromium: they fit a laptop and a phone, and their rows sort and filter."""

import html
import json
import re
import shutil
import subprocess
import sys
import unittest

from support import ProgramTest, result, row

SKIPPED = 77

# Runs after the page's own script, acts as a reader would, and leaves what it saw in the title.
READER = """<script>
const column = name => [...document.querySelectorAll('#rows th')].find(title => title.textContent == name);
const visible = name => [...document.querySelectorAll('#rows tbody tr')].filter(row => row.offsetHeight)
    .map(row => row.cells[column(name).cellIndex].textContent);
const seen = {at_first: visible('case').length, requests: performance.getEntriesByType('resource').length};
seen.charts = [...document.querySelectorAll('svg')].filter(chart => chart.checkVisibility()).map(chart => {
    const box = chart.getBoundingClientRect();
    const outside = [...chart.querySelectorAll('text, circle')].map(mark => mark.getBoundingClientRect())
        .filter(mark => mark.left < box.left || mark.right > box.right ||
                        mark.top < box.top || mark.bottom > box.bottom);
    return box.width > 400 && box.height > 100 && !outside.length;
});
column('time us').click();
seen.fastest = visible('time us')[0];
column('time us').click();
seen.slowest = visible('time us')[0];
const box = document.querySelector('#filter');
box.value = 'CUBLAS /600x';
box.dispatchEvent(new Event('input'));
seen.filtered = [visible('case'), visible('variant')];
parent.document.title = JSON.stringify(seen);
</script>"""

# Unfolds everything, and lists what a reader could not see whole.
INSPECTOR = """<style>figure { content-visibility: visible }</style><script>
for (const part of document.querySelectorAll('details')) part.open = true;
setTimeout(() => {
    const shown = selector => [...document.querySelectorAll(selector)].filter(each => each.checkVisibility());
    const box = each => each.getBoundingClientRect(), text = each => each.textContent.slice(0, 60);
    const outside = (a, b) => a.left < b.left - 1 || a.right > b.right + 1 || a.top < b.top - 1 ||
                              a.bottom > b.bottom + 1;
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
    const letters = shown('svg').map(chart => [...chart.querySelectorAll('text')].map(each => [each, box(each)]));
    parent.document.title = JSON.stringify({
        charts: shown('svg').length,
        first: text(document.querySelector('main p')),
        faults: {
            page_scrolls: document.documentElement.scrollWidth > innerWidth ? [innerWidth] : [],
            clipped_cards: shown('section').filter(card => card.scrollWidth > card.clientWidth).map(text),
            unnamed_cells: shown('.stacked td').filter(cell => !cell.dataset.title).map(text),
            cut_off: shown('svg text').filter(each => outside(box(each), box(each.ownerSVGElement))).map(text),
            small: shown('svg text').filter(each => parseFloat(getComputedStyle(each).fontSize) *
                                                    each.ownerSVGElement.getScreenCTM().a < 8).map(text),
            overprinted: letters.flatMap(all => all.filter(([, a], i) => all.slice(0, i).some(([, b]) => overlap(a, b)))
                                                   .map(([each]) => text(each))),
        }});
}, 100);
</script>"""

CHART_FILTER = """<script>
const box = document.querySelector('#filter');
box.value = 'slower';
box.dispatchEvent(new Event('input'));
parent.document.title = JSON.stringify([...document.querySelectorAll('figure')].filter(each => each.offsetHeight)
    .map(each => each.querySelector('b').textContent));
</script>"""

LAPTOP, PHONE = 1280, 360
LONG_KEYS = "/layout=row/transa=T/transb=T"


def long_rows(pace):
    """With long ids and names, and every column that a table can have."""
    fields = {"percent_of_peak": 40, "percent_of_bound": 50, "gflops_per_watt": 70, "host_us": 5, "clock_mhz": 1900,
              "kernel": "split.fused 128x128, k/2 + fringe", "layout": "row", "transa": "T", "transb": "T"}
    rows = [row(size, variant, pace * slowness * size, **fields) for size in (512, 1023, 1024, 4096, 16384)
            for variant, slowness in (("auto", 1), ("a_plug_in_with_a_long_name.tile_128x256", 2), ("cublas", 3))]
    return [{**each, "case": each["case"] + LONG_KEYS} for each in rows]


class Browser(ProgramTest):
    def browse(self, page, script, width):
        """In a frame, since a window cannot be as narrow as a phone."""
        framed = html.escape(page.replace("</body>", script + "</body>"))
        self.write("page.html", f'<meta charset="utf-8"><iframe width="{width}" height="800" srcdoc="{framed}">')
        shown = subprocess.run(["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--hide-scrollbars",
                                "--disable-background-networking", f"--user-data-dir={self.folder / 'profile'}",
                                "--virtual-time-budget=5000", "--dump-dom", (self.folder / "page.html").as_uri()],
                               capture_output=True, text=True, check=True).stdout
        return json.loads(html.unescape(re.search("<title>(.*?)</title>", shown)[1]))

    def check_fit(self, command, files, charts, opening):
        page = self.tilemark(command, *files, "--html", "-").stdout
        for width in (LAPTOP, PHONE):
            with self.subTest(width=width):
                seen = self.browse(page, INSPECTOR, width)
                self.assertEqual({name: found for name, found in seen["faults"].items() if found}, {})
                self.assertEqual(seen["charts"], charts)
                self.assertRegex(seen["first"], opening)
        return page

    def test_a_report_fits(self):
        self.check_fit("report", [self.write("r.json", result(long_rows(1)))], 5, "^method")

    def test_a_comparison_of_two_or_ten_fits_and_opens_with_its_conclusion(self):
        files = [self.write(f"{i}.json", result(long_rows(1 / (1 + i)), device=f"A GPU with a long name, model {i}"))
                 for i in range(10)]
        self.check_fit("compare", files[:2], 6, "model 1 is 2.00x as fast")
        self.check_fit("compare", files, 6, "model 9 is 10.00x as fast")

    def test_a_history_fits_and_its_charts_answer_to_the_filter(self):
        files = [self.write(f"{i}.json", result([*long_rows(1), row(8, time_us=100 if i < 6 else 150)],
                                                label=f"release-candidate-{i}", started=f"2027-01-{i + 10}T00:00:00Z"))
                 for i in range(12)]
        page = self.check_fit("trend", files, 16, "^1 of 16 rows changed")
        self.assertEqual(self.browse(page, CHART_FILTER, LAPTOP), ["gemm/f32/8x8x8"])

    def test_the_report_works(self):
        rows = [row(size, variant, size * pace) for size in range(1, 601)
                for variant, pace in (("auto", 1), ("cublas", 2))]
        page = self.tilemark("report", self.write("r.json", result(rows)), "--html", "-").stdout
        seen = self.browse(page, READER, LAPTOP)
        self.assertEqual(seen, {"at_first": 1000, "requests": 0, "charts": [True] * 5, "fastest": "1.000",
                                "slowest": "1200", "filtered": [["gemm/f32/600x600x600"], ["cublas"]]})


if __name__ == "__main__":
    if not shutil.which("chromium"):
        print("skipped: chromium is not installed")
        sys.exit(SKIPPED)
    unittest.main()
