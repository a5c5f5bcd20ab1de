"""The output type, and the bits of the on and off values in it."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from onehot_kernels._call import DType

_MAX_WIDTH = 16


def is_bfloat16(dtype: DType) -> bool:
    return dtype.type.__name__ == "bfloat16"


def as_dtype(dtype: DTypeLike) -> DType:
    """Return `dtype` as a NumPy dtype, if an output can have it."""
    if isinstance(dtype, str) and dtype == "bfloat16":
        try:
            import ml_dtypes
        except ImportError:
            raise TypeError("bfloat16 needs the ml_dtypes package: pip install ml-dtypes") from None
        dtype = ml_dtypes.bfloat16
    result = np.dtype(dtype)
    if (result.kind in "biufc" and result.itemsize <= _MAX_WIDTH) or is_bfloat16(result):
        return result
    raise TypeError(f"dtype must be a boolean, integer, float or complex type, not {result}")


def as_bits(value: Any, dtype: DType, name: str) -> bytes:
    """Return `value` as one element of `dtype`. Floats are rounded; nothing else may change."""
    if type(value) is int and 0 <= value <= 1:
        return _bit(value, dtype)
    if type(value) is dtype.type and dtype.isnative:
        bits: bytes = value.tobytes()
        return bits

    if isinstance(value, int):  # It may be too large for any array.
        number: Any = value
    else:
        scalar = np.asarray(value)
        if scalar.ndim != 0 or not (scalar.dtype.kind in "biufc" or is_bfloat16(scalar.dtype)):
            raise TypeError(f"{name} must be a number, not {value!r}")
        if scalar.dtype == dtype:
            return scalar.tobytes()
        number = scalar.item()

    try:
        return _convert(number, dtype)
    except (ValueError, OverflowError):
        raise ValueError(f"{name} is {value!r}, which {dtype} cannot hold") from None


@cache
def _bit(value: int, dtype: DType) -> bytes:
    return np.array(value, dtype).tobytes()


def _convert(number: Any, dtype: DType) -> bytes:
    if dtype.kind != "c":
        if number.imag != 0:
            raise ValueError
        number = number.real
    if dtype.kind in "biu":
        whole = int(number)
        if whole != number or (dtype.kind == "b" and whole not in (0, 1)):
            raise ValueError
        return np.array(whole, dtype).tobytes()
    source = np.asarray(number)
    with np.errstate(over="ignore", invalid="ignore"):
        return (
            (np.array(float(number)) if source.dtype == object else source).astype(dtype).tobytes()
        )
