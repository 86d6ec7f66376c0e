"""`tilemark exec` on a GPU, in front of the real cuBLAS."""

import importlib.util
import re
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

from test_preload import EVERY_FUNCTION, HERE, PROGRAM, LayerTest


class RealCublas(LayerTest):
    def test_every_function_gives_what_cublas_gives(self):
        library = re.search(r"libcublas\.so\S* => (\S+)", subprocess.check_output(["ldd", PROGRAM], text=True))[1]
        command = ["env", f"REAL_CUBLAS={library}", sys.executable, HERE / "scenarios.py", "every_function"]
        self.tilemark("record", "--out", "c.json", *command, says=f"wrote {EVERY_FUNCTION} calls")
        self.assertEqual(self.report("--all", *command)["taken"], EVERY_FUNCTION)

    def test_the_peers_pass_their_checks_through_the_layer(self):
        self.write("c.json", {"variants": "cublaslt", "defaults": {"op": "gemm", "size": 256, "transa": "T"}, "cases": [
            {"precision": ["f32", "bf16"], "bias": [False, True], "batch": [1, 3], "layout": ["col", "row"]},
            {"precision": "e4m3", "scale": ["tensor", "line", "block"], "output": ["bf16", "f32"]}]})
        report = self.report("--all", PROGRAM, "run", "c.json", "--device=cuda", "--timing=none", "--json=r.json")
        ran = {row["case"] for row in self.load("r.json")["rows"] if row["status"] == "pass"}
        self.assertLessEqual({case for case in ran if "e4m3" in case}, report["taken_cases"].keys())
        self.assertEqual(report["passed_on"], 0, report["reasons"])


def kinds_of(cases):
    return {"/".join(case.split("/")[:2]) + "+bias" * ("bias" in case) for case in cases}


class Frameworks(LayerTest):
    def run_three_ways(self, package, name):
        """Returns the kinds of call that `exec --all` took. Importing the package is slow, so the three run at once."""
        if not importlib.util.find_spec(package):
            self.skipTest(f"needs {package}")
        command = ["env", "OMP_NUM_THREADS=4", sys.executable, HERE / "frameworks.py", name]
        starts = (["exec", "--all", "--report=all.json"], ["exec", "--report=some.json"], ["record", "--out=c.json"])
        with ThreadPoolExecutor(len(starts)) as pool:
            list(pool.map(lambda start: self.tilemark(*start, *command), starts))
        every, some = self.load("all.json"), self.load("some.json")
        self.assertEqual(every["taken"], sum(case["calls"] for case in self.load("c.json")["cases"]) - sum(
            sum(reason["cases"].values()) for reason in every["reasons"]))
        self.assertNotIn("could not be used", str(every["reasons"]))
        if "generation of GPU" not in str(some["reasons"]):
            self.assertLessEqual({"gemm/f32", "trsm/f32"}, kinds_of(some["taken_cases"]))
        return kinds_of(every["taken_cases"])

    def test_pytorch(self):
        self.assertLessEqual({"gemm/f32", "gemm/f32+bias", "gemm/f16+bias", "gemm/bf16+bias", "gemm/f64", "gemm/c32",
                              "gemm/tf32", "gemm/i8", "trsm/f32"}, self.run_three_ways("torch", "PyTorch"))

    def test_cupy(self):
        self.assertEqual(self.run_three_ways("cupy", "CuPy"), {"gemm/f32", "trsm/f32"})


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    sys.exit(77 if len(result.skipped) == result.testsRun else not result.wasSuccessful())
