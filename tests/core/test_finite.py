import numpy as np
import onnx
import pytest

from tagwright.core.finite import is_finite_graph


@pytest.mark.parametrize("value", [1.0, np.nan])
@pytest.mark.parametrize(
    "attributes",
    [
        lambda value: {"value_float": value},
        lambda value: {"value_floats": [0.0, value]},
        lambda value: {"value": onnx.helper.make_tensor("t", onnx.TensorProto.FLOAT, [2], [0, value])},
        lambda value: {"value": onnx.helper.make_tensor("t", onnx.TensorProto.DOUBLE, [2], [0, value])},
        lambda value: {"value": onnx.numpy_helper.from_array(np.array([0, value], np.float16))},
    ],
)
def test_a_graphs_constants_count_as_weights(attributes, value):
    node = onnx.helper.make_node("Constant", [], ["output"], **attributes(value))
    model = onnx.helper.make_model(onnx.helper.make_graph([node], "graph", [], []))
    assert is_finite_graph(model.SerializeToString()) == (value == 1)
