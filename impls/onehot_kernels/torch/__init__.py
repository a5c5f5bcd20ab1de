"""One-hot for PyTorch: tensors in and out, as a custom operator that compiles and exports."""

from typing import Any

import numpy as np
import torch
from torch.overrides import has_torch_function_unary

from onehot_kernels._operator import Negative, OutOfRange, check_rules
from onehot_kernels.shape import as_integer, resolve_axis
from onehot_kernels.torch._cpu import on_cpu
from onehot_kernels.torch._custom_op import custom_op
from onehot_kernels.torch._gradient import check_gradient, is_differentiable, needs_gradient, select
from onehot_kernels.torch._onnx import for_onnx, not_exportable

__all__ = ["one_hot"]

_NUMBERS = (int, float, bool, complex, torch.SymInt, torch.SymFloat, torch.SymBool)


def one_hot(
    indices: torch.Tensor,
    depth: int | None = None,
    *,
    axis: int = -1,
    on_value: complex | torch.Tensor = 1,
    off_value: complex | torch.Tensor = 0,
    dtype: torch.dtype | None = None,
    negative: Negative = "off",
    out_of_range: OutOfRange = "off",
    ignore_index: int | None = None,
    out: torch.Tensor | None = None,
    threads: int | None = None,
) -> torch.Tensor:
    """Return a tensor with one more axis than `indices`, on at each index's class and else off.

    The arguments and errors are those of `onehot_kernels.one_hot`. The result is contiguous, and
    lies on the device of `indices`. An on or off value that is a tensor gets its gradient.
    `threads` is `torch.get_num_threads()` by default, which is 1 in a DataLoader's worker.
    """
    if not isinstance(indices, torch.Tensor):
        raise TypeError(f"indices must be a tensor, not {type(indices).__name__}")
    if out is not None:
        _check_out(out, indices, dtype)
        dtype = out.dtype
    elif dtype is None:
        dtype = torch.float32
    elif not isinstance(dtype, torch.dtype):
        raise TypeError(f"dtype must be a torch.dtype, not {dtype!r}")

    is_traced = _is_traced()
    if is_traced and torch.onnx.is_in_onnx_export():
        check_rules(negative, out_of_range)
        if out is not None and torch.jit.is_tracing():
            raise not_exportable("out and dynamo=False", "use the result that it returns")
        rules = negative, out_of_range, ignore_index
        return _copied_to(out, for_onnx(indices, depth, axis, on_value, off_value, dtype, *rules))

    if type(on_value) not in _NUMBERS or type(off_value) not in _NUMBERS:
        check_gradient(on_value, "on_value", dtype, out)
        check_gradient(off_value, "off_value", dtype, out)
        if _stays_a_tensor(on_value, dtype) or _stays_a_tensor(off_value, dtype):
            on, off = _as_tensors(on_value, off_value, dtype, indices.device)
            is_on = one_hot(
                indices,
                depth,
                axis=axis,
                dtype=torch.bool,
                negative=negative,
                out_of_range=out_of_range,
                ignore_index=ignore_index,
                threads=threads,
            )
            return _copied_to(out, select(is_on, on, off, dtype))
        on_value, off_value = _as_number(on_value, "on_value"), _as_number(off_value, "off_value")

    # The dispatcher costs more than a small one-hot, so a call that nothing is watching skips it.
    if not is_traced and _is_plain(indices) and (out is None or _is_writable(out)):
        rules = negative, out_of_range, ignore_index
        return on_cpu(indices, depth, axis, on_value, off_value, dtype, *rules, threads, out)

    check_rules(negative, out_of_range)
    hot: torch.Tensor = custom_op(
        indices.detach(),
        _as_int(depth, "depth"),
        resolve_axis(axis, indices.ndim),
        on_value,
        off_value,
        dtype,
        negative,
        out_of_range,
        _as_int(ignore_index, "ignore_index"),
        _as_int(threads, "threads"),
    )
    return _copied_to(out, hot)


def _copied_to(out: torch.Tensor | None, hot: torch.Tensor) -> torch.Tensor:
    if out is None:
        return hot
    if out.shape != hot.shape:
        raise ValueError(
            f"out has shape {tuple(out.shape)}, but the output has shape {tuple(hot.shape)}"
        )
    return out.copy_(hot)


def _stays_a_tensor(value: Any, dtype: torch.dtype) -> bool:
    """A graph may later be given a value that needs a gradient, and vmap hides that one does."""
    return is_differentiable(value, dtype) and (_is_traced() or needs_gradient(value))


def _as_tensors(
    on_value: Any, off_value: Any, dtype: torch.dtype, device: torch.device
) -> tuple[torch.Tensor, torch.Tensor]:
    """A value that can have no gradient is checked and converted as in any other call."""
    keeps_on, keeps_off = is_differentiable(on_value, dtype), is_differentiable(off_value, dtype)
    row = one_hot(
        torch.zeros((), dtype=torch.int64, device=device),
        2,
        on_value=1 if keeps_on else on_value,
        off_value=0 if keeps_off else off_value,
        dtype=dtype,
    )
    return on_value if keeps_on else row[0], off_value if keeps_off else row[1]


def _is_traced() -> bool:
    """torch has no public way to ask about dispatch modes, or about transforms such as vmap."""
    return bool(
        torch.compiler.is_compiling()
        or torch._C._len_torch_dispatch_stack()
        or torch._C._are_functorch_transforms_active()
        or torch._C._is_tracing()
    )


def _is_plain(tensor: torch.Tensor) -> bool:
    return type(tensor) is torch.Tensor and tensor.is_cpu and not has_torch_function_unary(tensor)


def _is_writable(out: torch.Tensor) -> bool:
    """Whether writing to its memory behind torch's back gives what `copy_` would."""
    has_flags = out.requires_grad or out.is_conj() or out.is_neg()
    return _is_plain(out) and out.is_contiguous() and not has_flags


def _check_out(out: object, indices: torch.Tensor, dtype: torch.dtype | None) -> None:
    if not isinstance(out, torch.Tensor):
        raise TypeError(f"out must be a tensor, not {type(out).__name__}")
    if dtype is not None and dtype != out.dtype:
        raise ValueError(f"out has type {out.dtype}, but dtype is {dtype}")
    if out.device != indices.device:
        raise ValueError(f"out is on {out.device}, but the indices are on {indices.device}")


def _as_number(value: Any, name: str) -> Any:
    if isinstance(value, (torch.Tensor, np.generic, np.ndarray)):
        return value.item()
    if not isinstance(value, _NUMBERS):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return value


def _as_int(value: Any, name: str) -> Any:
    """Its range is left to the operator, as a comparison would fix a symbolic one."""
    if value is None:
        return None
    number = _as_number(value, name)
    return number if isinstance(number, torch.SymInt) else as_integer(number, name)
