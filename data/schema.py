"""Prints the JSON Schema of a config.

Usage: schema.py TABLES

The reader takes keys and words in any letter case, with spaces, hyphens and underscores anywhere. So each stands here
twice: as it is documented, for editors to offer, and as a pattern of all its spellings.
"""
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

LARGEST_WHOLE = 2**31 - 1

# ---- The grammar of values in quotes, as in harness/config/values.c ----

GAP = "[ \\t]*"
UNSIGNED = f"{GAP}(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
SIGN = f"{GAP}[-+]"
PLUS = f"(?:{GAP}\\+)?"
BLOCK_SIZE = f"{GAP}[bB][lL][oO][cC][kK]_?[sS][iI][zZ][eE]"
IMAGINARY = f"(?:{UNSIGNED})?{GAP}[iIjJ]"
COMPLEX = f"(?:{SIGN})?(?:{UNSIGNED}(?:{SIGN}{IMAGINARY})?|{IMAGINARY}(?:{SIGN}{UNSIGNED})?)"


def expression(factor: str = f"(?:{UNSIGNED}|{BLOCK_SIZE})") -> str:
    product = f"{factor}(?:{GAP}\\*{factor})*"
    # It may start with a minus only if something is then added.
    return f"(?:{PLUS}|{GAP}-(?=[^:xX]*\\+)){product}(?:{SIGN}{product})*{GAP}"


def with_range(size: str) -> str:
    return f"{size}(?::{size}:(?:{GAP}\\*)?{size})?"


def spellings(*words: str) -> str:
    def letters(word: str) -> list[str]:
        return [f"[{c.lower()}{c.upper()}]" if c.isalpha() else re.escape(c) for c in word if c not in " _-"]

    return "[ _-]*(?:" + "|".join("[ _-]*".join(letters(word)) for word in words) + ")[ _-]*"


# ---- Parts of a schema ----


def ref(name: str) -> Json:
    return {"$ref": f"#/definitions/{name}"}


def text(pattern: str) -> Json:
    return {"type": "string", "pattern": f"^(?:{pattern}){GAP}$"}


def one_or_list(item: Json) -> Json:
    return {"if": {"type": "array"}, "then": {"items": item, "minItems": 1}, "else": item}


def number_or_text(number: Json, pattern: str) -> Json:
    return {"if": {"type": "string"}, "then": text(pattern), "else": number}


def whole(least: int, pattern: str) -> Json:
    return number_or_text({"type": "integer", "minimum": least, "maximum": LARGEST_WHOLE}, pattern)


def word(words: list[Any], pattern: str) -> Json:
    return {"anyOf": [{"enum": words}, text(pattern)]}


def member(name: str, schema: Json) -> Json:
    return {"patternProperties": {f"^{spellings(name)}$": schema}}


def lacks(*names: str) -> Json:
    return {"propertyNames": {"not": {"pattern": f"^{spellings(*names)}$"}}}


def has(*names: str) -> Json:
    """An object with at least one of the keys."""
    return {"description": "needs " + " or ".join(names), "not": lacks(*names)}


def closed_object(members: Json) -> Json:
    members = {**members, "description": {"description": "free text"}}
    return {"type": "object", "properties": members, "additionalProperties": False,
            "patternProperties": {f"^(?!{re.escape(name)}$){spellings(name)}$": schema
                                  for name, schema in members.items()}}


# ---- Cases ----


def shapes(fewest: int, most: int) -> Json:
    size = whole(0, expression())
    as_list = {"type": "array", "items": size, "minItems": fewest, "maxItems": most}
    as_text = text(f"{expression()}(?:[xX]{expression()}){{{fewest - 1},{most - 1}}}")
    # A list that starts with a number is one shape.
    return {"if": {"type": "array", "items": [{"type": "number"}], "minItems": 1},
            "then": as_list, "else": one_or_list({"anyOf": [as_list, as_text]})}


def key_schema(key: Json) -> Json:
    if key["kind"] == "shape":
        return shapes(2, 3)
    if key["kind"] == "word":
        truths = [False, True, 0, 1] if "true" in key["words"] else []
        return one_or_list(word([*truths, *key["words"]], spellings(*key["words"], *key.get("synonyms", []))))
    if key["kind"] == "scalar":
        return one_or_list(number_or_text({"type": "number"}, COMPLEX))
    size = expression(UNSIGNED) if key["name"] == "block_size" else expression()
    return one_or_list(whole(key["least"], with_range(size)))


