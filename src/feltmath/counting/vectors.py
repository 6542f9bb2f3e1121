"""Some kernels are built twice: for any processor, and for those with AVX2. This picks one when it is loaded."""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from feltmath.counting._processor import has_avx2

__all__ = ["board_flushes", "board_sums", "census", "draws", "splits"]


def _fastest(kernel: str) -> Any:
    plain = f"feltmath.counting.{kernel}"
    wide = f"{plain}_avx2"
    is_wanted = os.environ.get("FELTMATH_AVX2") != "0"
    return import_module(wide if is_wanted and has_avx2() and find_spec(wide) else plain)


if TYPE_CHECKING:
    from feltmath.counting import _board_flushes as board_flushes
    from feltmath.counting import _board_sums as board_sums
    from feltmath.counting import _census as census
    from feltmath.counting import _draws as draws
    from feltmath.counting import _splits as splits
else:
    board_flushes, board_sums, census, draws, splits = (_fastest(f"_{name}") for name in __all__)
