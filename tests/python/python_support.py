"""What the tests of Python plug-ins share."""

import importlib.util
import shlex
import sys
import textwrap
import unittest
from pathlib import Path

from support import ProgramTest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PRELUDE = """\
import functools, os, sys, time
import numpy as np
import tilemark
variant = functools.partial(tilemark.variant, arrays="numpy")
"""


class PythonTest(ProgramTest):
    def plugin(self, source, name="mine.py"):
        """The source starts on line 6."""
        return self.write(name, PRELUDE + textwrap.dedent(source))

    def rows(self, plugin, flags, device="host", **expectations):
        """Runs in the test's own Python."""
        self.done = self.tilemark("run", "--device", device, "--python", sys.executable, "--plugin", plugin,
                                  "--json", "r.json", *shlex.split(flags), **expectations)
        return self.load("r.json")["rows"]

    def assert_rows(self, rows, expected):
        """`expected` has a status and a pattern of the reason for each variant, in all its rows."""
        for name, (status, pattern) in expected.items():
            own = [row for row in rows if row["variant"] == name]
            with self.subTest(name):
                self.assertEqual({row["status"] for row in own}, {status}, [row.get("reason") for row in own])
                for row in own:
                    self.assertRegex(row.get("reason", ""), pattern or "^$")


def has_modules(*names):
    return all(map(importlib.util.find_spec, names))


def main(*needed):
    if not has_modules(*needed):
        print(f"needs {' and '.join(needed)} in {sys.executable}")
        sys.exit(77)
    unittest.main()
