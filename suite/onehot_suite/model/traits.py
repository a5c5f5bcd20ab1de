"""Named properties of a call, for the conditions of deviations."""

from collections.abc import Callable

import numpy as np

from onehot_suite.model.numbers import is_float
from onehot_targets.interface import Array, Call

TRAITS: dict[str, Callable[[Call], object]] = {}


def _trait(test: Callable[[Call], object]) -> Callable[[Call], object]:
    TRAITS[test.__name__.replace("_", "-")] = test
    return test


def whole_indices(call: Call) -> list[int]:
    """The distinct finite indices, cut toward zero."""
    return [int(index) for index in np.unique(_finite(call)).tolist()]


def _finite(call: Call) -> Array:
    flat = call.indices.ravel()
    return flat[np.isfinite(flat)].astype(np.float64) if is_float(flat.dtype) else flat


@_trait
def illegal_axis(call: Call) -> object:
    return not call.has_legal_axis


@_trait
def inferred_depth(call: Call) -> object:
    return call.depth is None


@_trait
def negative_index(call: Call) -> object:
    return (_finite(call) <= -1).any() if call.indices.dtype.kind != "u" else False


@_trait
def wrapping_index(call: Call) -> object:
    """One from minus the depth to -1, which ONNX counts from the end."""
    return any(-(call.depth or 0) <= index < 0 for index in whole_indices(call))
