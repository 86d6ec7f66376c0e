"""Which Python runs a plug-in, which files are refused, and that the program is otherwise the same inside Python."""

import json
import os
import re
import signal
import subprocess
import sys
import time
import venv

from python_support import ROOT, PythonTest, main
from support import PLUGIN, PROGRAM

SOUND = 'variant("mine")(lambda a, b: a @ b)'
SMALL = ["--device", "host", "-f", "gemm", "--size", "4", "--timing", "none"]


class Refusals(PythonTest):
    def assert_refused(self, source, *says, flags=()):
        with self.subTest(source):
            plugin = self.write("bad.py", f"import os, time\nfrom tilemark import variant\n{source}\n")
            self.tilemark("run", *SMALL, "--python", sys.executable, "--plugin", plugin, *flags, exits=2,
                          says=["plug-in bad.py: ", *says])

    def test_a_file_that_does_not_import(self):
        self.assert_refused("import no_such_thing", "ModuleNotFoundError: No module named 'no_such_thing'; at bad.py:3",
                            f"this is {sys.executable}")
        self.assert_refused("def f(:", "SyntaxError: invalid syntax; at bad.py:3: def f(:")
        self.assert_refused("raise SystemExit", "SystemExit; at bad.py:3")
        self.assert_refused("os._exit(0)", "exited with status 0 while loading")
        self.assert_refused("os.abort()", "crashed while loading (Aborted)")
        self.assert_refused("time.sleep(100)", "--compile-timeout of 0.2 s", flags=["--compile-timeout", "0.2"])
        self.assert_refused("if __name__ == '__main__': 1 / 0", "has no variants")
        self.tilemark("list", "--plugin", "absent.py", exits=2, says="plug-in absent.py: No such file")

    def test_a_declaration_that_makes_no_sense(self):
        for arguments, parameters, says in [
            ("len", "a, b", "needs a name"),
            ("'x', op='syrk'", "a, b", "op cannot be 'syrk', only gemm, trsm"),
            ("'x', arrays='jax'", "a, b", "only torch, cupy, numpy, torch-cpu"),
            ("'x', precisions=['fp16']", "a, b", "cannot be 'fp16', only f32"),
            ("'x', precisions=[]", "a, b", "precisions is empty"),
            ("'x', precisions='bf16', arrays='numpy'", "a, b", "numpy arrays cannot be 'bf16'"),
            ("'x', sweep={'block': 64}", "a, b, block", "a list of values for `block`"),
            ("'x', sweep={'block': []}", "a, b, block", "a list of values for `block`"),
            ("'x', sweep={'block': [64]}", "a, b", "unexpected keyword argument 'block'"),
            ("'x', sweep={'block': [object()]}", "a, b, block", "no lasting name"),
            ("'x', sweep={'alpha': [1]}", "a, b, alpha", "cannot be swept"),
            ("'x'", "a", "is given a and b"),
            ("'x'", "a, b, out", "missing a required argument: 'out'"),
            ("'x', op='trsm'", "a, b, c", "missing a required argument: 'c'"),
            ("'x'", "a, b, beta", "must take `c` too"),
        ]:
            self.assert_refused(f"variant({arguments})(lambda {parameters}: 0)", says, "at bad.py:3")
        self.assert_refused("variant('naive', arrays='numpy')(lambda a, b: 0)", '"naive" repeats a name')


class Interpreters(PythonTest):
    def test_the_python_is_the_one_on_the_path_or_the_one_named(self):
        venv.create(self.folder / "my env", symlinks=True)
        self.write("mine.py", "import tilemark\ntilemark.variant('mine', arrays='numpy')(lambda a, b: a @ b)")
        bare = {**os.environ, "PATH": str(self.folder / "my env/bin")}
        self.tilemark("run", *SMALL, "--plugin", "mine.py", env=bare, exits=2,
                      says=["No module named 'numpy'", "my env/bin/python3"])
        self.tilemark("run", *SMALL, "--plugin", "mine.py", "--python", sys.executable, env=bare, says="PASSED")

    def test_what_is_not_a_python_cannot_pass(self):
        for python, says in [("true", "true is not Python 3.10"), ("./absent", "cannot run ./absent: No such file")]:
            self.tilemark("run", *SMALL, "--plugin", self.plugin(SOUND), "--python", python, exits=2, says=says)

    def test_the_package_has_the_programs_version(self):
        version = re.search(r'^version = "(.+)"', (ROOT / "python/pyproject.toml").read_text(), re.M)[1]
        self.tilemark("--version", says=f"tilemark {version} ")


class InsidePython(PythonTest):
    def test_streams_configs_and_other_plug_ins_work_as_ever(self):
        (self.folder / "sub").mkdir()
        self.plugin('print("loading", sys.stdin.isatty(), end="")\nvariant("mine")(lambda a, b: print("hi") or a @ b)')
        self.plugin('variant("other")(lambda a, b: a @ b)', "sub/mine.py")
        start = ["run", "--python", sys.executable, "--plugin=mine.py", "--plugin=sub/mine.py", "--plugin", PLUGIN]
        done = self.tilemark(*start, "-", "--device=host", "--json=-", "--variant=mine,other,naive", says="Falsehi",
                             input='{"cases": [{"op": "gemm", "size": 4}], "timing": "none"}')
        self.assertEqual([(row["variant"], row["status"], "plugin" in row) for row in json.loads(done.stdout)["rows"]],
                         [("naive", "pass", False), ("mine", "pass", True), ("other", "pass", True)])
        self.tilemark(*start, "ci", "--dry-run", "--variant=mine", says="gemm/f32/1024x1024x1024")
        self.assertEqual(self.files(), ["mine.py", "sub"])

    def test_an_interrupted_run_resumes_but_its_file_names_no_python(self):
        self.plugin("""
            @variant("mine")
            def mine(a, b):
                if len(a) == 5 and not os.path.exists("reached"):
                    open("reached", "w").close()
                    time.sleep(100)
                return a @ b
        """)
        again = ["--plugin", "mine.py", "--python", sys.executable]
        with subprocess.Popen([PROGRAM, "run", *SMALL, "--size=5", "--variant=mine", "--json=r.json", *again],
                              cwd=self.folder, stderr=subprocess.PIPE, text=True,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:  # noqa: PLW1509
            while not (self.folder / "reached").exists() and run.poll() is None:
                time.sleep(0.02)
            run.send_signal(signal.SIGINT)
            self.assertNotIn("Traceback", run.communicate(timeout=30)[1])
        self.assertEqual(run.returncode, -signal.SIGINT)
        self.tilemark("run", "--resume=r.json", exits=2, says=" ".join(again))
        self.tilemark("run", "--resume=r.json", *again, says=["1 of 2 cases left", "2 rows passed"])


if __name__ == "__main__":
    main("numpy")
