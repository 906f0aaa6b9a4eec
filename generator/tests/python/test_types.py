"""The 8-bit types against `ml_dtypes`, results of another type, and tensors on a device."""

import shutil
from pathlib import Path

import device
import ml_dtypes
import numpy as np
import pytest
import ulpgen
from device import DTYPES, load

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

FILES = "--inputs x.npy --results y.npy --name npu"
FP8 = ["f8e4m3", "f8e5m2"]


def assert_exact(record):
    assert (record["misrounded"], record["wrong_specials"]) == (0, 0), record


@pytest.mark.parametrize("ty", FP8)
def test_every_value_and_every_pair_rounds_as_in_ml_dtypes(run, as_json, ty):
    # Each of these is exact in f32, or too far from a tie for rounding twice to matter.
    for function, kernel in {
        "add": np.add,
        "mul": np.multiply,
        "fdivide": np.divide,
        "sqrt": np.sqrt,
        "exp": np.exp,
    }.items():
        run(f"ulpgen inputs --function {function} --type {ty} --out x.npy")
        x = load("x.npy", ty).astype("f4")
        np.save("y.npy", kernel(*(x.T if x.ndim == 2 else [x])).astype(DTYPES[ty]))
        (record,) = as_json(f"measure --function {function} --type {ty} {FILES}")
        assert (record["method"], record["inputs"]) == ("exhaustive", 256**x.ndim)
        assert_exact(record)

    # Every value, and from f16 every midpoint and its neighbours.
    for source, result in [(ty, "f64"), ("f16", ty)]:
        flags = f"--function same --oracle x --type {source} --result-type {result}"
        run(f"ulpgen inputs {flags} --out x.npy")
        np.save("y.npy", load("x.npy", source).astype("f4").astype(DTYPES[result]))
        assert_exact(as_json(f"measure {flags} {FILES}")[0])

    run(f"ulpgen inputs --function exp --type {ty} --out x.csv")
    written = np.loadtxt("x.csv", delimiter=",", skiprows=1, usecols=0)
    assert np.array_equal(written, np.arange(256, dtype="u1").view(DTYPES[ty]).astype("f8"), equal_nan=True)


@pytest.mark.parametrize("ty", FP8)
def test_a_contract_chooses_how_an_overflow_is_judged(run, ty):
    flags, largest = f"--function exp --type {ty}", float(ml_dtypes.finfo(DTYPES[ty]).max)
    run(f"ulpgen inputs {flags} --out x.npy")
    exact = np.exp(load("x.npy", ty).astype("f8"))
    for results, kept in [(exact, "ieee"), (np.minimum(exact, largest), "saturates")]:
        np.save("y.npy", results.astype("f4").astype(DTYPES[ty]))
        for overflow in ["ieee", "saturates"]:
            run(f"ulpgen measure {flags} {FILES} --correctly-rounded --overflow {overflow}", int(overflow != kept))


@pytest.mark.parametrize(("result", "inputs"), [("bf16", "-9..-7"), ("f8e4m3", "420..490"), ("f64", "1..1.5")])
def test_a_search_and_a_full_run_count_in_the_ulp_of_the_result(as_json, result, inputs):
    shutil.copy(device.__file__, ".")
    flags = f"--function silu --type f32 --result-type {result} --python device.to_{result} --range={inputs}"
    (record,) = as_json(f"measure {flags} --effort {'search' if result == 'f64' else 'full'}")
    assert (
        record["result_type"] == result and len(record["worst_result"][0]) == 2 + 2 * np.dtype(DTYPES[result]).itemsize
    )
    assert record["method"] == ("searched" if result == "f64" else "exhaustive")
    assert 0.499 < record["max_ulp"] < (3 if result == "f64" else 0.501)


def test_the_assertion_takes_these_types():
    ulpgen.assert_accurate(device.silu, "silu", DTYPES["f8e4m3"], max_ulp=0.51)
    ulpgen.assert_accurate(device.to_f32, "silu", DTYPES["bf16"], result_type=np.float32, max_ulp=0.51)
    with pytest.raises(AssertionError, match="bf16 to f32"):
        ulpgen.assert_accurate(lambda x: device.silu(x).astype("f4"), "silu", "bfloat16", result_type="f32", max_ulp=9)


TORCH = """
import os, types, numpy
assert os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] == "false", "JAX would take most of the GPU"
float32 = numpy.float32
cuda = types.SimpleNamespace(get_device_name=lambda device: f"Mock {device[-1]}00")
class Tensor:
    def __init__(self, values, device="cpu"): self.values, self.device, self.dtype = values, device, values.dtype
    def to(self, device):
        if device not in ["cuda:0", "cuda:1"]: raise RuntimeError("no such device")
        return Tensor(self.values, device)
    view = lambda self, dtype: self
    detach = cpu = resolve_conj = lambda self: self
    numpy = lambda self: self.values
from_numpy, zeros = Tensor, lambda count: Tensor(numpy.zeros(count))
def sqrt(x): return Tensor(numpy.sqrt(x.values) * float32(1.001 if x.device == "cuda:1" else 1))
"""


def test_each_device_has_records_of_its_own(run, as_json):
    Path("torch.py").write_text(TORCH)
    flags = "measure --python torch.sqrt --type f32"
    records = [as_json(f"{flags} {device}")[0] for device in ["", "--device cuda:0", "--device cuda:1"]]
    assert [it["target"].removeprefix("python-torch.sqrt") for it in records] == ["", "-on-mock-000", "-on-mock-100"]
    assert [it["max_ulp"] > 1000 for it in records] == [False, False, True]
    assert "cannot use the device `cuda:7`: RuntimeError: no such device" in run(f"ulpgen {flags} --device cuda:7", 2)
    assert "only PyTorch and JAX" in run("ulpgen measure --python numpy.sqrt --device cuda", 2)

    entry = '[[function]]\nname = "sqrt"\ntype = "f32"\npython = "torch.sqrt"\nmax_ulp = 1\n'
    Path("ulpgen.toml").write_text(f'name = "mine"\n{entry}{entry}device = "cuda:1"\n')
    assert "broken promise: sqrt f32 platform on mine-cuda-1" in run("ulpgen measure", 1)


def test_host_is_the_c_library_in_a_build_without_ulpwise(as_json):
    [record] = as_json("measure --target host --function sqrt --type f32")
    assert_exact(record)
