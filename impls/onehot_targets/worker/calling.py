"""Makes a call as a program would, and notes what a program would trip over."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from onehot_targets.call import STRING, Array, Call, dtype_named
from onehot_targets.interface import Misuse, Sparse
from onehot_targets.operations import implied_one_hot, result_shapes
from onehot_targets.worker.channel import Message
from onehot_targets.worker.layouts import LaidOut
from onehot_targets.worker.sparse import densified

_SCRIBBLE = b"\xa5"
_HELD_OUTPUTS, _HELD_BYTES = 8, 2**18


class MadeCall:
    """A call that has been made, with its indices and its outputs still in place."""

    def __init__(self, one_hot: Callable[[Call], Any], call: Call) -> None:
        self._one_hot = one_hot
        self._indices = LaidOut(call.indices, call.layout, call.memory_order)
        self._call = replace(call, indices=self._indices.view)
        self._earlier: list[tuple[Array, Array]] = []
        """Each result, with a copy of what it held."""
        self.result = self._make()
        """The latest, in the target's own memory."""
        self.output = self._read(self.result)
        """The one-hot that the first result is, or implies."""

    def again(self, indices: Array, *, scribble: bool) -> Message:
        """Refill the indices in place and call again, perhaps with the outputs written over."""
        self._earlier.append((self.result, self.result.copy()))
        self._indices.refill(indices)
        writable = [(held, was) for held, was in self._earlier if _can_write(held)]
        for held, _ in writable if scribble else ():
            held.view(f"V{held.itemsize}")[...] = np.void(_SCRIBBLE * held.itemsize)
        try:
            self.result = self._make()
            output = self._read(self.result.copy() if scribble else self.result)
        finally:
            for held, was in writable if scribble else ():  # Or innocent cases would suffer.
                held[...] = was
        changed = any(not _same_bits(held, was) for held, was in self._earlier)
        shared = any(np.may_share_memory(held, self.result) for held, _ in writable)
        return {"output": output, "overwrote": changed or shared}

    def _make(self) -> Array:
        try:
            result = self._one_hot(self._call)
            output = densified(result) if isinstance(result, Sparse) else as_array(result)
        finally:
            self._indices.check_unchanged()
        if self._call.dtype == STRING:
            output = as_text(output)
        if _overlaps_itself(output):
            detail = f"its rows share memory: shape {output.shape} has strides {output.strides}"
            raise Misuse("shared-rows", detail)
        return output[...]  # A caller may keep a view, and let the result itself go.

    def _read(self, result: Array) -> Array:
        return result if self._call.operation == "one_hot" else as_one_hot(self._call, result)


class EarlierOutputs:
    """The last few small outputs of other cases, as a pool may be large or be keyed on shape."""

    def __init__(self) -> None:
        self._held: deque[tuple[Array, Array]] = deque(maxlen=_HELD_OUTPUTS)

    def hold(self, output: Array) -> None:
        if output.nbytes <= _HELD_BYTES:
            self._held.append((output, output.copy()))

    def check_unchanged(self) -> None:
        if not all(_same_bits(output, was) for output, was in self._held):
            self._held.clear()
            raise Misuse("overwritten-result", "it wrote over the result of an earlier case")


class KeptResults:
    """Those of neighbouring calls, whatever their size."""

    def __init__(self) -> None:
        self._kept: list[tuple[Array, Array]] = []

    def follow(self, result: Array, *, keep: bool) -> None:
        """Check the earlier ones beside this one. Unless it is kept too, they are let go."""
        kept, self._kept = self._kept, []
        for held, was in kept:
            if not _same_bits(held, was) or (
                _can_write(held) and np.may_share_memory(held, result)
            ):
                raise Misuse("overwritten-result", "it wrote over the result of an earlier call")
        if keep:
            self._kept = [*kept, (result, result.copy())]


def as_array(result: Any) -> Array:
    """An array or a tensor as NumPy's view of it. NumPy would also hide what is neither."""
    is_array = all(hasattr(result, name) for name in ("shape", "dtype", "__array__"))
    if not is_array or isinstance(result, (np.matrix, np.ma.MaskedArray)):
        kind = type(result).__name__
        raise Misuse("not-an-array", f"returned a {kind}, which does not behave as an array")
    if str(result.dtype) == "torch.bfloat16":  # torch gives NumPy only its bits.
        return np.asarray(result.view(sys.modules["torch"].int16)).view(dtype_named("bfloat16"))
    return np.asarray(result)


def as_one_hot(call: Call, result: Array) -> Array:
    if result.shape not in (shapes := result_shapes(call)):
        raise Misuse("wrong-shape", f"expected a result of shape {shapes[0]}, got {result.shape}")
    if result.dtype.kind != "f":
        raise Misuse("wrong-dtype", f"expected a result in float32, got {result.dtype}")
    if call.operation == "index_add" and result[:, call.indices.size :].any():
        raise Misuse("wrong-value", "the result is not 0 in a column to which nothing was added")
    return implied_one_hot(call, result)


def as_text(output: Array) -> Array:
    """Frameworks hold text as objects, as bytes or in a width of their own. None is cut short."""
    items = [x.decode(errors="replace") if isinstance(x, bytes) else x for x in output.flat]
    if output.dtype.kind not in "OSUT" or not all(isinstance(item, str) for item in items):
        return output
    text = np.array(items, str).reshape(output.shape)
    return text.astype(STRING) if text.itemsize <= STRING.itemsize else text


def _same_bits(array: Array, other: Array) -> bool:
    if array.itemsize not in (1, 2, 4, 8) or array.dtype.hasobject:
        return array.tobytes() == other.tobytes()
    return np.array_equal(array.view(f"u{array.itemsize}"), other.view(f"u{array.itemsize}"))


def _can_write(output: Array) -> bool:
    return bool(output.flags.writeable) and not output.dtype.hasobject


def _overlaps_itself(array: Array) -> bool:
    span = array.itemsize
    for stride, size in sorted(zip(map(abs, array.strides), array.shape)) if array.size else ():
        if size > 1 and stride < span:
            return True
        span += stride * (size - 1)
    return False
