from collections.abc import Callable

from mpmath import atan, cos, cospi, erfc, exp, factorial, floor, hyp1f1, log, mp, mpf, nint, pi, sin, sinpi, sqrt, tan
from recipe import constant, fit, in_words, item, series, words

print("use crate::lanes::PairTable;")
print("use crate::numeric::DoubleWordPolynomial;")


def pairs(name: str, doc: str, rows: list[list[float]]) -> None:
    lines = "".join(f"    {row},\n" for row in rows)
    print(f"\n/// {doc}\n#[rustfmt::skip]\npub const {name}: PairTable = PairTable {{ f32: &[], f64: &[\n{lines}] }};")


def tail(name: str, doc: str, f: Callable[[mpf], mpf], end: mpf, terms: int) -> None:
    in_words(name, doc, fit(lambda z: f(sqrt(z)), 0, (1.001 * end) ** 2, 0, terms))


def limbs(name: str, doc: str, value: Callable[[], mpf], count: int) -> None:
    with mp.workprec(64 * count + 64):
        whole = int(floor(value() * 2 ** (64 * count)))
    text = ", ".join(f"{whole >> 64 * place & (2**64 - 1):#018x}" for place in range(count))
    item(f"{doc}, rounded down, with the least limb first.", f"static {name}: [u64; {count}]", f"[{text}]")


points = [[words(f(mpf(i) / 256)) for f in (sinpi, cospi)] for i in range(256)]
pairs("SINE_POINTS", "The sine and cosine of each multiple of `pi / 256`.", [[s[0], c[0]] for s, c in points])
pairs("SINE_POINTS_LO", "Their second words.", [[s[1], c[1]] for s, c in points])
tail("SIN_TAIL", "`sin r = r + r^3 P(r^2)`, to `pi / 512`.", lambda r: (sin(r) - r) / r**3, pi / 512, 3)
tail("COS_TAIL", "`cos r = 1 + r^2 P(r^2)`, likewise.", lambda r: (cos(r) - 1) / r**2, pi / 512, 3)
tail("TAN_TAIL", "`tan r = r + r^3 P(r^2)`, likewise.", lambda r: (tan(r) - r) / r**3, pi / 512, 4)

angles = [atan(mpf(i) / 256) for i in range(256)]
pairs(
    "ARCTANGENTS",
    "The arctangent of each multiple of 1/256, as a sum. The first word is a multiple of `2^-51`, as that of `pi / 2` is.",
    [[float(nint(it * 2**51) / 2**51), float(it - nint(it * 2**51) / 2**51)] for it in angles],
)
tail("ATAN_TAIL", "`atan t = t + t^3 P(t^2)`, to `2^-9`.", lambda t: (atan(t) - t) / t**3, mpf(2) ** -9, 3)


def gaussian_term(k: int, terms: int) -> list[float]:
    """The factor of `z^k` in the integral of `exp(-p t - z t^2)` from 0 to 1. That of 1 is less its first three terms."""

    def factor(p: mpf) -> mpf:
        whole = (-1) ** k * hyp1f1(2 * k + 1, 2 * k + 2, -p) / (factorial(k) * (2 * k + 1))
        return whole if k else (whole - 1 + p / 2 - p * p / 6) / p**3

    return [float(c) for c in fit(factor, -0.125, 0.1251, 0, terms).coefficients]


constant("SIXTH", "1/6 as a sum.", mpf(1) / 6)
polynomials = ", ".join(f"&{gaussian_term(k, terms)}" for k, terms in enumerate((9, 9, 7, 5, 2)))
item(
    "`P0` to `P4` of the series around a point of the grid of `erf`.",
    "const GAUSSIAN_SERIES: [&[f64]; 5]",
    f"[{polynomials}]",
)
far = fit(lambda v: erfc(1 / sqrt(v)) * exp(1 / v) / sqrt(v), mpf(1) / 27**2, 1 / mpf("7.98") ** 2, 0, 14)
series("FAR_ERFC", "`x e^(x^2) erfc x` in `1 / x^2`, for an `x` from 7.98 to 27.", far, 3)

limbs("LONG_LN_2", "`ln 2`", lambda: log(2), 8)
limbs("LONG_QUARTER_PI", "`pi / 4`", lambda: pi / 4, 8)
limbs("LONG_TWO_OVER_PI", "`2 / pi`", lambda: 2 / pi, 24)
