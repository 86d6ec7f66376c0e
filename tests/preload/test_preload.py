"""`tilemark record` and `tilemark exec`, against mocks of cuBLAS and the driver."""

import os
import signal
import subprocess
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "harness"))
from support import PROGRAM, ProgramTest  # noqa: E402

MOCKS = os.path.abspath(os.environ["TILEMARK_MOCKS"])
LAYER = Path(PROGRAM).resolve().parents[1] / "library/libtilemark-preload.so"
# Meson adds the mocks' folder, but tilemark itself must have the real libraries.
os.environ["LD_LIBRARY_PATH"] = ":".join(folder for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":")
                                         if os.path.abspath(folder) != MOCKS)
EVERY_FUNCTION = 48


def scenario(name, *settings):
    return ["env", f"LD_LIBRARY_PATH={MOCKS}", "MOCK_CUBLAS=13", *settings, sys.executable, HERE / "scenarios.py", name]


class LayerTest(ProgramTest):
    def report(self, *arguments, **expectations):
        self.tilemark("exec", "--report", "report.json", *arguments, **expectations)
        return self.load("report.json")

    def assert_reasons(self, report, expected):
        found = {words: sum(entry["calls"] for entry in report["reasons"] if words in entry["reason"])
                 for words in expected}
        self.assertEqual((found, report["passed_on"]), (expected, sum(expected.values())), report["reasons"])


class Command(ProgramTest):
    def both(self):
        return (["record", "--out", "c.json"], ["exec"])

    def test_streams_and_the_exit_code_pass_through(self):
        for start in self.both():
            done = self.tilemark(*start, "--", "sh", "-c", "cat; echo own >&2; exit 77", input="in", exits=77,
                                 says=["no GEMM or TRSM call to cuBLAS was seen", "JAX"])
            self.assertEqual((done.stdout, done.stderr.splitlines()[0]), ("in", "own"))
            self.assertEqual(self.tilemark(*start, "echo", "--out", "-h").stdout, "--out -h\n")
        self.assertEqual(self.files(), [])

    def test_signals_pass_both_ways(self):
        for start in self.both():
            self.tilemark(*start, "sh", "-c", "kill -SEGV $$", exits=-signal.SIGSEGV)
            script = "trap 'exit 9' TERM; echo ready; while :; do sleep 0.05; done"
            with subprocess.Popen([PROGRAM, *start, "sh", "-c", script], cwd=self.folder, stdout=subprocess.PIPE,
                                  stderr=subprocess.DEVNULL) as child:
                child.stdout.readline()
                child.terminate()
            self.assertEqual(child.returncode, 9)

    def test_the_command_ignores_the_signals_that_it_would_have(self):
        command = ["grep", "SigIgn", "/proc/self/status"]
        alone, under = (subprocess.check_output(["nohup", *start, *command], stderr=subprocess.DEVNULL)
                        for start in ([], [PROGRAM, "exec"]))
        self.assertEqual(int(under.split()[1], 16) % 2**31, int(alone.split()[1], 16) % 2**31)

    def test_a_process_that_never_calls_cublas_loads_only_the_layer(self):
        maps = self.tilemark("exec", "sh", "-c", "cat /proc/self/maps; true").stdout
        self.assertIn("libtilemark-preload.so", maps)
        self.assertNotRegex(maps, r"libcublas|libcuda|libtilemark\.so|libstdc|/tilemark-\w{6}\n")

    def test_a_thread_with_the_smallest_stack_still_starts(self):
        self.tilemark("exec", *scenario("smallest_stack"))

    def test_other_preloads_stay_and_no_file_is_left(self):
        shown = self.tilemark("exec", "sh", "-c", "echo $LD_PRELOAD $TILEMARK_LEDGER", env={
            **os.environ, "TMPDIR": str(self.folder), "LD_PRELOAD": "libm.so.6",
            "ASAN_OPTIONS": "verify_asan_link_order=0"})
        self.assertRegex(shown.stdout, f"^libm.so.6:.*preload.so {self.folder.resolve()}/")
        self.assertEqual(self.files(), [])

    def test_mistakes_stop_it_before_the_command_runs(self):
        self.tilemark("record", "touch", "x", exits=2, says="--out FILE")
        self.tilemark("record", "--out", "x", "touch", "x", exits=2, says="overwrite")
        self.tilemark("exec", "--report", "no/r.json", "touch", "x", exits=4, says="cannot write")
        self.tilemark("exec", exits=2, says="no command")
        self.tilemark("exec", "./absent", exits=127, says="cannot run ./absent")
        self.tilemark("exec", "/", exits=126)
        self.assertEqual(self.files(), [])


