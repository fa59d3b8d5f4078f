"""An ONNX graph that is written an operator at a time, and run by ONNX Runtime."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
import xxhash

from xllexeme.common.cache import cached
from xllexeme.common.memory import give_back_freed_memory

_OPERATOR_SETS = {"": 23, "com.microsoft": 1}
_FORMAT = 11
# Shapes and axes must be in the graph itself. Larger arrays are handed over beside it.
_LARGEST_INLINE = 4
# Takes an array for each input of a graph, and gives one for each output, on the calling thread.
Step = Callable[..., list[np.ndarray]]


class _Node(NamedTuple):
    operator: str
    inputs: list[str]
    output: str
    attributes: dict[str, Any]


class Graph:
    """A graph's values are known by their names. An array in their place becomes a constant."""

    def __init__(self) -> None:
        self._inputs: list[str] = []
        self._constants: dict[str, np.ndarray] = {}
        self._nodes: list[_Node] = []

    def input(self) -> str:
        """Add an input, which is floats in any shape."""
        self._inputs.append(f"input{len(self._inputs)}")
        return self._inputs[-1]

    def add(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        """Add an operator, and return the name of its output."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._nodes.append(_Node(operator, names, f"value{len(self._nodes)}", attributes))
        return self._nodes[-1].output

    def step(self, outputs: Sequence[str]) -> Step:
        """Return a function that computes these values. It has its own copy of the constants."""
        large = {name: array for name, array in self._constants.items() if array.size > _LARGEST_INLINE}
        constants = [
            (name, array.dtype.str, array.shape, None if name in large else array.tobytes())
            for name, array in self._constants.items()
        ]
        description = repr((_OPERATOR_SETS, _FORMAT, self._inputs, constants, self._nodes, list(outputs)))
        # Importing onnx takes longer than all the rest of loading a model.
        model = cached(
            f"graphs/{xxhash.xxh3_128_hexdigest(description.encode())}", lambda: self._serialised(outputs)
        )
        options = _options()
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in large.values()]
        options.add_external_initializers(list(large), values)
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        # It has packed its copies of the weights, and freed them.
        give_back_freed_memory()
        names = self._inputs
        return lambda *arrays: session.run(outputs, dict(zip(names, arrays, strict=True)))

    def _constant(self, value: np.ndarray | np.generic) -> str:
        name = f"constant{len(self._constants)}"
        self._constants[name] = np.asarray(value, order="C")
        return name

    def _serialised(self, outputs: Sequence[str]) -> bytes:
        from onnx import TensorProto, helper, numpy_helper

        def constant(name: str, array: np.ndarray) -> TensorProto:
            if array.size <= _LARGEST_INLINE:
                return numpy_helper.from_array(array, name)
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            tensor = TensorProto(
                name=name, data_type=kind, dims=array.shape, data_location=TensorProto.EXTERNAL
            )
            tensor.external_data.add(key="location", value=name)
            return tensor

        def floats(names: Sequence[str]) -> list[Any]:
            return [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]

        nodes = [
            helper.make_node(node.operator, node.inputs, [node.output], **node.attributes)
            for node in self._nodes
        ]
        constants = [constant(name, array) for name, array in self._constants.items()]
        graph = helper.make_graph(nodes, "step", floats(self._inputs), floats(outputs), constants)
        operator_sets = [helper.make_opsetid(*entry) for entry in _OPERATOR_SETS.items()]
        return helper.make_model(graph, ir_version=_FORMAT, opset_imports=operator_sets).SerializeToString()


def _options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    # Batches side by side use cores better than one batch on many.
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # Its fusions are slower than the operators that they replace.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # A pattern would be kept for every shape of batch.
    options.enable_mem_pattern = False
    _share_one_arena()
    options.add_session_config_entry("session.use_env_allocators", "1")
    return options


@cache
def _share_one_arena() -> None:
    """Let all steps work in the same memory, which then stays in the processor's cache."""
    arena = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory = onnxruntime.OrtMemoryInfo("Cpu", arena, 0, onnxruntime.OrtMemType.DEFAULT)
    onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))
