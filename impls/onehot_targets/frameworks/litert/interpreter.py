"""Runs a TFLite model, on the interpreter of either LiteRT or TensorFlow."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from onehot_targets.call import Array
from onehot_targets.interface import stage


def run_interpreter(loaded: Any, inputs: Sequence[Array]) -> list[Array]:
    described = loaded.get_input_details()
    with stage("run"):
        for details, array in zip(described, inputs):
            if tuple(details["shape"]) != array.shape:
                loaded.resize_tensor_input(details["index"], array.shape)
        loaded.allocate_tensors()  # Only now do the shapes of all the inputs fit each other.
        for details, array in zip(described, inputs):
            loaded.set_tensor(details["index"], array)
        loaded.invoke()
        return [np.asarray(loaded.get_tensor(y["index"])) for y in loaded.get_output_details()]
