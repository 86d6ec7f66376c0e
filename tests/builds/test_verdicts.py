"""What the gate makes of a saved ratio and its interval."""

import unittest

from builds_support import BuildsTest
from support import result, row

METHOD = {"timing": "cold", "against": "old", "max_slowdown": "1%"}


def paired(low, ratio, high, variant="new:auto", method=METHOD, **fields):
    figures = {"time_ratio_low": low, "time_ratio": ratio, "time_ratio_high": high, "pairs": 32}
    origin = {"build": "new", "plugin": True} if ":" in variant else {}
    rows = [row(64, "old:auto", build="old", plugin=True, reference=True),
            row(64, variant, **{**origin, **figures, **fields})]
    plugins = [{"name": each["build"], "path": "x.so", "sha256": each["build"]}
               for each in rows if "build" in each]
    return result(rows, method=method, plugins=plugins)


def in_ci(number, old_us, new_us):
    """A commit's result, against the commit before it."""
    ratio = new_us / old_us
    made = paired(ratio, ratio, ratio, time_us=new_us)
    made["rows"][0].update(row(64, "old:auto", old_us))
    return {**made, "label": f"v{number}", "started": f"2027-01-{number + 1:02}T00:00:00Z"}


class OldBuild(BuildsTest):
    def test_a_baseline_judges_only_the_new_build(self):
        self.write("renewed.json", in_ci(1, 100, 200))
        self.assertEqual(self.verdict(self.write("r.json", in_ci(2, 200, 200)), "--baseline", "renewed.json",
                                      exits=0)["rows_compared"], 1)
        slower = self.verdict(self.write("r.json", in_ci(3, 300, 300)), "--baseline", "renewed.json", exits=3)
        self.assertEqual([each["variant"] for each in slower["rows"]], ["new:auto"])
        alone = result([row(64, "new:auto", 200)])
        self.verdict(self.write("r.json", alone), "--baseline", "renewed.json", exits=0)

    def test_a_history_has_a_step_only_at_the_commit_that_made_it(self):
        files = [self.write(f"{i}.json", in_ci(i, 200 if i > 5 else 100, 200 if i >= 5 else 100)) for i in range(12)]
        self.tilemark("trend", *files, "--json", "t")
        self.assertEqual([(each["variant"], each["result"]) for each in self.load("t")["rows"]], [("new:auto", "v5")])

    def test_a_comparison_concludes_from_the_new_builds(self):
        shown = self.tilemark("compare", self.write("a", in_ci(1, 100, 200)), self.write("b", in_ci(2, 200, 200)),
                              says=["v2 is 1.00x as fast as v1 over 1 row", "leave out the rows of old"]).stdout
        self.assertNotIn("changed most", shown)
        self.assertRegex(shown, r"old:auto .* 0\.50x")


class Verdicts(BuildsTest):
    def test_the_interval_decides_and_then_the_estimate(self):
        for figures, exits, findings, notices in [((0.99, 1, 1.01), 0, [], 0), ((0.99, 1.005, 1.02), 0, [], 1),
                                                  ((0.99, 1.015, 1.04), 4, ["undecided"], 0),
                                                  ((1.005, 1.015, 1.025), 3, ["slower"], 0),
                                                  ((1.011, 1.02, 1.03), 3, ["slower"], 0)]:
            with self.subTest(figures):
                verdict = self.verdict(self.write("r.json", paired(*figures)), exits=exits)
                self.assertEqual(([each["finding"] for each in verdict["rows"]], len(verdict["notices"])),
                                 (findings, notices))

    def test_the_gates_own_limit_replaces_the_recorded_one_but_not_a_cases(self):
        self.write("r.json", paired(1.02, 1.03, 1.04))
        self.assertEqual(self.verdict("r.json", "--max-slowdown", "5%", exits=0)["notices"],
                         ["the limit against old is now 5%; the run took its samples for one of 1%"])
        self.assertEqual(self.verdict("r.json", "--max-slowdown", "1.0%", exits=3)["notices"], [])
        self.write("r.json", paired(1.02, 1.03, 1.04, method={**METHOD, "max_slowdown": "5%"}))
        self.tilemark("gate", "r.json", "--max-slowdown", "2%", exits=3,
                      says=["the limit is 2%", "--against old --max-slowdown 2%"])
        self.write("r.json", paired(1.02, 1.03, 1.04, thresholds=[{"max_slowdown": "2%"}]))
        self.tilemark("gate", "r.json", "--max-slowdown", "5%", exits=3, says="the limit is 2%")

    def test_a_folder_counts_its_pairs_and_says_where_a_limit_judged_nothing(self):
        (self.folder / "f").mkdir()
        self.write("f/plain.json", result([row(8)]))
        self.tilemark("gate", "f", "--max-slowdown", "1%", exits=2, says="needs --baseline, or a run with --against")
        for name in "ab":
            self.write(f"f/{name}.json", paired(0.99, 1, 1.01))
        verdict = self.verdict("f", "--max-slowdown", "1%", exits=0)
        self.assertEqual(verdict["rows_paired"], 2)
        self.assertRegex(*verdict["notices"], "^plain.json: --max-slowdown judged nothing")

    def test_a_built_in_variant_is_judged_against_its_namesake(self):
        self.write("r.json", paired(1.02, 1.03, 1.04, "auto"))
        self.assertEqual(self.findings(exits=3), [("slower", "4", "auto")])

    def test_a_row_that_has_lost_its_ratio_is_not_passed(self):
        made = paired(None, None, None, pairs=None)
        self.assertIn(("unpaired", "4", "new:auto"), self.findings(self.write("r.json", made), exits=4))

    def test_figures_that_contradict_each_other_are_damage(self):
        for made, cause in [(paired(1.02, 1, 1.04), "has a ratio that"), (paired(None, 1, 1.04), "has a ratio that"),
                            (paired(1, 1, 1, pairs=0), "has a ratio that"),
                            (paired(1, 1, 1, method={"timing": "cold"}), "the method does not record"),
                            (paired(1, 1, 1, method={**METHOD, "max_slowdown": 1}), 'needs a "max_slowdown"'),
                            (paired(1, 1, 1, build="a longer name"), 'does not start with its "build"')]:
            self.tilemark("gate", self.write("r.json", made), exits=2, says=cause)


if __name__ == "__main__":
    unittest.main()
