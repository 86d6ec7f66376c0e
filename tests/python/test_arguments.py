"""What a Python function is given, which cases it gets, and how it is timed."""

import collections
import sys
import unittest

from python_support import ROOT, PythonTest, has_modules, main

EVERY_GEMM = """
    def everything(a, b, c, *, alpha, beta, bias, batch, conj_a, conj_b, output):
        assert a.ndim == (3 if batch > 1 else 2) and c.itemsize == {"f16": 2, "f32": 4, "i32": 4, "c64": 16}[output]
        a, b = (x.astype(np.promote_types(x.dtype, "i8")) for x in (a, b))
        sums = alpha * ((a.conj() if conj_a else a) @ (b.conj() if conj_b else b)) if alpha else 0
        c[...] = sums + (beta * c.astype(a.dtype) if beta else 0) + (0 if bias is None else bias)
    variant("everything", precisions=["f32", "f16", "c64", "i8"])(everything)
"""
PLACEMENTS = {"shapes": [[5, 3, 7]], "layout": ["col", "row"], "transa": ["N", "T", "C"], "pad": 2, "offset_a": 1,
              "batch": [1, 3]}


class Arguments(PythonTest):
    def passes(self, rows):
        return collections.Counter(row["variant"] for row in rows if row["status"] == "pass")

    def test_gemm_operands_follow_every_key(self):
        self.write("c.json", {"defaults": {"op": "gemm", **PLACEMENTS}, "cases": [
            {"precision": ["f32", "i8"], "transb": ["N", "T"], "alpha": 3, "beta": -2, "bias": [False, True]},
            {"precision": "c64", "transb": ["N", "C"], "alpha": "1+2i", "beta": "i"},
            {"precision": "f16", "output": ["f16", "f32"], "stride_a": 0},
            {"shapes": [[0, 3, 7], [5, 3, 0]], "alpha": 0, "beta": 2}]})
        rows = self.rows(self.plugin(EVERY_GEMM), "c.json --variant everything --timing none")
        self.assert_rows(rows, {"everything": ("pass", "")})
        self.assertGreater(len(rows), 120)

    def test_trsm_operands_follow_every_key(self):
        plugin = self.plugin("""
            @variant("solve", op="trsm", precisions=["f64", "c64"])
            def solve(a, b, *, alpha, left, lower, unit, batch, conj_a):
                a = np.tril(a, -unit) if lower else np.triu(a, unit)
                a = (a.conj() if conj_a else a) + unit * np.eye(a.shape[-1])
                if left:
                    return np.linalg.solve(a, alpha * b)
                return np.linalg.solve(a.swapaxes(-1, -2), alpha * b.swapaxes(-1, -2)).swapaxes(-1, -2)
        """)
        self.write("c.json", {"cases": [{**PLACEMENTS, "op": "trsm", "shapes": [[5, 3]], "precision": "c64",
                                         "alpha": 0.7, "side": ["L", "R"], "uplo": ["L", "U"], "diag": ["N", "U"]}]})
        rows = self.rows(plugin, "c.json --variant solve --timing none")
        self.assertEqual(self.passes(rows), {"solve": 96})

    def test_a_function_gets_only_the_cases_that_its_parameters_can_express(self):
        plugin = self.plugin("""
            variant("two", precisions=["f32", "f16", "c32"])(lambda x, y, unrelated=None: x @ y)
            variant("two", op="trsm")(lambda a, b: np.linalg.solve(np.tril(a), b))
            variant("three")(lambda a, b, c: np.matmul(b.T, a.T, out=c.T))
            variant("problem")(lambda a, b, problem: problem.alpha * (a @ b) * (problem["k"] == a.shape[-1]))
        """)
        needs = [({}, None), ({"alpha": 2}, "alpha"), ({"beta": 1}, "beta"), ({"bias": True}, "bias"),
                 ({"batch": 2}, "batch"), ({"precision": "c32", "transa": "C"}, "conj_a"), ({"transa": "C"}, None),
                 ({"precision": "c32", "transb": "C"}, "conj_b"), ({"precision": "f16", "output": "f32"}, "output")]
        needs += [({"op": "trsm", **keys}, name) for keys, name in [
            ({}, None), ({"side": "R"}, "left"), ({"uplo": "U"}, "lower"), ({"transa": "T"}, "lower"),
            ({"uplo": "U", "transa": "T"}, None), ({"diag": "U"}, "unit")]]
        self.write("c.json", {"cases": [{"op": "gemm", "size": 6, **keys} for keys, _ in needs]})
        rows = self.rows(plugin, "c.json --variant two,three,problem --timing none")
        self.assertEqual([row.get("reason", "").partition(",")[0] for row in rows if row["variant"] == "two"],
                         [f"has no parameter `{name}`" if name else "" for _, name in needs])
        self.assertEqual(self.passes(rows), {"two": 4, "three": 2, "problem": 4})

    def test_a_sweep_makes_a_variant_of_each_combination(self):
        plugin = self.plugin("""
            @variant("mine", sweep={"tile": [(2, 4), (8, 8)], "sum": [np.float32, np.float16]})
            def mine(a, b, **setting):
                "Its first line\\n\\nand more."
                if setting["tile"] == (8, 8):
                    raise tilemark.Decline("too large a tile")
                return (a @ b).astype(setting["sum"]).astype(a.dtype)
        """)
        self.assert_rows(self.rows(plugin, "-f gemm --size 6 --variant mine* --timing none", exits=1), {
            "mine.tile=2x4.sum=float32": ("pass", ""), "mine.tile=2x4.sum=float16": ("wrong", "accuracy"),
            "mine.tile=8x8.sum=float32": ("skipped", "^too large a tile$"),
            "mine.tile=8x8.sum=float16": ("skipped", "^too large a tile$")})
        listing = self.tilemark("list", "--python", sys.executable, "--plugin", plugin).stdout
        self.assertRegex(listing, r"mine.tile=8x8.sum=float16 +gemm +f32 +host +Its first line\n")

    def test_only_the_functions_own_calls_are_timed(self):
        plugin = self.plugin("""
            time.sleep(0.6)
            compile_for = functools.cache(lambda shape: time.sleep(0.6))
            @variant("mine")
            def mine(a, b):
                compile_for(a.shape)
                time.sleep(0.002)
                return a @ b
            def slow_copy(to, source):
                time.sleep(0.1)
                to[...] = source
            np.copyto = slow_copy
        """)
        [row] = self.rows(plugin, "-f gemm --size 6 --variant mine --no-peer --timeout 0.5")
        self.assertTrue(2000 < row["host_us"] <= row["time_us"] < 80000, row)

    def test_a_large_case_is_the_first_that_an_autotuner_sees(self):
        plugin = self.plugin('variant("mine")(lambda a, b: sys.exit(a.shape))')
        rows = self.rows(plugin, "-f gemm --size 1024 --variant mine --timing none --timeout 2", exits=1)
        self.assert_rows(rows, {"mine": ("crashed", "1024, 1024")})

    def test_a_result_is_checked_and_gated_in_every_timing_mode(self):
        plugin = self.plugin("""
            variant("mine")(lambda a, b: a @ b)
            calls = iter(range(10**9))
            variant("tires")(lambda a, b: a @ b * np.float32(next(calls) < 3))
        """)
        for mode in ["cold", "hot"]:
            self.assert_rows(self.rows(plugin, f"-f gemm --size 6 --variant mine,tires --timing {mode}", exits=1),
                             {"mine": ("pass", ""), "tires": ("wrong", "timed call")})
        self.rows(plugin, """-f gemm --size 6 --variant mine --timing sustained --no-peer
                             --thresholds '{"min_gflops": 1000}'""", exits=3)

    def test_the_numpy_example(self):
        self.write("c.json", {"defaults": {"shapes": [[9, 70, 5]], "layout": ["col", "row"], "transa": ["N", "T"]},
                              "cases": [{"op": "gemm", "alpha": [0, 2], "beta": [0, 2], "bias": True, "batch": 2},
                                        {"op": "trsm", "shapes": [[9, 5]], "side": ["L", "R"], "diag": ["N", "U"]}]})
        rows = self.rows(ROOT / "examples/numpy_kernels.py", "c.json --variant numpy* --timing none")
        self.assertEqual(self.passes(rows), {"numpy.panel=64": 16, "numpy.panel=256": 16, "numpy": 16})

    @unittest.skipUnless(has_modules("torch"), "needs torch")
    def test_torch_gets_every_precision_and_scale(self):
        rows = self.rows(ROOT / "tests/python/torch_formats.py", f"{ROOT}/tests/python/torch_formats.json")
        self.assert_rows(rows, {"formats": ("pass", "")})


class Dlpack(unittest.TestCase):
    def test_a_consumer_sees_the_same_memory(self):
        import numpy as np

        sys.path.insert(0, str(ROOT / "python"))
        from tilemark import _dlpack, _formats, _views

        for name in ["f16", "f32", "f64", "c32", "c64", "i8", "i32"]:
            expected = np.arange(120).astype(_formats.FORMATS[name].dtype).reshape(2, 6, 10)[:, 1:4, :7].swapaxes(1, 2)
            view = _views.View(expected.ctypes.data, _formats.FORMATS[name], (2, 7, 3), (60, 1, 10))
            got = np.from_dlpack(_dlpack.Offer(view, _dlpack.CPU, 0))
            self.assertEqual((got.ctypes.data, got.dtype, got.shape, got.strides),
                             (expected.ctypes.data, expected.dtype, expected.shape, expected.strides))


if __name__ == "__main__":
    main("numpy")