class Record(LayerTest):
    def recorded(self, *command, **expectations):
        self.tilemark("record", "--out", "c.json", "--", *command, **expectations)
        listed = self.run_on_host("c.json --dry-run").stdout.split()
        ids = [word for word in listed if word.startswith(("gemm/", "trsm/"))]
        return dict(zip(ids, (case["calls"] for case in self.load("c.json")["cases"]), strict=True))

    def test_every_call_reaches_cublas_and_becomes_a_case(self):
        found = self.recorded(*scenario("every_function"), says="FP32 sums, where")
        self.assertEqual(sum(found.values()), EVERY_FUNCTION)
        self.assertLessEqual({
            "gemm/c64/16x32x48/transa=C/transb=T/alpha=2-1i/beta=0+1i/lda=64/ldb=48/ldc=32": 2,
            "trsm/f64/5x9/side=R/uplo=U/transa=T/diag=U/alpha=2/lda=25/ldb=21": 2,
            "gemm/bf16/16x32x48/transa=T/alpha=2/beta=-1/lda=64/ldb=64/ldc=32/batch=3/stride_a=1024/stride_b=2048/"
            "stride_c=1024": 2,
            "gemm/e4m3/16x32x48/transa=T/lda=64/ldb=64/ldc=32/bias=true": 1,
            "gemm/f32/16x32x48/layout=row/transa=T/beta=1/lda=32/ldb=48/ldc=48": 1}.items(), found.items())
        self.run_on_host("c.json --as-arch 90 --require auto", says="The program's GEMM and TRSM time")

    def test_it_says_what_it_assumed_and_left_out(self):
        found = self.recorded(*scenario("pointer_arrays"), says="10 cases: a batch's matrices follow")
        self.assertEqual(found["trsm/f32/5x9/side=R/uplo=U/transa=T/diag=U/alpha=2/lda=25/ldb=21/batch=3"], 2)
        self.recorded(*scenario("obstacles"), says=["the real ones were on the device", "3 calls: the epilogue",
                                                    "7 calls: an argument is bad"])

    def test_calls_outlive_processes_that_are_killed(self):
        self.assertEqual(list(self.recorded(*scenario("processes"), exits=-signal.SIGKILL).values()), [3])

    def test_it_loads_no_kernels(self):
        self.recorded(*scenario("loads_nothing_to_record"))


class Exec(LayerTest):
    def test_every_function_is_right_however_cublas_was_loaded(self):
        for settings in ([], ["MOCK_GLOBAL=1", "MOCK_CUBLAS=12"]):
            report = self.report("--all", *scenario("every_function", *settings), says="took 48 of 48")
            self.assertEqual((report["taken"], sum(report["taken_cases"].values())), (EVERY_FUNCTION, EVERY_FUNCTION))

    def test_each_caller_gets_its_own_version(self):
        self.assertEqual(self.report("--all", *scenario("two_versions"))["taken"], 4)

    def test_other_calls_are_passed_on_untouched_with_their_reasons(self):
        self.assert_reasons(self.report("--all", *scenario("pointer_arrays")), {"array of pointers": 20})
        self.assert_reasons(self.report("--all", *scenario("obstacles")), {
            "on the device": 2, "only cuBLAS has": 3, "multiprocessors": 1, "combination of types": 4, "is bad": 7,
            "empty": 1, "C is not D": 1, "epilogue": 3, "descriptors": 2})

    def test_a_result_that_is_also_an_input_is_left_to_cublas(self):
        self.assert_reasons(self.report("--all", *scenario("in_place")), {"is bad": 3})

    def test_tf32_is_used_only_where_it_is_allowed(self):
        for settings, first in (([], "gemm/tf32/8x8x8"), (["NVIDIA_TF32_OVERRIDE=0"], "gemm/f32/8x8x8")):
            taken = self.report("--all", *scenario("math_modes", *settings))["taken_cases"]
            self.assertEqual({case.partition("/trans")[0] for case in taken},
                             {first, "gemm/f64/8x8x8", "gemm/f32/4x4x4"})

    def test_it_takes_only_what_it_expects_to_be_faster(self):
        report = self.report(*scenario("large_and_small"))
        self.assertRegex(" ".join(report["taken_cases"]), r"^gemm/f32/256x256x512\S*$")
        self.assert_reasons(report, {"not expected to be faster": 2})
        report = self.report(*scenario("large_and_small", "GENERATION=8"), says="see --all")
        self.assert_reasons(report, {"not known": 3})

    def test_workspaces_follow_the_stream_the_device_and_the_capture(self):
        self.assert_reasons(self.report("--all", *scenario("workspaces"), says="no memory"), {"no memory": 2})

    def test_threads_each_have_their_calls_taken_and_counted(self):
        report = self.report("--all", *scenario("threads"))
        self.assertEqual((report["taken"], list(report["reasons"][0]["cases"].values())), (12, [4] * 50))

    def test_kernels_that_cannot_be_used_leave_the_calls_to_cublas(self):
        report = self.report(*scenario("large_and_small", "TILEMARK_TUNING=absent.tuning"), says="absent.tuning")
        self.assert_reasons(report, {"could not be used": 3})

    def test_a_failed_launch_is_redone_or_reported(self):
        report = self.report("--all", *scenario("failed_launches", "MOCK_LAUNCH_FAILS=1"), says="the launch failed")
        self.assert_reasons(report, {"could not be used": 1, "the program was told": 1})

    def test_it_works_named_by_hand(self):
        subprocess.run(scenario("every_function", f"LD_PRELOAD={LAYER}", "TILEMARK_TAKE=all"), check=True)


if __name__ == "__main__":
    unittest.main()
