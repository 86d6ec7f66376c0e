"""The structures of tilemark.h and harness/variants/python.h, member for member."""

from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint, c_void_p
from typing import Any

PLUGIN_VERSION = 2
CUDA, HOST = range(2)
EVERY_FEATURE = 0b111 << 3
ROW_WRONG, ROW_CRASHED, ROW_SKIPPED = 1, 2, 4
REASON_BYTES = 399


def members(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Scalar(Structure):
    _fields_ = members(c_double, "real imag")


class Problem(Structure):
    _fields_ = (
        *members(c_int, "op precision layout transa transb side uplo diag"),
        *members(c_int64, "m n k"),
        *members(Scalar, "alpha beta"),
        *members(c_int64, "lda ldb ldc batch stride_a stride_b stride_c"),
        *members(c_void_p, "a b c"),
        *members(c_int, "output scale has_bias"),
        *members(c_void_p, "scale_a scale_b bias"),
    )


class Variant(Structure):
    _fields_ = (
        *members(c_char_p, "name summary"),
        *members(c_uint, "op precisions device flags"),
        *members(c_int, "tile_m tile_n tile_k"),
        ("shared_bytes", c_size_t),
        *members(c_int, "unit products_per_flop"),
        *members(c_void_p, "user create destroy accepts workspace run"),
    )


class Call(Structure):
    _fields_ = (
        ("variant", POINTER(Variant)),
        ("device", c_void_p),
        ("problem", POINTER(Problem)),
        *members(c_void_p, "state workspace"),
        ("workspace_bytes", c_size_t),
        ("stream", c_void_p),
    )


class Plugin(Structure):
    _fields_ = (("version", c_int), *members(c_size_t, "variant_bytes variant_count"), ("variants", POINTER(Variant)))


# Each returns the address of a message, or NULL.
List = CFUNCTYPE(c_void_p, c_char_p, c_double, POINTER(POINTER(Plugin)))
Accepts = Collect = CFUNCTYPE(c_void_p, POINTER(Call))
Prepare = CFUNCTYPE(c_void_p, POINTER(Call), c_int)
Run = CFUNCTYPE(c_void_p, POINTER(Call), c_void_p)


class Bridge(Structure):
    _fields_ = (("list", List), ("prepare", Prepare), ("run", Run), ("collect", Collect), ("status", c_int))
