"""The one-hot that torch's ONNX exporters see.

Runtimes differ on what ONNX's OneHot does with a label that is no class. So the rules are spelt
out, and the classes are compared only with labels that are in range.
"""

import math
from functools import reduce
from typing import Any

import numpy as np
import torch

from onehot_kernels._operator import _as_ignore_index
from onehot_kernels._values import as_bits
from onehot_kernels.shape import as_integer, resolve_axis
from onehot_kernels.torch._cpu import check_index_type, numpy_type

_COMPUTED = (torch.Tensor, torch.SymInt, torch.SymFloat, torch.SymBool)
"""Arguments that are known only when the model runs. TorchScript traces a size as a tensor."""

_FAR = 1 << 30
"""Stands for a label that is too large to cast. OpenVINO has only 32 bits for it."""


def for_onnx(
    indices: torch.Tensor,
    depth: Any,
    axis: int,
    on_value: Any,
    off_value: Any,
    dtype: torch.dtype,
    negative: str,
    out_of_range: str,
    ignore_index: Any,
) -> torch.Tensor:
    axis, device = resolve_axis(axis, indices.ndim), indices.device
    check_index_type(indices.dtype)
    on = _as_value(on_value, "on_value", dtype, device)
    off = _as_value(off_value, "off_value", dtype, device)
    depth = _as_depth(depth)
    if isinstance(ignore_index, _COMPUTED):
        ignore_index = _as_computed_integer(ignore_index, "ignore_index")
    elif ignore_index is not None:
        ignore_index = _as_ignore_index(ignore_index)

    index = _as_int64(indices, depth, ignore_index)
    kept = [] if ignore_index is None else [index != ignore_index]
    refusals: list[torch.Tensor] = []
    if depth is None:
        depth, refusals = _infer_depth(index, kept)
    elif isinstance(depth, torch.Tensor):
        depth, refusals = _as_size(depth.clamp(min=0)), [depth < 0]
    if negative == "wrap":
        is_negative = index < 0
        wrapped = torch.where(is_negative, index, 0) + depth  # So that no sum overflows.
        index = torch.where(is_negative, wrapped, index)
    from_zero, below_depth = index > -1, index < depth
    required = [below_depth] if out_of_range == "error" else []
    if negative == "error" or (negative == "wrap" and required):
        required.append(from_zero)
    if required:
        refusals.append(_all(~_all(*required), *kept))

    has_class = _all(from_zero, below_depth, *kept)
    inside = torch.where(has_class, index, _zero_unless(refusals) if refusals else 0)
    classes = torch.arange(depth, device=device).reshape(-1, *[1] * (indices.ndim - axis))
    is_on = (inside.unsqueeze(axis) == classes) & has_class.unsqueeze(axis)
    if type(on_value) is type(off_value) is int and (on_value, off_value) == (1, 0):
        return is_on.to(dtype)
    return torch.where(is_on, on, off).to(dtype)


def _all(*conditions: torch.Tensor) -> torch.Tensor:
    return reduce(torch.logical_and, conditions)


def _zero_unless(refusals: list[torch.Tensor]) -> torch.Tensor:
    """Gives 0, or makes the runtime raise an error if any element of these is true.

    ONNX has no assertion. But a scatter past the end of its data is an error, and unlike a gather
    it is one on OpenVINO too.

    OpenVINO sizes its nodes before it runs them, and after an error it keeps the sizes of the
    failed call, so that later calls get too few rows or too many. It cannot size ahead past a
    NonZero, which is why one follows the scatter.
    """
    counts = [refused.int().sum(dtype=torch.int32) for refused in refusals]
    place = reduce(torch.logical_or, [count > 0 for count in counts]).long().reshape(1, 1)
    one = torch.ones(1, 1, dtype=torch.float32, device=place.device)
    try:
        checked = one.scatter(1, place, one)
    except RuntimeError as error:  # TorchScript runs what it traces.
        raise IndexError("one_hot refuses the labels of the example input") from error
    return checked.nonzero().sum()


