from collections.abc import Callable

from mpmath import atanh, erf, erfc, exp, factorial, findroot, hyp1f1, log, mpf, pi, sqrt, tanh
from recipe import (
    Fit,
    by_four_binades,
    by_steps,
    chebyshev_nodes,
    fit,
    item,
    numbers,
    per_type,
    polynomial,
    rational,
    rational_function,
    single,
    vector_pieces,
    words,
)

print("use crate::lanes::PerType;")
print("use crate::numeric::{PiecewisePolynomial, Polynomial, Rational, paired};")


def erfcx(x: mpf) -> mpf:
    return erfc(x) * exp(x * x)


def erf_steps(step: float, count: int, terms: int) -> list[Fit]:
    """The first piece starts with exactly 0."""
    first = fit(lambda x: erf(x) / x, 0, step / 2, 0, terms - 1)
    first.coefficients.insert(0, mpf(0))
    return by_steps(erf, step, count, terms, first)


per_type("TWO_OVER_ROOT_PI", "`2 / sqrt(pi)` as a sum.", 2 / sqrt(pi))
per_type("ROOT_HALF", "`sqrt(1/2)` as a sum.", sqrt(0.5))

steps = (17 / 32, 25 / 64)
numbers("ERF_STEP", "The distance between the centres of `ERF`.", *steps)
vector_pieces("ERF", "`erf` around each multiple of the step.", erf_steps(steps[0], 8, 8), erf_steps(steps[1], 16, 14))
vector_pieces(
    "ERFCX",
    "`erfcx` on each half binade of `x + 1` in f32, and quarter of `x + 2` in f64.",
    by_four_binades(erfcx, 1, 2, 9, shift=1),
    by_four_binades(erfcx, 2, 4, 15, shift=2),
)


def half_angle(z: mpf) -> mpf:
    return sqrt(z) / tanh(atanh(erf(sqrt(z))) / 2)


rational_function(
    "ERF_HALF_ANGLE",
    "`x / s` in `x^2`, where `erf x = 2s / (1 + s^2)`, up to `x = 4`.",
    rational(
        half_angle,
        lambda z: sqrt(1 - erf(sqrt(z)) ** 2) / half_angle(z),
        [x * x for x in chebyshev_nodes(0, 4)],
        (4, 3),
    ),
)


def far_erfcx(start: int, terms: int) -> Fit:
    return fit(lambda w: (erfcx(1 / sqrt(w)) * sqrt(pi / w) - 1) / w, 0, mpf(start) ** -2, 0, terms)


polynomial(
    "FAR_ERFCX",
    "`x sqrt(pi) erfcx x = 1 + w P(w)` with `w = 1 / x^2`, from 14 in f32 and 29 in f64.",
    far_erfcx(14, 3),
    far_erfcx(29, 5),
)


def moment(j: int) -> Callable[[mpf], mpf]:
    """The integral of `e^(-ws) (s - s^2)^j / j!` from 0 to 1."""
    return lambda w: hyp1f1(j + 1, 2 * j + 2, -w) * factorial(j) / factorial(2 * j + 1)


def grid_series(terms: list[int], rounded: Callable[[mpf], float]) -> str:
    parts = [lambda w: (moment(0)(w) - 1) / w if w else mpf(-0.5), moment(1), moment(2), moment(3)]
    fits = [fit(part, -1 / 8, 1 / 8, 0, count) for part, count in zip(parts, terms)]
    return ", ".join(f"&{[rounded(c) for c in it.coefficients]}" for it in fits)


item(
    "`P0` to `P3` of the series around a point of the grid.",
    "const GRID_SERIES: PerType<&[&[f64]]>",
    f"PerType {{ f32: &[{grid_series([4, 2], single)}], f64: &[{grid_series([8, 7, 4, 1], float)}] }}",
)
points = [mpf(i) / 64 for i in range(512)]
rows = "".join(f"    {words(erfc(x)) + words(-2 / sqrt(pi) * exp(-x * x))},\n" for x in points)
print("\n/// `erfc` and its slope, each in two words, at each multiple of 1/64.\n#[rustfmt::skip]")
print(f"pub const GRID: [[f64; 4]; {len(points)}] = [\n{rows}];")


def erfinv_over_y(w: mpf) -> mpf:
    y = sqrt(1 - exp(-w))
    return findroot(lambda x: log(erfc(x)) + w + log(1 + y), sqrt(w) * 0.9) / y


def erfinv_parts(first: int, parts: int, terms: int) -> list[Fit]:
    return by_four_binades(erfinv_over_y, first, parts, terms, shift=4)


per_type("ROOT_TWO", "`sqrt 2` as a sum.", sqrt(2))
per_type("HALF_ROOT_PI", "`sqrt(pi) / 2` as a sum.", sqrt(pi) / 2)
vector_pieces(
    "ERFINV",
    "`erfinv(y) / y` in `w = -ln(1 - y^2)`, on each half binade of `w + 4` in f32 and quarter in f64, to 64.",
    erfinv_parts(4, 2, 8),
    erfinv_parts(4, 4, 14),
)
vector_pieces("FAR_ERFINV", "The same from there on.", erfinv_parts(64, 2, 8), erfinv_parts(64, 4, 14))
