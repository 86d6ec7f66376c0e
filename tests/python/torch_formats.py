"""A plug-in that works every GEMM out in double precision, from the arrays as PyTorch sees them."""

import torch

import tilemark

PRECISIONS = ["f32", "f64", "tf32", "f16", "bf16", "c32", "c64", "e4m3", "e5m2", "i8"]


def widened(x, scales, block):
    x = x.to(torch.complex128 if x.is_complex() else torch.float64)
    if scales is None:
        return x
    if block:
        scales = scales.repeat_interleave(block[0], 0).repeat_interleave(block[1], 1)[:x.shape[-2], :x.shape[-1]]
    return x * scales


def formats(a, b, c, *, bias, scale_a, scale_b, problem):
    blocks = problem.scale == "block"
    sums = widened(a, scale_a, blocks and (128, 128)) @ widened(b, scale_b, blocks and (128, 1))
    c.copy_(sums if bias is None else sums + bias)


for arrays in ["torch", "torch-cpu"]:
    tilemark.variant("formats", precisions=PRECISIONS, arrays=arrays)(formats)
