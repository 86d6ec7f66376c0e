"""torch.matmul as a variant, to compare your own kernels with what a PyTorch program gets.

    tilemark run --plugin torch_matmul.py --variant torch -f gemm --precision f32,bf16 --layout row --size 4096
"""

import torch

import tilemark

# By default PyTorch lets cuBLAS add up split sums in 16 bits, which fails the check at some sizes.
torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False


@tilemark.variant("torch", precisions=["f32", "f64", "f16", "bf16", "c32", "c64"])
def matmul(a, b, *, batch):
    """torch.matmul, which allocates its result"""
    return torch.matmul(a, b)
