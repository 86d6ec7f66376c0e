"""Makes a folder that runs the program and Meson's tests on a machine with no network or build tools.

Usage: bundle.py SOURCE BUILD FOLDER

The folder is laid out like the source tree, so every path in a test only needs a new root.
"""
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

SOURCE_FOLDERS = ["configs", "examples", "python", "tests"]
# The other machine brings the NVIDIA driver, cuBLAS and OpenBLAS, which are too large to carry.
CARRIED_LIBRARIES = re.compile(r"(lib(?:cjson|cmocka|md|tilemark)\.so\S*) => (/\S+)")
SUITE_THAT_NEEDS_BUILD_TOOLS = "build"
ROOT = "@BUNDLE@"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


class Bundle:
    def __init__(self, source: Path, build: Path, folder: Path) -> None:
        self.build, self.folder = build, folder
        self.roots = [(build, Path("build")), (source, Path())]
        self.outputs = {target["id"]: target["filename"] for target in self.introspect("targets")}

    def introspect(self, topic: str) -> Any:
        return json.loads(output_of("meson", "introspect", f"--{topic}", self.build))

    def copy_file(self, original: str | Path, copy: str | Path) -> None:
        Path(copy).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(original, copy)
        with open(original, "rb") as file:
            if file.read(4) != b"\x7fELF":
                return
        output_of("strip", "--strip-unneeded", copy)
        for name, library in CARRIED_LIBRARIES.findall(output_of("ldd", original)):
            self.copy_file(library, self.folder / "lib" / name)

    def carry(self, path: Path) -> str:
        """Copies what lies at an absolute path, and returns the name that it has on the other machine."""
        for root, new_root in self.roots:
            if path.is_relative_to(root):
                relative = new_root / path.relative_to(root)
                break
        else:
            if shutil.which(path.name):
                return path.name
            if not path.is_file():
                return str(path)
            relative = Path("outside", path.name)

        copy = self.folder / relative
        if path.is_symlink() and path.resolve().is_relative_to(self.build) and not copy.exists():
            self.carry(path.resolve())
            copy.symlink_to(os.readlink(path))
        elif path.is_file() and not copy.exists():
            self.copy_file(path, copy)
        elif path.is_dir() and relative.parts and not path.is_relative_to(self.build):
            shutil.copytree(path, copy, copy_function=self.copy_file, dirs_exist_ok=True)
        elif path.is_dir():
            copy.mkdir(parents=True, exist_ok=True)
        return f"{ROOT}/{relative}"

    def shell_word(self, text: str) -> str:
        """Quotes an argument, after carrying each path in it. Meson names built files from the build folder."""
        if "/" in text and not text.startswith("/") and (self.build / text).exists():
            text = str((self.build / text).resolve())
        moved = re.sub(r"(?<![^=:])/[^:]+", lambda path: self.carry(Path(os.path.normpath(path[0]))), text)
        return '"$bundle"'.join(shlex.quote(part) if part else "" for part in moved.split(ROOT)) or "''"

    def test_line(self, test: Any) -> str:
        suites = [suite.partition(":")[2] for suite in test["suite"]]
        names = shlex.join([test["name"], " ".join(suites)])
        if SUITE_THAT_NEEDS_BUILD_TOOLS in suites:
            return f"run_test {names} 1 / sh -c 'echo needs the build tools; exit 77'"
        for target in test["depends"]:
            for output in self.outputs[target]:
                self.carry(Path(output))
        environment = [f"{key}={value}" for key, value in test["env"].items() if key != "LD_LIBRARY_PATH"]
        words = [test["workdir"] or str(self.build), "env", *environment, *test["cmd"]]
        return f"run_test {names} {max(test['timeout'], 0)} {' '.join(map(self.shell_word, words))}"


def main(source: Path, build: Path, folder: Path) -> None:
    if (folder / "tests.list").exists():
        shutil.rmtree(folder)
    elif folder.exists() and (folder.is_file() or any(folder.iterdir())):
        sys.exit(f"{folder} exists and is not a bundle: name another folder")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tests.list").touch()

    bundle = Bundle(source, build, folder)
    for path in [build / "tilemark", build / "library/libtilemark-preload.so", build / "library/libtilemark.so.1",
                 build / "harness/libtilemark-python.so", *(source / name for name in SOURCE_FOLDERS)]:
        bundle.carry(path)
    for name in ["configs", "python"]:
        (folder / "build/harness" / name).symlink_to(f"../../{name}")
    lines = [bundle.test_line(test) + "\n" for test in bundle.introspect("tests")]
    (folder / "tests.list").write_text("".join(lines))
    for script in ["run-tests", "tilemark"]:
        shutil.copy(source / "tools" / f"{script}.sh", folder / script)

    mebibytes = sum(path.lstat().st_size for path in folder.rglob("*") if path.is_file()) / 2**20
    print(f"{folder}: {len(lines)} tests, {mebibytes:.1f} MiB. Copy it over, then use ./tilemark and ./run-tests.")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
