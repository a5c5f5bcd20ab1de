"""The NumPy backend: fill with the off value, then put the on values, a block at a time."""

import numpy as np

from onehot_kernels._call import Array, Call, DType
from onehot_kernels._indices import cut_toward_zero

# Elements are moved as raw words, so that no value is ever converted.
_WORDS: dict[int, DType] = {width: np.dtype(f"u{width}") for width in (1, 2, 4, 8)}
_WORDS[16] = np.dtype("V16")

_SMALLEST_BLOCK = 1 << 11
_LARGEST_BLOCK = 1 << 14


def run(call: Call, out: Array | None) -> Array:
    word = _WORDS[call.dtype.itemsize]
    zero_is_off = not any(call.off)
    needs_fill = out is not None or not zero_is_off
    if out is None:
        out = (np.zeros if zero_is_off else np.empty)(call.shape, call.dtype)
    if out.size == 0:
        return out

    words = out.ravel().view(word)
    if needs_fill and zero_is_off:
        words.view(np.uint8).fill(0)
    elif needs_fill:
        words.fill(np.ndarray((), word, call.off))
    _put(call, words, np.ndarray((), word, call.on))
    return out


def _put(call: Call, words: Array, on: Array) -> None:
    indices, depth, inner = call.indices.ravel(), call.depth, call.inner
    if inner == 1 and indices.size <= _SMALLEST_BLOCK:  # So few that setting up blocks would show.
        _put_block(call, words, np.arange(0, words.size, depth), indices, 1, on)
        return

    # A block's temporaries take about 32 bytes an index, and should not outweigh the indices.
    block = min(max(indices.nbytes // 32, _SMALLEST_BLOCK), _LARGEST_BLOCK)

    # A block is some whole slabs or a part of one, so the same offsets serve for every block.
    if inner == 1:
        span = block
        offsets = np.arange(0, min(block, indices.size) * depth, depth)
    elif inner <= block:
        span = block = min(block // inner * inner, indices.size)
        offsets = np.arange(0, block * depth, inner * depth)[:, None] + np.arange(inner)
        offsets = offsets.ravel()
    else:
        span = inner
        offsets = np.arange(block)

    for origin in range(0, indices.size, span):
        for column in range(0, span, block):
            part = indices[origin + column : origin + min(column + block, span)]
            _put_block(
                call, words[origin * depth + column :], offsets[: part.size], part, inner, on
            )


def _put_block(
    call: Call, words: Array, offsets: Array, indices: Array, inner: int, on: Array
) -> None:
    """`offsets` holds the position of each index's class 0."""
    depth = call.depth
    classes = _classes(call, indices, depth)
    positions = offsets + (classes if inner == 1 else classes * inner)
    unsigned = classes.view(_WORDS[8])  # Seen so, a negative class is out of range too.
    if unsigned.item(unsigned.argmax()) >= depth:
        positions = positions.compress(unsigned < depth)
    words[positions] = on


def _classes(call: Call, indices: Array, depth: int) -> Array:
    kind = indices.dtype.kind
    classes = indices.astype(np.int64, copy=False) if kind in "iu" else cut_toward_zero(indices)
    if call.ignore_index is not None and call.overruled_index is not None:
        classes = np.where(classes == call.ignore_index, depth, classes)
    if call.wrap and kind != "u":
        return classes + (classes < 0) * depth
    return classes
