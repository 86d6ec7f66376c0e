"""examples/slurm_array.sh, against an sbatch that runs each job at once."""

import os
import subprocess
import unittest
from pathlib import Path

from support import PROGRAM, ProgramTest

SCRIPT = Path(__file__).resolve().parents[2] / "examples/slurm_array.sh"

# It notes each job's options, and like many clusters refuses a job without an account.
SBATCH = r"""#!/usr/bin/env bash
options=() tasks=1
while [[ $1 != */slurm_array.sh ]]; do
    case $1 in
    --array=*) tasks=${1##*-} ;;
    --output=*) log=${1#*=} ;;
    esac
    options+=("$1")
    shift
done
echo "${options[*]}" >>jobs
[[ " ${options[*]}" =~ \ (-A|--account) ]] || exit 1
[[ ${options[0]} != --parsable ]] || echo '41;cluster'
for ((task = 1; task <= tasks; task++)); do
    SLURM_ARRAY_TASK_ID=$task bash "$@" >"${log/\%a/$task}" 2>&1
    status=$?
done
[[ ${options[0]} != --wait ]] || exit $status
"""


class Slurm(ProgramTest):
    def submit(self, folder, **variables):
        (self.folder / self.write("sbatch", SBATCH)).chmod(0o755)
        environment = {**os.environ, "PATH": f"{self.folder}:{os.environ['PATH']}", "TILEMARK": PROGRAM,
                       "GATHER_OPTIONS": "", **variables}
        run = "--device host -f gemm --size 4,5 --variant naive --timing none".split()
        return subprocess.run([SCRIPT, "2", folder, *run], cwd=self.folder, env=environment, capture_output=True,
                              text=True, check=False)

    def gather_options(self, folder, **variables):
        done = self.submit(folder, **variables)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertEqual([row["status"] for row in self.load(f"{folder}/result.json")["rows"]], ["pass", "pass"])
        parts, gather = self.read("jobs").splitlines()[-2:]
        self.assertTrue(parts.endswith(variables["PART_OPTIONS"]), parts)
        self.assertIn("--dependency=afterany:41 ", gather)
        return gather.partition("gate.log ")[2]

    def test_the_gather_job_has_the_parts_account_and_partition_but_no_gpu(self):
        spellings = ["--account=lab --partition=gpu --qos=long", "--account lab --partition gpu --qos long",
                     "-A lab -p gpu -q long", "-Alab -pgpu -qlong"]
        for index, given in enumerate(spellings):
            options = f"--gpus 1 {given} --constraint=h100 --priority=1"
            self.assertEqual(self.gather_options(f"run{index}", PART_OPTIONS=options), given)

    def test_the_gather_jobs_own_options_come_last(self):
        self.assertEqual(self.gather_options("run", PART_OPTIONS="-A lab -p gpu", GATHER_OPTIONS="-p cpu --time=5"),
                         "-A lab -p gpu -p cpu --time=5")

    def test_a_refused_array_names_the_variable_and_leaves_no_folder(self):
        done = self.submit("run", PART_OPTIONS="--gpus=1")
        self.assertEqual(done.returncode, 4)
        self.assertIn("see PART_OPTIONS", done.stderr)
        self.assertNotIn("run", self.files())


if __name__ == "__main__":
    unittest.main()
