"""A call whose data stays on the device, so that a benchmark can time kernels without transfers."""

import time
from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyopencl as cl
from numpy.typing import ArrayLike, DTypeLike

from onehot_kernels._call import Array, Call
from onehot_kernels._opencl.device import current
from onehot_kernels._opencl.launch import Launch, integer_indices, launches
from onehot_kernels._operator import Scalar, describe

_PATTERN_SIZES = (1, 2, 4, 8, 16, 32, 64, 128)


class OnDevice:
    """Every method returns once the device has finished."""

    def __init__(self, call: Call) -> None:
        if 0 in call.shape:
            raise ValueError("an empty output cannot live on a device")
        device, indices = current(), integer_indices(call).ravel()
        self._call, self._queue = call, device.queue
        self._outputs: list[tuple[slice, cl.Buffer]] = []
        self._launches: list[tuple[Launch, cl.Buffer, cl.Buffer]] = []
        flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
        for launch in launches(device, call, indices.dtype):
            piece = launch.piece
            size = (piece.elements.stop - piece.elements.start) * call.dtype.itemsize
            source = cl.Buffer(device.context, flags, hostbuf=indices[piece.indices])
            target = cl.Buffer(device.context, cl.mem_flags.READ_WRITE, size)
            self._outputs.append((piece.elements, target))
            self._launches.append((launch, source, target))

    def run(self) -> None:
        """Run the tuned kernel."""
        self._run(Launch.tuned)

    def run_baseline(self) -> None:
        """Run the kernel that has one work-item for each index."""
        self._run(Launch.baseline)

    def fill(self) -> None:
        """Zero the output with the driver's own fill. The first call finds its fastest pattern."""
        self._fill(self._best_pattern_size)

    def read(self) -> Array:
        """Download the output."""
        out = np.empty(self._call.shape, self._call.dtype)
        for elements, buffer in self._outputs:
            cl.enqueue_copy(self._queue, out.ravel()[elements].view(np.uint8), buffer)
        return out

    def _run(self, enqueue: Callable[[Launch, Call, cl.Buffer, cl.Buffer], None]) -> None:
        for launch, source, target in self._launches:
            enqueue(launch, self._call, source, target)
        self._queue.finish()

    def _fill(self, pattern_size: int) -> None:
        for _, buffer in self._outputs:
            body = buffer.size - buffer.size % pattern_size
            for start, stop, size in (0, body, pattern_size), (body, buffer.size, 1):
                if start < stop:
                    pattern = np.zeros(size, np.uint8)
                    cl.enqueue_fill_buffer(self._queue, buffer, pattern, start, stop - start)
        self._queue.finish()

    @cached_property
    def _best_pattern_size(self) -> int:
        def seconds(pattern_size: int) -> float:
            start = time.perf_counter()
            self._fill(pattern_size)
            return time.perf_counter() - start

        return min(_PATTERN_SIZES, key=lambda size: min(seconds(size) for _ in range(3)))


def upload(
    indices: ArrayLike,
    depth: int | None,
    axis: int,
    on_value: Scalar,
    off_value: Scalar,
    dtype: DTypeLike | None,
) -> OnDevice:
    """Upload the indices and allocate the output on the device."""
    return OnDevice(describe(indices, depth, axis, on_value, off_value, dtype))
