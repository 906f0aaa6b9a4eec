"""The Python package, as it is installed in this environment."""

import pickle
import runpy
import sys
import threading
import tracemalloc

import numpy as np
import pytest
import ulpwise
from support import PARTS, REPOSITORY, cases, example, exports, run
from ulpwise import accurate, fast, nearest

pytestmark = pytest.mark.filterwarnings("error")

X = np.linspace(0.1, 3, 3000)


def as_numpy(array):
    part, count = PARTS[array.c_type]
    kind = "b1" if part == "bool" else f"{'c' if count == 2 else part[0]}{count * array.bits.itemsize}"
    values = array.bits.view(kind)
    return values[:, 0] if values.shape[1] == 1 else values


def assert_same(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)


def test_every_function_has_the_bits_of_ulpgen():
    called = set()
    for case in cases():
        if case.type == "bf16" or case.arguments[0].c_type == "ulpwise_complex_f16":
            continue
        function, expected = getattr(getattr(ulpwise, case.tier), case.function), list(map(as_numpy, case.results))
        options = {"dtype": expected[0].dtype} if case.function in ["from_f64", "nan"] else {}
        arguments = list(map(as_numpy, case.arguments))
        for step in [1, -1]:
            found = function(*(argument[::step] for argument in arguments), **options)
            for array, wanted, result in zip(
                case.results, expected, found if function.nout > 1 else [found], strict=True
            ):
                assert result.dtype == wanted.dtype and array.matches(result[::step].tobytes()), case.symbol
        assert isinstance(function, np.ufunc) and function.__name__ == case.function and "Promise" in function.__doc__
        called.add((case.tier, case.function))
    assert called == {
        (tier.__name__.split(".")[1], name) for tier in [accurate, nearest, fast] for name in tier.__all__
    }


def test_types_are_chosen_as_numpy_chooses_them():
    for dtype in ["?", "i1", "i2", "i8", "f2", "f4", "f8", "c8", "c16", ">f4"]:
        ones = np.ones(3, dtype)
        assert accurate.tanh(ones).dtype == np.tanh(ones).dtype
    singles = X.astype("f4")
    assert accurate.pow(singles, 2.2).dtype == "f4" and accurate.pow(singles, X).dtype == "f8"
    assert accurate.exp(singles, dtype="f8").dtype == "f8" and accurate.from_f64(0.1).dtype == "f8"
    assert type(accurate.exp(0.0)) is np.float64 and accurate.exp(np.empty((0, 3))).shape == (0, 3)
    assert_same(accurate.log(X + 1j), accurate.clog(X + 1j))
    assert_same(accurate.fdivide(X + 1j, 2j), accurate.cdiv(X + 1j, 2j))
    for function, argument in [(nearest.sin, X), (fast.exp, X + 1j), (accurate.exp, X.astype(np.longdouble))]:
        with pytest.raises(TypeError, match="not supported for the input types"):
            function(argument)


def test_integer_arguments_may_be_int64():
    assert_same(accurate.ldexp(X, np.array([[3], [2**40], [-(2**40)]])), np.stack([X * 8, X * np.inf, X * 0]))
    assert_same(accurate.jn(np.arange(2), 1.5), np.array([accurate.j0(1.5), accurate.j1(1.5)]))
    assert accurate.powi(X.astype("f4"), 2).dtype == "f4" and accurate.funnelshift_l(0, 1, 4) == 16
    assert accurate.nan(5, dtype="f4").view("u4") == 0x7FC00005
    for length in [2, 2000]:
        with pytest.raises(OverflowError, match="1099511627776 is out of range"):
            accurate.powi(1.0, np.full(length, 2**40))


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "c8", "c16"])
def test_broadcasting_strides_out_and_where(dtype):
    x = X.astype(dtype)
    expected = accurate.pow(x, np.full_like(x, 1.5))
    assert_same(accurate.pow(x, 1.5), expected)
    assert_same(accurate.pow(x.reshape(2, -1).T, np.full(2, 1.5, dtype)), expected.reshape(2, -1).T)

    out = np.zeros(2 * len(x), dtype)
    assert accurate.pow(x, 1.5, out=out[::-2]).base is out
    assert_same(out[::-2], expected)
    assert not out[::2].any()
    assert_same(accurate.pow(x, 1.5, out=np.zeros_like(x), where=X > 1), np.where(X > 1, expected, 0))

    misaligned = np.zeros(x.nbytes + 1, "u1")[1:].view(dtype)
    misaligned[:] = x
    assert_same(accurate.pow(misaligned, 1.5, out=misaligned), expected)


