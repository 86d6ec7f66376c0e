"""Programs for the layer to stand in front of. Usage: scenarios.py NAME"""

import ctypes
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from client import DRIVER, IS_MOCK, C, Cublas, Matrix, N, T, encode

LETTERS = {"S": "f32", "D": "f64", "C": "c32", "Z": "c64"}
GEMM_LETTERS = {**LETTERS, "H": "f16"}
SET_UP_TO_PASS = IS_MOCK and os.environ["TILEMARK_TAKE"] == "none"


class State(ctypes.Structure):
    _fields_ = [(name, ctypes.c_ssize_t) for name in (
        "generation", "device", "is_full", "capturing_stream", "capture_id", "pools", "borrowed", "returned",
        "last_stream", "last_pool", "blocks")]


state = State.in_dll(DRIVER, "mock_state") if IS_MOCK else None


def every_function():
    blas, passed = Cublas(), []
    for width in ("", "_64"):
        for letter, kind in GEMM_LETTERS.items():
            passed += [blas.gemm(f"cublas{letter}gemm{'' if letter == 'H' else '_v2'}{width}", kind, trans=(C, T)),
                       blas.gemm(f"cublas{letter}gemmStridedBatched{width}", kind, trans=(N, C))]
        passed += [blas.trsm(f"cublas{letter}trsm_v2{width}", kind) for letter, kind in LETTERS.items()]
        passed += [blas.gemm("cublasSgemmEx" + width, "f16", result="f32"), blas.gemm("cublasCgemmEx" + width, "c32"),
                   blas.gemm("cublasGemmEx" + width, "i8", result="i32"),
                   blas.gemm("cublasGemmEx" + width, "f16", compute=64),
                   blas.gemm("cublasGemmEx" + width, "f32", compute=77),
                   blas.gemm("cublasGemmStridedBatchedEx" + width, "bf16")]
    passed += [blas.matmul("f32", bias=True), blas.matmul("bf16", bias=True, beta=1), blas.matmul("f64", batch=2),
               blas.matmul("f16", "f32", apart=True), blas.matmul("e4m3", "bf16", bias=True), blas.matmul("i8", "i32"),
               blas.matmul("f32", by_rows="abd", beta=1), blas.matmul("f32", by_rows="b")]
    assert set(passed) == {SET_UP_TO_PASS}, passed


def pointer_arrays():
    blas = Cublas()
    for width in ("", "_64"):
        assert all(blas.gemm(f"cublas{letter}gemmBatched{width}", kind) for letter, kind in GEMM_LETTERS.items())
        assert all(blas.trsm(f"cublas{letter}trsmBatched{width}", kind) for letter, kind in LETTERS.items())
        assert blas.gemm("cublasGemmBatchedEx" + width, "bf16")


def obstacles():
    blas = Cublas()
    for setting, value in (("PointerMode_v2", 1), ("MathMode", 2), ("MathMode", 1), ("SmCountTarget", 2)):
        blas.set(setting, value)
        assert blas.gemm("cublasSgemm_v2", "f32")
        blas.set(setting, 0)
    assert all(blas.gemm("cublasGemmEx", "f32", compute=compute) for compute in (69, 75, 70))
    assert blas.gemm("cublasSgemmEx", "c32")
    # The handle, a transpose, m, alpha, A and lda; then an empty result.
    for change in ({0: 0}, {1: 9}, {3: -1}, {6: 0}, {7: 0}, {8: 1}, {4: 0}):
        assert blas.gemm("cublasSgemm_v2", "f32", change=change)
        assert blas.status == (0 in change)
    assert blas.matmul("f32", beta=1, apart=True)
    assert blas.matmul("f32", bias=True, by_rows="d")
    assert blas.matmul("e4m3", "f32", bias=True)
    # ReLU, scalars on the device, scalars of another type, half of D, an amax, and no transpose of A.
    for option in ({7: ("i", 2)}, {2: ("i", 1)}, {1: ("i", 1)}, {6: ("i", 0)}, {21: ("P", 8)}, {3: ("i", N)}):
        assert blas.matmul("f32", options=option)


