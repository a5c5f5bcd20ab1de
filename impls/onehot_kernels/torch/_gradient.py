"""On and off values that stay tensors, so that autograd and torch's transforms can follow them."""

from typing import Any

import torch
from torch.autograd import forward_ad


def needs_gradient(value: Any) -> bool:
    """In reverse mode or in forward mode."""
    if not isinstance(value, torch.Tensor):
        return False
    if value.requires_grad and torch.is_grad_enabled():
        return True
    return forward_ad.unpack_dual(value).tangent is not None


def is_differentiable(value: Any, dtype: torch.dtype) -> bool:
    """Whether an output of this type can have a gradient with respect to `value`."""
    if not isinstance(value, torch.Tensor):
        return False
    if dtype.is_complex:
        return bool(value.is_complex() or value.is_floating_point())
    return bool(dtype.is_floating_point and value.is_floating_point())


def check_gradient(value: Any, name: str, dtype: torch.dtype, out: torch.Tensor | None) -> None:
    """Refuse a call that would lose the gradient of `value`."""
    if not needs_gradient(value):
        return
    if out is not None:
        raise RuntimeError(
            f"a call with out cannot be differentiated, but {name} requires a gradient:"
            f" leave out the buffer, or pass {name}.detach()"
        )
    if not is_differentiable(value, dtype):
        raise RuntimeError(
            f"an output of {dtype} cannot give {name} the gradient that it requires:"
            f" choose another dtype, or pass {name}.detach()"
        )


def select(
    is_on: torch.Tensor, on: torch.Tensor, off: torch.Tensor, dtype: torch.dtype
) -> torch.Tensor:
    # A gradient is a sum over the output, which would overflow if it were taken in float16.
    wide = torch.promote_types(torch.promote_types(on.dtype, off.dtype), dtype)
    on, off = (value.reshape(()).to(is_on.device, wide) for value in (on, off))
    return torch.where(is_on, on, off).to(dtype)
