"""`tilemark import`, and rocblas-bench's flags after `tilemark run`."""

import csv
import io
import json
import os
import re
import subprocess
import unittest
from pathlib import Path

from support import FIXTURES, PROGRAM, ProgramTest

CALLS = FIXTURES / "calls"
NO_QUARANTINE = "quarantine_size_mb=0:thread_local_quarantine_size_kb=0"
PLAIN_GEMM = "gemm/f32/12x8x20/transa=T/lda=24"
SOLVE_UPDATE = "gemm/f64/6x32x32/transb=T/beta=1/ldb=64"
EXPECTED = {
    "cublas.log": {PLAIN_GEMM: 1, "trsm/f64/6x64/side=R/uplo=U/transa=T": 1, "gemm/tf32/4x5x6/batch=3/stride_a=0": 1},
    "cublaslt.log": {"gemm/bf16/32x8x16/transa=T/bias=true": 1, "gemm/f16/3x7x5/layout=row/transb=T/output=f32": 1,
                     "gemm/f32/12x8x20/transa=T/beta=1/lda=24": 1, SOLVE_UPDATE: 1},
    "bench.log": {"gemm/c32/9x4x7/transa=C/alpha=-1+2i/beta=1/ldb=8": 1,
                  "gemm/bf16/8x4x2/transb=T/batch=5/output=f32/stride_a=0": 1,
                  "trsm/f64/5x6/side=R/uplo=U/transa=T/diag=U/alpha=0.5": 1,
                  "gemm/e4m3/32x16x64/transa=T/output=f16/scale=line/bias=true": 1},
    "tunableop.csv": {"gemm/tf32/9x4x7/transb=T": 1, "gemm/f16/16x8x32/transa=T/ldb=40/bias=true": 1,
                      "gemm/c64/2x3x4/batch=6": 1, "gemm/e4m3/32x16x64/transa=T/scale=line": 1},
    "cutlass.csv": {"gemm/f16/16x8x4/transa=T/output=f32": 1,
                    "gemm/tf32/5x6x7/layout=row/transb=T/alpha=2/beta=0.5": 1},
    "tritonbench.csv": {"gemm/f32/3x4x5/layout=row": 1, "gemm/f32/6x7x8/layout=row/bias=true": 1},
    "sheet.csv": {"gemm/bf16/64x32x16/transa=T": 18, "gemm/f32/8x8x2/batch=4": 3},
}


def text_of(name):
    return (CALLS / name).read_text()


