from mpmath import expm1, log, mpf, ncdf, pi, sqrt
from recipe import fit, item, per_type, single, words

print("use crate::lanes::PerType;")

per_type("GELU_LINEAR", "`2 sqrt(2 / pi)` as a sum.", 2 * sqrt(2 / pi))
per_type("GELU_CUBIC", "0.044715 times that.", 2 * sqrt(2 / pi) * mpf("0.044715"))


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
