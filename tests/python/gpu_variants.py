"""A plug-in with the GPU examples, and with variants that are right or wrong in ways that only a GPU shows."""

import importlib.util
import sys
from pathlib import Path

import torch

import tilemark

sys.path.insert(0, str(Path(__file__).parents[2] / "examples"))
for module in ["torch_formats", "torch_matmul", "triton_gemm"]:
    importlib.import_module(module)

# As in Triton's tutorials, this starts CUDA during the import.
side_stream = torch.cuda.Stream()


class Lazy(torch.Tensor):
    pass


@tilemark.variant("gpu.other-stream")
def other_stream(a, b, c):
    with torch.cuda.stream(side_stream):
        torch.matmul(a, b, out=c)


tilemark.variant("gpu.on-the-host")(lambda a, b: (a @ b).cpu())
tilemark.variant("gpu.lazy")(lambda a, b: (a @ b).as_subclass(Lazy))
if importlib.util.find_spec("cupy"):
    tilemark.variant("gpu.cupy", arrays="cupy")(lambda a, b: a @ b)
