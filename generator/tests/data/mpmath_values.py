#!/usr/bin/env python3
"""Prints mpmath_values.tsv: the functions that the oracle composes, as mpmath computes them."""

from collections.abc import Callable

from mpmath import besseli, besselj, bessely, erfc, erfinv, exp, findroot, log, mp, mpf, ncdf, nstr, sqrt

mp.dps = 120


def erfcinv(q: mpf) -> mpf:
    return erfinv(1 - q) if q > 1e-10 else findroot(lambda x: log(erfc(x) / q), sqrt(-log(q)))


ORDERS = [(2, 1e-10), (-3, 0.5), (8, 6.0), (8, 8.5), (20, 95.0), (-21, 97.0), (128, 127.0), (128, 300.0), (5, 1e15)]
CASES: dict[str, tuple[Callable[..., mpf], list[tuple[float, ...]]]] = {
    "erfcinv": (erfcinv, [(5e-324,), (1e-300,), (1e-20,), (0.01,), (0.4999,), (0.75,), (1 + 2**-52,), (2 - 2**-52,)]),
    "erfcx": (lambda x: erfc(x) * exp(x * x), [(x,) for x in (-26.5, -1.0, -1e-30, 1e-20, 0.5, 6.0, 13.5, 13.6, 1e10)]),
    "erfinv": (erfinv, [(1e-300,), (1e-5,), (-0.3,), (0.5,), (0.75,), (-0.999,), (1 - 2**-53,)]),
    "i0": (lambda x: besseli(0, x), [(1e-10,), (-0.5,), (8.0,), (91.0,), (93.0,), (713.9,)]),
    "i1": (lambda x: besseli(1, x), [(1e-300,), (-0.5,), (8.0,), (91.0,), (-93.0,), (713.9,)]),
    "jn": (besselj, ORDERS + [(3, -7.0)]),
    "normcdf": (ncdf, [(-38.4,), (-19.0,), (-5.0,), (-1e-25,), (0.3,), (8.0,)]),
    "normcdfinv": (lambda p: -sqrt(2) * erfcinv(2 * p), [(5e-324,), (1e-9,), (0.25,), (0.6,), (1 - 2**-53,)]),
    "sigmoid": (lambda x: 1 / (1 + exp(-x)), [(-740.0,), (-100.0,), (-1e-20,), (0.5,), (36.0,)]),
    "yn": (bessely, ORDERS),
}

print("function\targuments\tvalue")
for name, (function, calls) in CASES.items():
    for call in calls:
        print(name, " ".join(map(repr, call)), nstr(function(*map(mpf, call)), 40), sep="\t")
