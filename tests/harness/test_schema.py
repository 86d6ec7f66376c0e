"""The JSON Schema and the config reader accept the same configs, and refuse the same.

Usage: test_schema.py SCHEMA
"""

import json
import re
import sys
import unittest
from pathlib import Path

from support import FIXTURES, ProgramTest

try:
    import jsonschema
except ImportError:
    print("needs Python's jsonschema")
    sys.exit(77)

SCHEMA = json.loads(Path(sys.argv.pop(1)).read_text())
DEFINITIONS = SCHEMA["definitions"]
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
GEMM = {"op": "gemm", "m": 8, "n": 8, "k": 8}


def entry(**keys):
    return {"cases": [{**GEMM, **keys}]}


def sized(op, **keys):
    return {"cases": [{"op": op, **keys}]}


def top(**keys):
    return {**entry(), **keys}


def rule(value):
    return entry(thresholds=value)


GOOD = [
    top(**{"$schema": "config.schema.json"}), top(name="n", description="d", require="naive", variants=["naive"]),
    *(top(device=name) for name in ("auto", "cuda", "cuda:3", "HOST")),
    top(timing="Hot"), sized("gemm", cover=1), {"defaults": {"cover": "2"}, "cases": [{"op": "trsm", "m": 4}]},
    {"cases": GEMM}, {"defaults": GEMM, "cases": [{}]}, {"Cases": [{"OP": "GEMM", "Size": 8, "Offset-A": 1}]},
    {"defaults": {"k": 4, "beta": 1}, "cases": [{"op": "trsm", "size": 8}]},
    {"defaults": {"size": 4}, "cases": [{"op": "gemm", "k": 8}]},
    *(entry(m=size) for size in (0, 8.0, "8", "1e2", " 4 * block_size - 1 ", "-1+BlockSize", "8:32:8", "8:32:*2",
                                 [1, "2:4:1"], 2**31 - 1)),
    *(entry(precision="c32", alpha=value) for value in (-0.5, "0.5", "1-2i", "-i", "2j + 1", [1, "i"])),
    entry(transa="Conjugate-Transpose", layout="row major", precision=["double", "FP16"]),
    *(sized("gemm", shapes=shapes) for shapes in ([1, 2, 3], [[1, 2, "block_size"]], "1x2x3", ["1X2X3", [4, 5, 6]])),
    sized("trsm", shapes=[[1, 2], "3x4"], side="left"), sized(["gemm", "trsm"], shapes=[1, 2, 3], side="R", beta=1),
    *map(rule, ([], {"max_error": 0}, {"Max Error": "8"}, [{"max_slowdown": "7.5 %", "device": ["*H100*"]}],
                {"max_host_us": 20}, {"Min Loop Speedup": "1.5"},
                {"min_gflops": 1, "min_speedup": 1, "variants": "*", "description": ""})),
]

BAD = [
    top(timing="warm"), entry(cover=0), entry(cover="4"), entry(cover=1.5), entry(cover=True),
    [], {}, {"cases": []}, {"cases": [1]}, top(size=8), top(thresholds={"max_error": 1}), top(nmae="x"),
    top(defaults=[]), top(defaults={"require": "naive"}), top(variants=[]), top(variants=[1]), top(require=None),
    *(top(device=name) for name in ("gpu", "host:1", "cuda:-1", ["cuda"], 0)),
    {"cases": [{"size": 8}]}, {"cases": [GEMM, {"size": 8}]}, sized("gemm"), sized("trsm", m=8),
    sized("gemm", m=8, n=8),
    sized("syrk", size=8), sized("trsm", size=8, beta=1), sized("trsm", m=1, n=1, k=1), entry(side="L"),
    entry(tranza="T"), entry(**{"$schema": ""}), entry(size=8), entry(pad=1, lda=9),
    sized("gemm", size=1, shapes="1x1x1"),
    *(entry(m=size) for size in (-1, 1.5, 2**31, True, None, [], [[1]], {}, "", "-1", "big", "8:32", "1,024", "8*")),
    entry(batch=0), entry(block_size=0), entry(block_size="block_size"),
    *(entry(precision="c32", alpha=value) for value in ("one", "1+2", "i+i", None, [])),
    entry(transa="X"), entry(transa=True), entry(precision="f8"), entry(layout=[]), entry(transa="lower"),
    *(sized("gemm", shapes=shapes) for shapes in ([], 8, [1], [1, 2], [[1, 2, 3, 4]], "1x2", [[1, 2, -3]],
                                                  [[1, 2, "1:2:1"]])),
    sized("trsm", shapes=[[1, 2, 3]]),
    *map(rule, ({}, 8, {"variants": "*"}, {"max_error": -1}, {"max_error": [1]}, {"max_slowdown": 5},
                {"max_slowdown": "5"}, {"max_slowdown": "-5%"}, {"max_eror": 1}, {"max_error": 1, "device": 1})),
]

