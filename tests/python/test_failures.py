"""A Python variant that fails costs its own row, and the reason says why."""

from python_support import PythonTest, main

CASES = "-f gemm -m 6 -n 5 -k 4,7 --timing none"


class Failures(PythonTest):
    def test_an_exception_is_told_with_its_message_and_the_users_line(self):
        self.write("helper.py", "import numpy\ndef invert(a):\n    return numpy.linalg.inv(a)\n")
        plugin = self.plugin("""
            @variant("raises")
            def raises(a, b):
                raise ValueError("no such\\ntile")
            import helper
            variant("deep")(lambda a, b: helper.invert(a))
            variant("exits")(lambda a, b: sys.exit(0))
            @variant("long")
            def long(a, b):
                raise RuntimeError("first " + "\\u00e9" * 100 + "\\0\\ud800" + "x" * 5000 + " last")
            class Unspeakable(BaseException):
                __str__ = None
            @variant("odd")
            def odd(a, b):
                raise Unspeakable
            variant("sound")(lambda a, b: a @ b)
        """)
        self.assert_rows(self.rows(plugin, f"{CASES} --variant raises,deep,exits,long,odd,sound", exits=1), {
            "raises": ("crashed", r"^exception: ValueError: no such tile; at mine.py:8: raise ValueError\("),
            "deep": ("crashed", r"^exception: LinAlgError: .*square; at helper.py:3: return numpy.linalg.inv\(a\)$"),
            "exits": ("crashed", "^exception: SystemExit: 0; at mine.py:11"),
            "long": ("crashed", "^exception: RuntimeError: first é.*x last; at mine.py:14"),
            "odd": ("crashed", "^exception: Unspeakable"),
            "sound": ("pass", "")})
        self.assertEqual(self.done.stderr.count('mine.py", line 8, in raises'), 1)

    def test_a_result_must_be_a_plain_array_like_the_output(self):
        plugin = self.plugin("""
            class Lazy(np.ndarray):
                pass
            class Impostor:
                __class__ = np.ndarray
            for name, function in {
                "shape": lambda a, b: (a @ b).T,
                "broadcast": lambda a, b: (a @ b)[:1],
                "double": lambda a, b: a.astype("f8") @ b,
                "list": lambda a, b: (a @ b).tolist(),
                "none": lambda a, b: None,
                "lazy": lambda a, b: (a @ b).view(Lazy),
                "lazy.c": lambda a, b, c: np.matmul(a, b, out=c).view(Lazy),
                "impostor": lambda a, b: Impostor(),
                "handle": lambda a, b, c: np.matmul(a, b, out=c).shape,
                "beside.c": lambda a, b, c: a @ b,
            }.items():
                variant("r." + name)(function)
        """)
        self.assert_rows(self.rows(plugin, f"{CASES} --variant r.*", exits=1), {
            "r.shape": ("wrong", r"^result: returned the shape \(5, 6\), and not \(6, 5\)$"),
            "r.broadcast": ("wrong", r"^result: returned the shape \(1, 5\)"),
            "r.double": ("wrong", "^result: returned elements of float64, and not of float32$"),
            "r.list": ("wrong", "^result: returned a list, and not a plain numpy.ndarray$"),
            "r.none": ("wrong", "^result: returned None; .* named `c`$"),
            "r.lazy": ("wrong", "^result: returned a mine.Lazy, .*subclass"),
            "r.lazy.c": ("wrong", "^result: returned a mine.Lazy, .*subclass"),
            "r.impostor": ("wrong", "^result: returned a mine.Impostor"),
            "r.handle": ("pass", ""),
            "r.beside.c": ("pass", "")})

    def test_the_arrays_are_the_guarded_buffers_and_nothing_can_be_kept(self):
        plugin = self.plugin("""
            @variant("f.overruns")
            def overruns(a, b, c):
                c[...] = a @ b
                np.lib.stride_tricks.as_strided(c, (6, 6))[0, 5] = 0
            @variant("f.scribbles")
            def scribbles(a, b):
                product = a @ b
                a[0, 0] = 0
                return product
            kept = {}
            variant("f.keeps")(lambda a, b: kept.setdefault(a.shape, a @ b))
            variant("f.sound")(lambda a, b: a @ b)
            # The allocator gives it the memory of the last variant's right answer.
            variant("f.leftover")(lambda a, b: np.empty((6, 5), a.dtype))
        """)
        self.assert_rows(self.rows(plugin, f"{CASES} --variant f.*", exits=1), {
            "f.overruns": ("wrong", "^guard band"), "f.scribbles": ("wrong", "^inputs"), "f.sound": ("pass", ""),
            "f.keeps": ("wrong", "^small change"), "f.leftover": ("wrong", "^(poison|accuracy)")})

    def test_a_crash_or_a_hang_costs_one_row(self):
        plugin = self.plugin("""
            variant("f.crashes")(lambda a, b: os.abort())
            variant("f.never-compiles")(lambda a, b: time.sleep(100))
            calls = iter(range(100))
            variant("f.hangs")(lambda a, b: time.sleep(100 * next(calls)) or a @ b)
            variant("f.sound")(lambda a, b: a @ b)
        """)
        rows = self.rows(plugin, "-f gemm --size 4 --variant f.* --timeout 1 --compile-timeout 5", exits=1)
        self.assert_rows(rows, {"f.crashes": ("crashed", "signal 6"), "f.hangs": ("timeout", "more than 1 s$"),
                                "f.never-compiles": ("timeout", "--compile-timeout of 5 s$"), "f.sound": ("pass", "")})

    def test_an_import_that_fails_only_in_the_worker_is_tried_once(self):
        plugin = self.plugin("""
            print("imported", file=open("log", "a"), flush=True)
            assert open("log").read() == "imported\\n", "not again"
            variant("mine")(lambda a, b: a @ b)
        """)
        self.assert_rows(self.rows(plugin, f"{CASES} --variant mine", exits=1),
                         {"mine": ("crashed", "^exception: AssertionError: not again; at mine.py:7")})
        self.assertEqual(self.read("log").split(), ["imported"] * 2)


if __name__ == "__main__":
    main("numpy")
