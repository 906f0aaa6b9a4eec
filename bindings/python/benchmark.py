"""Times the ufuncs beside NumPy's, and prints the manual's table. The errors are those of the stored records."""

import json
import math
import statistics
import timeit
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import partial
from pathlib import Path

import numpy as np
from ulpwise import accurate, fast

RESULTS = Path(__file__).parents[2] / "data/results"
# The targets whose errors are shown.
OURS, THEIRS = "avx2", "numpy-2.4.6-avx512_icl-intel-glibc-2.36"
TYPES: dict[str, type[np.floating]] = {"f32": np.float32, "f64": np.float64}
LONG, SHORT, ROUNDS = 100_000, 8, 40

# Every function with a `fast` tier that NumPy has too, and a typical range for each argument.
RANGES: dict[str, list[tuple[float, float]]] = {
    **{name: [(-10, 10)] for name in ["exp", "exp2", "sin", "cos", "tan", "atan", "sinh", "cosh", "asinh"]},
    **{name: [(0.001, 1000)] for name in ["log", "log2", "log10", "cbrt"]},
    **{name: [(-1, 1)] for name in ["asin", "acos", "atanh"]},
    **{name: [(-5, 5)] for name in ["expm1", "tanh"]},
    **{name: [(-10, 10)] * 2 for name in ["atan2", "hypot"]},
    "log1p": [(-0.9, 10)],
    "acosh": [(1, 100)],
    "pow": [(0.01, 100), (-5, 5)],
}


def speed_ups(name: str, ty: str, length: int) -> list[float]:
    """NumPy's time over that of `accurate` and of `fast`. They take turns, and each has its best round."""
    random = np.random.default_rng(0)
    arguments = [random.uniform(*bounds, length).astype(TYPES[ty]) for bounds in RANGES[name]]
    calls = [partial(getattr(module, name), *arguments) for module in [np, accurate, fast]]
    for call in calls[1:]:
        np.testing.assert_allclose(call(), calls[0](), rtol=16 * float(np.finfo(TYPES[ty]).eps))
    rounds = [[timeit.timeit(call, number=500 if length == SHORT else 10) for call in calls] for _ in range(ROUNDS)]
    theirs, *ours = map(min, zip(*rounds))
    return [theirs / time for time in ours]


def error(target: str, tier: str, name: str, ty: str) -> str:
    """A bound is rounded up. What is only the largest error found is rounded down, and marked."""
    records = json.loads((RESULTS / target / f"{name}.json").read_text())["records"]
    [figures] = [it["all"] for it in records if (it["tier"], it["type"], it.get("range")) == (tier, ty, None)]
    is_bound = figures["method"] == "exhaustive"
    ulp = Decimal(figures["max_ulp"]).quantize(Decimal("0.01"), ROUND_CEILING if is_bound else ROUND_FLOOR)
    return f"{ulp}" if is_bound else f"≥ {ulp}"


def errors(name: str, ty: str) -> list[str]:
    return [error(OURS, "accurate", name, ty), error(THEIRS, "platform", name, ty)]


def main() -> None:
    timings = {
        (ty, length): {name: speed_ups(name, ty, length) for name in sorted(RANGES)}
        for ty in TYPES
        for length in [LONG, SHORT]
    }
    print("| Function |", *(f"{ty} speed-up | Our error | NumPy's error |" for ty in TYPES))
    print("|---" * 7 + "|")
    for name in sorted(RANGES):
        cells = [cell for ty in TYPES for cell in [f"{timings[ty, LONG][name][0]:.2f}", *errors(name, ty)]]
        print("|", " | ".join([f"`{name}`", *cells]), "|")
    print()
    for (ty, length), by_name in timings.items():
        for tier, ratios in zip(["accurate", "fast"], zip(*by_name.values())):
            mean, least = statistics.geometric_mean(ratios), math.floor(100 * min(ratios)) / 100
            slowest = list(by_name)[ratios.index(min(ratios))]
            print(f"{ty}, {length} elements, {tier}: geometric mean {mean:.2f}, least {least:.2f} ({slowest})")


if __name__ == "__main__":
    main()
