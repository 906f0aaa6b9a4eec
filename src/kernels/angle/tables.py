from mpmath import asin, atan, mpf, pi, sqrt
from recipe import Fit, Function, by_steps, fit, numbers, per_type, vector_pieces

print("use crate::lanes::PerType;")
print("use crate::numeric::{PiecewisePolynomial, paired};")

STEPS = (9 / 256, 17 / 1024)


def over_s(f: Function, step: float, count: int, terms: int) -> list[Fit]:
    """`f(s) / s` in `s^2`. The first piece starts with exactly 1."""

    def ratio(z: mpf) -> mpf:
        return f(sqrt(z)) / sqrt(z)

    first = fit(lambda z: (ratio(z) - 1) / z, 0, step / 2, 0, terms - 1)
    first.coefficients.insert(0, mpf(1))
    first.error *= step / 2
    return by_steps(ratio, step, count, terms, first)


per_type("INVERSE_PI", "`1 / pi` as a sum.", 1 / pi)
numbers("SERIES_STEP", "The distance between the centres of the pieces below.", *STEPS)
for name, f in (("asin", asin), ("atan", atan)):
    doc = f"`{name}(s) / s` as a function of `s^2`, to 1/4."
    vector_pieces(f"{name.upper()}_OVER_S", doc, over_s(f, STEPS[0], 8, 5), over_s(f, STEPS[1], 16, 9))
