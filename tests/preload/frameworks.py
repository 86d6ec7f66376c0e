"""PyTorch and CuPy against their own FP64 answers, which are worked out on the host. Usage: frameworks.py CLASS"""

import importlib
import unittest
from concurrent.futures import ThreadPoolExecutor

SIZE = 1024
# Shares of the largest element. A product in TF32 is off by 3e-4.
PRODUCT_LIMIT, FACTORISATION_LIMIT = 4e-6, 2e-5


class FrameworkTest(unittest.TestCase):
    def check(self, found, exact, limit=PRODUCT_LIMIT):
        self.assertLess(float(abs(found - exact).max() / abs(exact).max()), limit)


class PyTorch(FrameworkTest):
    def setUp(self):
        self.torch = importlib.import_module("torch")
        self.torch.manual_seed(1)
        self.host = self.torch.randn(2, SIZE, SIZE)

    def compare(self, work, limit=PRODUCT_LIMIT, inputs=None):
        inputs = self.host if inputs is None else inputs
        wide = inputs.cdouble() if inputs.is_complex() else inputs.double()
        self.check(work(*inputs.cuda()).cpu(), work(*wide), limit)

    # Tests run in the order of their names, so this one loads the kernels under capture.
    def test_a_first_call_that_is_captured_and_graphs_side_by_side(self):
        torch, linear = self.torch, self.torch.nn.functional.linear
        (a, b), (x, y) = self.host.cuda(), self.host.double()
        torch.cuda.current_blas_handle()
        graphs, streams = [torch.cuda.CUDAGraph() for _ in range(2)], [torch.cuda.Stream() for _ in range(2)]
        inputs, outputs = a.clone(), []
        for sign, graph, stream in zip((1, -1), graphs, streams, strict=True):
            with torch.cuda.graph(graph, stream=stream):
                outputs.append(linear(sign * inputs @ b, b, a[0]))
        product = x @ y @ y.T
        for factor in (1, 2, -4):
            inputs.copy_(factor * a)
            torch.cuda.synchronize()
            for graph, stream in list(zip(graphs, streams, strict=True)) * 5:
                with torch.cuda.stream(stream):
                    graph.replay()
            torch.cuda.synchronize()
            for sign, output in zip((1, -1), outputs, strict=True):
                self.check(output.cpu(), sign * factor * product + x[0])

    def test_a_solve_in_a_graph(self):
        torch = self.torch
        triangle = torch.eye(SIZE) + self.host[0].tril() / SIZE
        a, b, graph = triangle.cuda(), self.host[1].cuda(), torch.cuda.CUDAGraph()
        torch.linalg.solve_triangular(a, b, upper=False)
        with torch.cuda.graph(graph):
            found = torch.linalg.solve_triangular(a, b, upper=False)
        for _ in range(3):
            b *= -2
            graph.replay()
            self.check(found.cpu(), torch.linalg.solve_triangular(triangle.double(), b.cpu().double(), upper=False))

    def test_two_threads_with_a_stream_each(self):
        torch = self.torch
        (a, b), (x, y) = self.host.cuda(), self.host.double()
        torch.cuda.synchronize()

        def on_own_stream(factor):
            with torch.cuda.stream(torch.cuda.Stream()):
                # A product on any other stream would start before its input was ready.
                late = torch.zeros_like(a)
                torch.cuda._sleep(20_000_000)
                late += factor * a
                return torch.stack([late @ b for _ in range(10)]).cpu()

        with ThreadPoolExecutor(2) as pool:
            for factor, products in zip((1, 2), pool.map(on_own_stream, (1, 2)), strict=True):
                self.check(products, factor * x @ y)

    def test_products_with_scalars_batches_and_odd_views(self):
        self.compare(lambda a, b: self.torch.addmm(a, a, b.T, beta=0.5, alpha=2))
        self.compare(lambda a, b: a.view(4, -1, SIZE) @ b.view(4, SIZE, -1))
        self.compare(lambda a, b: self.torch.bmm(a[:256].expand(4, -1, -1), b.view(4, SIZE, -1)))
        self.compare(lambda a, b: a[1:778, 3:].mm(b[3:, 5:136]))

    def test_the_gradient_of_a_layer(self):
        def gradient(a, b):
            weight = b.clone().requires_grad_()
            self.torch.nn.functional.linear(a, weight, a[0]).square().sum().backward()
            return weight.grad

        self.compare(gradient)

    def test_wide_and_narrow_types(self):
        torch = self.torch
        self.compare(torch.mm, 1e-14, self.host.double())
        self.compare(lambda a, b: a @ b.mH, inputs=torch.complex(self.host, self.host.flip(0)))
        for narrow, limit in ((torch.float16, 1e-3), (torch.bfloat16, 8e-3)):
            self.compare(lambda a, b: torch.nn.functional.linear(a, b, a[0]), limit, self.host.to(narrow))
        self.addCleanup(torch.set_float32_matmul_precision, "highest")
        torch.set_float32_matmul_precision("high")
        self.compare(torch.mm, 2e-3)

    def test_types_of_eight_bits(self):
        torch = self.torch
        whole = (20 * self.host).to(torch.int8)
        (a, b), (x, y) = whole.cuda(), whole.double()
        self.assertTrue(torch.equal(torch._int_mm(a, b.T).cpu().double(), x @ y.T))
        if torch.cuda.get_device_capability() >= (8, 9):
            narrow = self.host.to(torch.float8_e4m3fn)
            (a, b), (x, y) = narrow.cuda(), narrow.double()
            scales = [torch.tensor(scale, device="cuda") for scale in (0.5, 3.0)]
            self.check(torch._scaled_mm(a, b.T, *scales, out_dtype=torch.bfloat16).cpu(), 1.5 * x @ y.T, 8e-3)

    def test_the_calls_that_cusolver_makes(self):
        linalg = self.torch.linalg
        inputs = self.host.clone()
        inputs[0] = self.torch.eye(SIZE) + (inputs[0] + inputs[0].T) / (8 * SIZE**0.5)
        for work in (linalg.solve, lambda a, b: linalg.inv(a), lambda a, b: linalg.qr(a).R.abs(),
                     lambda a, b: self.torch.cholesky_solve(b, linalg.cholesky(a))):
            self.compare(work, FACTORISATION_LIMIT, inputs)


