"""The causes that are true of each kernel in mistakes.c."""

# These only say where the wrong elements lie.
PLACES = {"unwritten", "last-lines", "block", "batch"}

KERNELS = {
    "alpha": """ignores-alpha unsigned-alpha alpha-as-float alpha-as-half alpha-lost-on-whole-tiles alpha-lost-in-256s
        many-entries-ignore-alpha trsm-ignores-alpha trsm-divides-by-alpha trsm-real-alpha
        trsm-many-entries-ignore-alpha trsm-alpha-in-first-panel trsm-alpha-at-each-step""",
    "beta": """beta-as-float real-beta beta-near-one beta-one-overwrites beta-as-flag minus-one-as-one
        beta-lost-in-batches large-tiles-overwrite alpha-on-c beta-in-each-panel bias-replaces-c""",
    "zeros": "imaginary-alpha-as-zero k-in-eights-if-transposed stages-in-pairs trsm-real-alpha",
    "transposed": "real-c-as-n tt-as-tn batch-ignores-transb trsm-ignores-real-transa",
    "conjugated": "t-conjugates one-conjugate-of-two rows-conjugate-the-other conjugates-c trsm-right-conjugates",
    "leading-dimension": """rows-use-ldb-for-c tight-lda tight-ldb-if-transposed tight-ldc-if-updating
        tight-ldb-if-aligned one-column-ignores-ldb trsm-tight-lda-on-the-right""",
    "stride": """rows-keep-their-strides stride-from-sizes shares-b chunks-step-by-sizes steps-through-shared-b
        joins-entries-that-are-apart interleaved-as-shared stride-in-whole-lines trsm-steps-through-shared-a
        trsm-shares-a""",
    "reads-outside": """aligns-a-down rows-keep-their-strides bias-for-each-entry bias-ignores-layout scales-tight-pitch
        tight-lda tight-ldb-if-transposed tight-ldb-if-aligned one-column-ignores-ldb trsm-tight-lda-on-the-right
        steps-through-shared-b trsm-steps-through-shared-a real-c-as-n tt-as-tn batch-ignores-transb""",
    "depth": "k-in-fours k-in-eights-if-transposed odd-stages stages-in-pairs vectors-lose-the-tail",
    "tile-offset": "second-block-of-rows third-block-of-columns depth-in-a-byte",
    "ragged-edge": "rows-in-64s at-most-512-rows square-grid bias-in-first-tile",
    "bias": """edges-lose-the-bias bias-ignores-layout bias-times-alpha bias-for-each-entry bias-needs-product""",
    "scales": "ignores-scale-b lines-as-tensors scales-last-block scales-first-entry",
    "format": "e5m2-as-e4m3 unsigned-bytes",
    "short-sums": "sums-in-float",
    "second-rounding": """rounds-twice fp8-wide-from-bf16 wide-from-f16 bias-after-rounding i8-finishes-in-float
        sums-in-float""",
    "result-rounding": "bf16-ties f16-ties truncates saturates i8-clamps i8-finishes-in-float",
    "subnormals": "flushes",
    "skips-zeros": "skips-zeros",
    "reads-c": "reads-c",
    "reads-inputs": "reads-a trsm-reads-b",
    "reads-triangle": "trsm-ignores-layout trsm-rows-keep-uplo trsm-tight-lda-on-the-right",
    "reads-diagonal": "trsm-upper-right-is-never-unit trsm-large-is-never-unit trsm-tight-lda-on-the-right",
    "diagonal": "trsm-batch-is-always-unit",
    "updates": "trsm-always-forwards",
}


def misleads(row):
    kernel = row["variant"].removeprefix("faulty.")
    return row["cause"] not in PLACES and kernel not in KERNELS.get(row["cause"], "").split()
