"""The table of number formats, in the order of tilemark_precision."""

from typing import NamedTuple

INT, UINT, FLOAT, BFLOAT, COMPLEX = 0, 1, 2, 4, 5


class Format(NamedTuple):
    dtype: str  # The name that the frameworks have for it.
    bytes: int
    code: int  # DLPack's. FP8 travels as bytes, since only the newest frameworks know its codes.
    result: str  # The format of C, unless the case names another.


FORMATS = {
    "f32": Format("float32", 4, FLOAT, "f32"),
    "f64": Format("float64", 8, FLOAT, "f64"),
    "tf32": Format("float32", 4, FLOAT, "f32"),
    "f16": Format("float16", 2, FLOAT, "f16"),
    "bf16": Format("bfloat16", 2, BFLOAT, "bf16"),
    "c32": Format("complex64", 8, COMPLEX, "c32"),
    "c64": Format("complex128", 16, COMPLEX, "c64"),
    "e4m3": Format("float8_e4m3fn", 1, UINT, "bf16"),
    "e5m2": Format("float8_e5m2", 1, UINT, "bf16"),
    "i8": Format("int8", 1, INT, "i32"),
    "i32": Format("int32", 4, INT, "i32"),
}
PRECISIONS = tuple(FORMATS)[:-1]
FP8 = ("e4m3", "e5m2")
ONLY_IN_TORCH = ("bf16", *FP8)
