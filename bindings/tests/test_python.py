"""The Python package, as it is installed in this environment."""

import importlib.metadata
import pickle
import sys
import threading
import tracemalloc

import ml_dtypes
import numpy as np
import pandas as pd
import pytest
import ulpwise
from support import PARTS, cases, example, exports, run
from ulpwise import accurate, fast, nearest, row

pytestmark = pytest.mark.filterwarnings("error")

X = np.linspace(0.1, 3, 3000)


def as_numpy(array):
    part, count = PARTS[array.c_type]
    kind = "b1" if part == "bool" else f"{'c' if count == 2 else part[0]}{count * array.bits.itemsize}"
    values = array.bits.view(ml_dtypes.bfloat16 if part == "bf16" else kind)
    return values[:, 0] if values.shape[1] == 1 else values


def assert_same(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)


def test_every_function_has_the_bits_of_ulpgen():
    called = set()
    for case in cases():
        if case.arguments[0].c_type in ["ulpwise_complex_f16", "ulpwise_complex_bf16"]:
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
        assert isinstance(function, np.ufunc) and "Promise" in function.__doc__
        assert function.__name__ == f"{case.tier}_{case.function}"
        called.add((case.tier, case.function))
    assert called == {
        (tier.__name__.split(".")[1], name) for tier in [accurate, nearest, fast] for name in tier.__all__
    }


def test_types_are_chosen_as_numpy_chooses_them():
    for dtype in ["i8", "f2", "f4", "f8", "c8", "c16", ">f4"]:
        ones = np.ones(3, dtype)
        assert accurate.tanh(ones).dtype == np.tanh(ones).dtype
    singles = X.astype("f4")
    assert accurate.pow(singles, 2.2).dtype == "f4" and accurate.pow(singles, X).dtype == "f8"
    assert accurate.exp(singles, dtype="f8").dtype == "f8" and accurate.from_f64(0.1).dtype == "f8"
    assert type(accurate.exp(0.0)) is np.float64 and accurate.exp(np.empty((0, 3))).shape == (0, 3)
    assert_same(accurate.log(X + 1j), accurate.clog(X + 1j))
    assert_same(accurate.fdivide(X + 1j, 2j), accurate.cdiv(X + 1j, 2j))
    for function, argument in [(nearest.sinpi, X), (fast.exp, X + 1j), (accurate.exp, X.astype(np.longdouble))]:
        with pytest.raises(TypeError, match="not supported for the input types"):
            function(argument)


def test_bfloat16_stays_bfloat16_and_needs_no_package():
    halves = X.astype(ml_dtypes.bfloat16)
    for found in [accurate.gelu(halves), accurate.pow(halves, 2.5), accurate.pow(2, halves), accurate.ldexp(halves, 3)]:
        assert found.dtype == halves.dtype
    assert accurate.hypot(halves, X.astype("f4")).dtype == "f4" and accurate.exp(halves, dtype="f4").dtype == "f4"
    assert accurate.exp(X.astype("f2")).dtype == "f2" and accurate.exp(np.arange(3, dtype="i1")).dtype == "f8"
    run(sys.executable, "-c", "import sys; sys.modules['ml_dtypes'] = None; import ulpwise; ulpwise.accurate.exp(1.0)")


def every_ufunc():
    return [getattr(tier, name) for tier in [accurate, nearest, fast] for name in tier.__all__]


@pytest.mark.parametrize(
    "number", [3, 3.0, True, *(np.array([1, 3], dtype) for dtype in ["?", "i1", "u1", "i2", "i8"])]
)
def test_numbers_and_integer_arrays_mean_float64(number):
    compared = 0
    for function in every_ufunc():
        codes = function.types[0][: function.nin]
        if not set(codes) & set("efdFD") or (function.signature and np.ndim(number) == 0):
            continue
        for integer in [2, np.arange(2), np.arange(2, dtype="i1"), np.arange(2, dtype="i4")]:
            given, wide = (
                [it if code in "efdFD" else integer for code in codes] for it in [number, np.float64(number)]
            )
            if not any(types[codes.index(codes.strip("i")[0])] in "dD" for types in function.types):
                with pytest.raises(TypeError, match="not supported for the input types"):
                    function(*given)
                continue
            found, expected = (it if function.nout > 1 else [it] for it in [function(*given), function(*wide)])
            for pair in zip(found, expected, strict=True):
                assert_same(*pair)
            compared += 1
    assert compared > 600


def test_only_a_floating_point_type_asks_for_less_than_float64():
    assert_same(accurate.powi(10, np.arange(8)), 10.0 ** np.arange(8))
    assert accurate.jn(np.arange(3), 10).dtype == "f8" and accurate.pow(np.ones(2, "i1"), 1j).dtype == "c16"
    assert_same(accurate.mul.reduce(np.full(4, 100, "i1")), np.float64(1e8))
    assert_same(accurate.add.accumulate(np.ones(3000, "?")), np.arange(1.0, 3001))
    assert accurate.powi(np.float16(10), np.arange(3)).dtype == "f2"
    assert accurate.pow(np.ones(2, "f4"), np.ones(2, "i1")).dtype == "f4"
    assert (
        accurate.powi(10, np.arange(3), dtype="f4").dtype == "f4" and nearest.sin(np.int8(1), dtype="f4").dtype == "f4"
    )
    for function, arguments in [(accurate.powi, (2, 0.5)), (accurate.jn, (np.ones(2), 1)), (accurate.pow, ("2", 2))]:
        with pytest.raises(TypeError):
            function(*arguments)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_ldexp_takes_any_integer(dtype):
    x = X.astype(dtype)
    for exponent, factor in [
        (3, 8),
        (2**40, np.inf),
        (-(2**40), 0),
        (2**63, np.inf),
        (10**400, np.inf),
        (-(10**400), 0),
    ]:
        for step in [1, 1000]:
            assert_same(accurate.ldexp(x[::step], exponent), x[::step] * factor)
        assert_same(accurate.ldexp(x, [exponent] * len(x)), x * factor)
        assert_same(accurate.ldexp(1, exponent, dtype=dtype), np.dtype(dtype).type(factor))
        assert_same(accurate.ldexp(1, exponent), np.float64(factor))
    assert_same(accurate.ldexp(x[:3], [2**70, 1, -(2**70)]), x[:3] * np.array([np.inf, 2, 0], dtype))
    for exponent in [2.0, X, None]:
        with pytest.raises(TypeError):
            accurate.ldexp(x, exponent)


