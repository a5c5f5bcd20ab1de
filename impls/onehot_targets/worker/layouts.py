"""Lays indices out in memory as a case asks, and sees that the target leaves them alone."""

from __future__ import annotations

import numpy as np

from onehot_targets.call import Array, AxisLayout, Layout, repeated_axes, stored_shape
from onehot_targets.interface import Misuse


class LaidOut:
    """A copy of some indices. The target gets `view`."""

    def __init__(
        self, indices: Array, layout: Layout | tuple[AxisLayout, ...], order: tuple[int, ...]
    ) -> None:
        repeated = repeated_axes(indices) if layout == "broadcast" else []
        self._stored = (..., *(slice(1 if a in repeated else None) for a in range(indices.ndim)))
        if isinstance(layout, str):
            self._memory, self._writable = _arrange(indices[self._stored], layout)
        else:
            self._memory, self._writable = _arrange_each_axis(indices, layout, order)
        if layout == "broadcast":
            self.view: Array = np.broadcast_to(self._writable, indices.shape)
        else:
            self.view = self._writable.view()
            self.view.flags.writeable = layout != "read-only"
        self._before = self._state()

    def refill(self, indices: Array) -> None:
        self._writable[...] = indices[self._stored]
        self._before = self._state()

    def check_unchanged(self) -> None:
        parts = ("its indices", "the memory between its indices")
        for part, before, now in zip(parts, self._before, self._state()):
            if before != now:
                raise Misuse("changed-input", f"changed {part}")

    def _state(self) -> tuple[object, bytes]:
        view = self.view
        form = (view.shape, view.strides, view.dtype, view.flags.writeable)
        has_gaps = self._memory.size > self._writable.size
        return (form, self._writable.tobytes()), self._memory.tobytes() if has_gaps else b""


def _arrange(indices: Array, layout: Layout) -> tuple[Array, Array]:
    """New memory, and the view of it that holds the indices."""
    if layout == "strided":
        memory = np.stack([indices, *_fillers(indices)], axis=-1)
        return memory, memory[..., 0]
    if layout == "cropped" and indices.ndim:
        before, after = _fillers(indices)
        memory = np.concatenate([before, indices, after], axis=-1)
        return memory, memory[..., indices.shape[-1] : 2 * indices.shape[-1]]
    if layout in ("reversed", "mirrored") and indices.ndim:
        axes = None if layout == "reversed" else -1
        memory = np.flip(indices, axes).copy()
        return memory, np.flip(memory, axes)
    if layout == "transposed" and indices.ndim > 1:
        memory = np.swapaxes(indices, -1, -2).copy()
        return memory, np.swapaxes(memory, -1, -2)
    dtype = indices.dtype.newbyteorder() if layout == "byte-swapped" else indices.dtype
    memory = indices.astype(dtype, order="F" if layout == "column-major" else "C")
    return memory, memory


def _arrange_each_axis(
    indices: Array, layouts: tuple[AxisLayout, ...], order: tuple[int, ...]
) -> tuple[Array, Array]:
    order = order or tuple(range(indices.ndim))
    sizes = stored_shape(indices.shape, layouts)
    steps = [{"strided": 2, "reversed": -1}.get(layout, 1) for layout in layouts]
    memory = np.full([sizes[axis] for axis in order], 127, indices.dtype)
    memory.reshape(-1)[::3] = 1  # Some gaps hold a class, so that a wrong read is not just off.
    stepped = memory.transpose(np.argsort(order))[tuple(slice(None, None, s) for s in steps)]
    view = stepped[tuple(map(slice, indices.shape))]
    view[...] = indices
    return memory, view


def _fillers(indices: Array) -> tuple[Array, Array]:
    """Another class and mostly none, so that reading or clamping what lies between shows."""
    return np.asarray(indices == 0, indices.dtype), np.full_like(indices, 127)
