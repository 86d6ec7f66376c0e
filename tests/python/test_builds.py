"""Two builds of a Python plug-in in one run."""

import sys

from python_support import PythonTest, main

SOURCE = """
    sys.path.insert(0, os.path.join(os.path.dirname(__file__), "src"))
    import neighbour
    from package import inner

    @variant("mine")
    def mine(a, b):
        import late
        print("ran", os.path.basename(os.path.dirname(__file__)), neighbour.BUILD, inner.BUILD, late.BUILD)
        time.sleep(neighbour.PACE_S)
        return a @ b
"""


class Builds(PythonTest):
    def check_out(self, build, pace_s):
        (self.folder / build / "src/package").mkdir(parents=True)
        self.write(f"{build}/src/package/__init__.py", "")
        for module in "neighbour", "late", "src/package/inner":
            self.write(f"{build}/{module}.py", f"BUILD = {build!r}\nPACE_S = {pace_s}\n")
        return self.plugin(SOURCE, f"{build}/mine.py")

    def compare(self, old, new, exits):
        return self.run_on_host("-f gemm --size 4 --variant mine --timing hot --against old --max-slowdown 100%",
                                f"--python={sys.executable}", f"--plugin=old={old}", f"--plugin=new={new}", exits=exits)

    def test_each_runs_its_own_file_and_its_own_modules(self):
        done = self.compare(self.check_out("a", 0.001), self.check_out("b", 0.02), exits=3)
        self.assertEqual({line for line in done.stderr.splitlines() if line.startswith("ran")},
                         {"ran a a a a", "ran b b b b"})

    def test_two_files_in_one_folder_run_their_own_functions(self):
        source = '@variant("mine")\ndef mine(a, b):\n    time.sleep({})\n    return a @ b\n'
        self.compare(self.plugin(source.format(0.001), "old.py"), self.plugin(source.format(0.02), "new.py"), exits=3)

    def test_one_file_can_be_given_twice(self):
        path = self.check_out("a", 0.001)
        self.assertIn("Timed 1 row against old", self.compare(path, path, exits=0).stdout)


if __name__ == "__main__":
    main("numpy")