def respelled(text, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(csv.reader(text.splitlines()))
    return out.getvalue()


class Import(ProgramTest):
    def ids(self, *arguments, **options):
        shown = self.tilemark("run", "--device", "host", "--dry-run", *arguments, **options).stdout
        return re.findall(r"^\s*((?:gemm|trsm)/\S+)", shown, re.M)

    def imported(self, *files, **options):
        config = self.tilemark("import", *files, "--out", "-", **options).stdout
        calls = [case["calls"] for case in json.loads(config)["cases"]]
        return dict(zip(self.ids("-", input=config), calls, strict=True))

    def of_text(self, text, **options):
        (self.folder / "in").write_bytes(text.encode())
        return self.imported("in", **options)

    def test_each_format_gives_its_cases(self):
        for name, expected in EXPECTED.items():
            with self.subTest(name):
                self.assertEqual(self.imported(CALLS / name), expected)
        self.assertNotRegex(self.tilemark("import", *CALLS.iterdir(), "--out", "-").stderr, "cannot read|cut off")

    def assert_same_import(self, text, forms):
        def outcome(content):
            (self.folder / "in").write_bytes(content if isinstance(content, bytes) else content.encode())
            done = self.tilemark("import", "in", "--out", "-")
            return done.stdout, done.stderr

        clean = outcome(text)
        for form in forms:
            with self.subTest(form[:40]):
                self.assertEqual(outcome(form), clean)

    def test_line_ends_and_encodings_make_no_difference(self):
        text = "".join(map(text_of, EXPECTED))
        from_windows = "\ufeff# \u010a\u0d0d\r\n" + text.replace("\n", "\r\n")
        self.assert_same_import(text, [text.replace("\n", "\r"), text.replace("\n", "  \n\n"),
                                       *map(from_windows.encode, ("utf-8", "utf-16-le", "utf-16-be"))])

    def test_csv_as_spreadsheets_save_it_gives_the_same(self):
        for text in (text_of(name) for name in EXPECTED if name.endswith(".csv")):
            self.assert_same_import(text, ["\ufeff" + respelled(text, quoting=csv.QUOTE_ALL),
                                           respelled(text, delimiter="\t").encode("utf-16"),
                                           "sep=;\n" + respelled(text, delimiter=";").replace("0.5", "0,5") + ";;;\n"])

    def test_it_says_what_it_assumed_and_left_out(self):
        for name, notes in {
            "cublas.log": ["assumed in 3 cases: alpha = 1", "assumed in 2 cases: beta = 0", "1 call: cublasSsyrk_v2"],
            "cublaslt.log": ["1 call: the product is fused with EPILOGUE_GELU_BIAS", "it may be a solve's"],
            "bench.log": ["1 call: axpy is neither", "1 case: a tight leading dimension"],
            "cutlass.csv": ["1 call: spgemm is neither", "2 cases: one call"],
            "sheet.csv": ["2 cases: column-major", "1 case: a batch's matrices follow", "wrote 21 calls in 2 cases"],
        }.items():
            self.tilemark("import", CALLS / name, "--out", "c.json", says=notes)
        rows = "m,n,k,a_type,b_type,calls\n1,1,1,f16,f16,1\n0,1,1,f16,f16,2\n1,1,1,f16,i8,3\n1,1,1,fp4,fp4,4\n"
        self.of_text(rows, says=["2 calls: the result is empty", "3 calls: tilemark has no product of f16 and i8",
                                 "4 calls: tilemark has no type fp4"])

    def test_both_logs_count_a_call_once_and_leave_out_a_solves_products(self):
        expected = {**EXPECTED["cublas.log"], **EXPECTED["cublaslt.log"]}
        del expected[PLAIN_GEMM], expected[SOLVE_UPDATE]
        of_another_run = self.write("lt.log", text_of("cublaslt.log").replace("[7]", "[8]"))
        for files in ([CALLS / "cublas.log", CALLS / "cublaslt.log"], [of_another_run, CALLS / "cublas.log"],
                      [self.write("both.log", text_of("cublaslt.log") + text_of("cublas.log"))]):
            notes = ["1 call: both logs show", "1 call: the product is a part of a solve"]
            self.assertEqual(self.imported(*files, says=notes), expected)

    def test_another_programs_products_are_kept(self):
        other = self.write("lt.log", text_of("cublaslt.log").replace("[7]", "[8]").replace("ld=24", "ld=28"))
        found = self.imported(CALLS / "cublas.log", other)
        self.assertLessEqual({PLAIN_GEMM, "gemm/f32/12x8x20/transa=T/beta=1/lda=28"}, found.keys())

    def test_logs_count_repeats_and_lists_of_kernels_do_not(self):
        for name, times in {"cublas.log": 2, "cublaslt.log": 2, "bench.log": 2, "tunableop.csv": 1}.items():
            self.assertEqual(self.of_text(text_of(name) * 2), dict.fromkeys(EXPECTED[name], times))
        self.assertEqual(self.of_text("   41 ./rocblas-bench -f gemm -m 2 \\\n  -n 3 -k 4 > log\n"),
                         {"gemm/f32/2x3x4": 41})

    def test_a_launchers_prefix_and_the_programs_own_output_do_no_harm(self):
        text = "".join("[1,0]<stdout>:" + line for line in text_of("cublas.log").splitlines(True))
        self.assertEqual(self.of_text("Hi! epoch 1\n" + text, says="in:1: cannot read"), EXPECTED["cublas.log"])

    def test_a_runs_own_csv_comes_back(self):
        flags = ["-f", "gemm", "--size", "4", "--precision", "f16", "--output", "f32", "--batch", "2", "--pad", "1"]
        self.run_on_host("--variant naive,auto --calls 9 --csv r.csv", *flags)
        self.assertEqual(self.imported("r.csv"), dict.fromkeys(self.ids(*flags), 9))

    def test_a_line_that_it_cannot_read_is_named(self):
        causes = {"4,x,4": 'n is "x"', '"4,096",4,4': "thousands separators", "4,4": "k is missing",
                  "1.000,4,4": "may have a thousands separator", "4,4,4,2": "lda must be at least 4",
                  "4,4,4,4,4": "more cells", "-4,4,4": 'm is "-4"', "words": "no known format",
                  "4" * 70000: "longer than 64 KiB", '"4,4,4': "a quote opens"}
        self.write("in", "m,n,k,lda\n1,2,3\n" + "".join(line + "\n" for line in causes))
        said = self.tilemark("import", "in", "--out", "c.json", says="wrote 1 call in 1 case").stderr
        for number, cause in enumerate(causes.values(), 3):
            self.assertRegex(said, f"in:{number}: cannot read this line: .*{cause}")
        self.of_text("m,n,k\n1,2,3\n" + "x\n" * 25, says="in: cannot read 15 more lines")
        found = self.of_text("# m,n,k,name\n1,2,3,a\n9,9,9,Total", says="row of totals")
        self.assertEqual(found, {"gemm/f32/1x2x3": 1})
        self.of_text(text_of("cublas.log").rpartition("i!  batchCount")[0], says="is cut off")
        self.of_text(text_of("cublaslt.log")[:-70], says="may be cut off")
        found = self.of_text("rocblas-bench -f gemm -m 2 -n 3", says=["128 for a size", "in:1: this line has no"])
        self.assertEqual(found, {"gemm/f32/2x3x128": 1})

    def test_a_file_with_no_case_is_exit_2_and_leaves_the_config_alone(self):
        self.write("c.json", "older")
        for content, cause in {b"": "holds no GEMM", b"m,n,k\n": "holds no GEMM", b"m\0,\0n\0": "UTF-16",
                               b"\x1f\x8b\x08": "zcat", b"PK\3\4": "save the sheet as CSV",
                               b"m,n,k,M\n1,2,3,4": "two columns mean",
                               b"rocblas-bench -f dot -n 4": "1 call: dot is neither"}.items():
            (self.folder / "in").write_bytes(content)
            self.tilemark("import", CALLS / "sheet.csv", "in", "--out", "c.json", exits=2, says=cause)
        self.assertEqual(self.read("c.json"), "older")

    def test_bad_command_lines(self):
        self.write("in", "m,n,k\n1,2,3")
        self.tilemark("import", "in", exits=2, says="--out FILE")
        self.tilemark("import", "in", "--out", "./in", exits=2, says="overwrite an input")
        self.tilemark("import", "absent", "--out", "-", exits=2, says="cannot read absent")
        self.tilemark("import", "in", "--out", "no/c.json", exits=4, says="cannot write")

    def test_memory_does_not_grow_with_the_log(self):
        everything = ("".join(map(text_of, EXPECTED)) + "nonsense\n").encode()
        peaks_kib = []
        with subprocess.Popen([PROGRAM, "import", "-", "--out", self.folder / "c.json"], stdin=subprocess.PIPE,
                              stderr=subprocess.DEVNULL, env={**os.environ, "ASAN_OPTIONS": NO_QUARANTINE}) as child:
            for copies in (200, 1500):
                child.stdin.write(everything * copies)
                child.stdin.flush()
                peaks_kib.append(int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text())[1]))
        self.assertEqual(child.returncode, 0)
        self.assertLess(peaks_kib[1], peaks_kib[0] + 1024)

    def test_very_many_different_cases_still_make_a_config(self):
        rows = "".join(f"{m},1,1\n" for m in range(1, 40011))
        self.tilemark("import", "-", "--out", "c.json", input="m,n,k\n" + rows,
                      says=["left out 10 calls: there are more than 40000", "wrote 40000 calls"])

    def test_run_points_to_import(self):
        for name in EXPECTED:
            self.run_on_host("", CALLS / name, exits=2, says=f"tilemark import {CALLS / name} --out")
        broken = self.write("c.json", '{"description": "rocblas-bench -f gemm -m 4"}')
        self.assertNotIn("import", self.run_on_host(broken, exits=2).stderr)

    def test_a_bench_line_works_after_run(self):
        lines = [line.split() for line in text_of("bench.log").splitlines() if "axpy" not in line]
        for words, expected in zip(lines, EXPECTED["bench.log"], strict=True):
            self.assertEqual(self.ids(*words), [expected])
            self.assertEqual(self.ids(*words[1:], "--variant", "naive", "--calls", "3"), [expected])
        self.run_on_host("-f gemm_ex -m 4 -n 4 -k 4 --variant naive --json r.json")
        self.assertEqual(self.load("r.json")["rows"][0]["case"], "gemm/f32/4x4x4")
        self.run_on_host("-f axpy -r f32_r -n 4", exits=2, says="axpy is neither")
        self.run_on_host("-f gemm -r f32_r --tranza T", exits=2, says="unknown flag --tranza")

    def test_tilemarks_own_flags_keep_their_meaning(self):
        self.assertEqual(self.ids("-f", "trsm", "--precision", "d", "-m", "2,3", "-n4", "--transA", "T"),
                         ["trsm/f64/2x4/transa=T", "trsm/f64/3x4/transa=T"])


if __name__ == "__main__":
    unittest.main()
