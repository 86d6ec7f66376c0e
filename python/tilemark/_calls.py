"""One variant's calls in a worker: its arguments, and what it returns."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import _abi
from ._arrays import FRAMEWORKS, Arrays
from ._loading import import_file
from ._neighbours import neighbours
from ._parameters import arguments_for
from ._problem import read_problem
from ._variants import Description, Variant, declared
from ._views import View, operand_views


class WrongResult(Exception):
    """A function returned something that is not a finished array like the output."""


declared_in_folder: dict[Path, list[Variant]] = {}


@functools.cache
def variants_in(path: Path) -> list[Variant] | BaseException:
    """A file is tried once in each worker.

    Another build has variants of the same names, so its own come first. Those of its folder follow, since a neighbour
    declares its variants only for the first plug-in that imports it.
    """
    first = len(declared)
    try:
        import_file(path)
    except BaseException as error:
        return error
    declared_in_folder[path.parent] = declared[first:] + declared_in_folder.get(path.parent, [])
    return declared_in_folder[path.parent]


@functools.cache
def open_framework(arrays: str, stream: int | None, ordinal: int) -> Arrays:
    return FRAMEWORKS[arrays].open(stream, ordinal)


def type_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")


class Caller:
    # `prepare` sets these.
    framework: Arrays
    call: Callable[[], Any]
    output: View
    output_array: Any

    def __init__(self, path: Path, description: Description) -> None:
        self.path, self.folder, self.description = path, path.parent, description
        self.result: Any = None

    @functools.cached_property
    def variant(self) -> Variant:
        found = variants_in(self.path)
        if isinstance(found, BaseException):
            raise found
        for each in found:
            if each.description[:3] == self.description[:3]:
                return each
        raise LookupError(f"{self.path.name} did not declare this variant when it was imported again")

    def prepare(self, call: _abi.Call, ordinal: int) -> None:
        neighbours.enter(self.folder)
        variant, self.result = self.variant, None
        self.framework = open_framework(self.description.arrays, call.stream, ordinal)
        self.framework.use_stream()
        self.framework.make_room()
        problem = read_problem(call.problem[0])
        views = operand_views(problem, call.problem[0])
        arrays = {name: self.framework.wrap(view) for name, view in views.items()}
        self.call = functools.partial(variant.function, arrays["a"], arrays["b"], **variant.setting,
                                      **arguments_for(self.description.parameters, problem, arrays))
        # An array of its own, which the function cannot reshape.
        self.output = views["c" if problem.op == "gemm" else "b"]
        self.output_array = self.framework.wrap(self.output)

    def run(self) -> None:
        # The last result goes first, so that the allocator can use its memory again.
        self.result = None
        neighbours.enter(self.folder)
        self.result = self.call()

    def collect(self) -> None:
        self.framework.use_stream()
        if self.result_needs_copying():
            self.framework.copy(self.output_array, self.result)
            self.result = None
            self.framework.spoil_free_block(self.output_array)

    def result_needs_copying(self) -> bool:
        """Or raises WrongResult."""
        framework, result, output = self.framework, self.result, self.output_array
        has_c, wanted = "c" in self.description.parameters, framework.array_type
        # A function that has `c` may well end with a launch, and return whatever that does.
        if (has_c and not issubclass(type(result), wanted)) or (self.description.op == "trsm" and result is None):
            return False
        if result is None:
            raise WrongResult("returned None; return the product, or write it into a parameter named `c`")
        if type(result) is not wanted:
            why = ": a subclass could do its work after the timed call" if issubclass(type(result), wanted) else ""
            raise WrongResult(f"returned a {type_name(type(result))}, and not a plain {type_name(wanted)}{why}")
        if framework.place(result) != framework.place(output):
            raise WrongResult(f"returned an array on {framework.place(result)}, and not on {framework.place(output)}")
        if has_c and framework.address(result) == framework.address(output):
            return False
        if tuple(result.shape) != self.output.shape:
            raise WrongResult(f"returned the shape {tuple(result.shape)}, and not {self.output.shape}")
        if result.dtype != output.dtype:
            raise WrongResult(f"returned elements of {result.dtype}, and not of {output.dtype}")
        return True
