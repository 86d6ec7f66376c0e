"""Runs the classic config, and shows that each of the 336 kernels passed at block multiples and, where it has
edge tests, at ragged sizes.

Usage: every_classic_kernel.py TILEMARK CONFIG DEVICE
"""
import json
import subprocess
import sys
from collections import Counter

KEYS = {"gemm": ["transa", "transb"], "trsm": ["side", "uplo", "transa", "diag"]}
EXPECTED = {("gemm", "multiple"): 80, ("gemm", "ragged"): 40, ("trsm", "multiple"): 256, ("trsm", "ragged"): 128}


def main(tilemark, config, device):
    command = [tilemark, "run", config, "--device", device, "--timing", "none", "--json", "-"]
    rows = json.loads(subprocess.check_output(command))["rows"]
    passed = set()
    for row in rows:
        if row["status"] == "pass" and row["variant"] == "classic.auto":
            assert row["kernel"] in {other["variant"] for other in rows if other["case"] == row["case"]}, row
        elif row["status"] == "pass":
            op, sizes = row["op"], "ragged" if row["m"] % 32 else "multiple"
            passed.add((op, sizes, row["variant"], row["alpha"] == 0, *(row[key] for key in KEYS[op])))
    counts = Counter(kernel[:2] for kernel in passed)
    assert counts == EXPECTED, counts


if __name__ == "__main__":
    main(*sys.argv[1:])
