"""Set-up with mock CUDA toolkits: it refuses an old one, and finds cuBLAS wherever each layout keeps it."""

import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
TARGET = "targets/" + ("sbsa-linux" if platform.machine() == "aarch64" else f"{platform.machine()}-linux")
RUNTIME = ["include/cuda_runtime.h", "lib/libcudart_static.a"]
CUBLAS = ["include/cublas_v2.h", "lib/libcublas.so", "lib/libcublasLt.so"]


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def make_nvcc(root, release):
    return write_script(root / "bin/nvcc", f"""case $1 in
        --version) echo 'Cuda compilation tools, release {release}, V{release}.1' ;;
        --dryrun) echo '#$ _HERE_={root}/bin' >&2 ;;
        esac""")


def make_files(root, names, *, linked=True):
    """As in NVIDIA's packages, they lie under targets/, with links to them from the top."""
    for path in (root / TARGET / name for name in names):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".so":
            subprocess.run(["cc", "-shared", "-x", "c", "/dev/null", "-o", path], check=True)
        else:
            path.write_text("!<arch>\n" if path.suffix == ".a" else "")
    if linked:
        (root / "include").symlink_to(f"{TARGET}/include")
        (root / "lib64").symlink_to(f"{TARGET}/lib")


def make_hpc_sdk(root):
    """It has two releases. The nvcc in compilers/ starts the one that is not the default."""
    for release in "12.4", "13.0":
        make_nvcc(root / "cuda" / release, release)
        make_files(root / "cuda" / release, RUNTIME)
        make_files(root / "math_libs" / release, CUBLAS)
    (root / "cuda/bin").symlink_to("13.0/bin")
    for name in "include", "lib64":
        (root / "math_libs" / name).symlink_to(f"13.0/{name}")
    return write_script(root / "compilers/bin/nvcc", f'exec {root}/cuda/12.4/bin/nvcc "$@"')


class Toolkits(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name).resolve()

    def run_with(self, nvcc, *command, succeeds=True):
        done = subprocess.run(command, env={**os.environ, "PATH": f"{nvcc.parent}:{os.environ['PATH']}"}, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        self.assertEqual(done.returncode == 0, succeeds, done.stdout[-3000:])
        return done.stdout

    def find(self, nvcc, **expectation):
        return self.run_with(nvcc, sys.executable, SOURCE / "tools/find_toolkit.py", nvcc, **expectation)

    def set_up_build(self, nvcc, *options, **expectation):
        return self.run_with(nvcc, "meson", "setup", self.root / "build", SOURCE, *options, **expectation)

    def test_releases_are_compared_as_numbers(self):
        for release, is_taken in {"9.2": False, "11.8": False, "12.3": False, "12.4": True, "12.10": True,
                                  "13.0": True}.items():
            self.assertIn(release, self.find(make_nvcc(self.root / release, release), succeeds=is_taken))

    def test_an_nvcc_that_does_not_start_is_quoted(self):
        nvcc = write_script(self.root / "nvcc", "echo no such toolkit >&2; exit 1")
        self.assertIn("names no release, and says: no such toolkit", self.find(nvcc, succeeds=False))

    def test_dev_refuses_an_old_nvcc_by_name_and_its_way_out_works(self):
        nvcc = make_nvcc(self.root / "old", "12.3")
        clone = self.root / "clone"
        shutil.copytree(SOURCE, clone, ignore=lambda folder, names: [
            name for name in names if Path(folder) == SOURCE and name.startswith(("build", ".", "results"))])
        said = self.run_with(nvcc, clone / "dev", "run", succeeds=False)
        for text in f"{nvcc} is from CUDA 12.3", "CUDA 12.4 or later", "-Dcuda=disabled":
            self.assertIn(text, said)
        self.assertIn("host only", self.run_with(nvcc, "meson", "setup", "-Dcuda=disabled", clone / "build", clone))

    def test_the_usual_toolkit_and_condas(self):
        for name, folders in {"usual": ["include", "lib64"], "conda": [f"{TARGET}/include", f"{TARGET}/lib"]}.items():
            toolkit = self.root / name
            make_files(toolkit, RUNTIME + CUBLAS, linked=name == "usual")
            self.assertEqual(self.find(make_nvcc(toolkit, "12.6")).splitlines(),
                             ["release=12.6", f"include={toolkit / folders[0]}", f"library={toolkit / folders[1]}"])

    def test_each_nvcc_of_the_hpc_sdk_gets_the_cublas_of_its_release(self):
        make_hpc_sdk(self.root)
        for folder, release in {"compilers": "12.4", "cuda/12.4": "12.4", "cuda": "13.0"}.items():
            self.assertEqual(self.find(self.root / folder / "bin/nvcc").splitlines()[-2:],
                             [f"include={self.root}/math_libs/{release}/include",
                              f"library={self.root}/math_libs/{release}/lib64"])

    def test_the_program_is_built_with_the_hpc_sdks_cublas_and_remembers_its_folder(self):
        self.assertIn("cuda 12.4", self.set_up_build(make_hpc_sdk(self.root / "sdk")))
        math, build = self.root / "sdk/math_libs/12.4", self.root / "build"
        commands = subprocess.check_output(["ninja", "-C", build, "-t", "commands", "harness/tilemark"], text=True)
        *compiles, link = commands.splitlines()
        self.assertIn(f"-isystem{math}/include", next(line for line in compiles if "peers/cublas.c" in line))
        for library in "libcublas.so", "libcublasLt.so":
            self.assertIn(f"{math}/lib64/{library}", link)
        # A bundle's programs keep the run path of the build, and installed ones get another.
        self.assertRegex(link, rf"-rpath,\S*{math}/lib64")
        self.assertIn(f"{math}/lib64".encode(), (build / "meson-private/install.dat").read_bytes())
        # Only those who ask wait for the older PTX.
        targets = json.loads((build / "meson-info/intro-targets.json").read_text())
        self.assertEqual([target["name"] for target in targets if "ptx" in target["name"]], [])

    def test_a_toolkit_without_cublas_is_named(self):
        if "/" in subprocess.check_output(["cc", "-print-file-name=libcublas.so"], text=True):
            self.skipTest("the system's folders have cuBLAS")
        make_files(self.root / "bare", RUNTIME)
        nvcc = make_nvcc(self.root / "bare", "12.8")
        self.assertRegex(self.set_up_build(nvcc, succeeds=False), rf"{nvcc} is from CUDA 12.8, and cuBLAS .*math_libs")


if __name__ == "__main__":
    unittest.main()
