"""`conformance` covers the keys as it says, and catches kernels with ordinary mistakes."""

import itertools
import json
import subprocess
import unittest
from collections import defaultdict

from support import PLUGIN, PROGRAM, ProgramTest
from true_causes import misleads

PRECISIONS = {"gemm": ["f32", "f64", "tf32", "f16", "bf16", "c32", "c64", "e4m3", "e5m2", "i8"],
              "trsm": ["f32", "f64", "c32", "c64"]}
PATTERNS = ["uniform", "normal", "positive", "integer", "wide", "special"]
SIZES, SCALARS, PADS = ["multiple", "tiny", "small", "large"], ["0", "1", "other"], ["tight", "odd", "aligned"]
SHARED = {"m": SIZES, "n": SIZES, "transa": "NTC", "alpha": SCALARS, "lda": PADS, "ldb": PADS,
          "offset_a": [False, True], "offset_b": [False, True], "batch": [False, True]}
LEVELS = {
    "gemm": {**SHARED, "k": SIZES, "transb": "NTC", "beta": SCALARS, "ldc": PADS, "offset_c": [False, True],
             "data": PATTERNS},
    "trsm": {**SHARED, "side": "LR", "uplo": "LU", "diag": "NU", "data": [*PATTERNS, "cholesky"]},
}
EXTRAS = {"output", "scale", "bias", "stride_a", "stride_b", "stride_c"}
RESTRICTIONS = [{"transa": "N", "transb": "N"}, dict.fromkeys("mnk", "multiple")]


def tight(row, name):
    m, n, k = row["m"], row["n"], row.get("k")
    if row["op"] == "trsm":
        shape = (m, n) if name == "ldb" else (m, m) if row["side"] == "L" else (n, n)
    else:
        shape = {"lda": (m, k), "ldb": (k, n), "ldc": (m, n)}[name]
        shape = shape if row.get("trans" + name[2], "N") == "N" else shape[::-1]
    return max(1, shape[row["layout"] == "row"])


def level(row, key):
    value = row[key]
    if key in "mnk":
        return "tiny" if value < 8 else "small" if value < 128 else "large" if value % 128 else "multiple"
    if key in ("alpha", "beta"):
        return str(value) if value in (0, 1) else "other"
    if key.startswith("ld"):
        pad = value - tight(row, key)
        return "odd" if pad % 2 else "aligned" if pad else "tight"
    return value > (key == "batch") if isinstance(value, int) else value


def is_plain(row):
    return not any(f"/{key}=" in row["case"] for key in EXTRAS) and row["data"] in [*PATTERNS, "cholesky"]


def extra_level(row, key):
    if not key.startswith("stride"):
        return row.get(key, "default")
    stride, ld = row.get(key), row["ld" + key[-1]]
    return "usual" if stride is None else "shared" if stride == 0 else "interleaved" if stride < ld else "gap"


