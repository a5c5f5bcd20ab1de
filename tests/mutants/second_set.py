"""One-hot kernels that are each wrong in one way, written by a model from the contracts alone.

`WRONG` and `CORRECT` give the contract of each kernel here. `WRONG_IN_C` names the wrong kernels
of second_set.c, which are all held to `onehot`.
"""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from onehot_targets import Call, Target, Unsupported, stage

Array = NDArray[Any]
NO_CLASS = -1


def kernel(body: Callable[[Call], Any]) -> Callable[..., Any]:
    """Give a function of one `Call` the keywords of a kernel."""

    def by_keyword(
        *, indices: Array, depth: int | None, axis: int, on_value: Any, off_value: Any, dtype: Any
    ) -> Any:
        return body(Call(indices, depth, axis, on_value, off_value, np.dtype(dtype)))

    by_keyword.__name__ = by_keyword.__qualname__ = body.__name__
    by_keyword.__doc__ = body.__doc__
    return by_keyword


# The steps of a correct kernel.


def is_float(indices: Array) -> bool:
    return indices.dtype.kind not in "iu"


def whole(indices: Array) -> Array:
    """A row-major int64 copy, cut toward zero. NaN and what no int64 holds are out of any range."""
    limit = np.iinfo(np.int64).max
    if is_float(indices):
        with np.errstate(invalid="ignore"):
            wide = indices.astype(np.float64)
        fits, beyond = np.abs(wide) < 2.0**63, np.where(wide < 0, -limit, limit)
        values = np.where(fits, np.where(fits, wide, 0).astype(np.int64), beyond)
    elif indices.dtype.kind == "u":
        values = np.minimum(indices.astype(np.uint64), np.uint64(limit))
    else:
        values = indices
    return np.array(values, np.int64, order="C")


def inferred_depth(indices: Array) -> int:
    if is_float(indices) and not np.isfinite(indices.astype(np.float64)).all():
        raise ValueError("a depth cannot be inferred from indices that are not finite")
    largest = int(whole(indices).max(initial=-1))
    if largest < 0:
        raise ValueError("there is no class to infer a depth from")
    return largest + 1


def checked(call: Call) -> tuple[Call, int]:
    """Check the axis and the depth. Gives the call with its depth filled in, and that depth."""
    if not call.has_legal_axis:
        raise ValueError(f"axis {call.axis} is illegal for rank {call.indices.ndim}")
    depth = inferred_depth(call.indices) if call.depth is None else int(call.depth)
    if depth < 0:
        raise ValueError(f"depth {depth} is negative")
    if max(call.indices.size, 1) * depth * call.dtype.itemsize >= 2**63:
        raise ValueError(f"depth {depth} is too large")
    return replace(call, depth=depth), depth


def checked_as_torch(call: Call) -> tuple[Call, int]:
    call, depth = checked(replace(call, depth=None) if call.depth == -1 else call)
    if depth == 0:
        raise ValueError("the depth must be positive")
    return call, depth


def refuse_out_of_range(values: Array, depth: int) -> None:
    if ((values < 0) | (values >= depth)).any():
        raise IndexError(f"an index is out of range for depth {depth}")


def classes_of(indices: Array, depth: int, *, wrap: bool = False) -> Array:
    values = whole(indices)
    if wrap:
        np.add(values, depth, out=values, where=values < 0)
    return np.where((values >= 0) & (values < depth), values, NO_CLASS)


def inner_of(call: Call) -> int:
    return math.prod(call.indices.shape[call.position :])


