"""Vectorised math functions with stated error limits, as NumPy ufuncs.

Each module is a tier: the same functions at another accuracy and speed. A function's docstring states its promise, a
limit on its error in ULP (units in the last place of the exact result).
"""

from ulpwise import accurate, fast, nearest
from ulpwise._ufuncs import __version__

__all__ = ["__version__", "accurate", "fast", "nearest"]
