"""A case as Python sees it."""

from dataclasses import dataclass
from typing import Any

from . import _abi
from ._formats import COMPLEX, FORMATS, INT, PRECISIONS

OPS = ("gemm", "trsm")


@dataclass(frozen=True)
class Problem:
    """The keys of one call, as a config spells them. The arrays already follow its layout, transposes and strides."""

    op: str
    precision: str
    output: str
    m: int
    n: int
    k: int
    batch: int
    alpha: Any  # A float; or a complex in c32 and c64, and an int in i8.
    beta: Any
    layout: str
    transa: str
    transb: str
    side: str
    uplo: str
    diag: str
    lda: int
    ldb: int
    ldc: int
    stride_a: int
    stride_b: int
    stride_c: int
    scale: str
    bias: bool

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]


def read_scalar(value: _abi.Scalar, precision: str) -> Any:
    code = FORMATS[precision].code
    return complex(value.real, value.imag) if code == COMPLEX else int(value.real) if code == INT else value.real


def read_problem(given: _abi.Problem) -> Problem:
    precision = PRECISIONS[given.precision]
    return Problem(
        op=OPS[given.op],
        precision=precision,
        output=(FORMATS[precision].result, "f32", "f16", "bf16", "i32")[given.output],
        alpha=read_scalar(given.alpha, precision),
        beta=read_scalar(given.beta, precision),
        layout=("col", "row")[given.layout],
        transa="NTC"[given.transa],
        transb="NTC"[given.transb],
        side="LR"[given.side],
        uplo="LU"[given.uplo],
        diag="NU"[given.diag],
        scale=("tensor", "line", "block")[given.scale],
        bias=bool(given.has_bias),
        **{key: getattr(given, key) for key in "m n k batch lda ldb ldc stride_a stride_b stride_c".split()},
    )