# What takes arithmetic, or the list of variants with its plug-ins, is beyond a schema.
FOR_THE_READER_ALONE = [entry(lda=4), entry(m="32:8:8"), entry(m="1-2"), entry(alpha="i"), entry(variants="nothing")]


class Schema(ProgramTest):
    def check(self, config, valid, read):
        with self.subTest(json.dumps(config)[:200]):
            self.assertEqual(VALIDATOR.is_valid(config), valid)
            self.tilemark("run", self.write("c.json", config), "--dry-run", "--device", "cuda", exits=0 if read else 2)

    def listed_by_the_reader(self, config):
        said = self.tilemark("run", self.write("c.json", config), exits=2).stderr
        return set(said.partition("choose from ")[2].strip().split(", "))

    def test_it_is_a_schema(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)

    def test_both_accept_the_shipped_configs_and_the_good_samples(self):
        shipped = list(FIXTURES.parents[2].glob("configs/*.json"))
        self.assertGreater(len(shipped), 10)
        for config in [json.loads(path.read_text()) for path in [*shipped, FIXTURES / "config.json"]] + GOOD:
            self.check(config, valid=True, read=True)

    def test_both_refuse_the_bad_samples(self):
        for config in BAD:
            self.check(config, valid=False, read=False)

    def test_the_reader_refuses_what_a_schema_cannot_see(self):
        for config in FOR_THE_READER_ALONE:
            self.check(config, valid=True, read=False)

    def test_both_know_the_same_keys(self):
        self.assertEqual(self.listed_by_the_reader(top(zzzzzzzz=1)), set(SCHEMA["properties"]))
        self.assertEqual(self.listed_by_the_reader(rule({"zzzzzzzz": 1})), set(DEFINITIONS["rule"]["properties"]))
        section = self.tilemark("run", "--help").stdout.split("\n\n")[1]
        flags = {name.replace("-", "_") for name in re.findall(r"^  --?(\S+)", section, re.M)}
        self.assertEqual(flags | {"variants", "cover", "description"}, set(DEFINITIONS["case_keys"]["properties"]))

    def test_both_know_the_same_words(self):
        words = {key: choice["else"]["anyOf"][0]["enum"] for key, choice in DEFINITIONS.items()
                 if "anyOf" in choice.get("else", {})}
        self.assertIn("precision", words)
        for key, known in words.items():
            defaults = {"op": "gemm", "size": 8}
            # A cover leaves out the precisions that a word does not suit.
            cover = {"cover": 1} if key in ("output", "scale") else {}
            self.check({"defaults": {**defaults, key: known}, "cases": [cover]}, valid=True, read=True)
            self.assertEqual(self.listed_by_the_reader({"defaults": {**defaults, key: "zzzzzzzz"}, "cases": [{}]}),
                             {word for word in known if isinstance(word, str)})


if __name__ == "__main__":
    unittest.main()
