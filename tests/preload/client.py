"""Calls cuBLAS as an application would, on matrices of small whole numbers, whose products are exact in every type.

With MOCK_CUBLAS, which is a version, the library is a mock. Otherwise it is REAL_CUBLAS, on managed memory.
"""

import ctypes
import os
import random
import struct
from ctypes import byref, c_size_t, c_ssize_t, c_void_p
from pathlib import Path

MOCKS = Path(os.environ["TILEMARK_MOCKS"])
IS_MOCK = "MOCK_CUBLAS" in os.environ
DRIVER = ctypes.CDLL(str(MOCKS / "libcuda.so.1") if IS_MOCK else "libcuda.so.1")

# cudaDataType, and the format of `struct` that holds it.
TYPES = {"f32": (0, "f"), "f64": (1, "d"), "f16": (2, "e"), "i8": (3, "b"), "c32": (4, "ff"), "c64": (5, "dd"),
         "i32": (10, "i"), "bf16": (14, "f"), "e4m3": (28, "B")}
E4M3 = {0: 0, 1: 0x38, 2: 0x40, -1: 0xB8, -2: 0xC0}
COMPUTE = {"f16": 64, "f32": 68, "c32": 68, "f64": 70, "c64": 70, "i32": 72}
N, T, C = range(3)


def encode(kind, value):
    form = TYPES[kind][1]
    parts = (value.real, value.imag) if len(form) == 2 else (E4M3[value] if kind == "e4m3" else value,)
    return struct.pack(form, *parts)[2 if kind == "bf16" else 0:]


