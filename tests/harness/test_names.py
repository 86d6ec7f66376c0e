"""Shipped configs are found by name, from any folder."""

import unittest
from pathlib import Path

from support import ProgramTest

SHIPPED = sorted((Path(__file__).resolve().parents[2] / "configs").glob("*.json"))
MINE = {"cases": [{"op": "gemm", "size": 7}]}


class Names(ProgramTest):
    def cases(self, config, **expectations):
        return self.tilemark("run", config, "--dry-run", "--device", "cuda", **expectations).stdout

    def test_a_name_gives_the_cases_of_its_file(self):
        for path in SHIPPED:
            self.assertEqual(self.cases(path.stem), self.cases(path))
        self.assertEqual(self.cases("Scoreboard_GEMM"), self.cases("scoreboard-gemm"))

    def test_a_file_of_that_name_wins_but_a_folder_or_a_result_beside_it_does_not(self):
        self.cases(self.write("ci", MINE), says=["7x7x7", "1 case"])
        shipped = self.cases("ragged")
        (self.folder / "ragged").mkdir()
        self.write("ragged.json", MINE)
        self.assertEqual(self.cases("ragged"), shipped)

    def test_an_unknown_name_lists_them_all(self):
        self.cases("nightly", exits=2, says=["nightly", *(path.stem for path in SHIPPED)])

    def test_a_missing_file_is_never_taken_for_a_shipped_config(self):
        for name in ("ci.json", "./ci", "configs/ci.json"):
            self.cases(name, exits=2, says="No such file")

    def test_no_output_may_overwrite_a_config_that_was_found_by_name(self):
        self.tilemark("run", "ci", "--dry-run", "--json", SHIPPED[0].with_name("ci.json"), exits=2, says="ci.json")


if __name__ == "__main__":
    unittest.main()
