"""Offers a view to a framework by DLPack, with no copy."""

import ctypes
from ctypes import c_char_p, c_int32, c_int64, c_size_t, c_uint8, c_uint16, c_uint64, c_void_p
from typing import Any

from ._views import View

CPU, CUDA = 1, 2
MOST_AXES = 3
CAPSULE_NAME = b"dltensor"  # A capsule keeps only the address of its name.

libc = ctypes.CDLL(None)
calloc = ctypes.CFUNCTYPE(c_void_p, c_size_t, c_size_t)(("calloc", libc))
new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, c_char_p, c_void_p)(("PyCapsule_New", ctypes.pythonapi))


class ManagedTensor(ctypes.Structure):
    """A DLManagedTensor and then the arrays that it points to, so that `free` can be its deleter."""

    _fields_ = (
        ("data", c_void_p), ("device_type", c_int32), ("device_id", c_int32), ("ndim", c_int32),
        ("code", c_uint8), ("bits", c_uint8), ("lanes", c_uint16),
        ("shape_address", c_void_p), ("strides_address", c_void_p), ("byte_offset", c_uint64),
        ("manager", c_void_p), ("deleter", c_void_p),
        ("shape", c_int64 * MOST_AXES), ("strides", c_int64 * MOST_AXES),
    )


class Offer:
    """What `from_dlpack` takes. The memory stays tilemark's."""

    def __init__(self, view: View, device_type: int, ordinal: int) -> None:
        self.view, self.device = view, (device_type, ordinal)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device

    def __dlpack__(self, **_: Any) -> Any:
        """The consumer's stream is already the one that writes the operands, so nothing has to wait."""
        view, address = self.view, calloc(1, ctypes.sizeof(ManagedTensor))
        tensor = ManagedTensor.from_address(address)
        tensor.data, tensor.ndim = view.address, len(view.shape)
        tensor.device_type, tensor.device_id = self.device
        tensor.code, tensor.bits, tensor.lanes = view.format.code, 8 * view.format.bytes, 1
        tensor.shape, tensor.shape_address = view.shape, address + ManagedTensor.shape.offset
        tensor.strides, tensor.strides_address = view.strides, address + ManagedTensor.strides.offset
        tensor.deleter = ctypes.cast(libc.free, c_void_p)
        return new_capsule(address, CAPSULE_NAME, None)
