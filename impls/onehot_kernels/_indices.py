"""The rules for indices: which arrays qualify, which depth they imply, which values are refused."""

import math
import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from onehot_kernels._call import Array
from onehot_kernels._values import is_bfloat16

NOWHERE = 1 << 62
"""An index that has no class at any depth that fits in memory."""


def as_indices(indices: ArrayLike) -> Array:
    """Return `indices` as a backend needs them, copying only if their layout demands it."""
    array = indices if type(indices) is np.ndarray else _as_array(indices)
    dtype = array.dtype
    if dtype.char not in "bBhHiIlLqQefd" and not is_bfloat16(dtype):
        raise TypeError(f"indices must be integers or floats of at most 64 bits, not {dtype}")
    flags = array.flags
    if flags.c_contiguous and flags.aligned and dtype.isnative:
        return array
    return array.astype(dtype.newbyteorder("="), order="C")


def _as_array(indices: Any) -> Array:
    torch = sys.modules.get("torch")
    if torch and isinstance(indices, torch.Tensor):
        indices = indices.detach()
        # NumPy has no bfloat16 of its own, and float32 holds every one exactly.
        return np.asarray(indices.float() if indices.dtype == torch.bfloat16 else indices)
    array = np.asarray(indices)
    parts = indices if isinstance(indices, list | tuple) and array.ndim > 1 else [indices]
    if any(isinstance(part, np.ndarray) and np.ma.is_masked(part) for part in parts):
        raise ValueError(
            "some indices are masked: to make those all off, pass indices.filled(label) "
            "with ignore_index=label"
        )
    return array


def without(indices: Array, ignore_index: int | None) -> Array:
    """Return the indices that are not ignored."""
    if ignore_index is None:
        return indices
    if indices.dtype.kind in "iu":
        return np.asarray(indices[indices != ignore_index])
    if float(ignore_index) != ignore_index:
        return indices
    with np.errstate(invalid="ignore"):
        return np.asarray(indices[np.trunc(indices.astype(np.float64)) != float(ignore_index)])


def infer_depth(indices: Array, ignore_index: int | None = None) -> int:
    """Return the largest index plus one."""
    if indices.size == 0:
        raise ValueError("cannot infer the depth from empty indices: pass depth")
    indices = without(indices, ignore_index)
    if indices.size == 0:
        raise ValueError("cannot infer the depth when every index is ignored: pass depth")
    extremes = _extremes(indices)
    if extremes is None:
        raise ValueError("cannot infer the depth from NaN or infinite indices: pass depth")
    if extremes[1] < 0:
        raise ValueError("cannot infer the depth when every index is negative: pass depth")
    return extremes[1] + 1


def check_range(
    indices: Array, depth: int, negative: str, out_of_range: str, ignore_index: int | None
) -> None:
    """Raise IndexError for the first index that the two rules refuse."""
    refuse_strays = out_of_range == "error"
    lowest = -depth if negative == "wrap" and refuse_strays else -math.inf
    lowest = 0 if negative == "error" else lowest
    limit = depth if refuse_strays else math.inf

    def refuses(part: Array) -> bool:
        part = without(part, ignore_index)
        if part.size == 0:
            return False
        extremes = _extremes(part)
        if extremes is None:
            if refuse_strays:
                return True
            finite = part[np.isfinite(part)]
            return finite.size > 0 and refuses(finite)
        return extremes[0] < lowest or extremes[1] >= limit

    part, start = indices.reshape(-1), 0
    with np.errstate(invalid="ignore"):
        if not refuses(part):
            return
        while part.size > 1:  # Bisecting keeps every comparison exact, whatever the type.
            half = part.size // 2
            part, start = (
                (part[:half], start) if refuses(part[:half]) else (part[half:], start + half)
            )

    value = part[0].item()
    position = [int(i) for i in np.unravel_index(start, indices.shape)]
    if negative == "error" and -math.inf < value < 0:
        raise IndexError(f"index {value} at position {position} is negative")
    raise IndexError(f"index {value} at position {position} is out of range for depth {depth}")


def cut_toward_zero(floats: Array, nowhere: int = NOWHERE) -> Array:
    """Return int64 indices, with `nowhere` for NaN and for anything that far from zero."""
    with np.errstate(invalid="ignore"):
        wide = floats.astype(np.float64)
        wide[~(np.abs(wide) < nowhere)] = nowhere
    return wide.astype(np.int64)


def _extremes(indices: Array) -> tuple[int, int] | None:
    """Return the least and greatest index as exact integers, or None if any is not finite."""
    with np.errstate(invalid="ignore"):
        least, greatest = indices.min().item(), indices.max().item()
    if math.isfinite(least) and math.isfinite(greatest):
        return int(least), int(greatest)
    return None
