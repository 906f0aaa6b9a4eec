"""ONNX's operators on NumPy arrays: `onnx_operators.Exp(x)` runs a model of that one node in ONNX Runtime."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from onnx import helper

OPERATOR_SET = 21
# The operator and its attributes, where the defaults do not give the function.
NODES: dict[str, tuple[str, dict[str, Any]]] = {
    "Mod": ("Mod", {"fmod": 1}),
    "GeluTanh": ("Gelu", {"approximate": "tanh"}),
}


@cache
def _session(name: str, types: tuple[np.dtype[Any], ...]) -> Any:
    inputs = [
        helper.make_tensor_value_info(argument, helper.np_dtype_to_tensor_dtype(ty), ["n"])
        for argument, ty in zip("xy", types)
    ]
    operator, attributes = NODES.get(name, (name, {}))
    node = helper.make_node(operator, [it.name for it in inputs], ["result"], **attributes)
    graph = helper.make_graph([node], name, inputs, [helper.make_empty_tensor_value_info("result")])
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", OPERATOR_SET)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    return onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])


def __getattr__(name: str) -> Callable[..., np.ndarray]:
    if name.startswith("_"):
        raise AttributeError(name)

    def call(*arrays: np.ndarray) -> np.ndarray:
        session = _session(name, tuple(array.dtype for array in arrays))
        result: np.ndarray = session.run(None, dict(zip("xy", arrays)))[0]
        return result

    return call
