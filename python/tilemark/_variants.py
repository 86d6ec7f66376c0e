"""The decorator, which checks a declaration and makes a variant of each combination in its sweep."""

import inspect
import itertools
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypeVar

from ._arrays import FRAMEWORKS
from ._formats import ONLY_IN_TORCH, PRECISIONS
from ._parameters import PARAMETERS
from ._problem import OPS

Function = TypeVar("Function", bound=Callable[..., Any])


class Decline(Exception):
    """Raised by a variant for a case that it does not take. The row is skipped, with the message as its reason."""


class Description(NamedTuple):
    """All that can be known of a variant without importing its file. It passes through JSON."""

    name: str
    op: str
    arrays: str
    precisions: list[str]
    parameters: list[str]  # Those of PARAMETERS that its function names.
    summary: str


class Variant(NamedTuple):
    description: Description
    function: Callable[..., Any]
    setting: dict[str, Any]  # Its values in the sweep.


declared: list[Variant] = []


def check_word(what: str, word: object, known: Collection[str]) -> None:
    if not isinstance(word, str) or word not in known:
        raise ValueError(f"{what} cannot be {word!r}, only {', '.join(known)}")


def checked_precisions(given: str | Iterable[str], arrays: str) -> list[str]:
    names = [given] if isinstance(given, str) else list(given)
    if not names:
        raise ValueError("precisions is empty")
    usable = [name for name in PRECISIONS if arrays.startswith("torch") or name not in ONLY_IN_TORCH]
    for name in names:
        check_word(f"a precision of {arrays} arrays", name, usable)
    return names


def settings_of(sweep: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    if not isinstance(sweep, Mapping):
        raise TypeError('sweep must give a list for each parameter, as in {"block": [64, 128]}')
    axes = []
    for key, values in sweep.items():
        if key in PARAMETERS:
            raise ValueError(f"`{key}` comes from the case, so it cannot be swept")
        axes.append([] if isinstance(values, str) or not isinstance(values, Iterable) else list(values))
        if not axes[-1]:
            raise ValueError(f"the sweep needs a list of values for `{key}`, and has {values!r}")
    return [dict(zip(sweep, values, strict=True)) for values in itertools.product(*axes)]


def label(value: Any) -> str:
    """A value as part of a name, which must be the same in every run and easy to type."""
    if isinstance(value, tuple | list):
        return "x".join(map(label, value))
    text = str(getattr(value, "__name__", value))
    if " at 0x" in text:
        raise ValueError(f"the sweep's value {text} has no lasting name; sweep over names for such values")
    return re.sub(r"[^\w.+-]+", "_", text).strip("_")


def named_parameters(function: Callable[..., Any], op: str, swept: Collection[str]) -> list[str]:
    """The first two parameters are A and B, whatever they are called. The others go by name."""
    try:
        signature = inspect.signature(function)
    except ValueError:
        raise TypeError(f"the parameters of {function!r} are not known; call it from a function") from None
    known = [name for name, parameter in PARAMETERS.items() if op in parameter.ops]
    named = [name for name in list(signature.parameters)[2:] if name in known]
    try:
        signature.bind(None, None, **dict.fromkeys([*named, *swept]))
    except TypeError as error:
        raise TypeError(f"{error}. A {op} function is given a and b, and then by name the keys of its sweep and "
                        f"any of: {', '.join(known)}") from None
    if "beta" in named and "c" not in named:
        raise TypeError("a function that takes `beta` must take `c` too")
    return named


def variant(
    name: str,
    *,
    op: Literal["gemm", "trsm"] = "gemm",
    precisions: str | Iterable[str] = "f32",
    arrays: Literal["torch", "cupy", "numpy", "torch-cpu"] = "torch",
    sweep: Mapping[str, Iterable[Any]] | None = None,
) -> Callable[[Function], Function]:
    """Declares a function as a variant, and leaves the function as it is.

    The function takes `a` and `b`, and returns the result or writes it into a parameter `c`. Further parameters, such
    as `alpha`, `beta`, `bias`, `batch` or `problem`, bring it the cases that need them.

    `arrays` is "torch" or "cupy" on a GPU, and "numpy" or "torch-cpu" on the host. `sweep` has a list of values for
    each of the function's own parameters. Every combination is a variant, with a name such as `mine.block=64`.
    """
    if not isinstance(name, str) or not name or not name.isprintable():
        raise TypeError('a variant needs a name, as in @tilemark.variant("mine")')
    check_word("op", op, OPS)
    check_word("arrays", arrays, FRAMEWORKS)
    formats = checked_precisions(precisions, arrays)
    settings = settings_of({} if sweep is None else sweep)

    def declare(function: Function) -> Function:
        named = named_parameters(function, op, settings[0])
        summary = (inspect.getdoc(function) or f"A Python function on {arrays} arrays").partition("\n")[0]
        for setting in settings:
            full_name = ".".join([name, *(f"{key}={label(value)}" for key, value in setting.items())])
            declared.append(Variant(Description(full_name, op, arrays, formats, named, summary), function, setting))
        return function

    return declare
