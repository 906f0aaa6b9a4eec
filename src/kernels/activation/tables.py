from collections.abc import Callable

from mpmath import atanh, coth, expm1, log, log1p, mpf, ncdf, nint, pi, sqrt
from recipe import (
    Fit,
    chebyshev_nodes,
    fit,
    item,
    numbers,
    per_type,
    polynomial,
    rational,
    rational_function,
    single,
    words,
)

print("use crate::lanes::PerType;")
print("use crate::numeric::{Polynomial, Rational};")


def on_grid(value: mpf, bits: int) -> mpf:
    return nint(value * 2**bits) / 2**bits


def for_both(name: str, doc: str, f: Callable[[mpf], mpf], end: mpf, terms: tuple[int, int]) -> None:
    polynomial(name, doc, fit(f, 0, end, 0, terms[0]), fit(f, 0, end, 0, terms[1]))


def coth_tail(z: mpf) -> mpf:
    return (sqrt(z) * coth(sqrt(z) / 2) - 2) / z


for_both("HALF_COTH", "`r coth(r / 2) = 2 + r^2 P(r^2)`, to `ln(2) / 2`.", coth_tail, 0.3467**2, (2, 5))
for_both(
    "ATANH", "`atanh s = s + s^3 P(s^2)`, to 1/3.", lambda z: (atanh(sqrt(z)) / sqrt(z) - 1) / z, mpf(1) / 9, (5, 11)
)
rational_function(
    "LOG1P",
    "`ln(1 + y) = y - y^2 R(y)`, from 0 to 1.",
    rational(lambda y: (y - log1p(y)) / y**2, lambda y: y * y / log1p(y), chebyshev_nodes(0, 1), (2, 2), one=2),
)

linear = 2 * sqrt(2 / pi)
cubic = linear * mpf("0.044715")
per_type("GELU_CUBIC", "`c3 = 0.044715 c1` as a sum.", cubic)
item(
    "`c1 = 2 sqrt(2 / pi)` as a sum. The first word is a multiple of the ULP of 64.",
    "const GELU_LINEAR: PerType<[f64; 2]>",
    "PerType {{ f32: {}, f64: {} }}".format(
        *([float(on_grid(linear, it)), float(linear - on_grid(linear, it))] for it in (17, 46))
    ),
)

# A step has few enough bits for its product with any n to be exact.
steps = [on_grid(log(2) / cubic, bits) for bits in (13, 39)]
scales = [step * cubic / log(2) for step in steps]
offsets = [on_grid(linear / cubic, bits) for bits in (17, 44)]
numbers("GELU_STEP", "`ln(2) / c3`, shortened.", *map(float, steps))
numbers(
    "GELU_OFFSET",
    "`c1 / c3`, as a multiple of the ULP of its sum with any `x^2` of the fast range.",
    *map(float, offsets),
)
numbers("GELU_STEP_ERROR", "The share by which `GELU_STEP` is too long.", *(float(scale - 1) for scale in scales))
numbers("GELU_OFFSET_ERROR", "What `GELU_OFFSET` lacks.", *(float(linear / cubic - it) for it in offsets))


def power_of_steps(step: mpf, terms: int) -> Fit:
    return fit(lambda r: expm1(r * log(2) / step) / r, -0.5003 * step, 0.5004 * step, 0, terms)


polynomial(
    "GELU_POWER",
    "`2^(r / GELU_STEP) = 1 + r P(r)`, within half a step.",
    power_of_steps(steps[0], 6),
    power_of_steps(steps[1], 11),
)

step, slope = on_grid(2 * log(2), 16), 2.5 + 2**-10
item("`2 ln 2`, shortened so that its product with any `n` is exact.", "const GAUSSIAN_STEP: f64", float(step))
power = rational(
    lambda r: expm1(r * log(2) / step) / r, lambda r: r * 2 ** (-r / step), chebyshev_nodes(-0.6934, 0.6934), (5, 0)
)
item("`2^(r / GAUSSIAN_STEP) = 1 + r P(r)`, within half a step.", "const GAUSSIAN_POWER: &[f64]", f"&{power.numerator}")


def inverse_mills(a: mpf) -> mpf:
    return 2 ** (-a * a / step) / ncdf(-a)


item(
    "Near the slope `sqrt(2 pi)` that the next approaches, and a good choice for its fit.",
    "const MILLS_SLOPE: f64",
    slope,
)
rational_function(
    "MILLS",
    "`2^(-a^2 / GAUSSIAN_STEP) / normcdf(-a) = 2 + a (MILLS_SLOPE - R(a))`, to 10.",
    rational(
        lambda a: slope - (inverse_mills(a) - 2) / a,
        lambda a: a / inverse_mills(a),
        chebyshev_nodes(0, 10),
        (3, 4),
        one=4,
    ),
)


def piece(centre: mpf) -> list[float]:
    """The first word of the constant term takes in half of the quadratic term's range, so that the rest is small."""
    c = fit(lambda x: log(ncdf(x), 2), centre - 0.25, centre + 0.25, centre, 6).coefficients
    value = round((c[0] + c[2] / 32) * 2**16) / 2**16
    slope = words(c[1], 2, single)
    return [value, slope[0], single(c[0] - value), slope[1], *map(single, c[2:])]


rows = [piece(mpf((index + 20) % 32 - 20) / 2) for index in range(32)]
item(
    "`log2 normcdf` around each multiple of 1/2 from -10 to 5.5, by twice that modulo 32: `c0` and `c1`, and then the\n"
    "/// whole polynomial less `c0 + c1 d`.",
    "const LOG2_NORMCDF: &[[f32; 32]]",
    f"&{[list(column) for column in zip(*rows)]}",
)
item(
    "The same, with each four columns as one table of rows.",
    "const LOG2_NORMCDF_ROWS: &[[[f32; 4]; 32]]",
    f"&{[[row[first : first + 4] for row in rows] for first in (0, 4)]}",
)


def exp2_minus_one(terms: int) -> str:
    return f"&{[single(c) for c in fit(lambda r: expm1(r * log(2)) / r, -0.086, 0.0861, 0, terms).coefficients]}"


item("`2^r = 1 + r P(r)`, to 0.086.", "const EXP2_MINUS_ONE: &[f64]", exp2_minus_one(4))
item("The same, with a term less.", "const FAST_EXP2_MINUS_ONE: &[f64]", exp2_minus_one(3))
