"""The keys beyond BLAS's, as a user meets them: ids, refusals, rows and peers."""

import csv
import unittest

from support import ProgramTest


class Extras(ProgramTest):
    def listed(self, flags, device="host"):
        """Each case's variants."""
        lines = self.tilemark("run", "--dry-run", "--device", device, *flags.split()).stdout.splitlines()
        return {line.split()[0]: line.split()[1].split(",") for line in lines if line.startswith(("gemm/", "trsm/"))}

    def test_a_key_at_its_default_is_no_part_of_the_id(self):
        for flags, case in {
            "--precision f64 --output f64 --bias no --stride-a 7": "gemm/f64/4x4x4",
            "--precision fp8 --output bfloat16 --scale tensor": "gemm/e4m3/4x4x4",
            "--precision int8 --output int32 --batch 2 --stride-c 16": "gemm/i8/4x4x4/batch=2",
            "--precision e5m2 --output f32 --scale block --bias TRUE --batch 2 --stride-b 0 --data graded":
                "gemm/e5m2/4x4x4/batch=2/data=graded/output=f32/scale=block/bias=true/stride_b=0",
        }.items():
            self.assertEqual(list(self.listed("-f gemm --size 4 " + flags)), [case])

    def test_a_senseless_combination_is_refused_with_its_cause(self):
        for keys, cause in [
            ({"scale": "tensor"}, "f32 has no scales"),
            ({"precision": "i8", "scale": "line"}, "i8 has no scales"),
            ({"output": "bf16"}, "f32 cannot give an output of bf16, only of f32"),
            ({"precision": "bf16", "output": "f16"}, "only of f32 or bf16"),
            ({"precision": "i8", "output": "f32"}, "only of i32"),
            ({"precision": "e4m3", "output": "e4m3"}, "unknown value"),
            ({"precision": "i32"}, "unknown value"),
            ({"precision": "i8", "alpha": 0.5}, "whole number"),
            ({"precision": "i8", "beta": 2**31}, "32 bits"),
            ({"bias": 2}, "unknown value"),
            ({"batch": 2, "stride_a": -1}, "negative"),
            ({"batch": 2, "stride_c": 0}, "results overlap"),
            ({"batch": 3, "ldc": 11, "stride_c": 4}, "results overlap"),
            ({"op": "trsm", "batch": 2, "stride_b": 15}, "results overlap"),
            ({"op": "trsm", "bias": True}, 'trsm has no "bias"'),
        ]:
            self.run_on_host(self.write("c.json", {"cases": [{"op": "gemm", "size": 4, **keys}]}), exits=2, says=cause)

    def test_rows_keep_the_keys_through_a_file_and_a_table(self):
        config = {"variants": "naive", "defaults": {"op": "gemm", "size": 4}, "cases": [
            {"precision": "e4m3", "bias": True, "batch": 3, "ldc": 12, "stride_c": 4, "stride_a": 0},
            {"precision": "f16", "output": "f32"}, {}]}
        self.run_on_host(self.write("c.json", config), "--no-peer", "--json", "r.json")
        self.tilemark("report", "r.json", "--json", "again.json", "--csv", "rows.csv")
        self.assertEqual(self.load("again.json"), self.load("r.json"))
        keys = ["output", "scale", "bias", "stride_a", "stride_b", "stride_c"]
        self.assertEqual([[row.get(key) for key in keys] for row in self.load("r.json")["rows"]],
                         [["bf16", "tensor", True, 0, None, 4], ["f32", *[None] * 5], [None] * 6])
        header, first, *_ = csv.reader(self.read("rows.csv").splitlines())
        self.assertEqual((header[-13:-7], first[-13:-7]), (keys, ["bf16", "tensor", "true", "0", "", "4"]))

    def test_the_peer_is_the_library_that_has_the_call_or_the_one_asked_for(self):
        for flags, libraries in {
            "-f gemm --size 64": ["cublas"],
            "-f gemm --size 64 --precision bf16 --output f32": ["cublas"],
            "-f gemm --size 64 --precision e4m3": ["cublaslt"],
            "-f gemm --size 64 --bias true --peer cublas": ["cublaslt"],
            "-f gemm --size 64 --peer cuBLASLt": ["cublaslt"],
            "-f trsm --size 64 --peer cublaslt": ["cublas"],
            "-f gemm --size 64 --variant cublas --peer cublaslt": ["cublas", "cublaslt"],
            "-f gemm --size 64 --bias true --no-peer": [],
            "scoreboard-formats": ["cublaslt"],
            "scoreboard-formats --variant auto": ["cublaslt"],
        }.items():
            for names in self.listed(flags, "cuda").values():
                self.assertEqual([name for name in names if "blas" in name], libraries, flags)
        self.run_on_host("-f gemm --size 4 --peer cublaslt", exits=4, says="needs a GPU")
        self.run_on_host("-f gemm --size 4 --peer openblas --no-peer", exits=2, says="contradict")
        self.run_on_host("-f gemm --size 4 --peer naive", exits=2, says="cublas|cublaslt")

    def test_only_a_host_variant_is_said_to_need_the_host(self):
        for variant, is_for_host in {"openblas": True, "auto": False}.items():
            said = self.tilemark(*f"run -f gemm --size 4 --dry-run --device cuda --variant {variant}".split()).stdout
            self.assertEqual("host only" in said, is_for_host, said)

    def test_the_host_peer_adds_a_bias_and_follows_strides(self):
        self.run_on_host("-f gemm --shapes 5x7x3 --precision f32,c64 --layout col,row --bias true --batch 2",
                         "--stride-b", "0,1", "--variant", "openblas", "--json", "r.json")
        self.assertEqual([(row["status"], row["peer"]) for row in self.load("r.json")["rows"]], [("pass", True)] * 8)


if __name__ == "__main__":
    unittest.main()