def _as_int64(indices: torch.Tensor, depth: Any, ignore_index: Any) -> torch.Tensor:
    """NaN, the infinities and whatever else a cast would garble become _FAR or its negative."""
    if not indices.is_floating_point() and indices.dtype != torch.uint64:
        return indices.long()
    for name, number in ("depth", depth), ("ignore_index", ignore_index):
        if isinstance(number, int) and abs(number) >= _FAR:
            raise not_exportable(f"{indices.dtype} indices with {name}={number}", "use int64")
    if indices.dtype == torch.uint64:
        signed = indices.long()
        return torch.where(signed < 0, _FAR, signed)
    wide = indices if indices.dtype == torch.float64 else indices.float()
    far = torch.where((wide < 0) & wide.isfinite(), -_FAR, _FAR)
    is_near = (wide > -_FAR) & (wide < _FAR)
    return torch.where(is_near, torch.where(is_near, wide, 0.0).long(), far)


def _as_depth(depth: Any) -> Any:
    if isinstance(depth, _COMPUTED):
        return _as_computed_integer(depth, "depth")
    if depth is not None and as_integer(depth, "depth", 0) == 0:
        raise not_exportable("a depth of 0", "OpenVINO would read its empty range as one class")
    return None if depth is None else as_integer(depth, "depth")


def _infer_depth(index: torch.Tensor, kept: list[torch.Tensor]) -> tuple[Any, list[torch.Tensor]]:
    """Also gives the conditions under which there is none."""
    counted = torch.where(kept[0], index, -1) if kept else index
    greatest = torch.cat([counted.reshape(-1), counted.new_full((1,), -1)]).max()
    is_refused = (greatest < 0) | (greatest >= _FAR)
    return _as_size(torch.where(is_refused, 0, greatest) + 1), [is_refused]


def _as_size(count: torch.Tensor) -> Any:
    if torch.jit.is_tracing():
        return count
    size = count.item()
    torch._check(size >= 0)
    return size


def _as_computed_integer(value: Any, name: str) -> Any:
    if isinstance(value, torch.SymInt):
        return value
    is_tensor = isinstance(value, torch.Tensor)
    if not is_tensor or value.is_floating_point() or value.dtype == torch.bool:
        raise TypeError(f"{name} must be an integer, not {value!r}")
    return value.reshape(()).long()


def _as_value(value: Any, name: str, dtype: torch.dtype, device: torch.device) -> torch.Tensor:
    """In a type that holds all of `dtype`'s values, and for which ONNX Runtime has a Where.

    It has an axis, as TorchScript takes a tensor without one for a number, and narrows it.
    """
    element = numpy_type(torch.float32 if dtype == torch.bfloat16 else dtype)
    if dtype.is_complex:
        raise not_exportable(f"an output of {dtype}", "runtimes have no complex types")
    if dtype.is_floating_point:
        wide = torch.promote_types(dtype, torch.float32)
    else:
        wide = torch.int32 if dtype.itemsize < 4 else torch.int64

    if not isinstance(value, _COMPUTED):
        number = np.frombuffer(as_bits(value, element, name), element)
        value = (number if dtype.is_floating_point else number.astype(np.int64)).item()
        if dtype == torch.float64 and math.isfinite(value) and value:
            return _exactly(value, device)
    elif not dtype.is_floating_point or (isinstance(value, torch.Tensor) and value.is_complex()):
        raise not_exportable(
            f"an {name} that is computed in the model, and that {dtype} may not hold",
            "pass a number, or a real value and a float dtype",
        )
    if isinstance(value, torch.Tensor):
        return value.reshape(1).to(device, wide)
    return torch.ones(1, dtype=wide, device=device) * value


def _exactly(value: float, device: torch.device) -> torch.Tensor:
    """A float64 that is made from integers, as an exporter rounds a Python float to float32."""
    fraction, exponent = math.frexp(value)
    one = torch.ones(1, dtype=torch.int64, device=device)
    digits, two = (one * int(fraction * 2**53)).double(), (one * 2).double()
    return digits * two**-52 * two ** (exponent - 1)


def not_exportable(what: str, hint: str) -> ValueError:
    return ValueError(f"one_hot cannot be exported to ONNX with {what}: {hint}")
