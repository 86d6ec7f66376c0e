"""Says where an nvcc's toolkit keeps the CUDA runtime and cuBLAS, or refuses an nvcc that is too old.

Usage: find_toolkit.py NVCC

It prints lines of `release=12.4`, `include=FOLDER` and `library=FOLDER`. A part that it cannot find gets no line, and
is left to the compiler's own search, since distributions put theirs in the system's folders.
"""
import platform
import re
import subprocess
import sys
from pathlib import Path

OLDEST_RELEASE = (12, 4)
WAY_OUT = (f"Put the bin folder of CUDA {OLDEST_RELEASE[0]}.{OLDEST_RELEASE[1]} or later first on the PATH, or build "
           "without the GPU by -Dcuda=disabled, as in ./dev build -Dcuda=disabled")
TARGETS = {"aarch64": ["sbsa-linux", "aarch64-linux"]}.get(platform.machine(), [f"{platform.machine()}-linux"])


def answer_of(nvcc: str, *arguments: str) -> str:
    try:
        return subprocess.run([nvcc, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              errors="replace", check=False).stdout
    except OSError as error:
        return str(error)


def release_of(nvcc: str) -> str:
    answer = answer_of(nvcc, "--version")
    found = re.search(r"release ((\d+)\.(\d+))", answer)
    if not found:
        sys.exit(f"{nvcc} --version names no release, and says: {answer.strip() or 'nothing'}\n{WAY_OUT}")
    if (int(found[2]), int(found[3])) < OLDEST_RELEASE:
        sys.exit(f"{nvcc} is from CUDA {found[1]}, which is too old. {WAY_OUT}")
    return found[1]


def toolkit_of(nvcc: str) -> Path:
    """The nvcc on the PATH may only start the real one, as the HPC SDK's does. A dry run tells where that is."""
    found = re.search(r"^#\$ _HERE_=(.+)$", answer_of(nvcc, "--dryrun", "-E", "-x", "cu", "/dev/null"), re.MULTILINE)
    return (Path(found[1], "nvcc") if found else Path(nvcc)).resolve().parent.parent


def folders_with(header: str, roots: list[Path]) -> list[str]:
    """The lines for the first root that has the header. conda's toolkits have it only under targets/."""
    for root in roots:
        for base in [root, *(root / "targets" / target for target in TARGETS)]:
            if (base / "include" / header).is_file():
                libraries = [base / name for name in ("lib64", "lib") if (base / name).is_dir()]
                return [f"include={base / 'include'}", *(f"library={folder}" for folder in libraries)]
    return []


def main(nvcc: str) -> None:
    release, toolkit = release_of(nvcc), toolkit_of(nvcc)
    # The HPC SDK has cuda/RELEASE beside math_libs/RELEASE. The links directly under math_libs are no guide: they
    # are to its default release, whichever nvcc is used.
    math_libraries = toolkit.parent.parent / "math_libs" / release
    lines = folders_with("cuda_runtime.h", [toolkit]) + folders_with("cublas_v2.h", [toolkit, math_libraries])
    print(f"release={release}", *dict.fromkeys(lines), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
