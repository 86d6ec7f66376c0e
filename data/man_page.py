"""Prints the man page.

Usage: man_page.py TEMPLATE TABLES VERSION
"""
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from string import Template
from typing import Any


def roff(text: str) -> str:
    """Text that roff prints as it is, with hyphens that can be pasted into a shell."""
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")


def term(bold: str, italic: str) -> str:
    return f"\\fB{roff(bold)}\\fR" + (f" \\fI{roff(italic)}\\fR" if italic else "")


def entry(bold: str, italic: str, meaning: str) -> str:
    return f".TP\n{term(bold, italic)}\n{roff(meaning)}"


def options(tables: Any) -> Iterator[str]:
    """A heading for each section of --help, and under it each run of flags that the same commands take."""
    for section in tables["sections"]:
        yield f".SS {roff(section['name'])}"
        previous = None
        for flag in tables["flags"]:
            if not flag["groups"] & section["groups"]:
                continue
            takers = ", ".join(c["name"] for c in tables["commands"] if c["groups"] & flag["groups"])
            if takers != previous:
                yield f".PP\nFor {takers}:"
            previous = takers
            yield entry(", ".join([flag["name"], *flag.get("aliases", [])]), flag["argument"], flag["help"])


def main(template: str, tables_file: str, version: str) -> None:
    tables = json.loads(Path(tables_file).read_text())
    commands = tables["commands"]
    parts = {
        "version": [version],
        "synopsis": [term(f"tilemark {c['name']}", f"[FLAGS] {c['operands']}".strip()) + "\n.br" for c in commands],
        "commands": [entry(c["name"], c["operands"], c["help"]) for c in commands],
        "options": list(options(tables)),
        "configs": [roff(", ".join(tables["configs"]))],
        "exit_codes": [entry(str(code), "", meaning) for code, meaning in enumerate(tables["exit_codes"])],
    }
    page = Path(template).read_text().partition("\n")[2]
    sys.stdout.write(Template(page).substitute({name: "\n".join(lines) for name, lines in parts.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
