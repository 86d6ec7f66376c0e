"""A program whose kernels were made from an older PTX passes its checks, as the generations that run that PTX.

Usage: older_ptx.py PROGRAM DEVICE PLAN_GROUPS CONFIG... --as-arch GENERATION...

The first generation is the PTX's own. As that one it runs every plan that the generation has, and as each it runs the
configs.
"""

import argparse
import json
import re
import subprocess
from pathlib import Path

NOTHING_RAN = 4


def rows_of(options, generation, *arguments, config=None):
    command = [options.program, "run", *arguments, "--device", options.device, "--as-arch", generation,
               "--timing", "none", "--json", "-"]
    done = subprocess.run(command, input=json.dumps(config), capture_output=True, text=True, check=False)
    # A group may hold only plans that the generation lacks.
    assert done.returncode in ((0, NOTHING_RAN) if config else (0,)) and done.stdout, \
        f"{' '.join(command)} exits {done.returncode}:\n{done.stderr[-3000:]}"
    result = json.loads(done.stdout)
    assert result["complete"] and {row["status"] for row in result["rows"]} <= {"pass", "skipped"}, done.stderr[-3000:]
    return result["rows"]


def is_beyond(generation, reason):
    needed = re.search(r"needs .*sm_(\d+)", reason)
    return int(needed[1]) > int(generation) if needed else "do not fit in shared memory" in reason


def check_every_plan(options, generation):
    rows = []
    for group in json.loads(options.plan_groups.read_text()):
        rows += rows_of(options, generation, "-", "--plan", group["plans"], config={"cases": group["cases"]})
    listed = set(subprocess.check_output([options.program, "list", "--plans"], text=True).split())
    passed = {row["variant"] for row in rows if row["status"] == "pass"}
    lacked = {row["variant"] for row in rows if is_beyond(generation, row.get("reason", ""))}
    assert passed and passed | lacked == listed, f"these plans never ran: {sorted(listed - passed - lacked)}"
    print(f"as sm_{generation}, {len(passed)} plans passed, and it lacks the other {len(listed - passed)}")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("program")
    parser.add_argument("device")
    parser.add_argument("plan_groups", type=Path)
    parser.add_argument("configs", nargs="+")
    parser.add_argument("--as-arch", nargs="+", required=True)
    options = parser.parse_args()

    check_every_plan(options, options.as_arch[0])
    for generation in options.as_arch:
        rows = rows_of(options, generation, *options.configs)
        print(f"as sm_{generation}, {sum(row['status'] == 'pass' for row in rows)} rows of the configs passed")


if __name__ == "__main__":
    main()
