"""Finds a plug-in's variants in a spare process.

Importing it may crash, hang, or start CUDA or threads, none of which the process that forks the workers can afford.
"""

import importlib.util
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NoReturn

from ._arrays import FRAMEWORKS
from ._loading import describe_exception, import_file
from ._variants import Description, declared

LAUNCHER = Path(__file__).parents[1] / "tilemark_launcher.py"
MOST_MESSAGE = 600


class Refusal(Exception):
    """Why a file cannot be a plug-in."""


def import_and_describe(path: Path) -> dict[str, Any]:
    try:
        import_file(path)
        for package in {FRAMEWORKS[each.description.arrays].package for each in declared}:
            if not importlib.util.find_spec(package):
                raise ModuleNotFoundError(f"No module named '{package}', which its `arrays` need")
    except BaseException as error:
        advice = f" (this is {sys.executable}; --python names another)" if isinstance(error, ImportError) else ""
        return {"refusal": describe_exception(error, path, MOST_MESSAGE) + advice}
    if not declared:
        return {"refusal": 'has no variants; declare one with @tilemark.variant("NAME")'}
    return {"variants": [each.description for each in declared]}


def write_listing(path: str, timeout_s: float, descriptor: int) -> NoReturn:
    """The spare process's life. It does not wait for threads that the plug-in may have started."""
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, timeout_s)
    with open(descriptor, "w", encoding="ascii") as listing:
        json.dump(import_and_describe(Path(path)), listing)
    os._exit(0)


def list_variants(path: Path, timeout_s: float) -> list[Description]:
    with tempfile.TemporaryFile() as listing:
        descriptor = listing.fileno()
        # Standard input may hold a config, and standard output a result.
        ending = subprocess.call([sys.executable, "-u", LAUNCHER, "--list", path, str(timeout_s), str(descriptor)],
                                 stdin=subprocess.DEVNULL, stdout=sys.stderr, pass_fds=[descriptor])
        listing.seek(0)
        text = listing.read()
    if ending == -signal.SIGALRM:
        raise Refusal(f"was still loading after the --compile-timeout of {timeout_s:g} s")
    if ending < 0:
        raise Refusal(f"crashed while loading ({signal.strsignal(-ending)})")
    if ending or not text:
        raise Refusal(f"exited with status {ending} while loading")
    found = json.loads(text)
    if "refusal" in found:
        raise Refusal(found["refusal"])
    return [Description(*members) for members in found["variants"]]
