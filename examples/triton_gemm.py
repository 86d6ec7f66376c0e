"""A Triton GEMM for any sizes, strides and batch, as a variant for each of four tiles.

    tilemark run --plugin triton_gemm.py --variant 'triton*' -f gemm --precision f16 --size 1024,4096
    tilemark run conformance --plugin triton_gemm.py --variant 'triton.tile=128x128x64' -f gemm

With TRITON_INTERPRET=1 and --device host, Triton's interpreter runs it without a GPU, though not in bf16.
"""

import os

import triton
import triton.language as tl

import tilemark

INTERPRETED = os.environ.get("TRITON_INTERPRET") == "1"
# m x n x k, and the warps of a block.
WARPS = {(64, 64, 64): 4, (128, 64, 64): 4, (128, 128, 64): 8, (128, 256, 64): 8}
# Blocks that run together cover this many tiles down C, so that they share operands in L2.
GROUP = tl.constexpr(8)


def gemm_kernel(a, b, c, m, n, k, a_entry, a_row, a_column, b_entry, b_row, b_column, c_entry, c_row, c_column,
                alpha, beta, TILE_M: tl.constexpr, TILE_N: tl.constexpr, TILE_K: tl.constexpr):
    tiles_m, tiles_n = tl.cdiv(m, TILE_M), tl.cdiv(n, TILE_N)
    entry, tile = (tl.program_id(0) // (tiles_m * tiles_n)).to(tl.int64), tl.program_id(0) % (tiles_m * tiles_n)
    top, in_group = tile // (GROUP * tiles_n) * GROUP, tile % (GROUP * tiles_n)
    height = tl.minimum(GROUP, tiles_m - top)
    rows = (top + in_group % height).to(tl.int64) * TILE_M + tl.arange(0, TILE_M)[:, None]
    columns = (in_group // height).to(tl.int64) * TILE_N + tl.arange(0, TILE_N)[None, :]
    steps = tl.arange(0, TILE_K).to(tl.int64)

    a += entry * a_entry + rows * a_row + steps[None, :] * a_column
    b += entry * b_entry + steps[:, None] * b_row + columns * b_column
    sums = tl.zeros((TILE_M, TILE_N), tl.float32)
    for done in range(0, k, TILE_K):
        a_tile = tl.load(a, (rows < m) & (steps[None, :] < k - done), other=0.0)
        b_tile = tl.load(b, (steps[:, None] < k - done) & (columns < n), other=0.0)
        sums = tl.dot(a_tile, b_tile, sums)
        a += tl.cast(a_column, tl.int64) * TILE_K
        b += tl.cast(b_row, tl.int64) * TILE_K

    c += entry * c_entry + rows * c_row + columns * c_column
    inside = (rows < m) & (columns < n)
    sums *= alpha
    if beta != 0:
        sums += beta * tl.load(c, inside).to(tl.float32)
    tl.store(c, sums.to(c.dtype.element_ty), inside)


# Triton compiles anew for each pattern of arguments that are 1 or multiples of 16. That lets it use vectors where all
# is aligned, and would mean thousands of kernels where it is not. So those cases share one.
aligned_kernel = triton.jit(gemm_kernel)
general_kernel = triton.jit(gemm_kernel, do_not_specialize=list(range(15)))


@tilemark.variant("triton", precisions=["f16"] if INTERPRETED else ["f16", "bf16"],
                  arrays="torch-cpu" if INTERPRETED else "torch", sweep={"tile": list(WARPS)})
def gemm(a, b, c, *, alpha, beta, batch, tile):
    """A tile of C for each block, with masked edges"""
    (m, n), k = c.shape[-2:], a.shape[-1] if alpha else 0
    strides = [stride for x in (a, b, c) for stride in (0, *x.stride())[-3:]]
    numbers = [m, n, k, a.data_ptr(), b.data_ptr(), c.data_ptr(), *(stride for stride in strides if stride != 1)]
    kernel = general_kernel if any(number % 16 for number in numbers) else aligned_kernel
    blocks = batch * triton.cdiv(m, tile[0]) * triton.cdiv(n, tile[1])
    try:
        kernel[(blocks,)](a, b, c, m, n, k, *strides, alpha, beta, *tile, num_warps=WARPS[tile])
    except triton.OutOfResources as error:
        raise tilemark.Decline(f"needs more {error.name} than this GPU has") from error
