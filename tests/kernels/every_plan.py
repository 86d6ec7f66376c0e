"""Every plan in `tilemark list --plans` runs, and passes its checks, whatever the cost model would pick.

Usage: every_plan.py TILEMARK GROUPS FLAG...
"""

import json
import subprocess
import sys
from pathlib import Path


def passed_plans(program, group, flags):
    command = [program, "run", "-", "--plan", group["plans"], "--timing", "none", "--json", "-", *flags]
    done = subprocess.run(command, input=json.dumps({"cases": group["cases"]}), capture_output=True, text=True,
                          check=False)
    assert done.returncode == 0, f"{group['description']}:\n{done.stderr[-3000:]}"
    return {row["variant"] for row in json.loads(done.stdout)["rows"] if row["status"] == "pass"}


def main(program, groups, *flags):
    listed = set(subprocess.check_output([program, "list", "--plans"], text=True).split())
    passed = set()
    for group in json.loads(Path(groups).read_text()):
        passed |= passed_plans(program, group, flags)
    assert listed and passed == listed, f"these plans never ran: {sorted(listed - passed)}"
    print(f"{len(passed)} plans passed")


if __name__ == "__main__":
    main(*sys.argv[1:])
