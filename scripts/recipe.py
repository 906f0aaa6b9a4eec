"""What a `tables.py` recipe uses to fit polynomials and print Rust, for the functions that Sollya lacks."""

import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from mpmath import cos, fdot, log, lu_solve, mp, mpf, pi, polyval

mp.dps = 70

Function = Callable[[mpf], mpf]


@dataclass
class Fit:
    """A polynomial in `x - centre`, with its largest error."""

    centre: mpf
    coefficients: list[mpf]
    error: mpf


def fit(f: Function, lo: mpf, hi: mpf, centre: mpf, terms: int) -> Fit:
    """Interpolates at Chebyshev's nodes, which is within a bit or two of the best. The error is relative to f's peak."""
    lo, hi, centre = mpf(lo), mpf(hi), mpf(centre)

    def place(angle: mpf) -> mpf:
        return (lo + hi) / 2 + (hi - lo) / 2 * cos(angle) - centre

    nodes = [place(pi * (i + 0.5) / terms) for i in range(terms)]
    coefficients = [f(centre + node) for node in nodes]
    peak = max(map(abs, coefficients))
    for order in range(1, terms):
        for i in reversed(range(order, terms)):
            coefficients[i] = (coefficients[i] - coefficients[i - 1]) / (nodes[i] - nodes[i - order])
    for order in reversed(range(terms - 1)):
        for i in range(order, terms - 1):
            coefficients[i] -= coefficients[i + 1] * nodes[order]
    # The error swings between the nodes, and is largest towards an end.
    tests = [place(pi * i / terms) for i in (1, terms // 3, terms - 1)]
    error = max(abs(polyval(coefficients[::-1], d) - f(centre + d)) for d in tests) / peak
    return Fit(centre, coefficients, error)


def single(value: mpf) -> float:
    return float(struct.unpack("f", struct.pack("f", float(value)))[0])


@dataclass
class Quotient:
    """Two polynomials in f32, from the constant term up, with the largest weighted error of their quotient."""

    numerator: list[float]
    denominator: list[float]
    error: mpf


def rational(f: Function, weight: Function, nodes: list[mpf], degrees: tuple[int, int], one: int = 0) -> Quotient:
    """`P / Q` with near the least `weight * error` on the nodes. `Q`'s coefficient of `x^one` is 1.

    It is least squares on `P - f Q`, divided by the last `Q` (Sanathanan and Koerner) and weighted by the last errors
    (Lawson). The coefficients are rounded one by one, and the others make up for each.
    """
    values, weights, terms = [f(x) for x in nodes], [weight(x) for x in nodes], degrees[0] + 1
    basis = [[x**k for x in nodes] for k in range(terms)]
    basis += [[-y * x**k for x, y in zip(nodes, values)] for k in range(degrees[1] + 1)]
    rounded = {terms + one: 1.0}

    def solve(scales: list[mpf]) -> list[mpf]:
        free = [k for k in range(len(basis)) if k not in rounded]
        rest = [-sum(c * basis[k][i] for k, c in rounded.items()) for i in range(len(nodes))]
        rows = [[scale * term for scale, term in zip(scales, basis[k])] for k in free]
        solved = lu_solve([[fdot(row, basis[k]) for k in free] for row in rows], [fdot(row, rest) for row in rows])
        return [c for _, c in sorted([*rounded.items(), *zip(free, solved)])]

    def divisors_and_errors(c: list[mpf]) -> tuple[list[mpf], list[mpf]]:
        divisors = [polyval(c[terms:][::-1], x) for x in nodes]
        found = [polyval(c[:terms][::-1], x) / q for x, q in zip(nodes, divisors)]
        return divisors, [abs(w * (near - y)) for w, near, y in zip(weights, found, values)]

    shares, divisors = [mpf(1)] * len(nodes), [mpf(1)] * len(nodes)
    for k in sorted(set(range(len(basis))) - set(rounded), key=lambda k: (k if k < terms else k - terms, k)):
        for _ in range(20 if len(rounded) == 1 else 2):
            c = solve([share * (w / q) ** 2 for share, w, q in zip(shares, weights, divisors)])
            divisors, errors = divisors_and_errors(c)
            shares = [share * (error / max(errors)) ** 0.5 + 1e-6 for share, error in zip(shares, errors)]
        rounded[k] = single(c[k])
    c = [value for _, value in sorted(rounded.items())]
    return Quotient(c[:terms], c[terms:], max(divisors_and_errors(c)[1]))


def chebyshev_nodes(lo: float, hi: float, count: int = 80) -> list[mpf]:
    return [(mpf(lo) + hi) / 2 - (mpf(hi) - lo) / 2 * cos(pi * (i + 0.5) / count) for i in range(count)]


def words(value: mpf, count: int = 2, rounded: Callable[[mpf], float] = float) -> list[float]:
    """`value` as a sum of floats, largest first."""
    first = rounded(value)
    return [first] + (words(value - first, count - 1, rounded) if count > 1 else [])


def accuracy(fits: Iterable[Fit]) -> str:
    return f"2^{float(log(max(it.error for it in fits), 2)):.0f}"


def item(doc: str, declaration: str, value: object) -> None:
    print(f"\n/// {doc}\npub {declaration} = {value};")


def constant(name: str, doc: str, value: mpf) -> None:
    item(doc, f"const {name}: [f64; 2]", words(value))


def series_text(it: Fit, leading: int) -> str:
    first, rest = it.coefficients[:leading], it.coefficients[leading:]
    return f"DoubleWordPolynomial {{ centre: {float(it.centre)}, leading: {[words(c) for c in first]}, rest: {[float(c) for c in rest]} }}"


def series_type(it: Fit, leading: int) -> str:
    return f"DoubleWordPolynomial<{leading}, {len(it.coefficients) - leading}>"


def series(name: str, doc: str, it: Fit, leading: int) -> None:
    item(f"{doc} Fitted to {accuracy([it])}.", f"static {name}: {series_type(it, leading)}", series_text(it, leading))


def pieces(name: str, doc: str, fits: list[Fit], leading: int) -> None:
    rows = "".join(f"    {series_text(it, leading)},\n" for it in fits)
    print(f"\n/// {doc} Fitted to {accuracy(fits)}.\n#[rustfmt::skip]")
    print(f"pub static {name}: [{series_type(fits[0], leading)}; {len(fits)}] = [\n{rows}];")


def per_type(name: str, doc: str, value: mpf) -> None:
    item(doc, f"const {name}: PerType<[f64; 2]>", f"PerType {{ f32: {words(value, 2, single)}, f64: {words(value)} }}")


def numbers(name: str, doc: str, narrow: float, wide: float) -> None:
    item(doc, f"const {name}: PerType<f64>", f"PerType {{ f32: {narrow!r}, f64: {wide!r} }}")


def polynomial(name: str, doc: str, narrow: Fit, wide: Fit) -> None:
    singles, doubles = [single(c) for c in narrow.coefficients], [float(c) for c in wide.coefficients]
    item(doc, f"const {name}: Polynomial", f"PerType {{ f32: &{singles}, f64: &{doubles} }}")


def rational_function(name: str, doc: str, it: Quotient) -> None:
    value = f"Rational {{ numerator: &{it.numerator}, denominator: &{it.denominator} }}"
    item(f"{doc} In f32, where it adds {float(it.error * 2**24):.2f} `u`.", f"const {name}: Rational", value)


def in_words(name: str, doc: str, it: Fit, count: int = 1) -> None:
    """A polynomial for f64 alone, with each coefficient in `count` words."""
    value = [float(c) if count == 1 else words(c, count) for c in it.coefficients]
    element = "f64" if count == 1 else f"[f64; {count}]"
    item(f"{doc} Fitted to {accuracy([it])}.", f"const {name}: &[{element}]", f"&{value}")


def columns(fits: list[Fit], rounded: Callable[[mpf], float]) -> list[list[float]]:
    """The first two coefficients, then the whole polynomial less those."""

    def row(c: list[mpf]) -> list[float]:
        constant, slope = words(c[0], 2, rounded), words(c[1], 2, rounded)
        return [constant[0], slope[0], constant[1], slope[1], *map(rounded, c[2:])]

    return [list(column) for column in zip(*(row(it.coefficients) for it in fits))]


def vector_pieces(name: str, doc: str, narrow: list[Fit], wide: list[Fit]) -> None:
    doc = f"{doc} Fitted to {accuracy(narrow)} in f32 and {accuracy(wide)} in f64."
    doubles = columns(wide, float)
    paired = f"paired::<{(len(doubles) + 1) // 2}>({name}_F64)"
    item(
        doc,
        f"const {name}: PiecewisePolynomial",
        f"PiecewisePolynomial {{ f32: &{columns(narrow, single)}, f64: {name}_F64, paired: &{paired} }}",
    )
    print(f"\nconst {name}_F64: &[[f64; 16]] = &{doubles};")


def binade_parts(first: float, last: float, parts: int) -> list[tuple[mpf, mpf]]:
    """Each binade cut into equal parts, from the part that starts at `first` to the one that holds `last`."""
    edges = [mpf(2) ** exponent * (1 + mpf(part) / parts) for exponent in range(-2, 11) for part in range(parts)]
    return [(lo, hi) for lo, hi in pairwise(edges) if first <= lo <= last]


def by_binade_parts(f: Function, first: float, last: float, parts: int, terms: int, shift: int = 0) -> list[Fit]:
    """One fit for each of the `binade_parts` of `x + shift`."""
    spans = [(lo - shift, hi - shift) for lo, hi in binade_parts(first, last, parts)]
    return [fit(f, lo, hi, (lo + hi) / 2, terms) for lo, hi in spans]


def by_four_binades(f: Function, first: float, parts: int, terms: int, shift: int = 0) -> list[Fit]:
    """In the order of the exponent's last two bits and the fraction's first ones, which are the index."""
    fits = by_binade_parts(f, first, 15.9 * first, parts, terms, shift)
    # In f32 and f64 alike, those two bits are zero in the binade that starts at 2.
    start = (1 - round(log(first, 2))) % 4 * parts
    return fits[start:] + fits[:start]


def by_steps(f: Function, step: float, count: int, terms: int, first: Fit | None = None) -> list[Fit]:
    """One fit around each multiple of `step`. `first` takes the place of the one at zero, which reaches up only."""
    rest = [fit(f, (i - 0.5) * step, (i + 0.5) * step, i * step, terms) for i in range(1, count)]
    return [first or fit(f, 0, step / 2, 0, terms), *rest]
