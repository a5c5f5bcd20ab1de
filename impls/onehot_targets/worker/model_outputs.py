"""Turns what a whole model gives, on a runtime or in its source, into arrays that can be sent."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from onehot_targets.call import Array
from onehot_targets.interface import Misuse


def model_outputs(result: Any) -> list[Array]:
    """Nested sequences, such as a decoder's cache, are taken in order."""
    if isinstance(result, Mapping):
        result = list(result.values())
    if isinstance(result, (list, tuple)):
        return [array for part in result for array in model_outputs(part)]
    try:
        array = np.asarray(result.detach() if hasattr(result, "detach") else result)
    except Exception as error:
        raise Misuse("not-an-array", f"NumPy cannot read what it returned: {error}") from None
    if result is None:
        raise Misuse("not-an-array", "it returned None")
    if not array.dtype.hasobject:
        return [array]
    # Text comes as objects, and so do a classifier's probabilities, in a dict for each row.
    items = [list(item.values()) if isinstance(item, Mapping) else item for item in array.flat]
    plain = np.array(items)
    return [plain.reshape(array.shape + plain.shape[1:])]