def test_pandas_calls_our_function():
    assert_same(accurate.remainder(pd.Series([7.0]), 4.0).to_numpy(), np.array([-1.0]))
    assert np.isnan(accurate.add.reduce(pd.Series([1.0, np.nan])))
    x = X.astype("f4")
    for function in every_ufunc():
        if "ff->f" in function.types:
            for container in [pd.Series, pd.Index, pd.DataFrame]:
                assert_same(function(container(x), container(x[::-1])).to_numpy().ravel(), function(x, x[::-1]))
        assert not hasattr(np, function.__name__)


IDENTITIES = {"add": 0, "mul": 1, "hypot": 0, "logaddexp": -np.inf, "fmax": np.nan, "fmin": np.nan}


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
@pytest.mark.parametrize(("name", "identity"), IDENTITIES.items())
def test_reductions_over_several_axes_and_over_nothing(name, identity, dtype):
    cube, theirs = np.linspace(-1.5, 2, 24, dtype=dtype).reshape(2, 3, 4), getattr(np, name.replace("mul", "multiply"))
    for function in [getattr(tier, name) for tier in [accurate, nearest, fast] if name in tier.__all__]:
        for axis in [None, (0, 2), (1, 2)]:
            expected = theirs.reduce(cube.astype("f8"), axis).astype(dtype)
            np.testing.assert_allclose(function.reduce(cube, axis), expected, 16 * np.finfo(dtype).eps, strict=True)
        assert_same(function.reduce(np.empty((0, 2), dtype)), np.full(2, identity, dtype))
        assert function.reduce(np.array([-3, 5], dtype), where=[True, False]) == (3 if name == "hypot" else -3)
        assert function.reduce([-3.0]) == (3 if name == "hypot" else -3)


def test_only_what_is_associative_may_be_reordered():
    assert np.isnan(accurate.fmax.reduce([np.nan])) and accurate.cmul.reduce([[1j, 2], [3, 1j]], None) == -6
    with pytest.raises(ValueError, match="not reorderable"):
        accurate.sub.reduce(np.ones((2, 2)), None)


def test_the_distribution_has_a_name_of_its_own():
    assert importlib.metadata.packages_distributions()["ulpwise"] == ["ulpwise-math"]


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
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert pickle.loads(pickle.dumps(fast.exp, protocol)) is fast.exp


@pytest.mark.parametrize("dtype", [np.float16, "bfloat16", np.float32, np.float64])
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_functions_of_a_row_along_any_axis(dtype, axis):
    x = np.random.default_rng(1).normal(0, 2, (5, 40, 74)).astype(dtype)[..., ::2]
    x[1, 2, 3] = -np.inf
    wide = x.astype(np.longdouble if dtype is np.float64 else np.float64)
    total = np.exp(wide).sum(axis, keepdims=True)
    epsilon = float(ml_dtypes.finfo(x.dtype).eps)
    for function, expected, floor in [
        (row.softmax, np.exp(wide) / total, 1e-7 if dtype is np.float16 else 0),
        (row.log_softmax, wide - np.log(total), 1e-7 if dtype is np.float16 else 1e-15),
        (row.log_sum_exp, np.log(total).squeeze(axis), 8 * epsilon),
    ]:
        found = function(x, axis=axis)
        assert found.dtype == x.dtype
        np.testing.assert_allclose(found.astype(wide.dtype), expected, rtol=5 * epsilon, atol=floor)
    expected = row.softmax(x, axis=axis)
    assert row.softmax(x, axis=axis, out=x).tobytes() == expected.tobytes()


def test_rows_of_integers_and_of_masks():
    assert row.softmax([3, 3]).dtype == np.float64 and row.softmax([3, 3]).tolist() == [0.5, 0.5]
    assert row.softmax([[-np.inf] * 2, [0, -np.inf]]).tolist() == [[0, 0], [1, 0]]
    assert row.log_sum_exp(np.empty((2, 0))).tolist() == [-np.inf] * 2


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
    run(
        sys.executable,
        "-m",
        "mypy.stubtest",
        "ulpwise.accurate",
        "ulpwise.nearest",
        "ulpwise.fast",
        "ulpwise.row",
        cwd=tmp_path,
    )


def test_the_extension_exports_only_its_entry_point():
    assert exports(ulpwise._ufuncs.__file__, "--dynamic") == {"PyInit__ufuncs"}


@pytest.mark.parametrize("path", ["README.md", "book/src/python.md", "bindings/python/README.md"])
def test_the_examples_in_the_docs_run(tmp_path, path):
    run(sys.executable, "-W", "error", "-c", example(path, "python"), cwd=tmp_path)
