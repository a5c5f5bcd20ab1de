"""Runs the C++ backend on the memory of CPU tensors."""

from functools import lru_cache
from typing import Any

import numpy as np
import torch

from onehot_kernels import _native
from onehot_kernels._call import Array, DType
from onehot_kernels._operator import one_hot
from onehot_kernels._values import as_bits

_NAMES = (
    *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    *("float16", "float32", "float64", "complex64", "complex128"),
)
_NUMPY_TYPES: dict[torch.dtype, DType] = {getattr(torch, name): np.dtype(name) for name in _NAMES}
_NUMPY_TYPES[torch.bfloat16] = np.dtype(np.int16)  # NumPy has none, so it is given the bits.


def on_cpu(
    indices: torch.Tensor,
    depth: int | None,
    axis: int,
    on_value: Any,
    off_value: Any,
    dtype: torch.dtype,
    negative: Any,
    out_of_range: Any,
    ignore_index: int | None,
    threads: int | None,
    out: torch.Tensor | None = None,
) -> torch.Tensor:
    element, as_int16 = numpy_type(dtype), dtype is torch.bfloat16
    if as_int16:
        on_value = _bfloat16_bits(as_bits(on_value, _NUMPY_TYPES[torch.float64], "on_value"))
        off_value = _bfloat16_bits(as_bits(off_value, _NUMPY_TYPES[torch.float64], "off_value"))
    if indices.dtype is torch.bfloat16:
        indices = indices.float()
    elif indices.dtype not in _NUMPY_TYPES:
        check_index_type(indices.dtype)
    if not indices.is_contiguous() or indices.is_neg():
        indices = indices.contiguous().resolve_neg()
    hot = one_hot(
        _borrow(indices),
        depth,
        axis=axis,
        on_value=on_value,
        off_value=off_value,
        dtype=element,
        negative=negative,
        out_of_range=out_of_range,
        ignore_index=ignore_index,
        out=None if out is None else _borrow(out),
        threads=torch.get_num_threads() if threads is None else threads,
    )
    if out is not None:
        torch.autograd.graph.increment_version(out)  # Or autograd would trust what it has saved.
        return out
    tensor = torch.from_numpy(hot) if hot.size else torch.from_numpy(hot).new_empty(hot.shape)
    return tensor.view(dtype) if as_int16 else tensor


def numpy_type(dtype: torch.dtype) -> DType:
    if dtype not in _NUMPY_TYPES:
        raise TypeError(f"dtype must be bfloat16 or a type that NumPy has, not {dtype}")
    return _NUMPY_TYPES[dtype]


def check_index_type(dtype: torch.dtype) -> None:
    if dtype not in _NUMPY_TYPES or _NUMPY_TYPES[dtype].kind not in "iuf":
        raise TypeError(f"indices must be integers or floats that NumPy has, not {dtype}")


def _borrow(contiguous: torch.Tensor) -> Array:
    """Valid only while the tensor lives. `Tensor.numpy` would forbid resizing it ever after."""
    return _native.view(contiguous.data_ptr(), contiguous.shape, _NUMPY_TYPES[contiguous.dtype])


@lru_cache(maxsize=64)
def _bfloat16_bits(float64_bits: bytes) -> int:
    value = torch.from_numpy(np.frombuffer(float64_bits).copy())
    return int(value.bfloat16().view(torch.int16))