def shorthand_rules(keys: list[Json]) -> Iterator[Json]:
    """One object may not set the same thing twice."""
    for key in keys:
        parts = key.get("stands_for")
        if parts:
            rivals = [other["name"] for other in keys if other is not key and other.get("stands_for") == parts]
            yield {"if": has(key["name"]), "then": lacks(*parts, *rivals)}


def op_among(*operations: str) -> Json:
    return {**has("op"), **member("op", one_or_list(text(spellings(*operations))))}


def operation_rules(keys: list[Json], operations: list[str]) -> Iterator[Json]:
    """An entry that names one operation may only hold the keys of that operation."""
    for operation in operations:
        foreign = [key["name"] for key in keys if operation not in key["operations"]]
        sizes = 2 if "k" in foreign else 3
        yield {"if": op_among(operation),
               "then": {**lacks(*foreign), **member("shapes", shapes(sizes, sizes))}}


def defaults_with(*names: str) -> Json:
    return {**has("defaults"), **member("defaults", has(*names))}


def in_defaults_or_every_entry(*names: str) -> Json:
    return {"if": defaults_with(*names), "else": member("cases", one_or_list(has(*names)))}


def k_where_it_is_needed(keys: list[Json]) -> Json:
    names = ("k", "size", "shapes", "cover")
    operations = next(key["operations"] for key in keys if key["name"] == "k")
    return {"if": defaults_with(*names),
            "else": member("cases", one_or_list({"if": op_among(*operations), "then": has(*names)}))}


# ---- The rest of a config ----

NOT_NEGATIVE = number_or_text({"type": "number", "minimum": 0}, PLUS + UNSIGNED)
LIMITS = {
    "min_gflops": {"description": "fail a row that runs at fewer GFLOPS", **NOT_NEGATIVE},
    "min_speedup": {"description": "fail a row whose speed-up over the peer is lower", **NOT_NEGATIVE},
    "min_loop_speedup": {"description": "fail a row whose speed-up in a loop of calls is lower", **NOT_NEGATIVE},
    "max_host_us": {"description": "fail a row whose call takes the host more microseconds", **NOT_NEGATIVE},
    "max_error": {"description": "fail a row whose test ratio is higher", **NOT_NEGATIVE},
    "max_slowdown": {"description": 'fail a row that is slower than its baseline or namesake by more, as in "5%"',
                     **text(f"{PLUS}{UNSIGNED}{GAP}%")},
}
TIMINGS = ("cold", "hot", "sustained", "none")
DEVICE = word(["auto", "cuda", "host"], f"{spellings('auto', 'host')}|{spellings('cuda')}(?::{PLUS}{UNSIGNED})?")


def schema(tables: Json) -> Json:
    keys = tables["keys"]
    operations = next(key["words"] for key in keys if key["name"] == "op")
    definitions = {key["name"]: {"description": key["help"], **key_schema(key)} for key in keys}
    definitions["variants"] = {"description": "globs on the names of variants",
                               **one_or_list({"type": "string", "examples": tables["variants"]})}
    definitions["thresholds"] = {"description": "a rule or a list of rules",
                                 "if": {"type": "array"}, "then": {"items": ref("rule")}, "else": ref("rule")}
    definitions["cover"] = {"description": "fill the unset keys, with every combination of this many",
                            **number_or_text({"enum": [1, 2, 3]}, f"{PLUS}{GAP}[123]")}
    definitions["case_keys"] = {**closed_object({name: ref(name) for name in definitions}),
                                "allOf": list(shorthand_rules(keys))}
    definitions["entry"] = {"allOf": [ref("case_keys"), *operation_rules(keys, operations)]}
    narrowing = {"variants": ref("variants"),
                 "device": {"description": "globs on the device's name", **one_or_list({"type": "string"})}}
    definitions["rule"] = {**closed_object({**LIMITS, **narrowing}), "allOf": [has(*LIMITS)]}
    top = closed_object({
        "$schema": {"description": "where editors find this schema"},
        "name": {"description": "the suite's name in reports"},
        "cases": one_or_list(ref("entry")),
        "defaults": ref("case_keys"),
        "variants": ref("variants"),
        "require": ref("variants"),
        "device": DEVICE,
        "timing": word(list(TIMINGS), spellings(*TIMINGS)),
    })
    needs = [has("cases"), in_defaults_or_every_entry("op"), k_where_it_is_needed(keys),
             *(in_defaults_or_every_entry(size, "size", "shapes", "cover") for size in "mn")]
    return {"$schema": "http://json-schema.org/draft-07/schema#", "title": "tilemark config", **top, "allOf": needs,
            "definitions": definitions}


if __name__ == "__main__":
    print(json.dumps(schema(json.loads(Path(sys.argv[1]).read_text())), indent=1))
