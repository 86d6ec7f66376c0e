"""Imports a plug-in's file, and puts an exception from it into one line."""

import sys
import traceback
from pathlib import Path
from types import ModuleType

from ._neighbours import PACKAGE_FOLDERS, neighbours


def import_file(path: Path) -> None:
    """Runs it as `python FILE` would, but for its `__name__`. It is compiled afresh, and leaves no cache."""
    neighbours.enter(path.parent)
    name = path.stem
    while name in sys.modules or name in sys.stdlib_module_names:
        name += "_"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    sys.argv = [str(path)]
    exec(compile(path.read_bytes(), path, "exec"), vars(module))


def is_users(file: Path, plugin: Path) -> bool:
    """Whether it is the plug-in, or lies in or under its folder and is not part of a Python there."""
    libraries = (Path(__file__).parent, Path(traceback.__file__).parent)
    return file.is_relative_to(plugin.parent) and not (
        PACKAGE_FOLDERS & set(file.relative_to(plugin.parent).parts) or any(map(file.is_relative_to, libraries)))


def shortened(text: str, most: int) -> str:
    """On one line. A compiler's message has its cause at the end, so the middle goes."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[:most // 2 - 3]} ... {text[-(most // 2 - 2):]}"


def describe_exception(error: BaseException, plugin: Path, most_message: int) -> str:
    """Its type and message, and the last line of the user's own on the way to it."""
    summary = traceback.TracebackException.from_exception(error)
    places = [(frame.filename, frame.lineno, frame.line) for frame in summary.stack
              if is_users(Path(frame.filename), plugin)]
    message = str(summary)
    if isinstance(error, SyntaxError) and error.filename:
        places, message = [(error.filename, error.lineno, error.text)], error.msg
    text = shortened(f"{type(error).__name__}: {message}".removesuffix(": "), most_message)
    if not places:
        return text
    file, number, line = places[-1]
    return f"{text}; at {Path(file).name}:{number}: {shortened(line or '', 80)}"
