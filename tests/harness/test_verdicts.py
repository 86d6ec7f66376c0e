"""A verdict is about the kernel that was asked for, and nothing else can change it."""

import os
import platform
import resource
import shlex
import shutil
import subprocess
import time
import unittest

from support import PLUGIN, PROGRAM, ProgramTest, result, row

SMALL = "-f gemm --size 40 --json r.json"


class WithPlugin(ProgramTest):
    def run_plugin(self, flags, **expectations):
        return self.run_on_host(flags, "--plugin", PLUGIN, **expectations)

    def statuses(self):
        return {r["variant"]: r["status"] for r in self.load("r.json")["rows"]}


class Surroundings(WithPlugin):
    @unittest.skipUnless(platform.machine() == "x86_64", "the plug-in flushes subnormals only on x86-64")
    def test_fast_math_fails_the_plugin_and_no_other_variant(self):
        self.run_plugin(f"{SMALL} --data special --timing none --variant tile1,auto,openblas", exits=1)
        self.assertEqual(self.statuses(), {"tile1": "wrong", "auto": "pass", "openblas": "pass"})

    @unittest.skipUnless(shutil.which("localedef"), "needs localedef")
    def test_a_locale_with_a_decimal_comma_stays_out_of_the_result(self):
        self.write("comma", 'LC_NUMERIC\ndecimal_point "<U002C>"\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n')
        self.write("map", "CHARMAP\n<U002C> \\x2c\nEND CHARMAP\n")
        subprocess.run(["localedef", "-c", "-i", "./comma", "-f", "./map", "./made"], cwd=self.folder, check=False,
                       capture_output=True)
        environment = {key: value for key, value in os.environ.items() if not key.startswith(("LC_", "LANG"))}
        environment["ASAN_OPTIONS"] = "detect_leaks=0"  # glibc's newlocale leaks its copy of LOCPATH.
        self.run_plugin(f"{SMALL} --variant tile1", env={**environment, "LOCPATH": self.folder, "LC_NUMERIC": "made"})
        self.assertEqual(self.load("r.json")["rows"][0]["kernel"], "0,5")
        self.tilemark("gate", "r.json")

    def test_a_closed_pipe_on_standard_error_is_no_crash(self):
        reading, writing = os.pipe()
        os.close(reading)
        command = [PROGRAM, "run", "--device", "host", "--plugin", PLUGIN, "--variant", "chatters", *SMALL.split()]
        done = subprocess.run(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=writing, check=False)
        os.close(writing)
        self.assertEqual((done.returncode, self.statuses()["chatters"]), (0, "pass"))

    def test_a_worker_that_is_killed_once_runs_its_case_again(self):
        self.write("kill", "")
        self.run_plugin(f"{SMALL} --variant killed", says="signal 9 (Killed), so the case runs again")
        self.assertEqual(self.statuses()["killed"], "pass")

    def test_running_out_of_memory_is_exit_4(self):
        if "libasan" in subprocess.check_output(["ldd", PROGRAM], text=True):
            self.skipTest("AddressSanitizer needs all of the address space")
        self.tilemark("run", "--device", "host", "-f", "gemm", "-m", "1:1000:1", "-n", "1:1000:1", "-k", "1", exits=4,
                      says="out of memory",
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30)),
                      env={**os.environ, "OPENBLAS_NUM_THREADS": "1"})

    def test_a_second_run_on_one_result_file_is_refused(self):
        command = [PROGRAM, "run", "--device", "host", "-f", "gemm", "--size", "2:12:1", "--json", "r.json"]
        with subprocess.Popen([*command, "--timing", "sustained", "--variant", "openblas"], cwd=self.folder) as first:
            while "r.json" not in self.files() or '"case"' not in self.read("r.json"):
                self.assertIsNone(first.poll())
                time.sleep(0.05)
            for second in (f"{SMALL}", "--resume r.json", "-f gemm --size 8 --csv r.json"):
                self.run_on_host(second, exits=4, says=f"another run (process {first.pid})")
            first.kill()
        self.run_on_host(f"{SMALL} --variant openblas")


