"""ulpgen measures the bindings as it would anyone's library, and finds the figures of our own kernels."""

import sys

import pytest
from support import ENVIRONMENT, PREFIX, ulpgen

FIGURES = [
    "method",
    "inputs",
    "max_ulp",
    "worst_input",
    "worst_result",
    "misrounded",
    "wrong_specials",
    "histogram",
    "bias_ulp",
]
IN_C = ["--library", PREFIX / "lib/libulpwise.so", "--symbol"]


@pytest.mark.parametrize(
    ("tier", "function", "ty"),
    [
        ("accurate", "tanh", "f16"),
        ("accurate", "pow", "f64"),
        ("accurate", "cexp", "f32"),
        ("nearest", "sincos", "f32"),
    ],
)
def test_each_entry_point_has_our_figures(tmp_path, tier, function, ty):
    def figures(*flags):
        environment = {**ENVIRONMENT, "ULPGEN_PYTHON": sys.executable}
        [record] = ulpgen("measure", "--function", function, "--type", ty, *flags, cwd=tmp_path, env=environment)
        return {key: record[key] for key in FIGURES}

    ours, symbol = figures("--tier", tier, "--target", "host"), f"ulpwise_{tier}_{function}_{ty}"
    assert 0.49 < ours["max_ulp"] < 1
    assert figures(*IN_C, f"{symbol}_slice", "--form", "array") == ours
    assert figures("--python", f"ulpwise.{tier}.{function}") == ours
    assert ty == "f16" or figures(*IN_C, symbol) == ours
