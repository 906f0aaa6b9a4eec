"""Vectorised math functions with stated error limits, as NumPy ufuncs.

`accurate`, `nearest` and `fast` are tiers: the same functions at another accuracy and speed. `row` has softmax and its
relatives. A function's docstring states its promise, a limit on its error in ULP (units in the last place of the exact
result).
"""

from ulpwise import accurate, fast, nearest, row
from ulpwise._ufuncs import __version__

__all__ = ["__version__", "accurate", "fast", "nearest", "row"]
