"""Rows are saved as they finish, and no file is ever left damaged."""

import os
import resource
import shlex
import signal
import subprocess
import time
import unittest

from support import PLUGIN, PROGRAM, ProgramTest

FLAGS = ("-f gemm --size 1:5:1 --variant test.hangs,openblas --timing none --seed 9 --json r.json "
         f"--plugin {shlex.quote(PLUGIN)}")
RESUME = ["run", "--resume", "r.json", "--plugin", PLUGIN]
OLDER = "an older result"


def room_for(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


class Saving(ProgramTest):
    def stop_in_the_third_case(self, how, *more):
        self.write("hang", "")
        saved = self.folder / "r.json"
        with subprocess.Popen([PROGRAM, "run", "--device", "host", *shlex.split(FLAGS), *more], cwd=self.folder,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
            while process.poll() is None and not (saved.exists() and "2x2x2" in saved.read_text()):
                time.sleep(0.02)
            process.send_signal(how)
            last_words = process.stderr.read()
        (self.folder / "hang").unlink()
        self.assertEqual(process.returncode, -how)
        return last_words

    def assert_resumes(self, kept):
        self.tilemark(*RESUME, says=f"{5 - len(kept) // 2} of 5 cases left")
        finished = self.load("r.json")
        self.assertEqual((finished["complete"], len(finished["rows"])), (True, 10))
        self.assertEqual(finished["rows"][: len(kept)], kept)
        self.tilemark("gate", "r.json")

    def test_a_killed_run_is_readable_marked_incomplete_and_resumes(self):
        self.stop_in_the_third_case(signal.SIGKILL)
        stopped = self.load("r.json")
        self.assertEqual((stopped["complete"], len(stopped["rows"])), (False, 4))
        self.tilemark("gate", "r.json", exits=4, says="incomplete")
        self.tilemark("report", "r.json", says=["gemm/f32/2x2x2", "incomplete"])
        self.assert_resumes(stopped["rows"])

    def test_an_interrupted_run_says_how_to_go_on_and_keeps_the_older_file(self):
        self.write("r.json", OLDER)
        self.assertIn("tilemark run --resume r.json", self.stop_in_the_third_case(signal.SIGINT))
        self.assertEqual(self.read("r.json.bak"), OLDER)
        self.assertFalse(self.load("r.json")["complete"])

    def test_the_command_to_go_on_keeps_the_gate_and_the_outputs(self):
        self.run_on_host(FLAGS.replace("r.json", "old.json", 1), "--variant", "naive")
        words = self.stop_in_the_third_case(signal.SIGINT, "--baseline", "old.json", "--md", "r.md")
        self.tilemark(*shlex.split(words.split("to run the rest: tilemark")[1]), says="Compared 10 rows")
        self.assertIn("gemm/f32/5x5x5", self.read("r.md"))

    def test_a_torn_last_line_costs_only_its_case(self):
        self.stop_in_the_third_case(signal.SIGKILL, "--timing", "hot")
        rows = self.load("r.json")["rows"]
        self.write("r.json", self.read("r.json")[:-50])
        self.assert_resumes(rows[:2])

    def test_resuming_refuses_another_method_or_suite_and_never_loads_a_plug_in_by_itself(self):
        self.stop_in_the_third_case(signal.SIGKILL)
        before = self.read("r.json")
        self.tilemark(*RESUME, "--seed", "10", exits=4, says="seed: 9, 10")
        self.tilemark(*RESUME, "-f", "gemm", "--size", "9", exits=4, says="this suite lacks 4 rows")
        self.tilemark("run", "--resume", "r.json", exits=2, says="name them again")
        self.assertEqual(self.read("r.json"), before)

    def test_a_finished_run_replaces_the_older_file_through_a_link(self):
        self.write("target.json", OLDER)
        (self.folder / "r.json").symlink_to("target.json")
        self.run_on_host(FLAGS)
        self.assertTrue(self.load("target.json")["complete"])
        self.assertEqual(self.files(), ["r.json", "target.json"])

    def test_every_path_is_tried_before_anything_is_measured(self):
        self.write("hang", "")
        self.write("r.json", OLDER)
        for flag in ("--csv", "--html"):
            self.run_on_host(FLAGS, flag, "absent/out", exits=4, says="cannot write absent/out", timeout=30)
        self.run_on_host(FLAGS, "--md", ".", exits=4, says="folder", timeout=30)
        self.assertEqual(self.read("r.json"), OLDER)

    def test_a_full_disk_leaves_the_older_file_as_it_was(self):
        self.write("r.json", OLDER)
        self.run_on_host(FLAGS, exits=4, says="cannot write r.json", **room_for(100))
        self.assertEqual((self.files(), self.read("r.json")), (["r.json"], OLDER))

    def test_a_disk_that_fills_in_mid_run_leaves_the_rows_so_far(self):
        self.run_on_host(FLAGS, exits=4, says=["cannot write r.json", "--resume"], **room_for(2500))
        rows = self.load("r.json")["rows"]
        self.assertIn(len(rows), (2, 4, 6))
        self.assert_resumes(rows)

    def test_the_result_is_kept_when_another_output_fails(self):
        self.run_on_host("-f gemm --size 2 --variant naive --csv /dev/full", exits=4, says="No space left")
        (kept,) = self.files()
        self.tilemark("gate", kept)

    def test_falling_back_to_the_host_hides_no_failure_and_is_blamed_for_none(self):
        no_gpu = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
        command = [PROGRAM, *"run -f gemm --size 2 --variant naive --json r.json".split()]
        with open("/dev/full", "wb") as full:
            done = subprocess.run(command, cwd=self.folder, env=no_gpu, stdout=full, stderr=subprocess.PIPE,
                                  encoding="utf-8", check=False)
        self.assertEqual(done.returncode, 4)
        self.assertIn("No space left", done.stderr)
        done = self.tilemark(*"run -f trsm --size 2 --precision f16 --variant auto".split(), exits=4, env=no_gpu)
        self.assertNotIn("tilemark: no GPU:", done.stderr)

    def test_no_output_overwrites_an_input(self):
        self.run_on_host(FLAGS)
        before = self.read("r.json")
        self.run_on_host(FLAGS, "--baseline", "./r.json", exits=2, says="is an input")
        self.tilemark("gate", "r.json", "--json", "r.json", exits=2, says="is an input")
        self.assertEqual(self.read("r.json"), before)


if __name__ == "__main__":
    unittest.main()
