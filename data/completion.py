"""Prints the bash completion: the template, with the program's tables in place of its TABLES line.

Usage: completion.py TEMPLATE TABLES
"""
import json
import re
import shlex
import sys
from pathlib import Path

# By what --help calls an operand or a flag's value.
FILE_ENDINGS = {"CONFIG": ".json", "RESULT": ".json", "FILE.so": ".so", "FILE": ""}


def words_for(name, argument, tables):
    if "|" in argument:
        return re.sub(r"\[.*?\]", "", argument).split("|")
    if name in ("--variant", "--require") or argument == "VARIANT":
        return tables["variants"]
    if name == "--chart":
        return sorted({chart.partition("/")[0] for chart in tables["charts"]})
    return tables["configs"] if argument == "CONFIG" else []


def assignments(tables):
    arguments = {}
    for command in tables["commands"]:
        taken = [flag["name"] for flag in tables["flags"] if flag["groups"] & command["groups"]]
        yield "flags", command["name"], " ".join(taken)
        arguments[command["name"]] = re.match(r"\[?(\w*)", command["operands"])[1]
    for flag in tables["flags"]:
        arguments.update({name: flag["argument"] for name in [flag["name"], *flag.get("aliases", [])]})
    canonical = {alias: flag["name"] for flag in tables["flags"] for alias in flag.get("aliases", [])}
    for name, argument in arguments.items():
        if argument:
            yield "words", name, " ".join(words_for(canonical.get(name, name), argument, tables))
        if argument in FILE_ENDINGS:
            yield "endings", name, FILE_ENDINGS[argument]


def main(template, tables):
    tables = json.loads(Path(tables).read_text())
    lines = [f"    {array}[{name}]={shlex.quote(text)}\n" for array, name, text in assignments(tables)]
    sys.stdout.write(Path(template).read_text().replace("    # TABLES\n", "".join(lines)))


if __name__ == "__main__":
    main(*sys.argv[1:])