class Matrix:
    """A batch of column-major matrices, with 16 spare elements after each column."""

    def __init__(self, kind, rows, columns, batch=1, value=None):
        self.kind, self.type, self.rows, self.columns = kind, TYPES[kind][0], rows, columns
        self.ld = rows + 16
        self.stride = self.ld * columns
        unit = 1j if kind[0] == "c" else 0
        self.values = [random.randint(-1, 1) + unit * random.randint(-1, 1) if value is None else value(at % self.ld,
                       at // self.ld) for at in range(self.stride * batch)]
        self.before = b"".join(encode(kind, value) for value in self.values)
        self.memory = c_void_p()
        if IS_MOCK:
            ctypes.CDLL(None).posix_memalign(byref(self.memory), c_size_t(256), c_size_t(len(self.before)))
        else:
            assert DRIVER.cuMemAllocManaged(byref(self.memory), c_size_t(len(self.before)), 1) == 0
        self.address = self.memory.value
        ctypes.memmove(self.address, self.before, len(self.before))

    def at(self, i, j, entry=0, trans=N):
        value = self.values[entry * self.stride + (i + j * self.ld if trans == N else j + i * self.ld)]
        return value.conjugate() if trans == C else value

    def now(self):
        assert IS_MOCK or DRIVER.cuCtxSynchronize() == 0
        return ctypes.string_at(self.address, len(self.before))

    def check(self, expected, batch=1):
        """At the corners and at random places."""
        found, size = self.now(), len(encode(self.kind, 0))
        places = [(0, 0, 0), (self.rows - 1, self.columns - 1, batch - 1)]
        places += [tuple(map(random.randrange, (self.rows, self.columns, batch))) for _ in range(30)]
        for i, j, entry in places:
            start = (entry * self.stride + i + j * self.ld) * size
            both = (found[start:start + size], encode(self.kind, expected(i, j, entry)))
            got, wanted = (struct.unpack(TYPES[self.kind][1], b"\0\0" * (self.kind == "bf16") + one) for one in both)
            assert got == wanted, (i, j, entry, got, wanted)


class Cublas:
    def __init__(self, version=None):
        version = version or os.environ.get("MOCK_CUBLAS")
        if IS_MOCK:
            scope = ctypes.RTLD_GLOBAL if "MOCK_GLOBAL" in os.environ else ctypes.RTLD_LOCAL
            self.extension = ctypes.CDLL(str(MOCKS / f"libextension_{version}.so"), scope)
            self.extension.mock_last_call.restype = ctypes.POINTER(c_ssize_t * 24)
        else:
            ctypes.CDLL(os.environ["REAL_CUBLAS"], ctypes.RTLD_GLOBAL)
            self.extension = ctypes.CDLL(str(MOCKS / "libextension.so"))
        self.handle = c_void_p()
        assert self.extension.create_handle(byref(self.handle)) == 0
        self.lt_handle = self.create("cublasLtCreate")
        self.status = 0

    def call(self, name, *arguments):
        words = [ctypes.cast(word, c_void_p).value or 0 if not isinstance(word, int) else word for word in arguments]
        self.words = words
        return self.extension.call_function(name.encode(), (c_ssize_t * 23)(*words))

    def create(self, name, *arguments):
        made = c_void_p()
        assert self.call(name, byref(made), *arguments) == 0
        return made

    def set(self, name, value):
        assert self.call("cublasSet" + name, self.handle, value) == 0

    def compute(self, name, arguments, result, expected, batch=1):
        """Returns whether the mock got the call, which must then be whole. Otherwise the result must be right."""
        last = self.extension.mock_last_call().contents if IS_MOCK else [0]
        last[0] = 0
        self.status = self.call(name, *arguments)
        if last[0]:
            assert ctypes.string_at(last[0]).decode() == name
            for got, sent in zip(last[1:], self.words, strict=False):
                assert got == sent or (abs(sent) < 2**31 and (got - sent) % 2**32 == 0), (name, got, sent)
            assert result.now() == result.before
            return True
        assert self.status == 0, (name, self.status)
        result.check(expected, batch)
        return False

    def gemm(self, name, kind, shape=(16, 32, 48), trans=(T, N), result=None, compute=None, change=None):
        (m, n, k), batch, result = shape, 3 if "Batched" in name else 1, result or kind
        sums = {"i8": "i32", "bf16": "f32", "f16": "f16" if "Hgemm" in name or compute == 64 else "f32"}.get(kind, kind)
        a = Matrix(kind, *((m, k) if trans[0] == N else (k, m)), batch)
        b = Matrix(kind, *((k, n) if trans[1] == N else (n, k)), batch)
        c = Matrix(result, m, n, batch)
        alpha, beta = (2 - 1j, 1j) if kind[0] == "c" else (2, -1)

        def operand(matrix):
            return [matrix.address, *[matrix.type] * ("Ex" in name), matrix.ld,
                    *[matrix.stride] * ("Strided" in name)]

        arguments = [self.handle, *trans, m, n, k, encode(sums, alpha), *operand(a), *operand(b), encode(sums, beta),
                     *operand(c), *[batch] * (batch > 1), *[compute or COMPUTE[sums], -1] * ("Gemm" in name)]
        for place, value in (change or {}).items():
            arguments[place] = value
        return self.compute(name, arguments, c, lambda i, j, entry: beta * c.at(i, j, entry) + alpha * sum(
            a.at(i, x, entry, trans[0]) * b.at(x, j, entry, trans[1]) for x in range(k)), batch)

    def trsm(self, name, kind):
        """X A^T = 2 B, where A is upper and has a unit diagonal, and only its last column besides."""
        m, n = 5, 9
        a = Matrix(kind, n, n, value=lambda i, j: 7 if i >= j else int(j == n - 1))
        b = Matrix(kind, m, n)
        arguments = [self.handle, 1, 1, T, 1, m, n, encode(kind, 2), a.address, a.ld, b.address, b.ld,
                     *[3] * ("Batched" in name)]
        return self.compute(name, arguments, b, lambda i, j, _: 2 * b.at(i, j) - (j < n - 1) * 2 * b.at(i, n - 1))

    def describe(self, kind, arguments, attributes):
        made = self.create(f"cublasLt{kind}Create", *arguments)
        for name, (form, value) in attributes.items():
            assert self.call(f"cublasLt{kind}SetAttribute", made, name, struct.pack(form, value),
                             struct.calcsize(form)) == 0
        return made

    def matmul(self, kind, result=None, bias=False, beta=0, batch=1, apart=False, by_rows="", options=None):
        """A is transposed. The matrices named in `by_rows` are row-major."""
        (m, n, k), result = (16, 32, 48), result or kind
        sums = {"i8": "i32", "f64": "f64"}.get(kind, "f32")

        def described(name, of_kind, rows, columns):
            turned = name in by_rows
            matrix = Matrix(of_kind, *((columns, rows) if turned else (rows, columns)), batch)
            return matrix, T if turned else N, self.describe("MatrixLayout", [matrix.type, rows, columns, matrix.ld], {
                1: ("i", turned), 5: ("i", batch), 6: ("q", matrix.stride)})

        (a, a_turn, a_layout), (b, b_turn, b_layout) = described("a", kind, k, m), described("b", kind, k, n)
        d, d_turn, d_layout = described("d", result, m, n)
        c = described("d", result, m, n)[0] if apart else d
        vector, two = Matrix(result, m, 1), Matrix("f32", 1, 1, value=lambda *_: 2)
        attributes = {3: ("i", T), **({7: ("i", 4), 8: ("P", vector.address)} if bias else {}),
                      **({17: ("P", two.address)} if kind == "e4m3" else {}), **(options or {})}
        product = self.describe("MatmulDesc", [COMPUTE[sums], TYPES[sums][0]], attributes)

        def expected(i, j, entry):
            i, j = (j, i) if d_turn else (i, j)
            total = sum(a.at(x, i, entry, a_turn) * b.at(x, j, entry, b_turn) for x in range(k))
            return (2 if kind == "e4m3" else 1) * total + beta * c.at(i, j, entry, d_turn) + bias * vector.at(i, 0)

        return self.compute("cublasLtMatmul", [self.lt_handle, product, encode(sums, 1), a.address, a_layout, b.address,
                                               b_layout, encode(sums, beta), c.address, d_layout, d.address, d_layout,
                                               0, 0, 0, 0], d, expected, batch)
