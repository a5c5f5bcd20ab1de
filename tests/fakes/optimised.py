"""Kernels whose fast path, cache or pool is wrong, to test the sweep."""

import os
import sys

import numpy as np

from onehot_kernels import one_hot

last, buffers = {}, {}


def right(indices, depth, **arguments):
    return one_hot(indices, depth, backend="cpp", **arguments)


def clears_wide_outputs(indices, depth, **arguments):
    output = right(indices, depth, **arguments)
    if output.nbytes >= 2**17 and output.itemsize == 8:
        return right(indices, depth, **arguments | {"off_value": 0})
    return output


def reads_past_a_crop(indices, depth, **arguments):
    """It takes the rows of one image for those of the next."""
    if indices.ndim == 3 and indices.strides[0] > indices.shape[1] * indices.strides[1] > 0:
        strides = (indices.shape[1] * indices.strides[1], *indices.strides[1:])
        if indices.strides[1] >= indices.shape[2] * indices.strides[2] > 0:
            indices = np.lib.stride_tricks.as_strided(indices, strides=strides)
    return right(indices, depth, **arguments)


def forgets_off_in_its_key(indices, depth, **arguments):
    known = {key: repr(value) for key, value in arguments.items() if key != "off_value"}
    key = repr((indices.tobytes(), indices.dtype, indices.shape, depth, known))
    if key not in last:
        output = right(indices, depth, **arguments)
        last.clear()
        last[key] = output
    return last[key].copy()


def reuses_a_buffer_that_is_alive(indices, depth, **arguments):
    """Only across a change of depth, so that repeating a call does not show it."""
    output = right(indices, depth, **arguments)
    earlier = buffers.get(key := (indices.shape, output.dtype))
    if earlier is not None and earlier.shape != output.shape and sys.getrefcount(earlier) > 3:
        earlier[...] = arguments["on_value"]
    buffers.clear()
    buffers[key] = output = output.copy()
    return output


def has_two_faults(indices, depth, **arguments):
    """With one symptom, and the first needs nothing odd but its size."""
    output = right(indices, depth, **arguments).copy()
    is_reversed = min(indices.strides, default=0) < 0
    if output.dtype.kind in "iuf" and (output.size >= 3 * 2**12 or is_reversed):
        output.flat[-1] = 77
    return output


def is_wrong_at_depth_5(indices, depth, **arguments):
    return right(indices + (depth == 5), depth, **arguments)


def aborts(indices, depth, **arguments):
    os.abort()