class Conformance(ProgramTest):
    def rows(self, *flags, exits):
        self.run_on_host("conformance --json r.json", "--plugin", PLUGIN, *flags, exits=exits)
        return self.load("r.json")["rows"]

    def assert_covers(self, cases, levels):
        for keys in itertools.combinations(levels, 3):
            # A case with alpha = 0 shows nothing of the other keys.
            met = {tuple(case[key] for key in keys) for case in cases if "alpha" in keys or case["alpha"] != "0"}
            self.assertEqual(set(itertools.product(*(levels[key] for key in keys))) - met, set(), keys)

    def test_every_kind_of_kernel_meets_every_combination_of_three_keys(self):
        groups = defaultdict(list)
        # With no GPU, nothing runs, and the result lists the cases.
        rows = self.rows("--variant", "cublas", exits=4)
        for row in filter(is_plain, rows):
            groups[row["op"], row["precision"], row["layout"]].append({k: level(row, k) for k in LEVELS[row["op"]]})
        self.assertEqual(set(groups), {(op, precision, layout) for op, precisions in PRECISIONS.items()
                                       for precision in precisions for layout in ("col", "row")})
        for (op, *_), cases in groups.items():
            for chosen in ([], RESTRICTIONS[:1], RESTRICTIONS[1:], RESTRICTIONS):
                only = {key: value for part in chosen for key, value in part.items() if key in LEVELS[op]}
                self.assert_covers([case for case in cases if only.items() <= case.items()],
                                   {**LEVELS[op], **{key: [value] for key, value in only.items()}})
        for op, levels in LEVELS.items():
            unknown = {key for row in rows if row["op"] == op for key in row} - set(levels)
            self.assertEqual(unknown - EXTRAS,
                             {"case", "op", "precision", "layout", "variant", "peer", "status", "reason"})
            for key in set("mnk") & set(levels):
                self.assertLess({15, 17, 31, 33, 63, 65, 127, 129, 255, 257, 511, 512, 513},
                                {row[key] for row in rows if row["op"] == op and row["precision"] == "f32"})

    def test_each_extra_meets_every_value_of_each_other_key(self):
        rows = [row for row in self.rows("--variant", "cublas", "-f", "gemm", exits=4) if row["layout"] == "row"]
        strides = ["usual", "gap", "interleaved"]
        for precision in PRECISIONS["gemm"]:
            extras = {"bias": ["default", True], "data": [*PATTERNS, "decaying", "graded", "constant"],
                      "stride_a": [*strides, "shared"], "stride_b": [*strides, "shared"], "stride_c": strides}
            if precision in ("e4m3", "e5m2"):
                extras.update(output=["bf16", "f16", "f32"], scale=["tensor", "line", "block"])
            elif precision in ("f16", "bf16"):
                extras.update(output=["default", "f32"])
            others = {key: LEVELS["gemm"][key] for key in ("m", "n", "k", "transa", "transb", "beta", "offset_c")}
            cases = [{**{key: level(row, key) for key in others}, **{key: extra_level(row, key) for key in extras}}
                     for row in rows if row["precision"] == precision and row["alpha"] != 0]
            for one, other in itertools.combinations({**extras, **others}.items(), 2):
                met = {(case[one[0]], case[other[0]]) for case in cases}
                self.assertEqual(set(itertools.product(one[1], other[1])) - met, set(), (precision, one[0], other[0]))

    def test_it_catches_every_faulty_kernel_and_names_true_causes(self):
        listing = self.tilemark("list", "--plugin", PLUGIN).stdout
        left = {line.split()[0] for line in listing.splitlines() if line.startswith("faulty.")}
        self.assertGreaterEqual(len(left), 60)
        failures = []
        # Ever larger parts, since a kernel that has been caught need not run again.
        for shards in (160, 40, 10, 1):
            # AddressSanitizer may stop a faulty kernel, which `self.tilemark` would take for the program's fault.
            done = subprocess.run([PROGRAM, "run", "conformance", "--device", "host", "--plugin", PLUGIN, "--json", "-",
                                   "--variant", ",".join(left), "--shard", f"1/{shards}"],
                                  cwd=self.folder, capture_output=True, check=False)
            failures += [row for row in json.loads(done.stdout)["rows"] if row["status"] in ("wrong", "crashed")]
            left -= {row["variant"] for row in failures}
            if not left:
                break
        self.assertEqual(left, set())
        explained = [row for row in failures if "cause" in row]
        # Some data cannot tell one mistake from another, and later calls have inputs that differ from run to run.
        mistaken = [(row["variant"], row["case"], row["reason"]) for row in explained if misleads(row)]
        self.assertLessEqual(len(mistaken), len(explained) // 100, mistaken)
        self.assertGreater(len({row["variant"] for row in explained}), 0.8 * len({row["variant"] for row in failures}))

    def test_the_emulator_takes_every_case(self):
        self.assertNotIn("declined", self.run_on_host("conformance --variant auto --dry-run").stdout)

    def test_a_real_precision_leaves_out_the_complex_scalars(self):
        done = self.run_on_host("conformance --variant auto -f gemm --precision bf16 --dry-run")
        self.assertIn("complex scalar are left out", done.stderr)
        listed = {line.split("/")[1] for line in done.stdout.splitlines() if line.startswith("gemm/")}
        self.assertEqual(listed, {"bf16"})
        self.write("only.json", '{"cases": [{"op": "gemm", "size": 4, "precision": "c32", "alpha": "i"}]}')
        self.assertIn("needs a complex precision", self.run_on_host("only.json --precision f32", exits=2).stderr)

    def test_a_case_that_was_left_out_is_not_blamed_for_a_failure(self):
        self.write("c.json", {"defaults": {"thresholds": {"min_gflops": 1e9}},
                              "cases": [{"op": "gemm", "size": 4, "precision": "c32", "alpha": ["i", 1]}]})
        done = self.run_on_host("c.json --precision f32 --variant openblas --timing none", exits=4)
        self.assertNotIn("needs a complex precision", done.stderr)

    def test_the_same_kernel_passes_without_its_mistakes_and_is_not_timed(self):
        rows = self.rows("--variant", "right", "--shard", "1/40", exits=0)
        self.assertEqual({(row["status"], "time_us" in row) for row in rows}, {("pass", False)})


if __name__ == "__main__":
    unittest.main()