def in_place():
    blas = Cublas()
    square, other, one = Matrix("f32", 8, 8), Matrix("f32", 8, 8), encode("f32", 1)
    for a, b in ((square, other), (other, square)):
        assert blas.compute("cublasSgemm_v2", [blas.handle, N, N, 8, 8, 8, one, a.address, a.ld, b.address, b.ld, one,
                                               square.address, square.ld], square, None)
    assert blas.compute("cublasStrsm_v2", [blas.handle, 0, 0, N, 1, 8, 8, one, *[square.address, square.ld] * 2],
                        square, None)


def smallest_stack():
    libc, attributes, thread = ctypes.CDLL(None), ctypes.create_string_buffer(128), ctypes.c_ulong()
    libc.pthread_attr_init(attributes)
    assert libc.pthread_attr_setstacksize(attributes, ctypes.c_size_t(os.sysconf("SC_THREAD_STACK_MIN"))) == 0
    assert libc.pthread_create(ctypes.byref(thread), attributes, libc.getpid, None) == 0
    assert libc.pthread_join(thread, None) == 0


def math_modes():
    blas = Cublas()
    blas.set("MathMode", 3 | 16)
    blas.gemm("cublasSgemm_v2", "f32", (8, 8, 8))
    blas.gemm("cublasDgemm_v2", "f64", (8, 8, 8))
    blas.set("MathMode", 16)
    blas.gemm("cublasSgemm_v2", "f32", (4, 4, 4))


def large_and_small():
    blas = Cublas()
    state.generation = int(os.environ.get("GENERATION", "9"))
    blas.gemm("cublasSgemm_v2", "f32", (256, 256, 512))
    assert blas.gemm("cublasDgemm_v2", "f64", (64, 64, 64))
    assert blas.gemm("cublasSgemm_v2", "f32", (5, 8, 0))


def workspaces():
    blas = Cublas()

    def passed():
        return blas.gemm("cublasSgemm_v2", "f32")

    for device, stream in ((0, 0x10), (0, 0x20), (1, 0x30), (0, 0)):
        state.device = device
        blas.set("Stream_v2", stream)
        assert not passed()
        assert (state.last_stream, state.last_pool) == (stream, device + 1)
    assert (state.pools, state.borrowed, state.returned) == (2, 4, 4)

    state.is_full = 1
    assert passed()
    state.capturing_stream = 0x40
    blas.set("Stream_v2", 0x40)
    assert passed()
    state.is_full = 0
    # A capture's calls share a block, a second graph has its own, and a third has the block of one that is gone.
    for capture, blocks in ((1, 1), (1, 1), (2, 2), (3, 2)):
        if capture == 3:
            DRIVER.mock_destroy_graphs()
        state.capture_id = capture
        assert not passed()
        assert (state.blocks, state.borrowed) == (blocks, 4)
    assert DRIVER.mock_capture_mode() == 0


def threads():
    def work(stream):
        blas = Cublas()
        blas.set("Stream_v2", stream)
        taken = [blas.gemm("cublasSgemm_v2", "f32") for _ in range(3)]
        assert all(blas.gemm("cublasSgemmBatched", "f32", (1, 1, k)) for k in range(1, 51))
        return taken

    with ThreadPoolExecutor(4) as pool:
        assert not any(map(any, pool.map(work, range(16, 80, 16))))
    assert state.borrowed == state.returned == 12


def failed_launches():
    """cuBLAS can redo only a call that does not read its result."""
    blas = Cublas()
    assert blas.matmul("f32")
    with suppress(AssertionError):
        blas.matmul("f32", beta=1)
    assert blas.status == 13


def two_versions():
    for blas in (Cublas(12), Cublas(13)) * 2:
        for passed in (lambda b: b.gemm("cublasSgemmBatched", "f32"), lambda b: b.matmul("f32", beta=1, apart=True)):
            assert passed(blas) and blas.status == 0
        assert not blas.gemm("cublasSgemm_v2", "f32")


def processes():
    """None of them runs its exit handlers."""
    blas = Cublas()
    blas.gemm("cublasSgemm_v2", "f32", (2, 3, 4))
    for _ in range(2):
        if os.fork() == 0:
            blas.gemm("cublasSgemm_v2", "f32", (2, 3, 4))
            os._exit(0)
        assert os.wait()[1] == 0
    os.kill(os.getpid(), 9)


def loads_nothing_to_record():
    Cublas().gemm("cublasSgemm_v2", "f32")
    assert "libtilemark.so" not in Path("/proc/self/maps").read_text()


if __name__ == "__main__":
    globals()[sys.argv[1]]()
