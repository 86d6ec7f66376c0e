"""Declares Python functions as variants, for `tilemark run --plugin FILE.py` to check and time.

    @tilemark.variant("mine", precisions=["f16", "bf16"], sweep={"block": [64, 128]})
    def mine(a, b, *, block):
        return my_matmul(a, b, block)
"""

from ._problem import Problem
from ._variants import Decline, variant

__all__ = ["Decline", "Problem", "variant"]
