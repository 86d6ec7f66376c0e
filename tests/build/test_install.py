"""Installs the build under DESTDIR, moves the tree, and uses what is in it.

Usage: test_install.py BUILD
"""
import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1))
COMPLETE = """
source "$1"
COMP_WORDS=(tilemark "${@:2}") COMP_CWORD=$(($# - 1))
_tilemark
printf '%s\\n' "${COMPREPLY[@]}"
"""


def install(destination):
    """Leaves the log of any real install as it was, since `ninja uninstall` goes by it."""
    log = BUILD / "meson-logs/install-log.txt"
    kept = log.rename(log.with_suffix(".kept")) if log.exists() else None
    try:
        subprocess.run(["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", destination],
                       check=True)
    finally:
        if kept:
            kept.replace(log)
        else:
            log.unlink(missing_ok=True)


class InstalledTree(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        staged, cls.tree, cls.folder = (Path(scratch.name, name) for name in ("staged", "moved here", "work"))
        install(staged)
        staged.rename(cls.tree)
        (cls.folder / "sub").mkdir(parents=True)
        for name in ("cases.json", "cases.txt", "mine.py", "mine.so"):
            (cls.folder / name).touch()

    def installed(self, pattern):
        [found] = [path for path in self.tree.rglob(pattern) if path.is_file()]
        return found

    def output_of(self, *command, **options):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done

    def tilemark(self, *arguments):
        return self.output_of(self.installed("bin/tilemark"), *arguments).stdout

    def flags_by_command(self):
        commands = re.findall(r"^  tilemark ([a-z]+)", self.tilemark("--help").partition("Examples")[0], re.M)
        self.assertIn("merge", commands)
        return {name: re.findall(r"^  (-\S+)", self.tilemark(name, "--help"), re.M) for name in commands}

    def completions(self, *words):
        return set(self.output_of("bash", "-uc", COMPLETE, "-", self.installed("completions/tilemark"), *words)
                   .stdout.split())

    def test_the_program_runs_a_config_by_name_from_its_own_tree(self):
        mine = self.installed("configs/ci.json").with_name("site.json")
        mine.write_text('{"cases": [{"op": "gemm", "size": 8, "variants": "naive"}]}')
        rows = json.loads(self.tilemark("run", "site", "--device", "host", "--json", "-"))["rows"]
        self.assertEqual([(row["variant"], row["status"]) for row in rows], [("naive", "pass"), ("openblas", "pass")])
        self.assertIn("gemm/f32/1024x1024x1024", self.tilemark("run", "ci", "--dry-run"))

    def test_the_program_finds_cublas_without_the_build_or_the_loaders_cache(self):
        dynamic = self.output_of("readelf", "--dynamic", self.installed("bin/tilemark")).stdout
        self.assertNotIn(str(BUILD), dynamic)
        folders = ":".join(re.findall(r"r(?:un)?path: \[(.*)\]", dynamic)).split(":")
        folders += ["/usr/lib64", *map(str, Path("/usr/lib").glob("*-linux-gnu"))]
        for library in re.findall(r"\[(libcublas\S*)\]", dynamic):
            self.assertTrue(any(Path(folder, library).exists() for folder in folders), dynamic)

    def test_the_library_and_the_schema_are_there(self):
        self.assertIn("-ltilemark", self.installed("pkgconfig/tilemark.pc").read_text())
        self.assertEqual(self.installed("libtilemark.so").read_bytes()[:4], b"\x7fELF")
        self.assertIn("tilemark_variant", self.installed("tilemark.h").read_text())
        self.assertIn("cases", json.loads(self.installed("config.schema.json").read_text())["properties"])

    def test_exec_finds_the_preload_layer_in_its_own_tree(self):
        self.assertIn(str(self.installed("libtilemark-preload.so").resolve()),
                      self.tilemark("exec", "cat", "/proc/self/maps"))

    def test_a_python_plug_in_imports_the_package_from_the_programs_own_tree(self):
        plugin = self.tree / "where.py"
        plugin.write_text("import tilemark\nraise SystemExit(tilemark.__file__)")
        done = subprocess.run([self.installed("bin/tilemark"), "list", "--plugin", plugin], capture_output=True,
                              text=True, check=False)
        self.assertIn(f"SystemExit: {self.installed('python/tilemark/__init__.py').resolve()}", done.stderr)

    def test_the_man_page_has_every_command_and_flag(self):
        page = self.installed("man1/tilemark.1").read_text()
        terms = {name for term in re.findall(r"^\.TP\n\\fB\\&(.*?)\\fR", page, re.M)
                 for name in term.replace("\\-", "-").split(", ")}
        for command, flags in self.flags_by_command().items():
            self.assertLessEqual({command, *flags}, terms)

    @unittest.skipUnless(shutil.which("groff"), "needs groff")
    def test_the_man_page_formats_without_warnings(self):
        self.assertEqual(self.output_of("groff", "-man", "-ww", "-z", self.installed("man1/tilemark.1")).stderr, "")

    def test_completion_offers_the_commands_and_the_flags_of_each(self):
        flags = self.flags_by_command()
        self.assertEqual(self.completions(""), {*flags, "--help", "--version"})
        for command, taken in flags.items():
            self.assertEqual(self.completions(command, "-"), {*taken, "--help"})

    def test_completion_offers_values_names_and_files(self):
        for words, expected in [
            (["run", "-f", ""], {"gemm", "trsm"}),
            (["run", "--device", ""], {"auto", "cuda", "host"}),
            (["run", "--timing", "=", "h"], {"hot"}),
            (["run", "--side", "="], {"L", "R"}),
            (["run", "--precision", "f32,c"], {"f32,c32", "f32,c64"}),
            (["run", "--variant", "auto,matrix"], {"auto,matrixmul.16", "auto,matrixmul.32"}),
            (["run", "--seed", ""], set()),
            (["run", "--no-peer", "ca"], {"cases.json"}),
            (["run", "rag"], {"ragged"}),
            (["run", "--plugin", ""], {"mine.py", "mine.so", "sub"}),
            (["gate", ""], {"cases.json", "sub"}),
            (["report", "--csv", "ca"], {"cases.json", "cases.txt"}),
            (["report", "--chart", "r"], {"ragged", "roofline"}),
            (["list", ""], set()),
        ]:
            with self.subTest(words):
                self.assertEqual(self.completions(*words), expected)


if __name__ == "__main__":
    unittest.main()
