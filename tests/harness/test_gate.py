"""`tilemark gate` and `tilemark compare`, on results made to order."""

import json
import os
import subprocess
import unittest
from pathlib import Path

from support import FIXTURES, PROGRAM, ProgramTest, result, row

# For a row of each of two files. A tree of a whole file adds about 3000.
BYTES_PER_ROW = 6200


def unmeasured(size, status):
    return row(size, time_us=None, status=status, reason="because")


class Gate(ProgramTest):
    def gate(self, new, *baselines, flags=(), **expectations):
        """Takes whole results, or their rows."""
        names = [self.write(f"{i}.json", made if isinstance(made, (dict, str)) else result(made))
                 for i, made in enumerate([new, *baselines])]
        pooled = [word for name in names[1:] for word in ("--baseline", name)]
        return self.tilemark("gate", names[0], *pooled, *flags, **expectations)

    def test_a_stored_result_still_opens(self):
        stored = FIXTURES / "result-format-1.json"
        self.tilemark("gate", stored, "--baseline", stored, says="PASSED")
        self.tilemark("report", stored, "--json", "copy.json")
        for old, new in zip(json.loads(stored.read_text())["rows"], self.load("copy.json")["rows"], strict=True):
            self.assertEqual({key: new[key] for key in old}, old)

    def test_a_row_fails_when_it_is_slower_than_the_limit(self):
        self.gate([row(8, time_us=104.9)], [row(8)])
        self.gate([row(8, time_us=105.1)], [row(8)], exits=3, says=["5.1% slower", "tilemark run -f gemm"])
        self.gate([row(8, time_us=105.02)], [row(8)], exits=3, says="5.02% slower")
        self.gate([row(8, time_us=110)], [row(8)], flags=["--max-slowdown", "11%"])
        self.gate([row(8, time_us=103)], [row(8)], flags=["--max-slowdown", "2%"], exits=3)

    def test_a_case_has_its_own_limit_which_only_relaxes_the_peers(self):
        loose, strict = [{"max_slowdown": "20%"}], [{"max_slowdown": "1%"}]
        for variant, rules, time_us, code in [("auto", loose, 115, 0), ("cublas", loose, 115, 0),
                                              ("auto", strict, 103, 3), ("cublas", strict, 103, 0)]:
            self.gate([row(8, variant, time_us, thresholds=rules)], [row(8, variant)], exits=code)

    def test_a_slowdown_within_the_noise_passes(self):
        self.gate([row(8, time_us=110, noise=0.15)], [row(8)])
        self.gate([row(8, time_us=130, noise=0.15)], [row(8)], exits=3)

    def test_pooled_baselines_judge_a_case_by_its_spread(self):
        def pool(*times):
            return [[row(8, time_us=time_us)] for time_us in times]

        self.gate([row(8, time_us=113)], *pool(100, 101, 109))
        self.gate([row(8, time_us=113)], *pool(100, 101, 102), exits=3)
        self.gate([row(8, time_us=125)], *pool(100, 101, 109), exits=3)

    def test_error_may_not_double_above_one(self):
        for old, new, code in [(1.5, 3.1, 1), (1.5, 3.0, 0), (0.1, 0.9, 0), (0, 1.1, 1)]:
            self.gate([row(8, error=new)], [row(8, error=old)], exits=code)

    def test_a_row_that_passed_must_still_pass_and_new_or_faster_rows_never_fail(self):
        old = [row(8), row(9)]
        self.gate([row(8)], old, exits=3, says="missing")
        self.gate([row(8), unmeasured(9, "skipped")], old, exits=3, says="now skipped: because")
        self.gate([row(8), unmeasured(9, "wrong")], old, exits=1)
        self.gate([row(8), row(9, time_us=None)], old, exits=4, says="not timed")
        self.gate([row(8, time_us=10), row(9), row(10)], old)
        self.gate([row(8)], [row(8), unmeasured(9, "wrong")])

    def test_a_narrowed_run_is_judged_on_what_it_asked_for(self):
        old = [row(8), row(8, "naive"), row(9), row(9, "naive")]
        self.gate(result([row(8), row(9)], selection={"variants": ["auto"]}), old)
        self.gate(result([row(8)], selection={"variants": ["auto"]}), old, exits=3)
        self.gate(result(old[:2], selection={"cases": ["*8"]}), old)
        self.gate(result(old[:1], selection={"cases": ["*8"]}), old, exits=3)
        self.gate(result([row(8)], selection={"no_peer": True}), [row(8), row(8, "cublas")])
        self.gate(result([row(8)], selection={"variants": ["auto"]}), [row(8), row(8, "cublas")])
        self.gate(result([row(7)], selection={"keys": {"size": ["7"]}}), old, exits=4)

    def test_another_gpu_or_method_is_refused_unless_speed_ups_are_compared(self):
        old, relative = [row(8, time_us=50), row(8, "cublas")], ["--relative-to", "cublas"]
        slower_gpu = [row(8, time_us=100), row(8, "cublas", 200)]
        for new in (result(slower_gpu, device="Other GPU"), result(slower_gpu, timing="hot")):
            self.gate(new, old, exits=4, says="--relative-to")
            self.gate(new, old, flags=relative)
        self.gate([row(8, time_us=30), row(8, "cublas", 50)], old, flags=relative, exits=3, says="speed-up 1.67, was 2")
        self.gate([row(8)], [row(8)], flags=relative, exits=4)
        self.gate(slower_gpu, old, flags=["--relative-to", "cuBLAS"])

    def test_thresholds_apply_by_variant_and_device_and_must_judge_something(self):
        for rules, code in [([{"min_speedup": 1.9}], 0), ([{"min_speedup": 2.1}], 3), ([{"max_error": 1}], 1),
                            ([{"min_gflops": 15000}], 0), ([{"min_gflops": 15000, "variants": "cublas"}], 3),
                            ([{"min_gflops": 1, "variants": "naive"}], 4), ([{"min_gflops": 1, "device": "*H100*"}], 4),
                            ([{"min_gflops": 1e9, "device": "*H100*"}, {"min_gflops": 1, "device": "test*"}], 0)]:
            placed = [{**rule, "origin": str(i)} for i, rule in enumerate(rules)]
            self.gate([row(1000, thresholds=placed), row(1000, "cublas", 200, thresholds=placed)], exits=code)
        self.gate([row(8, thresholds=[{"min_speedup": 1}])], exits=4, says="its peer was not timed")

    def test_any_other_rule_that_judged_no_row_gets_a_notice(self):
        met = {"min_gflops": 0, "max_error": 8, "origin": "met"}
        for limit in ({"max_error": 1}, {"max_slowdown": "1%"}):
            for narrowing, cause in [({"device": "H100"}, "it is for H100, and the device is Test GPU"),
                                     ({"variants": "simt"}, "has a row of simt"),
                                     ({"variants": "naive"}, "were skipped")]:
                rules = [met, {**limit, **narrowing, "origin": "idle"}]
                self.gate([row(8, thresholds=rules), row(8, "naive", None, status="skipped", thresholds=rules)],
                          flags=["--json", "v.json", "--junit", "v.xml", "--md", "v.md"], says=[cause, "See 1 notice"])
                self.assertRegex(*self.load("v.json")["notices"], "at idle judged no row")
                self.assertIn(cause, self.read("v.xml"))
                self.assertIn(cause, self.read("v.md"))
        self.gate([row(8, "cublas", thresholds=[{"max_error": 1}])], says="only peers")
        self.gate([row(8, thresholds=[met, {"min_gflops": 1e9, "device": "H100"}])], says="it is for H100")
        self.assertNotIn("otice", self.gate([row(8, time_us=None, thresholds=[{"max_error": 8}])]).stdout)

    def test_a_run_that_cannot_time_the_unit_of_speed_ups_is_refused_before_it_starts(self):
        self.write("old", result([row(8), row(8, "openblas")]))
        for flags in ("--no-peer", "--timing none"):
            self.run_on_host(f"-f gemm --size 8 --variant naive --baseline old --relative-to openblas {flags}",
                             exits=4, says="would not time")
        self.assertEqual(self.files(), ["old"])

    def test_findings_come_worst_first_and_the_worst_code_wins(self):
        old = [row(size) for size in (1, 2, 3, 4)]
        new = [row(1, time_us=110), row(2, time_us=150), row(3, error=9)]
        self.gate(new, old, flags=["--json", "v.json"], exits=1)
        self.assertEqual([(found["finding"], found["case"][-1]) for found in self.load("v.json")["rows"]],
                         [("error grew", "3"), ("slower", "2"), ("slower", "1"), ("missing", "4")])
        self.gate(result(new[:2], complete=False), old, exits=4)

    def test_an_empty_incomplete_cut_off_or_edited_result_never_passes(self):
        sound = result([row(8), row(8, "cublas"), row(9)])
        text = json.dumps(sound)

        def edited(**fields):
            return {**sound, "rows": [{**sound["rows"][0], **fields}, *sound["rows"][1:]]}

        for bad, code in [(result([]), 4), ({**sound, "complete": False}, 4), ("", 2), ("{}", 2), (text[:-9], 2),
                          (text + text, 2), ({**sound, "format": 2}, 2), ({**sound, "complete": "yes"}, 2),
                          (result([row(8), row(8)]), 2), (edited(error_ratio=None), 2), (edited(error_ratio=-1), 2),
                          (edited(error_ratio="0"), 2), (edited(error_limit=1), 2), (edited(status="fine"), 2),
                          (edited(time_us=99), 2), (edited(gflops=1e6), 2), (edited(speedup=9), 2), (edited(m=7), 2),
                          (edited(samples_us=[]), 2), (edited(noise=5), 2)]:
            self.gate(bad, exits=code)
            self.gate(sound, bad, exits=code)
        self.gate({**sound, "rows": sound["rows"][:2]}, exits=2, says="written with 3 rows")

    def test_damage_outranks_what_it_causes_and_no_command_passes_or_copies_it(self):
        sound = result([row(8), row(9)])
        self.gate({**sound, "rows": sound["rows"][:1]}, sound, exits=2, says=["written with 2 rows", "missing"])
        self.tilemark("report", "0.json", exits=2, says=["gemm/f32/8x8x8", "0.json is damaged"])
        self.tilemark("compare", "0.json", "1.json", exits=2, says="0.json is damaged")
        for command in ("report 0.json", "merge 0.json", "run --device host -f gemm --size 8 --baseline 0.json"):
            self.tilemark(*command.split(), "--json", "copy.json", exits=2, says="0.json is damaged")
        self.assertEqual(self.files(), ["0.json", "1.json"])