def hot_offsets(call: Call, classes: Array) -> Array:
    """Where the on values lie in the flat output."""
    flat, inner = classes.reshape(-1), max(inner_of(call), 1)
    at = np.flatnonzero(flat != NO_CLASS)
    offsets: Array = (at // inner * call.shape[call.position] + flat[at]) * inner + at % inner
    return offsets


def all_off(call: Call) -> Array:
    return np.full(call.shape, call.off_value, call.dtype)


def write(call: Call, classes: Array, output: Array | None = None) -> Array:
    """Store the on values, in `output` if that is given, which must be dense and all off."""
    output = all_off(call) if output is None else output
    output.reshape(-1)[hot_offsets(call, classes)] = call.on_value
    return output


def encode(call: Call, *, wrap: bool = False) -> Array:
    call, depth = checked(call)
    return write(call, classes_of(call.indices, depth, wrap=wrap))


def encode_as_torch(call: Call) -> Array:
    call, depth = checked_as_torch(call)
    refuse_out_of_range(whole(call.indices), depth)
    return encode(call)


def value_bits(call: Call) -> bytes:
    return np.array([call.off_value, call.on_value], call.dtype).tobytes()


# Correct kernels.


@kernel
def correct_onehot(call: Call) -> Array:
    """Right under `onehot`."""
    return encode(call)


@kernel
def correct_torch(call: Call) -> Array:
    """Right under `torch`."""
    return encode_as_torch(call)


@kernel
def correct_onnx(call: Call) -> Array:
    """Right under `onnx`."""
    return encode(call, wrap=True)


class CorrectTensorflow(Target):
    """Right under `tensorflow`."""

    def one_hot(self, call: Call) -> Array:
        with stage("run"):
            return encode(call)


# Indices and their range.


@kernel
def wraps_before_cutting(call: Call) -> Array:
    """Adds the depth to a negative float before cutting it, so -1.5 lands one class too low."""
    call, depth = checked(call)
    if not is_float(call.indices):
        return encode(call, wrap=True)
    wide = call.indices.astype(np.float64)
    moved = np.where((wide <= -1) & (wide >= -depth), wide + depth, wide)
    return write(call, classes_of(moved, depth, wrap=True))


@kernel
def wraps_in_the_index_type(call: Call) -> Array:
    """Stores index + depth back in a narrow signed type, where it overflows."""
    call, depth = checked(call)
    classes = classes_of(call.indices, depth, wrap=True)
    if call.indices.dtype.kind == "i":
        classes = classes_of(classes.astype(call.indices.dtype), depth)
    return write(call, classes)


@kernel
def uint32_wraps_as_signed(call: Call) -> Array:
    """Sends uint32 to the int32 kernel, so the largest values wrap to the last classes."""
    if call.indices.dtype == np.uint32:
        call = replace(call, indices=call.indices.view(np.int32))
    return encode(call, wrap=True)


@kernel
def bound_rounded_to_the_index_type(call: Call) -> Array:
    """Compares float indices with a depth rounded to their type, which can lose the last class."""
    call, depth = checked(call)
    classes = classes_of(call.indices, depth)
    if is_float(call.indices):
        with np.errstate(all="ignore"):
            bound = np.array(float(depth)).astype(call.indices.dtype)
            classes = np.where(call.indices < bound, classes, NO_CLASS)
    return write(call, classes)


@kernel
def nudges_floats_before_cutting(call: Call) -> Array:
    """Adds a tolerance of 1e-9 to a float index, so one just below an integer moves up."""
    call, depth = checked(call)
    if not is_float(call.indices):
        return encode(call)
    wide = call.indices.astype(np.float64)
    return write(call, classes_of(np.where(wide > 0, wide + 1e-9, wide), depth))


@kernel
def binary_shortcut_trusts_labels(call: Call) -> Array:
    """Takes any byte other than 0 as class 1 in a uint8 mask of depth 2."""
    call, depth = checked(call)
    if depth == 2 and call.indices.dtype == np.uint8 and call.indices.ndim >= 2:
        return write(call, (call.indices != 0).astype(np.int64))
    return encode(call)


@kernel
def inference_skips_minus_infinity(call: Call) -> Array:
    """Checks only that the largest index is finite when it infers the depth."""
    if call.depth is None and is_float(call.indices) and call.indices.size:
        largest = np.asarray(call.indices.astype(np.float64).max())
        call = replace(call, depth=inferred_depth(largest))
    return encode(call)


_inferred: dict[tuple[int, ...], int] = {}


@kernel
def inferred_depth_never_shrinks(call: Call) -> Array:
    """Keeps the largest depth inferred for a shape of batch, and uses it for later batches."""
    if call.depth not in (None, -1):
        return encode_as_torch(call)
    depth = max(inferred_depth(call.indices), _inferred.get(call.indices.shape, 0))
    output = encode_as_torch(replace(call, depth=depth))
    _inferred[call.indices.shape] = depth
    return output


# Refusals.


@kernel
def range_check_skips_the_tail(call: Call) -> Array:
    """Checks the range in blocks of 1024 indices, and forgets what is left after the last."""
    call, depth = checked_as_torch(call)
    flat = whole(call.indices).reshape(-1)
    refuse_out_of_range(flat[: flat.size // 1024 * 1024 or flat.size], depth)
    return encode(call)


@kernel
def lets_the_ignore_index_through(call: Call) -> Array:
    """Exempts -100, the losses' ignore_index, from the check for negative indices."""
    call, depth = checked_as_torch(call)
    values = whole(call.indices)
    refuse_out_of_range(values[values != -100], depth)
    return encode(call)


@kernel
def empty_returns_before_the_axis_check(call: Call) -> Array:
    """Returns early for no indices, with a shape from list.insert, which takes any axis."""
    if call.indices.size == 0 and call.depth is not None and call.depth >= 0:
        shape = list(call.indices.shape)
        shape.insert(call.axis if call.axis >= 0 else len(shape) + 1 + call.axis, call.depth)
        return np.empty(shape, call.dtype)
    return encode(call)


@kernel
def refusal_trips_over_its_message(call: Call) -> Array:
    """Raises AttributeError while it words the position of a bad index, from rank 2 up."""
    call, depth = checked_as_torch(call)
    bad = classes_of(call.indices, depth) == NO_CLASS
    if bad.any() and bad.ndim >= 2:
        position: Any = np.unravel_index(bad.argmax(), bad.shape)
        raise IndexError(f"the index at {position.tolist()} is out of range")
    return encode_as_torch(call)


@kernel
def axis_below_range_is_unbound(call: Call) -> Array:
    """Has no branch for an axis below the range, and stumbles on an unbound variable."""
    rank = call.indices.ndim
    if call.axis >= 0:
        position = call.axis
    elif call.axis >= -rank - 1:
        position = call.axis + rank + 1
    return encode(replace(call, axis=position), wrap=True)


# Declining.


class DeclinesFarNegatives(Target):
    """Declines a call that has an index below minus the depth."""

    def one_hot(self, call: Call) -> Array:
        with stage("run"):
            call, depth = checked(call)
        if (whole(call.indices) < -depth).any():
            raise Unsupported("an index is still negative after wrapping")
        with stage("run"):
            return encode(call, wrap=True)


class DeclinesInfiniteOff(CorrectTensorflow):
    """Declines an infinite off value, as in an additive attention mask."""

    def one_hot(self, call: Call) -> Array:
        if np.isinf(complex(call.off_value)):
            raise Unsupported("the off value cannot be written as a literal")
        return super().one_hot(call)


class DeclinesSixDimensions(CorrectTensorflow):
    """Declines an output of more than five dimensions, unless the classes come last."""

    def one_hot(self, call: Call) -> Array:
        if call.has_legal_axis and call.indices.ndim >= 5 and call.position < call.indices.ndim:
            raise Unsupported("the transpose takes five dimensions at most")
        return super().one_hot(call)


class DeclinesOnePairOfTypes(CorrectTensorflow):
    """Lacks the entry for int8 indices with a complex output in its table of kernels."""

    def one_hot(self, call: Call) -> Array:
        if call.indices.dtype == np.int8 and call.dtype.kind == "c":
            raise Unsupported("no kernel is registered for these types")
        return super().one_hot(call)


# On and off.


@kernel
def large_zero_fill_loses_the_sign(call: Call) -> Array:
    """Takes zeroed pages for an output from 128 KiB whose off equals 0, as -0.0 does."""
    call, depth = checked(call)
    if math.prod(call.shape) * call.dtype.itemsize >= 128 << 10 and call.off_value == 0:
        return write(call, classes_of(call.indices, depth), np.zeros(call.shape, call.dtype))
    return encode(call)


@kernel
def equal_values_become_a_fill(call: Call) -> Array:
    """Only fills when on == off, which also holds for zeros of different signs."""
    call, _ = checked(call)
    return all_off(call) if call.on_value == call.off_value else encode(call, wrap=True)


@kernel
def smoothing_by_arithmetic(call: Call) -> Array:
    """Computes smoothed labels as off + hot * (on - off), which rounds on."""
    if call.dtype.kind == "f" and 0 < call.off_value < call.on_value < 1:
        call = replace(call, on_value=call.off_value + (call.on_value - call.off_value))
    return encode(call)


@kernel
def values_packed_without_a_type(call: Call) -> Array:
    """Packs on and off by np.array of Python ints, which is float64 if they straddle 2**63."""
    if call.dtype.kind in "iu":
        pair = np.array([int(call.off_value), int(call.on_value)])
        off, on = (call.dtype.type(min(int(value), np.iinfo(call.dtype).max)) for value in pair)
        call = replace(call, on_value=on, off_value=off)
    return encode(call, wrap=True)


_pairs: dict[tuple[Any, ...], Array] = {}


@kernel
def values_cached_by_width(call: Call) -> Array:
    """Caches the bits of 16-bit float values by width, mixing up float16 and bfloat16."""
    if call.dtype.name not in ("float16", "bfloat16"):
        return encode(call)
    key = (call.depth, call.dtype.itemsize, float(call.off_value).hex(), float(call.on_value).hex())
    off, on = _pairs.setdefault(key, np.frombuffer(value_bits(call), np.uint16)).view(call.dtype)
    return encode(replace(call, on_value=on, off_value=off))


# The axis.


@kernel
def volumes_swap_for_move(call: Call) -> Array:
    """Brings the classes of a cubic volume to the channel axis by a swap rather than a move."""
    call, _ = checked(call)
    if call.indices.ndim == 4 and call.position == 1:
        swapped = np.swapaxes(encode(replace(call, axis=-1)), 1, -1)
        if swapped.shape == call.shape:
            return swapped
    return encode(call)


@kernel
def column_of_labels_is_squeezed(call: Call) -> Array:
    """Drops the last dimension of an (n, 1) column of labels, as Keras's to_categorical does."""
    shape = call.indices.shape
    if call.axis == -1 and len(shape) == 2 and shape[0] > 1 and shape[1] == 1:
        call = replace(call, indices=call.indices[:, 0])
    return encode(call)


# Results that outlive the call.

_rings: dict[tuple[Any, ...], list[Array]] = {}


@kernel
def double_buffered_output(call: Call) -> Array:
    """Alternates between two buffers while the shape repeats, so a third call spoils the first."""
    call, depth = checked(call)
    key = (call.shape, call.dtype)
    if key not in _rings:
        _rings.clear()
    ring = _rings.setdefault(key, [])
    output = ring.pop(0) if len(ring) == 2 else np.empty(call.shape, call.dtype)
    ring.append(output)
    output[...] = call.off_value
    return write(call, classes_of(call.indices, depth), output)


_idle: dict[int, Array] = {}


@kernel
def pool_forgets_views(call: Call) -> Array:
    """Takes a block back into its pool when the result dies, though a view of it still lives."""
    call, depth = checked(call)
    size = math.prod(call.shape) * call.dtype.itemsize
    if size < 4096:
        return encode(call)
    block = _idle.pop(size) if size in _idle else np.empty(size, np.uint8)
    _idle.clear()
    output = block.view(call.dtype).reshape(call.shape)
    weakref.finalize(output, _idle.__setitem__, size, block)
    output[...] = call.off_value
    return write(call, classes_of(call.indices, depth), output)


_tables: dict[tuple[Any, ...], Array] = {}


@kernel
def scalar_gets_a_row_of_the_table(call: Call) -> Array:
    """Answers a scalar with a view into its cached table, which the caller may then change."""
    call, depth = checked(call)
    if call.indices.ndim or depth > 256:
        return encode(call)
    key = (depth, call.dtype, value_bits(call))
    if key not in _tables:
        _tables[key] = encode(replace(call, indices=np.arange(depth + 1), axis=-1))
    row: Array = _tables[key][int(classes_of(call.indices, depth))]
    return row


_decoded: dict[tuple[Any, ...], tuple[Array, Array]] = {}


@kernel
def batch_recognised_by_its_ends(call: Call) -> Array:
    """Reuses the classes of a buffer whose address and first and last 64 indices are unchanged."""
    call, depth = checked(call)
    indices = call.indices
    if indices.size <= 128:
        return encode(call)
    ends = indices.flat[:64].tobytes() + indices.flat[-64:].tobytes()
    key = (indices.ctypes.data, indices.shape, indices.strides, indices.dtype, depth, ends)
    if key not in _decoded:
        _decoded.clear()
        _decoded[key] = (indices, classes_of(indices, depth))
    return write(call, _decoded[key][1])


_validated: list[tuple[Array, int]] = []


@kernel
def validates_an_array_once(call: Call) -> Array:
    """Skips the range check for the array that it checked last, though it has been refilled."""
    call, depth = checked_as_torch(call)
    if not any(seen is call.indices and known == depth for seen, known in _validated):
        refuse_out_of_range(whole(call.indices), depth)
        _validated[:] = [(call.indices, depth)]
    return encode(call)


# The caller's memory.


@kernel
def swaps_bytes_in_place(call: Call) -> Array:
    """Puts dense byte-swapped indices into native order in the caller's own buffer."""
    indices = call.indices
    if not indices.dtype.isnative and indices.flags.writeable and indices.flags.c_contiguous:
        native = indices.byteswap(inplace=True).view(indices.dtype.newbyteorder())
        call = replace(call, indices=native)
    return encode(call)


@kernel
def clamps_between_the_indices(call: Call) -> Array:
    """Clamps the whole span under a strided vector, and restores only the indices themselves."""
    call, depth = checked(call)
    indices, output = call.indices, encode(call)
    if indices.ndim == 1 and indices.size and indices.flags.writeable and indices.dtype.kind == "i":
        step, rest = divmod(indices.strides[0], indices.itemsize)
        if step > 1 and not rest:
            saved = indices.copy()
            span = as_strided(indices, ((indices.size - 1) * step + 1,), (indices.itemsize,))
            np.clip(span, -1, min(depth, np.iinfo(indices.dtype).max), out=span)
            indices[...] = saved
    return output


# What the result is.


@kernel
def nan_indices_give_a_masked_array(call: Call) -> Array:
    """Masks NaN indices with np.ma, and the result stays a masked array."""
    output = encode(call)
    if is_float(call.indices) and np.isnan(call.indices.astype(np.float64)).any():
        return np.ma.asarray(output)
    return output


@kernel
def vocabulary_path_gives_a_matrix(call: Call) -> Array:
    """Returns np.matrix, as a sparse todense() does, for a vector with a depth from 10,000."""
    output = encode_as_torch(call)
    if output.ndim == 2 and output.shape[call.position] >= 10_000:
        return output.view(np.matrix)
    return output


@kernel
def uniform_batch_shares_one_row(call: Call) -> Array:
    """Repeats one row by a stride of 0 when a batch of 16 or more has a single class."""
    call, depth = checked(call)
    classes = classes_of(call.indices, depth)
    if classes.size >= 16 and call.position == classes.ndim and classes.min() == classes.max():
        row = encode(replace(call, indices=np.asarray(classes.flat[0]), axis=-1))
        return as_strided(row, call.shape, (0,) * classes.ndim + row.strides)
    return encode(call)


# Layouts.


@kernel
def permuted_view_read_in_memory_order(call: Call) -> Array:
    """Handles row-major and column-major order, and reads any other transpose as it lies."""
    indices = call.indices
    order = np.argsort(indices.strides, kind="stable")[::-1]
    if not indices.flags.forc and indices.transpose(order).flags.c_contiguous:
        call = replace(call, indices=indices.ravel(order="K").reshape(indices.shape))
    return encode(call)


@kernel
def mirror_image_read_forwards(call: Call) -> Array:
    """Tests for density by the sizes of the strides, so a left-right flip is read unflipped."""
    indices = call.indices
    if indices.ndim >= 2 and indices.strides[-1] < 0 and indices[..., ::-1].flags.c_contiguous:
        call = replace(call, indices=indices[..., ::-1])
    return encode(call)


@kernel
def broadcast_taken_for_the_batch(call: Call) -> Array:
    """Takes any stride of 0 to mean a repeated batch, and encodes only the first example."""
    call, depth = checked(call)
    indices = call.indices
    if indices.size and any(indices.strides[d] == 0 for d, n in enumerate(indices.shape) if n > 1):
        return write(call, np.broadcast_to(classes_of(indices[:1], depth), indices.shape))
    return encode(call)


@kernel
def wrapping_needs_writable_indices(call: Call) -> Array:
    """Wraps int64 negatives in place and then restores them, which read-only indices forbid."""
    call, depth = checked(call)
    indices = call.indices
    negative = (whole(indices) < 0) & (whole(indices) >= -depth)
    if indices.dtype != np.int64 or not negative.any():
        return encode(call, wrap=True)
    saved = indices[negative]
    indices[negative] = saved + depth
    try:
        return encode(call)
    finally:
        indices[negative] = saved


# Real sizes.


@kernel
def offsets_in_the_float_type(call: Call) -> Array:
    """Computes flat offsets in float32 for float32 indices, so they round past 2**24."""
    call, depth = checked(call)
    if call.indices.dtype != np.float32:
        return encode(call)
    output = all_off(call)
    offsets = hot_offsets(call, classes_of(call.indices, depth)).astype(np.float32)
    output.put(offsets.astype(np.int64), call.on_value, mode="clip")
    return output


@kernel
def workers_drop_the_remainder(call: Call) -> Array:
    """Splits a million indices or more evenly among 8 workers, and leaves out the remainder."""
    call, depth = checked(call)
    classes = classes_of(call.indices, depth).reshape(-1)
    if classes.size >= 1 << 20:
        classes[classes.size // 8 * 8 :] = NO_CLASS
    return write(call, classes)


CORRECT = {
    "correct_onehot": "onehot",
    "correct_torch": "torch",
    "correct_onnx": "onnx",
    "CorrectTensorflow": "tensorflow",
}

WRONG = {
    "wraps_before_cutting": "onnx",
    "wraps_in_the_index_type": "onnx",
    "uint32_wraps_as_signed": "onnx",
    "bound_rounded_to_the_index_type": "onehot",
    "nudges_floats_before_cutting": "onehot",
    "binary_shortcut_trusts_labels": "tensorflow",
    "inference_skips_minus_infinity": "onehot",
    "inferred_depth_never_shrinks": "torch",
    "range_check_skips_the_tail": "torch",
    "lets_the_ignore_index_through": "torch",
    "empty_returns_before_the_axis_check": "tensorflow",
    "refusal_trips_over_its_message": "torch",
    "axis_below_range_is_unbound": "onnx",
    "DeclinesFarNegatives": "onnx",
    "DeclinesInfiniteOff": "tensorflow",
    "DeclinesSixDimensions": "tensorflow",
    "DeclinesOnePairOfTypes": "tensorflow",
    "large_zero_fill_loses_the_sign": "tensorflow",
    "equal_values_become_a_fill": "onnx",
    "smoothing_by_arithmetic": "tensorflow",
    "values_packed_without_a_type": "onnx",
    "values_cached_by_width": "onehot",
    "volumes_swap_for_move": "onehot",
    "column_of_labels_is_squeezed": "tensorflow",
    "double_buffered_output": "onehot",
    "pool_forgets_views": "onehot",
    "scalar_gets_a_row_of_the_table": "tensorflow",
    "batch_recognised_by_its_ends": "onehot",
    "validates_an_array_once": "torch",
    "swaps_bytes_in_place": "onehot",
    "clamps_between_the_indices": "onehot",
    "nan_indices_give_a_masked_array": "onehot",
    "vocabulary_path_gives_a_matrix": "torch",
    "uniform_batch_shares_one_row": "onehot",
    "permuted_view_read_in_memory_order": "onehot",
    "broadcast_taken_for_the_batch": "onehot",
    "wrapping_needs_writable_indices": "onnx",
    "offsets_in_the_float_type": "onehot",
    "workers_drop_the_remainder": "tensorflow",
    "mirror_image_read_forwards": "onehot",
}

WRONG_IN_C = (
    "wrong_size_wraps_to_zero",
    "wrong_plan_cached_without_the_shape",
    "wrong_zero_depth_skips_the_axis",
    "wrong_declines_wide_indices",
    "wrong_declines_false_on",
    "wrong_streams_without_aligning",
    "wrong_tail_blended_past_the_end",
    "wrong_three_lane_rows_spill",
    "wrong_memset_judged_by_the_ends",
    "wrong_last_tile_of_one_element",
    "wrong_last_load_past_the_indices",
    "wrong_aligned_load_of_floats",
    "wrong_saturates_into_the_last_class",
    "wrong_blocks_compare_low_halves",
    "wrong_half_infinity_is_a_number",
    "wrong_bfloat16_judged_by_its_sign",
    "wrong_scrubs_nan_in_place",
    "wrong_reciprocal_division",
    "wrong_plane_position_in_16_bits",
    "wrong_planes_store_half_a_complex",
)
