"""The table of parameters that a function can name: what each is given, and which cases need it."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from ._formats import COMPLEX, FORMATS, FP8
from ._problem import OPS, Problem

GEMM, TRSM = OPS[:1], OPS[1:]


class Parameter(NamedTuple):
    ops: tuple[str, ...]
    value: Callable[[Problem], Any] | None  # None for an array.
    is_needed: Callable[[Problem], bool] = lambda _: False
    needed_for: str = ""
    is_in_problem: bool = False  # A function that takes `problem` can do without it.


def is_lower(problem: Problem) -> bool:
    return (problem.uplo == "L") == (problem.transa == "N")


def conjugate(key: str, ops: tuple[str, ...]) -> Parameter:
    """A view can be transposed, but not conjugated."""
    def applies(problem: Problem) -> bool:
        return bool(problem[key] == "C") and FORMATS[problem.precision].code == COMPLEX

    return Parameter(ops, applies, applies, "a conjugate transpose")


PARAMETERS = {
    "alpha": Parameter(OPS, lambda p: p.alpha, lambda p: p.alpha != 1, "an alpha other than 1", True),
    "beta": Parameter(GEMM, lambda p: p.beta, lambda p: p.beta != 0, "a beta other than 0", True),
    "c": Parameter(GEMM, None, lambda p: p.beta != 0, "a beta other than 0"),
    "bias": Parameter(GEMM, None, lambda p: p.bias, "a bias"),
    "left": Parameter(TRSM, lambda p: p.side == "L", lambda p: p.side == "R", "a triangle on the right", True),
    "lower": Parameter(TRSM, is_lower, lambda p: not is_lower(p), "an upper triangle", True),
    "unit": Parameter(TRSM, lambda p: p.diag == "U", lambda p: p.diag == "U", "a unit diagonal", True),
    "batch": Parameter(OPS, lambda p: p.batch, lambda p: p.batch > 1, "a batch", True),
    "conj_a": conjugate("transa", OPS),
    "conj_b": conjugate("transb", GEMM),
    "output": Parameter(GEMM, lambda p: p.output, lambda p: p.output != FORMATS[p.precision].result,
                        "another format of C", True),
    "scale_a": Parameter(GEMM, None, lambda p: p.precision in FP8, "FP8"),
    "scale_b": Parameter(GEMM, None, lambda p: p.precision in FP8, "FP8"),
    "scale": Parameter(GEMM, lambda p: p.scale, lambda p: p.scale != "tensor", "scales for lines or blocks", True),
    "precision": Parameter(OPS, lambda p: p.precision),
    "problem": Parameter(OPS, lambda p: p),
}


def reason_to_skip(named: Collection[str], problem: Problem) -> str | None:
    for name, parameter in PARAMETERS.items():
        is_served = name in named or (parameter.is_in_problem and "problem" in named)
        if not is_served and problem.op in parameter.ops and parameter.is_needed(problem):
            return f"has no parameter `{name}`, which {parameter.needed_for} needs"
    return None


def arguments_for(named: Collection[str], problem: Problem, arrays: dict[str, Any]) -> dict[str, Any]:
    return {name: value(problem) if (value := PARAMETERS[name].value) else arrays.get(name) for name in named}
