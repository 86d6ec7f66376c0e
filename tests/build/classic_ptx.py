"""Each classic axis changes the code that a GPU runs, in the way that its name says.

Usage: classic_ptx.py NVCC KERNELS_FOLDER
"""
import re
import subprocess
import sys
import tempfile
from itertools import combinations
from pathlib import Path

# A kernel has these instructions if and only if it has one of these policies.
SIGNS = [
    (r"\btex\.1d", {"TextureFetches"}),
    (r"%nctaid", {"SoftwareGrid"}),
    (r"\bmul24\.", {"Fast", "Small"}),
]
# What a kernel that only writes zeros cannot depend on: the order of A, the triangle and the diagonal.
AXES_OF_A = {3, 5, 6}


def kernels_in(nvcc, folder, operation):
    """Maps each kernel's policies to its instructions."""
    with tempfile.TemporaryDirectory() as scratch:
        source, output = f"{folder}/ladder/classic/classic_{operation}.cu", Path(scratch, "kernels.ptx")
        includes = [f"-I{folder}", f"-I{folder}/platform/cuda"]
        subprocess.check_call([nvcc, "-std=c++17", *includes, "-ptx", source, "-o", output])
        ptx = output.read_text()
    bodies = dict(re.findall(r"\.entry (\w+)\(.*?^\{(.*?)^\}", ptx, re.S | re.M))
    names = subprocess.check_output(["c++filt"], input="\n".join(bodies), text=True).splitlines()
    return {
        tuple(re.findall(r"(\w+)[,>]", name[: name.index(">") + 1])): re.sub(rf"{symbol}|\$L__BB\d+", "", body)
        for name, (symbol, body) in zip(names, bodies.items(), strict=True)
    }


def check_alone(policies, code):
    for sign, owners in SIGNS:
        assert bool(re.search(sign, code)) == bool(owners & set(policies)), f"{sign} in {policies}"
    solves = "ZeroAlpha" not in policies
    assert ("ld.global" in code) == solves, f"loads in {policies}"
    assert ("div.rn.f32" in code) == (solves and "StoredDiagonal" in policies), f"divisions in {policies}"


def check_neighbours(kernels):
    for first, second in combinations(kernels, 2):
        axes = [axis for axis, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1]]
        if len(axes) != 1 or ("ZeroAlpha" in first and axes[0] in AXES_OF_A):
            continue
        assert kernels[first] != kernels[second], f"{first} and {second} are the same code"
        tests = {policies[axes[0]]: kernels[policies].count("setp.") for policies in (first, second)}
        if "FullTiles" in tests:
            assert tests["FullTiles"] < tests["EdgeTests"], f"edge tests in {first}"


def main(nvcc, folder):
    for operation, count in [("gemm", 80), ("trsm", 256)]:
        kernels = kernels_in(nvcc, folder, operation)
        assert len(kernels) == count, f"{len(kernels)} {operation} kernels"
        for policies, code in kernels.items():
            check_alone(policies, code)
        check_neighbours(kernels)


if __name__ == "__main__":
    main(*sys.argv[1:])
