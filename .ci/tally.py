"""Prints the closing line of a CI run, from lint's exit status and Meson's test logs.

Usage: tally.py LINT_STATUS TESTLOG...
"""
import json
import sys
from collections import Counter
from pathlib import Path

ENDINGS = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}


def endings(log: Path) -> list[str]:
    """A log that is missing or empty means that the build failed, which counts as one failure."""
    lines = log.read_text().splitlines() if log.exists() else []
    return [ENDINGS.get(json.loads(line)["result"], "failed") for line in lines] or ["failed"]


def main(lint_status: str, *logs: str) -> bool:
    counts = Counter(["passed" if lint_status == "0" else "failed"])
    for log in logs:
        counts.update(endings(Path(log)))
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return counts["failed"] != 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
