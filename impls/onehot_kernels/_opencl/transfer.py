"""Runs a call on host arrays: in place where the device shares memory, and else through copies."""

import pyopencl as cl

from onehot_kernels._call import Array, Call
from onehot_kernels._cpp import empty
from onehot_kernels._opencl.device import Device, current
from onehot_kernels._opencl.launch import Launch, Memory, integer_indices, launches

_FLAGS = cl.mem_flags


def run(call: Call, out: Array | None) -> Array:
    device = current()
    if out is None:
        out = empty(call.shape, call.dtype)
    if not out.size:
        return out
    indices = integer_indices(call)
    first, *others = cut = launches(device, call, indices.dtype)
    if not others:  # The last output has emptied the caches, so even a slice takes microseconds.
        _run_piece(device, call, first, indices, out)
        return out
    for launch in cut:
        part = indices.ravel()[launch.piece.indices], out.ravel()[launch.piece.elements]
        _run_piece(device, call, launch, *part)
    return out


def _run_piece(device: Device, call: Call, launch: Launch, indices: Array, out: Array) -> None:
    source, target = _source(device, indices), _target(device, out)
    try:
        launch.tuned(call, source, target)
        if isinstance(target, cl.Buffer):
            # Reading a buffer into its own host memory only synchronises it.
            cl.enqueue_copy(device.queue, out, target)
    finally:
        device.queue.finish()  # Even after an interrupt, the arrays must outlive the kernel.


def _source(device: Device, indices: Array) -> Memory:
    if device.takes_host_pointers and indices.flags.writeable:  # pyopencl insists on that.
        return cl.SVM(indices)
    sharing = _FLAGS.USE_HOST_PTR if device.shares_memory else _FLAGS.COPY_HOST_PTR
    return cl.Buffer(device.context, _FLAGS.READ_ONLY | sharing, hostbuf=indices)


def _target(device: Device, out: Array) -> Memory:
    if not (device.shares_memory and _has_aligned_elements(out)):
        return cl.Buffer(device.context, _FLAGS.WRITE_ONLY, out.nbytes)
    if device.takes_host_pointers:
        # Such a driver may copy a buffer over host memory, unless that is aligned to a page.
        return cl.SVM(out)
    return cl.Buffer(device.context, _FLAGS.WRITE_ONLY | _FLAGS.USE_HOST_PTR, hostbuf=out)


def _has_aligned_elements(out: Array) -> bool:
    """The kernels align their vectors by address. NumPy asks less of a complex number than they."""
    if out.dtype.alignment == out.itemsize:
        return out.flags.aligned
    return out.ctypes.data % out.itemsize == 0
