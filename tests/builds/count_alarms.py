"""Counts how often `tilemark run --against` is wrong: on an unchanged build, and on one with a planted slowdown.

Each run has three copies of libtilemark behind planted_plugin.c: `old`, `same` and `slow`. A first run finds each
case's time, of which `slow` is then delayed by a share. Exits with 1 on any false alarm, or if under 95% are caught.
The defaults are for a bundle, or for a tree that was built in build/.
"""

import argparse
import collections
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LEAST_CAUGHT = 0.95
KEYS = {"gemm": ["op", "m", "n", "k", "transa", "transb"], "trsm": ["op", "m", "n", "transa", "side", "uplo"]}


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="each gives an unchanged and a planted row for each case")
    parser.add_argument("--planted", type=float, default=2, help="percent")
    parser.add_argument("--limit", type=float, default=1, help="percent")
    parser.add_argument("--keep", type=Path, help="a folder for the results")
    parser.add_argument("--program", type=Path, default=ROOT / "build/tilemark")
    parser.add_argument("--library", type=Path, default=ROOT / "build/library/libtilemark.so.1")
    parser.add_argument("--plugin", type=Path, default=ROOT / "build/tests/builds/libplanted.so")
    parser.add_argument("suite", nargs="*", default=["ci"], help="arguments for `tilemark run`, after --")
    given = parser.parse_args()
    if given.runs < 1:
        parser.error("--runs must be 1 or more")
    for path in given.program, given.library, given.plugin:
        if not path.is_file():
            parser.error(f"{path} is missing; it takes a build with CUDA")
    return given


def tilemark(given, *arguments, exits):
    carried = [str(ROOT / "lib")] if (ROOT / "tests.list").exists() else []
    libraries = ":".join(filter(None, [*carried, os.environ.get("LD_LIBRARY_PATH")]))
    done = subprocess.run([given.program.absolute(), *arguments], capture_output=True, text=True, check=False,
                          env={**os.environ, "LD_LIBRARY_PATH": libraries})
    if done.returncode not in exits:
        sys.exit(f"tilemark exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def measure(given, folder, builds, result):
    """Returns the result's rows, and the gate's findings."""
    plugins = [f"--plugin={build}={folder / build / 'planted.so'}" for build in builds]
    against = ["--against=old", f"--max-slowdown={given.limit}%"] if len(builds) > 1 else ["--variant=old:*"]
    tilemark(given, "run", *given.suite, *plugins, *against, "--json", result, exits=(0, 3, 4))
    verdict = json.loads(tilemark(given, "gate", result, "--json", "-", exits=(0, 3, 4)))
    return json.loads(result.read_text())["rows"], verdict["rows"]


def plant(given, folder, rows):
    times = {" ".join(str(row[key]) for key in KEYS[row["op"]]): row["time_us"]
             for row in rows if row.get("build") == "old" and "time_us" in row}
    lines = [f"{key}\t{time_us * given.planted / 100}\n" for key, time_us in times.items()]
    (folder / "slow/delays").write_text("".join(lines))


def print_cases(rows):
    """The changes that were measured show how exactly the slowdown was planted."""
    by_case = collections.defaultdict(lambda: {"same": [], "slow": []})
    for row in rows:
        by_case[row["case"]][row["build"]].append(row)
    titles = "".join(f"{build + ': least, median, most':>28}{'pairs':>7}" for build in ("same", "slow"))
    print(f"{'case':44}{'us':>8}{titles}")
    for case, builds in by_case.items():
        line = f"{case:44}{builds['same'][0]['time_us']:8.1f}"
        for own in builds.values():
            changes = [row["time_ratio"] - 1 for row in own]
            figures = " ".join(f"{pick(changes):+7.2%}" for pick in (min, statistics.median, max))
            line += f"{figures:>28}{max(row['pairs'] for row in own):7.0f}"
        print(line)


def main():
    given, start_s = read_arguments(), time.monotonic()
    rows, findings = [], []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        results = given.keep or folder
        results.mkdir(parents=True, exist_ok=True)
        for build in "old", "same", "slow":
            (folder / build).mkdir()
            shutil.copy(given.plugin, folder / build / "planted.so")
            shutil.copy(given.library, folder / build / "libtilemark.so")
        plant(given, folder, measure(given, folder, ["old"], results / "times.json")[0])
        for run in range(given.runs):
            # No build is always loaded first.
            builds = (["old", "same", "slow"] * 2)[run % 3:][:3]
            measured, found = measure(given, folder, builds, results / f"run-{run + 1}.json")
            rows += [row for row in measured if "time_ratio" in row]
            findings += found
    unjudged = [finding for finding in findings if finding["finding"] in ("unpaired", "missing", "required")]
    if unjudged or not rows:
        sys.exit(f"some rows were not judged: {unjudged}")
    print_cases(rows)
    counts = collections.Counter((finding["variant"].partition(":")[0], finding["finding"]) for finding in findings)
    alarms, caught = counts["same", "slower"] + counts["same", "undecided"], counts["slow", "slower"]
    each = len(rows) // 2
    print(f"With a limit of {given.limit:g}%: {alarms} false alarms in {each} unchanged rows; "
          f"a planted {given.planted:g}% caught in {caught} of {each}. It took {time.monotonic() - start_s:.0f} s.")
    return int(alarms > 0 or caught < LEAST_CAUGHT * each)


if __name__ == "__main__":
    sys.exit(main())
