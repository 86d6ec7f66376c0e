"""A GEMM and a TRSM in NumPy, which need no GPU.

    tilemark run --plugin numpy_kernels.py --variant 'numpy*' --device host -f gemm --size 512
    tilemark run conformance --plugin numpy_kernels.py --variant 'numpy*' --device host
"""

import numpy as np

import tilemark

PRECISIONS = ["f32", "f64", "c32", "c64"]


@tilemark.variant("numpy", precisions=PRECISIONS, arrays="numpy", sweep={"panel": [64, 256]})
def gemm(a, b, c, *, alpha, beta, bias, batch, panel):
    """One matmul for each panel of C's columns"""
    for start in range(0, c.shape[-1], panel):
        columns = np.s_[..., start:start + panel]
        # As in BLAS, an operand whose factor is 0 may hold anything.
        product = alpha * (a @ b[columns]) if alpha else 0
        c[columns] = product + beta * c[columns] if beta else product
    if bias is not None:
        c += bias


@tilemark.variant("numpy", op="trsm", precisions=PRECISIONS, arrays="numpy")
def trsm(a, b, *, left, lower, unit):
    """Substitution, one row at a time and in place"""
    if not left:
        a, b, lower = a.T, b.T, not lower
    if not lower:
        a, b = a[::-1, ::-1], b[::-1]
    for i in range(len(a)):
        b[i] -= a[i, :i] @ b[:i]
        if not unit:
            b[i] /= a[i, i]
