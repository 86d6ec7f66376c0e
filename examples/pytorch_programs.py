"""Ordinary PyTorch and CuPy programs in FP32, timed by the wall clock. They know nothing of tilemark.

    python3 pytorch_programs.py [NAME...]
    tilemark exec -- python3 pytorch_programs.py [NAME...]
    tilemark record --out llama.json -- python3 pytorch_programs.py llama && tilemark run llama.json

Each runs once to warm up, and then four times. The two models need the transformers package.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import torch

REPEATS = 4
SIZE = 8192
Work = Callable[[], Any]


def training_step(model: Any) -> Work:
    tokens = torch.randint(32000, (4, 1024))
    model.eval()

    def step() -> None:
        model.zero_grad()
        model(tokens, labels=tokens).loss.backward()

    return step


def llama() -> Work:
    from transformers import LlamaConfig, LlamaForCausalLM

    return training_step(LlamaForCausalLM(LlamaConfig(hidden_size=2048, intermediate_size=5632, num_hidden_layers=4,
                                                      num_attention_heads=16)))


def gpt2() -> Work:
    from transformers import GPT2Config, GPT2LMHeadModel

    return training_step(GPT2LMHeadModel(GPT2Config(n_embd=1024, n_layer=6, n_head=16)))


def on_square_matrices(work: Callable[[Any, Any, Any], Any]) -> Callable[[], Work]:
    """`work` gets a random matrix, a positive definite one, and that one's Cholesky factor."""

    def set_up() -> Work:
        x = torch.randn(SIZE, SIZE)
        definite = x @ x.t() / SIZE + torch.eye(SIZE)
        factor = torch.linalg.cholesky(definite)
        return lambda: work(x, definite, factor)

    return set_up


def small_products() -> Work:
    small = torch.randn(64, 64)
    return lambda: [small @ small for _ in range(1000)]


def cupy_product() -> Work:
    import cupy

    y = cupy.asarray(torch.randn(SIZE, SIZE))
    return lambda: y @ y


PROGRAMS = {
    "llama": llama,
    "gpt2": gpt2,
    "cholesky": on_square_matrices(lambda x, a, factor: torch.linalg.cholesky(a)),
    "solve_triangular": on_square_matrices(lambda x, a, factor: torch.linalg.solve_triangular(factor, x, upper=False)),
    "cholesky_solve": on_square_matrices(lambda x, a, factor: torch.cholesky_solve(x, factor)),
    "solve": on_square_matrices(lambda x, a, factor: torch.linalg.solve(a, x)),
    "inv": on_square_matrices(lambda x, a, factor: torch.linalg.inv(a)),
    "cdist": on_square_matrices(lambda x, a, factor: torch.cdist(x, a)),
    "small_products": small_products,
    "cupy_product": cupy_product,
}


def milliseconds(work: Work) -> float:
    work()
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(REPEATS):
        work()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / REPEATS * 1e3


if __name__ == "__main__":
    for name in sys.argv[1:] or PROGRAMS:
        torch.manual_seed(1)
        with torch.device("cuda"):
            print(f"{name}: {milliseconds(PROGRAMS[name]()):.2f} ms", flush=True)
