"""--plugin NAME=FILE: builds load together, and each runs its own code."""

import unittest

from builds_support import BuildsTest, built
from support import PLUGIN


class Loading(BuildsTest):
    def kernels(self, flags, **more):
        rows = self.run_builds(f"--timing none --size 4 {flags}", **more)
        return {variant: row["kernel"] for (_, variant), row in rows.items() if row.get("plugin")}

    def test_builds_with_the_same_symbols_and_soname_run_their_own_code_under_their_own_names(self):
        self.assertEqual(self.kernels("", old="quick", new="slow"),
                         {"old:auto": "auto at 200", "new:auto": "auto at 600"})

    def test_one_file_given_twice_has_two_sets_of_globals(self):
        for build in "quick", "plain":
            self.write("calls", "")
            self.kernels(f"--plugin a={built(build)} --plugin b={built(build)}")
            self.assertEqual([line.split()[1] for line in self.read("calls").splitlines()].count("1"), 2, build)

    def test_a_glob_matches_with_or_without_the_prefix(self):
        for glob, expected in {"mine": {"old:mine", "new:mine"}, "new:*": {"new:auto", "new:mine"},
                               "OLD:auto": {"old:auto"}}.items():
            self.assertEqual(set(self.kernels(f"--variant {glob}", old="quick", new="slow")), expected)

    def test_builds_that_link_different_libraries_of_one_name_are_refused(self):
        for folder in "old", "new":
            self.place("linked", f"{folder}/plugin.so")
            self.place("quick_library", f"{folder}/libpace.so")
        both = "--plugin old=old/plugin.so --plugin new=new/plugin.so"
        self.assertEqual(set(self.kernels(both).values()), {"auto at 200"})
        self.place("slow_library", "new/libpace.so")
        self.kernels(both, exits=2, says=["new/libpace.so, but would run", "old/libpace.so"])

    def test_a_path_that_holds_an_equals_sign_is_still_a_path(self):
        for path in "O=3.so", "arch=90/plugin.so":
            (self.folder / path).parent.mkdir(exist_ok=True)
            (self.folder / path).symlink_to(PLUGIN)
            self.assertIn((4, "test.right"), self.run_builds(f"--plugin {path} --variant test.right --timing none"))
            self.assertIn((4, "x:test.right"), self.run_builds(f"--plugin x={path} --variant test.right --timing none"))

    def test_bad_input_names_its_cause(self):
        self.write("empty.so", "")
        for plugins, cause in [(["old=gone.so"], "plug-in gone.so: No such file"),
                               (["a b=c.so"], "plug-in a b=c.so: No such file"),
                               *(([f"{name}={PLUGIN}"], "the NAME of NAME=FILE is 1 to 40")
                                 for name in ("feature/x", "my build", "", "x" * 41)),
                               (["a=empty.so", f"b={PLUGIN}"], "plug-in empty.so: is empty"),
                               (["a=.", f"b={PLUGIN}"], "plug-in .: is empty, or is not a file"),
                               ([f"a={PLUGIN}"] * 2, '"a:test.right" repeats a name'),
                               ([PLUGIN] * 2, "--plugin NAME=FILE"),
                               ([built("library")], "give it a name")]:
            with self.subTest(plugins):
                self.tilemark("list", *(f"--plugin={each}" for each in plugins), exits=2, says=cause)

    def test_no_output_overwrites_a_named_plugin(self):
        self.run_builds("--csv old.so", old="quick", exits=2, says="old.so")
        self.tilemark("list", "--plugin", "old=old.so", says="old:mine")

    def test_ci_pairs_two_libraries_in_place_of_the_built_in_auto(self):
        old, new = f"--plugin=old={built('first_library')}", f"--plugin=new={built('library')}"
        ci = "run", "ci", "--dry-run", "--against", "old", "--max-slowdown", "1%"
        self.assertEqual(self.tilemark(*ci, old, new).stdout.count(" old:auto,new:auto,cublas\n"), 16)
        self.tilemark(*ci, old, new, "--as-arch", "80", exits=2, says="--as-arch cannot reach old:auto")
        self.tilemark(*ci, old, new, "--device", "host", exits=4, says="can both be timed")


if __name__ == "__main__":
    unittest.main()