@pytest.mark.parametrize("source", [slice(0, -1), slice(1, None), slice(None, 0, -1)])
@pytest.mark.parametrize("target", [slice(0, -1), slice(1, None), slice(-2, None, -1)])
def test_an_output_may_overlap_an_input(source, target):
    for call in [accurate.sin, accurate.erfinv, lambda x, **options: accurate.atan2(x, x, **options)]:
        values = X / 4
        expected = call(values[source].copy())
        assert_same(call(values[source], out=values[target]), expected)


def test_the_methods_of_a_ufunc():
    matrix = np.arange(1200.0).reshape(2, 600)
    for axis in [0, 1]:
        assert_same(accurate.sub.reduce(matrix, axis), np.subtract.reduce(matrix, axis))
        assert_same(accurate.add.accumulate(matrix, axis), np.add.accumulate(matrix, axis))
        assert_same(accurate.norm(matrix, axis=axis), np.sqrt((matrix**2).sum(axis)))
    assert_same(accurate.add.reduce(np.broadcast_to(2.0, 700)), np.float64(1400))
    assert_same(accurate.mul.outer(X[:5], X), np.outer(X[:5], X))
    accurate.sqrt.at(values := np.array([16.0, 16.0]), [1, 1])
    assert_same(values, np.array([16.0, 2.0]))
    assert pickle.loads(pickle.dumps(fast.exp)) is fast.exp


def test_nothing_warns_and_contiguous_arrays_are_not_copied():
    x = np.resize([np.inf, np.nan, -1, 0, 1e-310, 1e300], 1_000_000)
    out = np.empty_like(x)
    tracemalloc.start()
    with np.errstate(all="raise"):
        accurate.log(x, out=out)
        accurate.tgamma(out, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000


def test_the_gil_is_released():
    x, out = np.full(500_000, 2.5), np.zeros(500_000)
    worker = threading.Thread(target=accurate.jn, args=(20, x, out))
    worker.start()
    has_seen_it_run = False
    while worker.is_alive():
        has_seen_it_run |= bool(out[0] != 0 and out[-1] == 0)
    assert has_seen_it_run


def test_docstrings_and_stubs(tmp_path):
    assert "float32, float64: under 1 ULP, on every input." in accurate.tanh.__doc__
    assert "complex64, complex128: under 2 ULP" in accurate.tanh.__doc__
    assert "float32: at most 3.5 ULP, for x in [-87, 88]." in fast.exp.__doc__
    run(sys.executable, "-m", "mypy.stubtest", "ulpwise.accurate", "ulpwise.nearest", "ulpwise.fast", cwd=tmp_path)


def test_the_extension_exports_only_its_entry_point():
    assert exports(ulpwise._ufuncs.__file__, "--dynamic") == {"PyInit__ufuncs"}


def test_the_manual_has_the_errors_of_the_records():
    benchmark = runpy.run_path(REPOSITORY / "bindings/python/benchmark.py")
    lines = (REPOSITORY / "book/src/python.md").read_text().splitlines()
    rows = {cells[0]: cells for line in lines if (cells := line.strip("| ").split(" | "))[0].startswith("`")}
    for name in benchmark["RANGES"]:
        _, _, *single, _, ours, theirs = rows[f"`{name}`"]
        assert [single, [ours, theirs]] == [benchmark["errors"](name, ty) for ty in ["f32", "f64"]]


@pytest.mark.parametrize("path", ["README.md", "book/src/python.md", "bindings/python/README.md"])
def test_the_examples_in_the_docs_run(tmp_path, path):
    run(sys.executable, "-W", "error", "-c", example(path, "python"), cwd=tmp_path)
