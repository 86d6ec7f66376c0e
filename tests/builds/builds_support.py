"""What the tests of several builds share."""

import os
import shutil

from support import ProgramTest

# Shaped like the config `ci`.
CONFIG = {"variants": ["auto"], "require": ["auto"], "timing": "hot", "defaults": {"thresholds": {"max_error": 8}},
          "cases": [{"op": "gemm", "size": [3, 4]}]}


def built(name):
    return os.path.abspath(os.environ[f"BUILD_{name.upper()}"])


class BuildsTest(ProgramTest):
    def place(self, build, path):
        (self.folder / path).parent.mkdir(exist_ok=True)
        shutil.copy(built(build), self.folder / path)

    def run_builds(self, flags, config=CONFIG, exits=0, says=(), **builds):
        """Each further keyword is a NAME, and says which build it is. Returns the rows by size and variant."""
        for name, build in builds.items():
            self.place(build, f"{name}.so")
        plugins = [f"--plugin={name}={name}.so" for name in builds]
        (self.folder / "r.json").unlink(missing_ok=True)
        self.done = self.run_on_host(f"{self.write('suite.json', config)} --json r.json {flags}", *plugins, exits=exits,
                                     says=says)
        rows = self.load("r.json")["rows"] if "r.json" in self.files() else []
        return {(row["m"], row["variant"]): row for row in rows}

    def verdict(self, *arguments, exits):
        self.tilemark("gate", *arguments, "--json", "verdict.json", exits=exits)
        return self.load("verdict.json")

    def findings(self, result="r.json", *, exits):
        return [(row["finding"], row["case"][-1:], row["variant"]) for row in self.verdict(result, exits=exits)["rows"]]