class Compare(ProgramTest):
    def test_ratios_means_gaps_and_differences_are_all_shown(self):
        first = [row(1000, percent_of_peak=40, gflops_per_watt=70), row(2000), row(3000)]
        second = [row(1000, time_us=50), row(2000, time_us=12.5), row(4000)]
        self.write("a", result(first))
        self.write("b", result(second, device="Other GPU", timing="hot", software={"commit": "def"}))
        shown = self.tilemark("compare", "a", "b", "--json", "c.json", "--csv", "c.csv",
                              says=["timing: cold, hot", "commit: abc, def", "GFLOPS/W"]).stdout
        self.assertRegex(shown, r"gemm f32 +auto +2 +4\.00x")
        self.assertRegex(shown, r"1000x1000x1000 +auto +20000 +40000 +2\.00x +40\.0%")
        self.assertRegex(shown, r"Not in every result\n.*\n.*3000 +auto +Other GPU\n.*4000 +auto +Test GPU")
        self.assertEqual([joined.get("ratio_2") for joined in self.load("c.json")["rows"]], [2, 8, None, None])
        self.assertIn("gemm/f32/1000x1000x1000,auto,pass,pass,20000,40000,2,40,", self.read("c.csv"))

    def test_results_with_nothing_in_common_cannot_be_compared(self):
        self.tilemark("compare", self.write("a", result([row(1)])), self.write("b", result([row(2)])), exits=4)


