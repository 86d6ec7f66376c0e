"""The HTML report in Chromium: its charts are laid out, and its table sorts and filters."""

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
seen.charts = [...document.querySelectorAll('svg')].map(chart => {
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
document.title = JSON.stringify(seen);
</script>"""


class Browser(ProgramTest):
    def test_the_report_works(self):
        rows = [row(size, variant, size * pace) for size in range(1, 601)
                for variant, pace in (("auto", 1), ("cublas", 2))]
        page = self.tilemark("report", self.write("r.json", result(rows)), "--html", "-").stdout
        self.write("page.html", page.replace("</body>", READER + "</body>"))
        shown = subprocess.run(["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--window-size=1400,900",
                                "--disable-background-networking", f"--user-data-dir={self.folder / 'profile'}",
                                "--dump-dom", (self.folder / "page.html").as_uri()],
                               capture_output=True, text=True, check=True).stdout
        seen = json.loads(html.unescape(re.search("<title>(.*?)</title>", shown)[1]))
        self.assertEqual(seen, {"at_first": 1000, "requests": 0, "charts": [True] * 5, "fastest": "1.000",
                                "slowest": "1200", "filtered": [["gemm/f32/600x600x600"], ["cublas"]]})


if __name__ == "__main__":
    if not shutil.which("chromium"):
        print("skipped: chromium is not installed")
        sys.exit(SKIPPED)
    unittest.main()
