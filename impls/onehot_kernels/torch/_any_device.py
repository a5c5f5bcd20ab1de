"""The same one-hot in torch's own operators, for a tensor on any device."""

from typing import Any

import torch

from onehot_kernels._indices import NOWHERE, as_indices, check_range, infer_depth
from onehot_kernels._operator import check_size
from onehot_kernels.shape import as_integer, insert_depth, resolve_axis
from onehot_kernels.torch._cpu import on_cpu

# Few types can be scattered, so elements are moved as words of their width.
_WORDS = {1: torch.int8, 2: torch.int16, 4: torch.int32, 8: torch.int64, 16: torch.complex128}


def on_any_device(
    indices: torch.Tensor,
    depth: int | None,
    axis: int,
    on_value: Any,
    off_value: Any,
    dtype: torch.dtype,
    negative: str,
    out_of_range: str,
    ignore_index: int | None,
    threads: int | None,
) -> torch.Tensor:
    """The indices go to the host only to word an error."""
    axis = resolve_axis(axis, indices.ndim)
    # One row from the C++ backend checks the types, and converts the values as it does.
    zero = torch.zeros((), dtype=indices.dtype, device="cpu")
    row = on_cpu(zero, 2, 0, on_value, off_value, dtype, "off", "off", None, 1)
    on, off = row.view(_WORDS[dtype.itemsize]).to(indices.device)

    whole = _as_int64(indices)
    kept = torch.ones_like(whole, dtype=torch.bool)
    if ignore_index is not None and abs(ignore_index) < NOWHERE:
        kept = whole != ignore_index
    if depth is None:
        depth = _infer_depth(indices, whole[kept], ignore_index)
    shape = insert_depth(tuple(indices.shape), as_integer(depth, "depth", 0), axis)
    check_size(shape, dtype.itemsize)
    classes = torch.where(whole < 0, whole + depth, whole) if negative == "wrap" else whole
    has_class = (classes >= 0) & (classes < depth)
    if "error" in (negative, out_of_range):
        suspect = ~has_class if out_of_range == "error" else whole < 0
        if (suspect & kept).any():
            check_range(as_indices(indices.cpu()), depth, negative, out_of_range, ignore_index)

    hot = off.expand(shape).clone(memory_format=torch.contiguous_format)
    if hot.numel():
        values = torch.where(has_class & kept, on, off)
        hot.scatter_(axis, classes.clamp(0, depth - 1).unsqueeze(axis), values.unsqueeze(axis))
    return hot.view(dtype)


def _as_int64(indices: torch.Tensor) -> torch.Tensor:
    """NaN, and whatever is too far from zero, becomes NOWHERE or its negative."""
    if indices.is_floating_point():
        wide = indices if indices.dtype == torch.float64 else indices.float()
        return wide.nan_to_num(NOWHERE).clamp(-NOWHERE, NOWHERE).long()
    if indices.dtype == torch.uint64:
        signed = indices.view(torch.int64)
        return torch.where(signed < 0, NOWHERE, signed)
    return indices.long()


def _infer_depth(indices: torch.Tensor, kept: torch.Tensor, ignore_index: int | None) -> int:
    if kept.numel():
        least, greatest = map(int, kept.aminmax())
        if least > -NOWHERE and 0 <= greatest < NOWHERE:
            return greatest + 1
    return infer_depth(as_indices(indices.cpu()), ignore_index)
