from mpmath import asin, atan, mpf, pi, sqrt
from recipe import Fit, Function, fit, item, per_type, vector_pieces

print("use crate::lanes::PerType;")
print("use crate::numeric::{PiecewisePolynomial, paired};")

STEPS = (9 / 256, 17 / 1024)


def by_steps(f: Function, step: float, count: int, terms: int) -> list[Fit]:
    """`f(s) / s` in `s^2`. The first piece starts with exactly 1."""

    def ratio(z: mpf) -> mpf:
        return f(sqrt(z)) / sqrt(z)

    first = fit(lambda z: (ratio(z) - 1) / z, 0, step / 2, 0, terms - 1)
    first.coefficients.insert(0, mpf(1))
    first.error *= step / 2
    return [first] + [fit(ratio, (i - 0.5) * step, (i + 0.5) * step, i * step, terms) for i in range(1, count)]


per_type("INVERSE_PI", "`1 / pi` as a sum.", 1 / pi)
item(
    "The distance between the centres of the pieces below.",
    "const SERIES_STEP: PerType<f64>",
    f"PerType {{ f32: {STEPS[0]!r}, f64: {STEPS[1]!r} }}",
)
for name, f in (("asin", asin), ("atan", atan)):
    doc = f"`{name}(s) / s` as a function of `s^2`, to 1/4."
    vector_pieces(f"{name.upper()}_OVER_S", doc, by_steps(f, STEPS[0], 8, 5), by_steps(f, STEPS[1], 16, 9))
