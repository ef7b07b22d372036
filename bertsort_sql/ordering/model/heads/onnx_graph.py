"""Builds a small ONNX graph and hands it to ONNX Runtime."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

# ONNX Runtime reports its use to its maker, unless it finds this as it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

onnxruntime.disable_telemetry_events()

RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own, fused operators
_IR_VERSION, _OPSET = 9, 20  # the oldest supported ONNX Runtime reads these
_PROVIDERS = ["CPUExecutionProvider"]

Operand = str | NDArray  # a node's result, or a constant


class Graph:
    """A function from one array of floats to another."""

    input = "input"

    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: dict[str, NDArray] = {}

    def __call__(self, operator: str, *operands: Operand, **attributes: Any) -> str:
        """Add a node, and give the name of its result."""
        inputs = [o if isinstance(o, str) else self._constant(o) for o in operands]
        name = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def compile(self, output: str) -> Callable[[NDArray[np.float32]], NDArray[np.float32]]:
        options = onnxruntime.SessionOptions()
        # A pass keeps to its caller's thread, so its sums do not depend on the number of cores.
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # each layer would hoard
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        session = onnxruntime.InferenceSession(self._serialised(output), options, _PROVIDERS)
        session._model_bytes = None  # a second copy of the weights, kept to change providers
        return lambda array: session.run(None, {Graph.input: array})[0]

    def _serialised(self, output: str) -> bytes:
        given, made = (
            helper.make_tensor_value_info(n, TensorProto.FLOAT, None) for n in (self.input, output)
        )
        model = helper.make_model(
            helper.make_graph(self._nodes, "graph", [given], [made]),
            ir_version=_IR_VERSION,
            opset_imports=[helper.make_opsetid("", _OPSET), helper.make_opsetid(RUNTIME, 1)],
        )
        # The constants go in last, since each `make_` copies all that it is given.
        for name, array in self._constants.items():
            model.graph.initializer.append(numpy_helper.from_array(array, name))
        return model.SerializeToString()

    def _constant(self, array: NDArray) -> str:
        name = f"c{len(self._constants)}"
        self._constants[name] = np.asarray(array)
        return name
