"""Serves Python functions on whole arrays to ulpgen, by the protocol of `protocol.rs`.

Its arguments are a function that gives the library's version and a device for the tensors, which may both be empty, and
then the functions to serve.
The Python package imports it too, to serve a function of its caller's process.
"""

from __future__ import annotations

import json
import os
import pkgutil
import sys
import sysconfig
import warnings
from collections.abc import Callable, Sequence
from io import BufferedReader
from typing import Any, NamedTuple

# It names the socket of a process that will answer in this one's place.
HOST_VARIABLE = "ULPGEN_PYTHON_HOST"

if __name__ == "__main__":
    if HOST_VARIABLE in os.environ:
        import signal
        import socket

        host = socket.socket(socket.AF_UNIX)
        host.connect(os.environ[HOST_VARIABLE])
        socket.send_fds(host, [b"."], [0])
        signal.pause()
    # ulpgen runs a worker on each core. Without its flag, JAX turns f64 into f32.
    for variable in ["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "JAX_ENABLE_X64"]:
        os.environ.setdefault(variable, "1")
    sys.path.insert(0, os.getcwd())
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(0), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

try:
    import numpy as np
except ImportError:
    replies.write(f"failed {sys.executable} has no NumPy: install it, or set ULPGEN_PYTHON\n".encode())
    replies.close()
    sys.exit()

Array = np.ndarray
Function = Callable[..., Any]

NAMES = {
    "f8e4m3": "float8_e4m3fn",
    "f8e5m2": "float8_e5m2",
    "f16": "float16",
    "bf16": "bfloat16",
    "f32": "float32",
    "f64": "float64",
    "i32": "int32",
    "u32": "uint32",
    "i64": "int64",
    "u64": "uint64",
    "bool": "bool",
}
COMPLEX_NAMES = {"f32": "complex64", "f64": "complex128"}
# NumPy lacks these, so their bits travel in integers.
AS_BITS = {"bfloat16": "int16", "float8_e4m3fn": "uint8", "float8_e5m2": "uint8"}
STORAGE = {ty: AS_BITS.get(name, name) for ty, name in NAMES.items()}
# A long array has a multiple of this many elements, so that it has no tail. A short one is all tail.
BLOCK, SHORT = 64, 7
# What a function is first tried on.
TRIAL = 0.75
# For each framework that has the device which was asked for, its own object for that.
devices: dict[str, Any] = {}


class LacksError(Exception):
    """The function does not work in a type."""


def to_numpy(values: Array, name: str) -> Any:
    if name not in AS_BITS:
        return values
    if "ml_dtypes" not in sys.modules:
        raise TypeError(f"NumPy has no {name}")
    return values.view(getattr(sys.modules["ml_dtypes"], name))


def to_torch(values: Array, name: str) -> Any:
    torch = sys.modules["torch"]
    tensor = torch.from_numpy(values).view(getattr(torch, name))
    return tensor.to(devices["torch"]) if devices else tensor


def to_jax(values: Array, name: str) -> Any:
    return sys.modules["jax"].device_put(to_numpy(values, name), devices.get("jax"))


def from_any(result: Any) -> tuple[Array, str]:
    """Its values, and the name of its type."""
    if hasattr(result, "detach"):
        name, tensor = str(result.dtype).removeprefix("torch."), result.detach().cpu().resolve_conj()
        return (tensor.view(getattr(sys.modules["torch"], AS_BITS[name])) if name in AS_BITS else tensor).numpy(), name
    values = np.asarray(result)
    # A type has the same name in either byte order.
    return values.astype(values.dtype.newbyteorder("="), copy=False), values.dtype.name


class Call(NamedTuple):
    """A function, with the kind of array that it takes and the names of its types."""

    function: Function
    convert: Callable[[Array, str], Any]
    arguments: list[str]
    results: list[str]

    def on_arrays(self, arrays: list[Array]) -> list[Array]:
        given = self.function(*map(self.convert, arrays, self.arguments))
        results = list(given) if len(self.results) > 1 else [given]
        if len(results) != len(self.results):
            raise ValueError(f"it returned {len(results)} results, not {len(self.results)}")
        return [self.checked(result, name, len(arrays[0])) for result, name in zip(results, self.results)]

    def checked(self, result: Any, wanted: str, rows: int) -> Array:
        values, name = from_any(result)
        if values.shape != (rows,):
            raise ValueError(f"it returned an array of shape {values.shape} for {rows} inputs")
        if "int" in wanted and "int" in name:
            return values.astype(wanted)
        if name != wanted:
            raise LacksError(f"it returns {name} for {' and '.join(self.arguments)}, and not {wanted}")
        return values

    def run(self, arrays: list[Array], layout: str) -> list[Array]:
        rows = len(arrays[0])
        if self.convert is to_jax:
            # JAX compiles a function again for each length.
            step = total = next(BLOCK << bits for bits in range(0, 64, 3) if BLOCK << bits >= rows)
        elif layout == "short" and not getattr(self.function, "takes_only_long_arrays", False):
            step, total = SHORT, rows + -rows % SHORT
        else:
            step = total = rows + -rows % BLOCK
        if total > rows:
            arrays = [np.concatenate([array, array[-1:].repeat(total - rows)]) for array in arrays]
        if step == total:
            return [result[:rows] for result in self.on_arrays(arrays)]
        pieces = [self.on_arrays([array[start : start + step] for array in arrays]) for start in range(0, total, step)]
        return [np.concatenate(parts)[:rows] for parts in zip(*pieces)]


def describe(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]


def type_names(types: list[str], is_complex: bool) -> list[str]:
    if not is_complex or len(types) == 1:
        return [NAMES[ty] for ty in types]
    if types[0] not in COMPLEX_NAMES:
        raise LacksError(f"NumPy, whose arrays carry the numbers, has no complex type with {types[0]} parts")
    return [COMPLEX_NAMES[ty] for ty in types[::2]]


def joined(columns: list[Array], names: list[str]) -> list[Array]:
    if len(columns) == len(names):
        return columns
    return [np.stack(parts, axis=1).view(name)[:, 0] for name, *parts in zip(names, columns[::2], columns[1::2])]


def filled(ty: str, value: float) -> Array:
    if ty == "bf16":
        return np.full(BLOCK, value, np.float32).view(np.int16)[1::2].copy()
    if ty.startswith("f8"):
        # E5M2 is the upper byte of an f16. E4M3 lies one bit further down, in an f16 that is 256 times as small.
        bits = np.full(BLOCK, value if ty == "f8e5m2" else value / 256, np.float16).view(np.uint16)
        return (bits >> 8 if ty == "f8e5m2" else bits >> 8 & 0x80 | bits >> 7 & 0x7F).astype(np.uint8)
    return np.full(BLOCK, value if ty[0] == "f" else 1, STORAGE[ty])


def prepare(
    function: Function,
    types: list[list[str]],
    is_complex: bool,
    frameworks: Sequence[str] = ("torch", "jax", "numpy"),
    held: Sequence[float] = (TRIAL,) * 4,
) -> Call:
    """Tries the function on the arrays of each framework that has been imported."""
    arguments, results = (type_names(side, is_complex) for side in types)
    errors = []
    for module in filter((devices or sys.modules).__contains__, frameworks):
        call = Call(function, {"torch": to_torch, "jax": to_jax, "numpy": to_numpy}[module], arguments, results)
        try:
            call.on_arrays(joined(list(map(filled, types[0], held)), arguments))
        except LacksError:
            raise
        except Exception as error:
            errors.append(error)
        else:
            return call
    value = 1 if "int" in arguments[0] else held[0]
    raise LacksError(f"on an array of {arguments[0]} that holds {value}, it raises {describe(errors[0])}")


def resolve(name: str) -> Function | str:
    """The function, or why there is none."""
    try:
        function = pkgutil.resolve_name(name)
    except (Exception, SystemExit) as error:
        return f"{sys.executable} cannot import it: {describe(error)}"
    return function if callable(function) else "it is not a function"


def read_column(requests: BufferedReader, ty: str, rows: int) -> Array:
    column = np.empty(rows, STORAGE[ty])
    requests.readinto(column.data.cast("B") if rows else bytearray())
    return column


class Server:
    def __init__(
        self,
        functions: dict[str, Function | str],
        prepare: Callable[[Function, list[list[str]], bool], Call] = prepare,
    ) -> None:
        self.functions, self.prepare, self.calls = functions, prepare, dict[str, Call]()

    def answer(self, requests: BufferedReader) -> bytes | None:
        """The reply to the next request, if there is one."""
        request = requests.readline().decode()
        if not request:
            return None
        _, _, count, arguments, results, _, signature, layout, name = request.split()
        rows, types = int(count), [arguments.split(","), results.split(",")]
        columns = [read_column(requests, ty, rows) for ty in types[0]]
        function, key = self.functions[name], f"{name} {arguments} {results} {signature}"
        if isinstance(function, str):
            return f"failed {function}\n".encode()
        try:
            if key not in self.calls:
                self.calls[key] = self.prepare(function, types, signature.startswith("Complex"))
            found = self.calls[key].run(joined(columns, self.calls[key].arguments), layout) if rows else []
        except LacksError as error:
            return f"{'failed' if rows else 'lacks'} {error}\n".encode()
        except Exception as error:
            return f"failed {describe(error)}\n".encode()
        parts = [part for array in found for part in ([array.real, array.imag] if array.dtype.kind == "c" else [array])]
        return b"".join([b"ok\n", *(part.tobytes() for part in parts), b"end\n"])


def open_device(device: str) -> str:
    """Its maker's name for it."""
    errors, names = [], []
    for framework in filter(sys.modules.__contains__, ["torch", "jax"]):
        module, (kind, _, number) = sys.modules[framework], device.partition(":")
        try:
            if framework == "jax":
                devices["jax"] = module.devices(kind)[int(number or 0)]
                names.append(devices["jax"].device_kind)
            else:
                devices["torch"] = module.zeros(1).to(device).device
                describe_device = getattr(getattr(module, kind, None), "get_device_name", None)
                names.append(describe_device(devices["torch"]) if describe_device else kind)
        except Exception as error:
            errors.append(describe(error))
    if not names:
        cause = errors[0] if errors else "only PyTorch and JAX have devices, and neither was imported"
        replies.write(f"failed it cannot use the device `{device}`: {cause}\n".encode())
        replies.close()
        sys.exit()
    return str(names[0])


def greeting(describer: str, device: str) -> dict[str, object]:
    named = open_device(device) if device else None
    standard = sysconfig.get_path("stdlib")
    # Some modules make up an attribute when they are asked for it.
    paths = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
    files = [path for path in paths if isinstance(path, str) and ("-packages" in path or not path.startswith(standard))]
    return {"files": files, "version": pkgutil.resolve_name(describer)() if describer else None, "device": named}


def main() -> None:
    describer, device, *names = sys.argv[1:]
    # JAX would take three quarters of a GPU's memory, and leave none for the other workers.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    server = Server({name: resolve(name) for name in names})
    # Overflows and invalid arguments are among the inputs on purpose.
    np.seterr(all="ignore")
    warnings.simplefilter("ignore", RuntimeWarning)
    replies.write(f"ulpgen-protocol 1 {json.dumps(greeting(describer, device))}\n".encode())
    replies.flush()
    while reply := server.answer(requests):
        replies.write(reply)
        sys.stdout.flush()
        replies.flush()


if __name__ == "__main__":
    main()
