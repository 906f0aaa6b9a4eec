from mpmath import cot, digamma, exp, factorial, findroot, gamma, log, loggamma, mpf, pi, sincpi, sqrt
from recipe import (
    Fit,
    by_binade_parts,
    by_four_binades,
    by_steps,
    constant,
    fit,
    in_words,
    item,
    numbers,
    per_type,
    pieces,
    polynomial,
    series,
    vector_pieces,
    words,
)

print("use crate::lanes::PerType;")
print("use crate::numeric::{PiecewisePolynomial, Polynomial, DoubleWordPolynomial, paired};")


def lgamma(x: mpf) -> mpf:
    return log(abs(gamma(x)))


def without_zeros(x: mpf) -> mpf:
    return loggamma(x) / ((x - 1) * (x - 2))


def stirling(w: mpf) -> mpf:
    x = 1 / sqrt(w)
    return x * (loggamma(x) - (x - 0.5) * log(x) + x - log(2 * pi) / 2)


def zero_beside(pole: int, side: int) -> mpf:
    """Its distance from the pole is about 1 / pole!, so the search is in the logarithm of that."""
    start = log(0.45 if pole == 2 else 1 / factorial(pole))
    return -pole + side * exp(findroot(lambda t: lgamma(-pole + side * exp(t)), (start, start + 0.01)))


def around(zero: mpf) -> Fit:
    """Where |lgamma| is under 1/32, with some to spare."""
    tiny = abs(zero - round(zero)) * 1e-12
    radius = abs(tiny / lgamma(zero + tiny)) / 28
    return fit(lambda d: lgamma(zero + d) / d, -radius, radius, 0, 12)


constant("LN_PI", "`ln pi` as a sum.", log(pi))
per_type("HALF_LN_TWO_PI", "`ln(2 pi) / 2` as a sum.", log(2 * pi) / 2)
pieces(
    "LGAMMA",
    "`lgamma(x) / ((x - 1) (x - 2))` on each quarter binade from 1/2 to 16.",
    by_binade_parts(without_zeros, 0.5, 15.9, 4, 16),
    4,
)
series(
    "STIRLING",
    "`x` times the remainder of Stirling's formula, in `1 / x^2`, from 16.",
    fit(stirling, 0, 1 / 256, 0, 7),
    1,
)

zeros = [zero for whole in range(2, 17) for zero in (zero_beside(whole, -1), zero_beside(whole + 1, 1))]
item(
    "The zeros of lgamma from -2 down to -17, each as a sum.",
    f"static ZEROS: [[f64; 3]; {len(zeros)}]",
    [words(z, 3) for z in zeros],
)
pieces("NEAR_ZEROS", "`lgamma(zero + d) / d` for each of `ZEROS`.", [around(zero) for zero in zeros], 1)

vector_pieces(
    "LOW_LGAMMA",
    "As `LGAMMA`, on each half binade to 8 in f32, and quarter in f64.",
    by_four_binades(without_zeros, 0.5, 2, 9),
    by_four_binades(without_zeros, 0.5, 4, 14),
)
narrow, wide = (fit(stirling, 0, 1 / 64, 0, terms) for terms in (3, 6))
polynomial("SHORT_STIRLING", "As `STIRLING`, from 8 and in one word.", narrow, wide)

steps = (9 / 128, 17 / 512)
numbers("SINC_STEP", "The distance between the centres of `SINC`.", *steps)
narrow_sinc, wide_sinc = by_steps(sincpi, steps[0], 8, 6), by_steps(sincpi, steps[1], 16, 10)
vector_pieces("SINC", "`sin(pi f) / (pi f)`, to 1/2.", narrow_sinc, wide_sinc)


def digamma_remainder(w: mpf) -> mpf:
    t = 1 / sqrt(w)
    return (log(t) - 1 / (2 * t) - digamma(t)) / w


def cot_remainder(z: mpf) -> mpf:
    f = sqrt(z)
    return (1 / f - pi * cot(pi * f)) / f


root = findroot(digamma, 1.46)
item("The positive zero of digamma, as a sum.", "const DIGAMMA_ZERO: [f64; 3]", words(root, 3))
series("NEAR_DIGAMMA_ZERO", "`digamma(zero + d) / d`.", fit(lambda d: digamma(root + d) / d, -1 / 29, 1 / 28, 0, 10), 1)
doc = "`digamma t = ln t - 1 / (2t) - w P(w)` with `w = 1 / t^2`"
in_words("DIGAMMA_TAIL", f"{doc}, from 8.", fit(digamma_remainder, 0, 1 / 64, 0, 7))
in_words("LONG_DIGAMMA_TAIL", "The same in three words, from 16.", fit(digamma_remainder, 0, 1 / 256, 0, 14), 3)
series("COT", "`pi cot(pi f) = 1 / f - f P(f^2)`, to 1/2.", fit(cot_remainder, 0, 0.25, 0, 18), 5)
in_words("LONG_COT", "The same in three words.", fit(cot_remainder, 0, 0.25, 0, 34), 3)
