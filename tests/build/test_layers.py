"""The folders keep their order, and no modules include or call one another in a circle.

Usage: test_layers.py [STATIC_LIBRARY...]
"""

import graphlib
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

# A file may include from its own folder and from those before it. Every folder under a top folder that is named
# here must have its own place.
FOLDERS = [
    "kernels",
    "kernels/platform",
    "kernels/platform/cuda",
    "kernels/platform/emulator",
    "kernels/core",
    "kernels/ladder",
    "kernels/ladder/classic",
    "kernels/gemm/tiled",
    "kernels/gemm/simt",
    "kernels/gemm/stream",
    "kernels/gemm/split",
    "kernels/gemm/wgmma",
    "kernels/gemm/tensor",
    "kernels/gemm/residue",
    "kernels/gemm/fringe",
    "kernels/trsm/chain",
    "kernels/trsm/panel",
    "kernels/trsm/recursive",
    "kernels/select",
    "library",
    "library/preload",
    "reference",
    "harness",
    "harness/support",
    "harness/variants/peers",
    "harness/variants/mutants",
    "harness/variants",
    "harness/device",
    "harness/causes",
    "harness/trial",
    "harness/worker",
    "harness/runner",
    "harness/config",
    "harness/import",
    "harness/results",
    "harness/tuner",
    "harness/judge",
    "harness/charts",
    "harness/output",
    "harness/cli",
]
# Nor may a file under the first of a pair include one under the second. The ladder stands beside the tuned kernels,
# and a solve is handed its GEMM.
APART = [
    ("kernels/gemm", "kernels/ladder"),
    ("kernels/trsm", "kernels/ladder"),
    ("kernels/select", "kernels/ladder"),
    ("library", "kernels/ladder"),
    ("kernels/trsm", "kernels/gemm"),
]
# Where the compiler looks for a header that is not beside the file.
INCLUDE_PATH = ["harness", "reference", "kernels", "kernels/platform/cuda"]
SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".cu", ".cuh"}

ROOT = Path(__file__).resolve().parents[2]
LIBRARIES = sys.argv[1:]


def circle_in(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return ["circle: " + " -> ".join(reversed(error.args[1]))]
    return []


def includes_of(root, file):
    """The project's own headers that the file names, as paths from the root."""
    for name in re.findall(r'^\s*#\s*include "(.+)"', (root / file).read_text(), re.MULTILINE):
        places = (root / folder / name for folder in [file.parent, *INCLUDE_PATH])
        if header := next((place for place in places if place.is_file()), None):
            yield header.resolve().relative_to(root)


def include_faults(root, folders, apart=()):
    rank = {Path(folder): place for place, folder in enumerate(folders)}
    files = sorted(file.relative_to(root) for top in {folder.parts[0] for folder in rank}
                   for file in (root / top).rglob("*") if file.suffix in SUFFIXES)
    used = {file.parent for file in files}
    faults = [f"{folder} is not in the table" for folder in sorted(used - rank.keys())]
    faults += [f"{folder} has no sources" for folder in sorted(rank.keys() - used)]
    modules = {}
    for file in files:
        for header in includes_of(root, file):
            if rank.get(header.parent, -1) > rank.get(file.parent, len(rank)):
                faults.append(f"{file} includes {header}, from a later folder")
            if any(file.is_relative_to(user) and header.is_relative_to(used) for user, used in apart):
                faults.append(f"{file} includes {header}, which it must stay apart from")
            if header.with_suffix("") != file.with_suffix(""):
                modules.setdefault(str(file.with_suffix("")), set()).add(str(header.with_suffix("")))
    return faults + circle_in(modules)


def call_faults(binaries):
    """A header may declare what several files define, so only the symbols show which file calls which."""
    listing = subprocess.check_output(["nm", "--print-file-name", "--portability", "--extern-only", *binaries],
                                      text=True)
    symbols = re.findall(r"^(.+): (\S+) (\w)", listing, re.MULTILINE)
    homes = {name: file for file, name, kind in symbols if kind in "TDRB"}
    calls = {}
    for file, name, kind in symbols:
        if kind == "U" and name in homes:
            calls.setdefault(file, set()).add(homes[name])
    return circle_in(calls)


class TheProject(unittest.TestCase):
    def test_includes_keep_the_order(self):
        self.assertEqual(include_faults(ROOT, FOLDERS, APART), [])

    @unittest.skipUnless(LIBRARIES, "needs the built libraries")
    def test_calls_go_one_way(self):
        self.assertEqual(call_faults(LIBRARIES), [])


class PlantedFaults(unittest.TestCase):
    def plant(self, files):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        root = Path(folder.name).resolve() / "harness"
        for name, text in {"low/a.h": "", "high/b.h": '#include "low/a.h"', **files}.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        return root

    def assert_fault(self, files, pattern):
        faults = include_faults(self.plant(files).parent, ["harness/low", "harness/high"])
        self.assertRegex("; ".join(faults), pattern)

    def test_none(self):
        self.assert_fault({"low/a.c": '#include "a.h"'}, "^$")

    def test_an_include_from_a_later_folder(self):
        for name in ("high/b.h", "../high/b.h"):
            self.assert_fault({"low/c.c": f'#include "{name}"'}, "^harness/low/c.c includes harness/high/b.h")

    def test_an_include_between_folders_that_stay_apart(self):
        folders = ["harness/low", "harness/high"]
        self.assertRegex("; ".join(include_faults(self.plant({}).parent, folders, [folders[::-1]])), "stay apart")

    def test_a_folder_that_is_not_in_the_table(self):
        self.assert_fault({"low/new/c.c": ""}, "^harness/low/new is not in the table$")

    def test_a_circle_through_a_source_and_its_header(self):
        self.assert_fault({"low/a.c": '#include "c.h"', "low/c.h": '#include "a.h"'}, "^circle: .*low/c")

    def test_a_circle_of_calls(self):
        root = self.plant({"f.c": "void g(void); void f(void) { g(); }", "g.c": "void f(void); void g(void) { f(); }"})
        subprocess.run(["cc", "-c", "f.c", "g.c"], cwd=root, check=True)
        self.assertRegex("; ".join(call_faults([root / "f.o", root / "g.o"])), "^circle: .*g.o")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
