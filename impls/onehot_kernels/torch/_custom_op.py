"""Registers `torch.ops.onehot_kernels.one_hot`, which is what a graph holds."""

from typing import Any

import torch
from torch._subclasses.functional_tensor import FunctionalTensorMode

from onehot_kernels.shape import insert_depth, resolve_axis
from onehot_kernels.torch._any_device import on_any_device
from onehot_kernels.torch._cpu import on_cpu
from onehot_kernels.torch._onnx import for_onnx

# An exported program holds this schema, so it may only gain arguments that have defaults.
_SCHEMA = (
    "(Tensor indices, SymInt? depth, int axis, Scalar on_value, Scalar off_value, ScalarType dtype,"
    " str negative, str out_of_range, SymInt? ignore_index, int? threads) -> Tensor"
)


def _fake(
    indices: torch.Tensor,
    depth: Any,
    axis: int,
    on_value: complex,
    off_value: complex,
    dtype: torch.dtype,
    *rules: object,
) -> torch.Tensor:
    if depth is None:
        depth = torch.library.get_ctx().new_dynamic_size(min=1)
    torch._check_value(depth >= 0, lambda: "depth must be at least 0")
    shape = insert_depth(tuple(indices.shape), depth, resolve_axis(axis, indices.ndim))
    return indices.new_empty(shape, dtype=dtype)


def _batched(
    info: object, mapped: Any, indices: torch.Tensor, depth: int | None, axis: int, *rest: object
) -> tuple[torch.Tensor, int]:
    if depth is None:
        raise ValueError("cannot infer the depth under vmap, as examples may differ: pass depth")
    position = resolve_axis(axis, indices.ndim - 1)
    return custom_op(indices.movedim(mapped[0], 0), depth, position + 1, *rest), 0


def _functionalized(mode: Any, operator: Any, types: Any, arguments: Any, keywords: Any) -> Any:
    """The ONNX exporter traces an exported program again in this mode, to decompose it.

    A decomposition that is registered with torch would apply under `torch.compile` too.
    """
    if not torch.onnx.is_in_onnx_export():
        return mode.__torch_dispatch__(operator, types, arguments, keywords)
    *call, _threads = arguments
    with mode:
        return for_onnx(*call)


custom_op = torch.library.custom_op(
    "onehot_kernels::one_hot", on_any_device, mutates_args=(), schema=_SCHEMA
)
custom_op.register_kernel("cpu", on_cpu)
custom_op.register_fake(_fake)
custom_op.register_vmap(_batched)
custom_op.register_torch_dispatch(FunctionalTensorMode, _functionalized)
# Or a call whose result is unused would be dropped from a graph, and its range check with it.
torch.fx.node.has_side_effect(torch.ops.onehot_kernels.one_hot.default)
