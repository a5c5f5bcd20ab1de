import json

import numpy as np
import pytest

from onehot_kernels.cldnn import OneHot


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int32", "int64"])
@pytest.mark.parametrize("axis", range(4))
def test_the_output_has_the_declared_shape_and_the_inputs_type(
    backend, rng, reference, axis, dtype
):
    indices = rng.integers(-2, 8, (1, 2, 3, 4)).astype(dtype)
    expected = reference(indices[0], 5, axis, 1, 0)
    primitive = OneHot(indices.shape, expected.shape, axis)
    result = primitive(indices, backend=backend)
    assert (primitive.depth, result.dtype) == (5, dtype)
    assert np.array_equal(result, expected)


@pytest.mark.parametrize(
    ("input_shape", "axis", "message"),
    [
        ((10, 1, 1, 1), 4, "axis must be at most 3"),
        ((10, 1, 1, 1), 2, "batch must be 1"),
        ((1, 1, 1, 1), 2, "not the input's"),
        ((1, 1, 1, 1), -1, "at least 0"),
        ((1, 1, 1), 2, "four sizes"),
    ],
)
def test_the_first_fault_of_a_configuration_is_reported(input_shape, axis, message):
    with pytest.raises(ValueError, match=message):
        OneHot(input_shape, (1, 5, 50, 1), axis)


def test_a_primitive_describes_itself():
    described = json.loads(OneHot([1, 2, 3, 4], [2, 3, 5, 4], 2, input="labels").to_json())
    assert described == {"input": "labels", "output_shape": [2, 3, 5, 4], "axis": 2}


def test_indices_must_match_the_declaration():
    primitive = OneHot((1, 1, 1, 2), (1, 1, 2, 3), 3)
    with pytest.raises(TypeError, match="int16"):
        primitive(np.zeros((1, 1, 1, 2), np.int16))
    with pytest.raises(ValueError, match="declared"):
        primitive(np.zeros((1, 1, 2, 1), np.int32))
