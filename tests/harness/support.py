"""What the end-to-end tests share: a scratch folder, the program, and result files made to order."""

import copy
import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.path.abspath(os.environ["TILEMARK"])
PLUGIN = os.path.abspath(os.environ["TILEMARK_TEST_PLUGIN"])
FIXTURES = Path(__file__).resolve().parent / "fixtures"

MADE_UP_GPU = {
    "kind": "cuda",
    "name": "Test GPU",
    "memory_gb_per_s": 1000,
    "peak_gflops": {"f32": 50000, "tensor_f16": 400000},
}


def row(size, variant="auto", time_us=100.0, error=1.5, noise=0.002, **fields):
    """A passed row of a square GEMM."""
    made = {"case": f"gemm/f32/{size}x{size}x{size}", "op": "gemm", "precision": "f32"}
    made.update(dict.fromkeys(("m", "n", "k", "lda", "ldb", "ldc"), size))
    made.update(variant=variant, status="pass", check="full", error_ratio=error, error_limit=16)
    if variant == "cublas":
        made["peer"] = True
    if time_us:
        samples = [time_us * (1 + noise * step) for step in (-1, 0, 1) * 5]
        made.update(time_us=time_us, noise=noise, samples_us=samples, gflops=2 * size**3 / time_us / 1e3)
    made.update(fields)
    return made


def result(rows, device="Test GPU", timing="cold", **fields):
    """A whole result, with speed-ups that follow from its times."""
    rows = copy.deepcopy(rows)
    peer_times = {r["case"]: r["time_us"] for r in rows if r.get("peer") and "time_us" in r}
    peer_loops = {r["case"]: max(r["time_us"], r["host_us"]) for r in rows if r.get("peer") and "host_us" in r}
    for r in rows:
        if "time_us" in r and r["case"] in peer_times:
            r["speedup"] = peer_times[r["case"]] / r["time_us"]
        if "host_us" in r and r["case"] in peer_loops:
            r["loop_speedup"] = peer_loops[r["case"]] / max(r["time_us"], r["host_us"])
    made = {"format": 1, "complete": True, "row_count": len(rows), "name": "made up"}
    made.update(device={**MADE_UP_GPU, "name": device}, software={"commit": "abc"}, method={"timing": timing})
    made.update(selection={}, rows=rows)
    made.update(fields)
    return made


class ProgramTest(unittest.TestCase):
    """Each test runs in an empty folder."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        text = content if isinstance(content, str) else json.dumps(content)
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def load(self, name):
        return json.loads(self.read(name))

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def tilemark(self, *arguments, exits=0, says=(), **options):
        """Runs the program, and checks its exit code (any, for None) and that it says each text in `says`."""
        done = subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.folder, capture_output=True,
                              encoding="utf-8", check=False, **options)
        output = done.stdout + done.stderr
        self.assertIn(done.returncode, range(5) if exits is None else [exits], output[-3000:])
        self.assertNotIn("Sanitizer", output)
        for text in [says] if isinstance(says, str) else says:
            self.assertIn(text, output)
        return done

    def run_on_host(self, flags, *more, **expectations):
        return self.tilemark("run", "--device", "host", *shlex.split(flags), *more, **expectations)
