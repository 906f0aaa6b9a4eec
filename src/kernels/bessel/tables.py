from collections.abc import Callable
from functools import partial

from mpmath import (
    atan,
    besseli,
    besselj,
    besseljzero,
    bessely,
    besselyzero,
    cos,
    euler,
    exp,
    floor,
    log,
    mp,
    mpf,
    pi,
    sin,
    sqrt,
)
from recipe import Function, accuracy, binade_parts, constant, fit, in_words, item, pieces, series, words

print("use super::pieces::Pieces;")
print("use crate::numeric::DoubleWordPolynomial;")


def by_unit(name: str, doc: str, f: Function) -> None:
    pieces(name, doc, [fit(f, max(i - 0.5, 0), i + 0.5, i, 16) for i in range(33)], 6)


def hankel(order: int, w: mpf) -> tuple[mpf, mpf]:
    x = 1 / sqrt(w)
    j, y, phase = besselj(order, x), bessely(order, x), x - (2 * order + 1) * pi / 4
    scale = sqrt(pi * x / 2)
    return scale * (j * cos(phase) + y * sin(phase)), x * scale * (y * cos(phase) - j * sin(phase))


def smooth_y0(x: mpf) -> mpf:
    return bessely(0, x) - 2 / pi * besselj(0, x) * log(x)


def smooth_y1(x: mpf) -> mpf:
    return (bessely(1, x) - 2 / pi * (besselj(1, x) * log(x) - 1 / x)) / x


def limbs(name: str, doc: str, value: mpf, fraction: int, count: int) -> None:
    whole = int(floor(value * 2 ** (64 * fraction)))
    digits = ", ".join(f"{whole >> 64 * i & 2**64 - 1:#018x}" for i in range(count))
    item(doc, f"const {name}: [u64; {count}]", f"[{digits}]")


constant("TWO_OVER_PI", "`2 / pi` as a sum.", 2 / pi)
constant("QUARTER_PI", "`pi / 4` as a sum.", pi / 4)
constant("INVERSE_ROOT_PI", "`1 / sqrt(pi)` as a sum.", 1 / sqrt(pi))

by_unit("J0", "`J0 x` around each integer.", lambda x: besselj(0, x))
by_unit("J1", "`J1(x) / x` around each integer.", lambda x: besselj(1, x) / x)
by_unit("Y0", "`Y0 x - (2 / pi) J0(x) ln x` around each integer.", smooth_y0)
by_unit("Y1", "`(Y1 x - (2 / pi) (J1(x) ln x - 1 / x)) / x` around each integer.", smooth_y1)
for n in (0, 1):
    series(
        f"P{n}",
        f"Hankel's `P` of order {n}, in `1 / x^2`, from 32.",
        fit(lambda w, n=n: hankel(n, w)[0], 0, 2**-10, 0, 8),
        2,
    )
    series(
        f"Q{n}",
        f"Hankel's `x Q` of order {n}, in `1 / x^2`, from 32.",
        fit(lambda w, n=n: hankel(n, w)[1], 0, 2**-10, 0, 8),
        1,
    )


def rows(name: str, doc: str, f: Function, spans: list[tuple[mpf, mpf, mpf]]) -> None:
    """A polynomial for each span's two ends and centre, which is exact at the centre."""
    text, fits = "", []
    for lo, hi, centre in spans:
        value = f(centre)
        fits.append(fit(lambda x, c=centre, v=value: (f(x) - v) / (x - c), lo, hi, centre, 14))
        slope, *rest = fits[-1].coefficients
        leading = [word for pair in zip(words(value), words(slope)) for word in pair]
        text += f"    {leading + [float(c) for c in (centre, *rest)]},\n"
    print(f"\n/// {doc} The slope from the centre is fitted to {accuracy(fits)}.\n#[rustfmt::skip]")
    print(f"pub static {name}: Pieces = Pieces::new(&[\n{text}]);")


def around_zeros(zero: Callable[[int], mpf], start: float) -> list[tuple[mpf, mpf, mpf]]:
    """Quarter binades to 2, and then halves to 28. One that holds a zero, or nearly does, is centred on that."""
    zeros = [mpf(float(zero(i))) for i in range(1, 11)]
    spans = binade_parts(0.25, 1.9, 4) + [(mpf(i) / 2, mpf(i + 1) / 2) for i in range(4, 56)]
    centres = [next((z for z in zeros if abs(z - (lo + hi) / 2) < 0.85 * (hi - lo)), (lo + hi) / 2) for lo, hi in spans]
    first = (mpf(start), spans[0][1], centres[0] if start else mpf(0))
    return [first] + [(lo, hi, centre) for (lo, hi), centre in zip(spans, centres)][1:]


def phase_rest(order: int, w: mpf) -> mpf:
    p, q = hankel(order, w)
    return (atan(q * sqrt(w) / p) / sqrt(w) - mpf(4 * order - 1) / 8) / w


def amplitude_rest(order: int, w: mpf) -> mpf:
    p, q = hankel(order, w)
    return (sqrt(p * p + q * q * w) - 1) / w


for n in (0, 1):
    in_words(f"PHASE_{n}", f"`A` of order {n}, from 28.", fit(lambda w, n=n: phase_rest(n, w), 0, 28**-2, 0, 8))
    in_words(f"AMPLITUDE_{n}", f"`M` of order {n}, from 28.", fit(lambda w, n=n: amplitude_rest(n, w), 0, 28**-2, 0, 6))

mp.dps = 45
for n in (0, 1):
    rows(f"J{n}_PIECES", f"`J{n}` to 28.", partial(besselj, n), around_zeros(partial(besseljzero, n), 0))
    rows(f"Y{n}_PIECES", f"`Y{n}` from 1/4 to 28.", partial(bessely, n), around_zeros(partial(besselyzero, n), 0.25))


def near_origin(name: str, doc: str, f: Function) -> None:
    in_words(name, doc, fit(lambda z: f(sqrt(z)), 0, 1 / 16, 0, 6))


near_origin("SMALL_J0", "`J0 x = 1 + x^2 P(x^2)`, to 1/4.", lambda x: (besselj(0, x) - 1) / x**2)
near_origin("SMALL_J1", "`J1 x = x P(x^2)`, to 1/4.", lambda x: besselj(1, x) / x)
near_origin("SMALL_Y0", "As `Y0`, in `x^2` and to 1/4.", smooth_y0)
near_origin("SMALL_Y1", "As `Y1`, likewise.", smooth_y1)

spans = [(lo - 1, hi - 1, (lo + hi) / 2 - 1 if lo > 1 else mpf(0)) for lo, hi in binade_parts(1, 720, 4)]
rows("I0", "`I0(x) e^-x` on each quarter binade of `x + 1`.", lambda x: besseli(0, x) / exp(x), spans)
rows("I1", "`I1(x) e^-x / x`, likewise.", lambda x: besseli(1, x) / exp(x) / x if x else mpf(0.5), spans)

mp.prec = 1500
limbs("FIXED_TWO_PI", "`2 pi` in fixed point, least limb first.", 2 * pi, 3, 5)
limbs("FIXED_LN_2", "`ln 2`, likewise.", log(2), 3, 5)
limbs("FIXED_EULER", "Euler's constant, likewise.", +euler, 3, 5)
limbs("TURNS_PER_RADIAN", "`1 / (2 pi)` with 21 limbs after the point.", 1 / (2 * pi), 21, 22)
