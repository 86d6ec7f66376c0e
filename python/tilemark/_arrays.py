"""The table of frameworks, and how each makes, inspects and copies arrays."""

import importlib
from abc import ABC, abstractmethod
from types import SimpleNamespace
from typing import Any, NamedTuple

from ._dlpack import CPU, CUDA, Offer
from ._formats import UINT
from ._views import View

# All ones: NaN in every floating-point format.
POISON_BYTE = 0xFF
# A framework keeps the GPU memory that it has freed. Beyond this, it is made to leave room for later cases.
MOST_KEPT_BYTES = 1 << 30


class Arrays(ABC):
    array_type: Any

    def __init__(self, module: Any, stream: int | None, ordinal: int) -> None:
        self.module, self.stream, self.ordinal = module, stream, ordinal

    @abstractmethod
    def wrap(self, view: View) -> Any: ...

    @abstractmethod
    def address(self, array: Any) -> int: ...

    def place(self, array: Any) -> str:
        """The array's device, and whatever else must match the output's."""
        return "cpu"

    def copy(self, output: Any, result: Any) -> None:
        self.module.copyto(output, result)

    def spoil_free_block(self, like: Any) -> None:
        """The allocator will hand out a result's memory again, and it must not still hold the answer."""
        self.module.full(like.nbytes, POISON_BYTE, dtype=self.module.uint8)

    def use_stream(self) -> None:  # noqa: B027
        """Makes tilemark's device and stream the current ones."""

    def make_room(self) -> None:  # noqa: B027
        """Gives back what earlier cases have left in the allocator, if that is much."""


class NumPy(Arrays):
    def __init__(self, module: Any, stream: int | None, ordinal: int) -> None:
        super().__init__(module, stream, ordinal)
        self.array_type = module.ndarray

    def wrap(self, view: View) -> Any:
        """By NumPy's own interface, since most of its releases make a DLPack array read-only."""
        return self.module.asarray(SimpleNamespace(__array_interface__={
            "version": 3, "data": (view.address, False), "typestr": self.module.dtype(view.format.dtype).str,
            "shape": view.shape, "strides": tuple(stride * view.format.bytes for stride in view.strides)}))

    def address(self, array: Any) -> int:
        return int(array.ctypes.data)


class CuPy(Arrays):
    def __init__(self, module: Any, stream: int | None, ordinal: int) -> None:
        super().__init__(module, stream, ordinal)
        self.array_type, self.external_stream = module.ndarray, module.cuda.ExternalStream(stream, ordinal)

    def wrap(self, view: View) -> Any:
        return self.module.from_dlpack(Offer(view, CUDA, self.ordinal))

    def address(self, array: Any) -> int:
        return int(array.data.ptr)

    def place(self, array: Any) -> str:
        return f"cuda:{array.device.id}"

    def use_stream(self) -> None:
        self.module.cuda.Device(self.ordinal).use()
        self.external_stream.use()

    def make_room(self) -> None:
        pool = self.module.get_default_memory_pool()
        if pool.free_bytes() > MOST_KEPT_BYTES:
            pool.free_all_blocks()


class Torch(Arrays):
    device_type = CPU

    def __init__(self, module: Any, stream: int | None, ordinal: int) -> None:
        super().__init__(module, stream, ordinal)
        self.array_type = module.Tensor

    def wrap(self, view: View) -> Any:
        tensor = self.module.from_dlpack(Offer(view, self.device_type, self.ordinal))
        return tensor.view(getattr(self.module, view.format.dtype)) if view.format.code == UINT else tensor

    def address(self, array: Any) -> int:
        return int(array.data_ptr())

    def place(self, array: Any) -> str:
        return str(array.device) if array.layout == self.module.strided else f"{array.device} as {array.layout}"

    def copy(self, output: Any, result: Any) -> None:
        output.copy_(result.detach())

    def spoil_free_block(self, like: Any) -> None:
        self.module.full((like.nbytes,), POISON_BYTE, dtype=self.module.uint8, device=like.device)


class TorchOnGpu(Torch):
    device_type = CUDA

    def __init__(self, module: Any, stream: int | None, ordinal: int) -> None:
        super().__init__(module, stream, ordinal)
        module.cuda.init()
        self.external_stream = module.cuda.ExternalStream(stream, ordinal)

    def use_stream(self) -> None:
        self.module.cuda.set_device(self.ordinal)
        self.module.cuda.set_stream(self.external_stream)

    def make_room(self) -> None:
        if self.module.cuda.memory_reserved() > MOST_KEPT_BYTES:
            self.module.cuda.empty_cache()


class Framework(NamedTuple):
    package: str
    kind: type[Arrays]
    is_on_gpu: bool

    def open(self, stream: int | None, ordinal: int) -> Arrays:
        return self.kind(importlib.import_module(self.package), stream, ordinal if self.is_on_gpu else 0)


FRAMEWORKS = {
    "torch": Framework("torch", TorchOnGpu, True),
    "cupy": Framework("cupy", CuPy, True),
    "numpy": Framework("numpy", NumPy, False),
    "torch-cpu": Framework("torch", Torch, False),
}
