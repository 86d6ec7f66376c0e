"""Where a problem's operands lie: a shape and strides for each, with any transpose applied."""

from typing import NamedTuple

from . import _abi
from ._formats import FORMATS, FP8, Format
from ._problem import Problem

BLOCK_LENGTH, SCALE_PITCH_STEP = 128, 4


class View(NamedTuple):
    address: int
    format: Format
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # In elements.


def steps_in(length: int, step: int) -> int:
    return -(-length // step)


def scale_views(problem: Problem, given: _abi.Problem) -> dict[str, View]:
    """Each has the axes of its operand, with one element for each tensor, line or block."""
    a_shape, b_shape, a_pitch = (1, 1), (1, 1), 1
    if problem.scale == "line":
        a_shape, b_shape = (problem.m, 1), (1, problem.n)
    elif problem.scale == "block":
        blocks = steps_in(problem.k, BLOCK_LENGTH)
        a_shape, b_shape = (steps_in(problem.m, BLOCK_LENGTH), blocks), (blocks, problem.n)
        a_pitch = steps_in(blocks, SCALE_PITCH_STEP) * SCALE_PITCH_STEP
    return {"scale_a": View(given.scale_a, FORMATS["f32"], a_shape, (a_pitch, 1)),
            "scale_b": View(given.scale_b, FORMATS["f32"], b_shape, (b_shape[1], 1))}


def operand_views(problem: Problem, given: _abi.Problem) -> dict[str, View]:
    def matrix(name: str, format_name: str, rows: int, columns: int, trans: str = "N") -> View:
        pitch = problem[f"ld{name}"]
        shape, strides = [rows, columns], [pitch, 1] if (problem.layout == "row") == (trans == "N") else [1, pitch]
        if problem.batch > 1:
            shape, strides = [problem.batch, *shape], [problem[f"stride_{name}"], *strides]
        return View(getattr(given, name), FORMATS[format_name], tuple(shape), tuple(strides))

    m, n, k = problem.m, problem.n, problem.k
    if problem.op == "trsm":
        order = m if problem.side == "L" else n
        return {"a": matrix("a", problem.precision, order, order, problem.transa),
                "b": matrix("b", problem.precision, m, n)}
    views = {"a": matrix("a", problem.precision, m, k, problem.transa),
             "b": matrix("b", problem.precision, k, n, problem.transb),
             "c": matrix("c", problem.output, m, n)}
    if problem.bias:
        shape = (n,) if problem.layout == "row" else (m, 1)
        views["bias"] = View(given.bias, FORMATS[problem.output], shape, (1,) * len(shape))
    return views | scale_views(problem, given) if problem.precision in FP8 else views
