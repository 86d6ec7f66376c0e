"""As each generation, `auto` finds a plan for every operation and precision, and its answers are right.

A launch that asks for more shared memory than the generation has fails, in the emulator and on a GPU.
"""

import json
import os
import subprocess
import unittest
from pathlib import Path

PROGRAM = os.path.abspath(os.environ["TILEMARK"])
CASES = json.loads((Path(__file__).resolve().parent / "every_precision.json").read_text())
GENERATIONS = [75, 80, 86, 89, 90, 100, 120]
SOLVED = ["f32", "f64", "c32", "c64"]
MULTIPLIED = [*SOLVED, "tf32", "f16", "bf16", "e4m3", "e5m2", "i8"]
EVERY_CALL = {("gemm", precision) for precision in MULTIPLIED} | {("trsm", precision) for precision in SOLVED}

# The largest tiles are chosen only where there are enough of them for a whole GPU.
LARGE_CASES = [{"op": "gemm", "precision": MULTIPLIED, "shapes": [[2048, 2048, 512]], "transa": "T"},
               {"op": "trsm", "precision": SOLVED, "shapes": [[1024, 2048]]}]


def run(*flags, config=CASES):
    return subprocess.run([PROGRAM, "run", "-", "--timing", "none", "--json", "-", *map(str, flags)],
                          input=json.dumps(config), capture_output=True, text=True, check=False)


class Generations(unittest.TestCase):
    def assert_auto_passes_as_each(self, device, config):
        for generation in GENERATIONS:
            with self.subTest(generation):
                done = run("--device", device, "--as-arch", generation, config=config)
                self.assertEqual(done.returncode, 0, done.stderr[-3000:])
                result = json.loads(done.stdout)
                self.assertEqual(result["method"]["as_arch"], generation)
                self.assertEqual({row["status"] for row in result["rows"]}, {"pass"})
                self.assertEqual({(row["op"], row["precision"]) for row in result["rows"]}, EVERY_CALL)


class OnTheHost(Generations):
    def test_auto_passes_in_every_precision(self):
        self.assert_auto_passes_as_each("host", CASES)

    def test_hoppers_kernels_decline_on_later_generations(self):
        config = {"variants": ["auto", "split"], "cases": [{"op": "gemm", "size": 8}]}
        for generation, status in (90, "pass"), (100, "skipped"), (120, "skipped"):
            rows = json.loads(run("--device", "host", "--as-arch", generation, config=config).stdout)["rows"]
            self.assertEqual({row["variant"]: row["status"] for row in rows}, {"auto": "pass", "split": status})

    def test_an_unknown_generation_is_refused_even_where_no_device_is_opened(self):
        for generation in "70", "88", "1000", "hopper":
            done = run("--device", "cuda", "--dry-run", "--as-arch", generation)
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, rf"--as-arch {generation}: .*75, 80, 86, .*120")


class OnHopper(Generations):
    def test_auto_passes_in_every_precision(self):
        self.assert_auto_passes_as_each("cuda", {**CASES, "cases": CASES["cases"] + LARGE_CASES})


if __name__ == "__main__":
    unittest.main()
