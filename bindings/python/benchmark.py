"""Times the ufuncs beside NumPy's, and writes the speed-ups to timings.json, from which the manual is filled."""

import json
import re
import statistics
import timeit
from functools import partial
from pathlib import Path

import numpy as np
from ulpwise import accurate, fast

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


def summary(ty: str) -> dict[str, object]:
    long, short = ({name: speed_ups(name, ty, length) for name in sorted(RANGES)} for length in [LONG, SHORT])
    means = {
        "accurate": [ratios[0] for ratios in long.values()],
        "fast": [ratios[1] for ratios in long.values()],
        "short": [ratios[0] for ratios in short.values()],
    }
    functions = {name: round(ratios[0], 3) for name, ratios in long.items()}
    return {key: round(statistics.geometric_mean(all), 3) for key, all in means.items()} | {"functions": functions}


def cpu() -> str:
    facts = dict(re.findall(r"^(.*?)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    width = "AVX-512" if "avx512f" in facts["flags"] else "AVX2"
    return f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']}) with {width}"


def main() -> None:
    timings = {"cpu": cpu(), "numpy": np.__version__, "long": f"{LONG:,}", "short": SHORT}
    text = json.dumps(timings | {ty: summary(ty) for ty in TYPES}, indent=1)
    Path(__file__).with_name("timings.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
