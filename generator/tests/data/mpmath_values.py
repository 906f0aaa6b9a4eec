#!/usr/bin/env python3
"""Prints mpmath_values.tsv: the functions that the oracle composes and those that are new in C23, as mpmath computes them."""

from collections.abc import Callable

from mpmath import (
    acos,
    asin,
    atan,
    atan2,
    besseli,
    besselj,
    bessely,
    digamma,
    erfc,
    erfinv,
    exp,
    expm1,
    findroot,
    log,
    log1p,
    mp,
    mpf,
    ncdf,
    nstr,
    pi,
    sqrt,
)

mp.dps = 120


def erfcinv(q: mpf) -> mpf:
    return erfinv(1 - q) if q > 1e-10 else findroot(lambda x: log(erfc(x) / q), sqrt(-log(q)))


def gelu_tanh(x: mpf) -> mpf:
    return x / (1 + exp(-2 * sqrt(2 / pi) * (x + mpf("0.044715") * x**3)))


def each(*values: float) -> list[tuple[float, ...]]:
    return [(value,) for value in values]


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
    "acospi": (lambda x: acos(x) / pi, each(-0.999, -1e-20, 0.3, 1 - 2**-53)),
    "asinpi": (lambda x: asin(x) / pi, each(-0.999, 1e-300, 0.3, 1 - 2**-53)),
    "atanpi": (lambda x: atan(x) / pi, each(-1e10, 1e-300, 0.3, 7.0)),
    "atan2pi": (lambda y, x: atan2(y, x) / pi, [(1.0, 3.0), (-2.0, -0.7), (1e-200, 1e90), (5.0, -1e-9)]),
    "exp2m1": (lambda x: expm1(x * log(2)), each(-50.5, -0.3, 1e-300, 0.7, 1023.5)),
    "exp10m1": (lambda x: expm1(x * log(10)), each(-15.5, -0.3, 1e-300, 0.7, 308.2)),
    "log2p1": (lambda x: log1p(x) / log(2), each(-1 + 3 * 2**-53, -0.3, 1e-300, 0.7, 1e300)),
    "log10p1": (lambda x: log1p(x) / log(10), each(-1 + 2**-53, -0.3, 1e-300, 0.7, 1e300)),
    "digamma": (digamma, each(-1000.25, -0.5040830082644554, 1e-300, 1.4616321449683622, 9.5, 1e200)),
    "gelu": (lambda x: x * ncdf(x), each(-38.0, -12.0, -0.75, 1e-300, 0.5, 8.0)),
    "gelu_tanh": (gelu_tanh, each(-21.0, -10.0, -0.75, 1e-300, 0.5, 6.0)),
    "log_sigmoid": (lambda x: -log1p(exp(-x)), each(-800.0, -20.0, -1e-20, 0.5, 40.0, 700.0)),
    "logaddexp": (
        lambda x, y: log(exp(x) + exp(y)),
        [(1.0, 2.0), (-700.0, -701.5), (0.0, -100.0), (-0.6931471805599453, -0.6931471805599453), (-0.1, -2.35216846)],
    ),
    "logit": (lambda p: log(p / (1 - p)), each(5e-324, 0.1, 0.5 - 2**-54, 0.5 + 2**-53, 1 - 2**-53)),
    "silu": (lambda x: x / (1 + exp(-x)), each(-710.0, -100.0, -1.28, 1e-300, 0.5, 30.0)),
    "softplus": (lambda x: log1p(exp(x)), each(-700.0, -40.0, -1e-20, 0.5, 20.0, 800.0)),
}

print("function\targuments\tvalue")
for name, (function, calls) in CASES.items():
    for call in calls:
        print(name, " ".join(map(repr, call)), nstr(function(*map(mpf, call)), 40), sep="\t")
