"""PyTorch, Triton and CuPy on a GPU. Each run imports them twice, so there are only two."""

from python_support import HERE, ROOT, PythonTest, has_modules, main


class OnAGpu(PythonTest):
    def test_frameworks_are_checked_and_timed_on_our_stream(self):
        self.write("c.json", {"defaults": {"op": "gemm"}, "cases": [
            {"size": 4096, "precision": ["f32", "bf16"], "layout": "row", "variants": "torch"},
            {"size": 1024, "precision": "bf16", "layout": "row", "variants": "triton*"},
            {"shapes": [[67, 33, 129]], "pad": 3, "variants": "gpu.*"},
            {"size": 256, "precision": "e4m3", "transa": "T", "scale": "line", "variants": "formats"}]})
        rows = self.rows(HERE / "gpu_variants.py", "c.json --check fast", "cuda", exits=1)
        print(self.done.stdout)
        self.assert_rows(rows, {
            "torch": ("pass", ""), "triton.tile=64x64x64": ("pass", ""), "triton.tile=128x64x64": ("pass", ""),
            "formats": ("pass", ""), "gpu.other-stream": ("wrong", "."), "gpu.lazy": ("wrong", "^result: .*subclass"),
            "gpu.on-the-host": ("wrong", "^result: returned an array on cpu, and not on cuda:0$"),
            **({"gpu.cupy": ("pass", "")} if has_modules("cupy") else {})})
        self.assertEqual([row for row in rows if "triton" in row["variant"] and row["status"] != "pass"
                          and "than this GPU has" not in row["reason"]], [])
        for row in rows:
            if row["variant"] == "torch":
                self.assertAlmostEqual(row["speedup"], 1, delta=0.02, msg=row["case"])
                self.assertGreater(row["host_us"], 1)

    def test_the_triton_example_passes_conformance(self):
        rows = self.rows(ROOT / "examples/triton_gemm.py",
                         "conformance -f gemm --precision f16,bf16 --variant triton.tile=64x64x64", "cuda")
        print(self.done.stdout)
        self.assertGreater(sum(row["status"] == "pass" for row in rows), 1000)


if __name__ == "__main__":
    main("torch", "triton")