class LargeResults(ProgramTest):
    def write_rows(self, count):
        """Line by line, since a child's peak memory starts from its parent's."""
        head, tail = json.dumps(result([], row_count=count)).split('"rows": []')
        with open(self.folder / str(count), "w", encoding="utf-8") as out:
            out.write(head + '"rows": [' + json.dumps(row(count)))
            out.writelines(",\n" + json.dumps(row(size)) for size in range(1, count))
            out.write("]" + tail)
        return str(count)

    def usage(self, *arguments):
        """CPU seconds and peak bytes, which a busy machine moves far less than it does the clock."""
        with subprocess.Popen([PROGRAM, *arguments], cwd=self.folder, stdout=subprocess.DEVNULL) as child:
            _, status, used = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        self.assertEqual(child.returncode, 0)
        return used.ru_utime + used.ru_stime, 1024 * used.ru_maxrss

    def test_time_grows_as_the_rows_do_and_no_whole_tree_is_built(self):
        few, many = self.write_rows(4000), self.write_rows(40000)
        for command, flags in (("gate", ["--baseline"]), ("compare", [])):
            small_s, small_bytes = self.usage(command, few, *flags, few)
            large_s, large_bytes = self.usage(command, many, *flags, many)
            self.assertLess(large_s, 40 * small_s)  # About 10 times, and 100 if it went as the square.
            if b"__asan_init" not in Path(PROGRAM).read_bytes():
                self.assertLess((large_bytes - small_bytes) / 36000, BYTES_PER_ROW)

    def test_layout_changes_neither_the_verdict_nor_the_place_of_a_fault(self):
        sound = result([row(8), row(9)], name="rows")
        for text in (json.dumps(sound, indent=2), json.dumps(sound, sort_keys=True),
                     json.dumps(result([row(8), row(9)], software={"rows": [row(7)]}))):
            self.tilemark("gate", self.write("r", text), says="PASSED: 2 rows")
        lines = json.dumps(result([row(8), row(9)], selection=0)).replace("}, {", "},\n{")
        self.tilemark("gate", self.write("r", lines), exits=2, says='r:1:')
        lines = lines.replace('"selection": 0', '"selection": {}')
        for old, new, cause in [('"m": 9', '"m": -9', "r:2:"), ('"m": 9', '"m": 9, "m": 9', "duplicate key"),
                                ("}]}", "},]}", "trailing comma"), ("},\n{", "}\n{", "r:2:1"),
                                ("}]}", '}], "rows": []}', "duplicate key"), ('"full"', '"\\u0000"', "NUL")]:
            self.tilemark("gate", self.write("r", lines.replace(old, new)), exits=2, says=cause)

    def test_a_fault_is_placed_in_the_rows_or_after_them_and_the_format_is_judged_first(self):
        rows_first = {"rows": None, **result([row(8), row(9, noise=-1)])}
        for made, marker, cause in [(rows_first, '"noise": -1', "rows[1].noise: expected a number"),
                                    ({**rows_first, "format": 2}, '"format": 2', "format: this release reads")]:
            lines = json.dumps(made, indent=1).splitlines()
            number, line = next((i, line) for i, line in enumerate(lines, 1) if marker in line)
            self.tilemark("gate", self.write("r", "\n".join(lines)), exits=2,
                          says=f"r:{number}:{line.index(':') + 3}: {cause}")

    def test_no_spelling_of_the_text_hides_its_rows(self):
        text = json.dumps(result([row(8), row(9)]))
        for spelled in ("\ufeff" + text, "\f" + text, text.replace('"rows"', '"\\u0072ows"'),
                        text.replace('"variant"', '"\\u0076ariant"')):
            self.tilemark("gate", self.write("r", spelled), says="PASSED: 2 rows")
        self.tilemark("gate", self.write("r", text.replace('"rows": ', '"rows": \ufeff')), exits=2, says="plain spaces")


if __name__ == "__main__":
    unittest.main()