class CuPy(FrameworkTest):
    def setUp(self):
        self.cupy, self.numpy = map(importlib.import_module, ("cupy", "numpy"))
        self.host = self.numpy.random.default_rng(1).standard_normal((2, SIZE, SIZE), dtype="float32")

    def test_two_streams(self):
        cuda = self.cupy.cuda
        (a, b), (x, y) = self.cupy.asarray(self.host), self.host.astype("float64")
        cuda.Device().synchronize()
        streams, products = [cuda.Stream(non_blocking=True) for _ in range(2)], []
        for stream, (first, second) in zip(streams * 4, [(a, b), (b, a)] * 4, strict=True):
            with stream:
                products.append(first @ second)
        cuda.Device().synchronize()
        self.check(self.numpy.array([product.get() for product in products]), self.numpy.array([x @ y, y @ x] * 4))

    def test_a_batch(self):
        both, exact = self.cupy.asarray(self.host), self.host.astype("float64")
        self.check((both @ both).get(), exact @ exact)

    def test_a_solve(self):
        numpy, solve = self.numpy, importlib.import_module("cupyx.scipy.linalg").solve_triangular
        inputs = [numpy.eye(SIZE, dtype="float32") + numpy.tril(self.host[0]) / SIZE, self.host[1]]
        found = solve(*(self.cupy.asarray(numpy.asfortranarray(matrix)) for matrix in inputs), lower=True)
        self.check(found.get(), numpy.linalg.solve(*(matrix.astype("float64") for matrix in inputs)))


if __name__ == "__main__":
    unittest.main()