class NamedVariants(WithPlugin):
    def test_the_peer_does_not_vouch_for_variants_that_were_skipped(self):
        self.run_plugin("-f gemm --size 41 --variant tile1 --json r.json", exits=4, says=["--variant", "m is odd"])
        self.tilemark("gate", "r.json", exits=4, says="m is odd")
        self.run_plugin("-f gemm --size 41 --timing none", exits=4, says=["--plugin", "m is odd"])
        self.run_plugin("-f gemm --size 40,41 --variant tile1")

    def test_a_config_that_leaves_the_plugin_out_says_so(self):
        self.write("c.json", {"variants": ["auto"], "cases": [{"op": "gemm", "size": 8}]})
        self.run_plugin("c.json", exits=4, says="name one with --variant")
        self.run_plugin("c.json --variant auto")

    def test_a_dry_run_shows_what_would_be_declined(self):
        done = self.run_plugin("-f gemm --size 40,41 --variant tile1 --dry-run")
        self.assertIn("would be declined: 1 row of tile1: m is odd", done.stdout)
        self.assertEqual(done.stderr.split()[3:], ["gemm/f32/41x41x41", "tile1"])
        self.tilemark("run", "--device", "cuda:999", *"-f gemm --size 8 --precision f64 --variant split".split(),
                      "--dry-run", says="1 row of split: ")

    def test_names_may_hold_commas_and_brackets(self):
        self.run_plugin(f"{SMALL} --timing none --variant 'gemm<128,64>,tile[16]' --require 'tile[16]'")
        self.assertEqual(self.statuses(), {"gemm<128,64>": "pass", "tile[16]": "pass"})
        self.run_plugin(f"{SMALL} --timing none --variant 'gemm<128,*>,tile[12]'")
        self.assertEqual(set(self.statuses()), {"gemm<128,64>", "tile1"})

    def test_the_repeat_command_meets_the_same_failure(self):
        output = self.run_plugin(f"{SMALL} --variant 'late*'", exits=1).stdout
        command = next(shlex.split(line) for line in output.splitlines() if "tilemark run -f" in line)
        self.tilemark(*command[1:], "--json", "again.json", exits=1)
        self.assertEqual(self.load("again.json")["rows"][0], self.load("r.json")["rows"][0])


class Operations(ProgramTest):
    def cases(self, flags, **expectations):
        self.write("c.json", {"cases": [{"op": "gemm", "size": 8}, {"op": "trsm", "size": 9, "side": "R"}]})
        self.write("g.json", {"cases": [{"op": "gemm", "size": 7}]})
        output = self.run_on_host(f"{flags} --dry-run --variant naive", **expectations).stdout
        return [line.split()[0] for line in output.splitlines() if "/f32/" in line]

    def test_f_narrows_a_suite(self):
        self.assertEqual(self.cases("c.json g.json -f trsm"), ["trsm/f32/9x9/side=R"])
        self.assertEqual(self.cases("c.json g.json -f gemm"), ["gemm/f32/8x8x8", "gemm/f32/7x7x7"])

    def test_f_lends_its_operation_to_a_suite_that_lacks_it(self):
        self.assertEqual(self.cases("g.json -f trsm", says="no config has a trsm case"), ["trsm/f32/7x7"])

    def test_a_config_sets_the_timing_unless_a_flag_or_another_config_differs(self):
        self.write("none.json", {"timing": "None", "variants": "openblas", "cases": [{"op": "gemm", "size": 8}]})
        self.write("any.json", {"variants": "openblas", "cases": [{"op": "gemm", "size": 9}]})
        for flags, timing in ("none.json", "none"), ("none.json any.json", "cold"), ("none.json --timing cold", "cold"):
            self.run_on_host(f"{flags} --json r.json")
            self.assertEqual(self.load("r.json")["method"]["timing"], timing)
        self.tilemark("run", "--resume", "r.json")


class SavedResults(ProgramTest):
    def gate(self, rows, **expectations):
        made = result(rows, method={"timing": "cold", "cache": "clean", "timeout_s": 60})
        return self.tilemark("gate", self.write("r.json", made), **expectations)

    def test_a_row_that_was_too_slow_to_run_does_not_meet_a_speed_rule(self):
        for least, code in (0.5, 4), (3, 3):
            rules = [{"min_gflops": least, "origin": "here"}]
            slow = row(4096, time_us=None, status="skipped", reason="predicted to outlast the time-out of 60 s")
            self.gate([row(128, thresholds=rules), {**slow, "thresholds": rules}], exits=code, says="4096x4096x4096")

    def test_a_row_without_its_peer_does_not_meet_a_rule_on_speed_up(self):
        rules = [{"min_speedup": 0.5, "origin": "here"}]
        self.gate([row(8, thresholds=rules), row(8, "cublas"), row(9, thresholds=rules)], exits=4,
                  says="its peer was not timed")

    def test_a_mark_of_the_wrong_type_is_refused(self):
        for mark in ("required", "peer", "plan", "plugin"):
            self.gate([row(8, **{mark: "true"})], exits=2, says=f'"{mark}" is of the wrong type')

    def test_a_baseline_with_a_dirty_cache_still_works_with_a_notice(self):
        self.gate([row(8)])
        self.tilemark("gate", "r.json", "--baseline", self.write("old.json", result([row(8)])),
                      says="renew the baseline")
        self.assertNotIn("dirty", self.tilemark("gate", "r.json", "--baseline", "r.json").stdout)
        self.run_on_host(f"{SMALL} --variant openblas")
        self.assertEqual(self.load("r.json")["method"]["cache"], "clean")


if __name__ == "__main__":
    unittest.main()
