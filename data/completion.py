"""Prints the bash completion: the template, with the program's tables in place of its TABLES line.

Usage: completion.py TEMPLATE TABLES
"""
import json
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# By what --help calls an operand or a flag's value.
FILE_ENDINGS = {"CONFIG": ".json", "RESULT": ".json", "PLUGIN": ".so .py", "FILE": ""}


def words_for(name: str, argument: str, tables: Any) -> list[str]:
    if "|" in argument:
        return re.sub(r"\[.*?\]", "", argument).split("|")
    if name in ("--variant", "--require") or argument == "VARIANT":
        return list(tables["variants"])
    if name == "--chart":
        return sorted({chart.partition("/")[0] for chart in tables["charts"]})
    return tables["configs"] if argument == "CONFIG" else []


def assignments(tables: Any) -> Iterator[tuple[str, str, str]]:
    arguments = {}
    for command in tables["commands"]:
        taken = [flag["name"] for flag in tables["flags"] if flag["groups"] & command["groups"]]
        yield "flags", command["name"], " ".join(taken)
        arguments[command["name"]] = re.split(r"\W", command["operands"].removeprefix("["))[0]
    for flag in tables["flags"]:
        arguments.update(dict.fromkeys([flag["name"], *flag.get("aliases", [])], flag["argument"]))
    canonical = {alias: flag["name"] for flag in tables["flags"] for alias in flag.get("aliases", [])}
    for name, argument in arguments.items():
        if argument:
            yield "words", name, " ".join(words_for(canonical.get(name, name), argument, tables))
        if argument in FILE_ENDINGS:
            yield "endings", name, FILE_ENDINGS[argument]


def main(template: str, tables_file: str) -> None:
    tables = json.loads(Path(tables_file).read_text())
    lines = [f"    {array}[{name}]={shlex.quote(text)}\n" for array, name, text in assignments(tables)]
    sys.stdout.write(Path(template).read_text().replace("    # TABLES\n", "".join(lines)))


if __name__ == "__main__":
    main(*sys.argv[1:])
