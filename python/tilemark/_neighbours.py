"""Keeps apart the modules that plug-ins import from their own folders, and from those that they add to `sys.path`.

Two checkouts of a project have modules of the same names, and Python would give the second those of the first.
"""

import os
import sys
from pathlib import Path
from types import ModuleType

PACKAGE_FOLDERS = {"site-packages", "dist-packages"}


def lies_in(module: ModuleType, folders: set[str]) -> bool:
    """Whether a top-level module or package was found in one of the folders."""
    attributes = getattr(module, "__dict__", {})
    places = attributes.get("__path__") or [attributes.get("__file__")]
    return any(isinstance(place, str) and os.path.dirname(os.path.abspath(place)) in folders for place in places)


class Neighbourhood:
    """What the plug-ins in one folder have added to the search path, and the modules that came from there."""

    def __init__(self, folder: Path) -> None:
        self.search_path = [str(folder)]
        self.modules: dict[str, ModuleType] = {}
        self.shared_path: list[str] = []
        self.module_count = 0

    def enter(self) -> None:
        self.shared_path = sys.path[:]
        sys.path[:0] = self.search_path
        sys.modules.update(self.modules)
        self.module_count = len(sys.modules)

    def leave(self) -> None:
        self.search_path = [entry for entry in dict.fromkeys(sys.path) if entry in self.search_path or not (
            entry in self.shared_path or PACKAGE_FOLDERS & set(Path(entry).parts))]
        sys.path[:] = self.shared_path + [entry for entry in sys.path
                                          if entry not in self.search_path and entry not in self.shared_path]
        # Builds take turns thousands of times, and a framework has thousands of modules.
        if len(sys.modules) != self.module_count:
            folders = set(map(os.path.abspath, self.search_path))
            loaded = dict(sys.modules)
            tops = {name for name, module in loaded.items()
                    if "." not in name and name != __package__ and lies_in(module, folders)}
            self.modules = {name: module for name, module in loaded.items() if name.partition(".")[0] in tops}
        for name in self.modules:
            sys.modules.pop(name, None)


class Neighbours:
    """Only the neighbourhood that was entered last is on the search path and in `sys.modules`."""

    def __init__(self) -> None:
        self.current: Neighbourhood | None = None
        self.known: dict[Path, Neighbourhood] = {}

    def enter(self, folder: Path) -> None:
        wanted = self.known.get(folder) or self.known.setdefault(folder, Neighbourhood(folder))
        if wanted is not self.current:
            if self.current:
                self.current.leave()
            wanted.enter()
            self.current = wanted


neighbours = Neighbours()
