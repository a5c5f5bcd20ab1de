"""Runs a call on host arrays: in place where the device shares memory, and else through copies."""

import numpy as np
import pyopencl as cl

from onehot_kernels._call import Array, Call
from onehot_kernels._cpp import empty
from onehot_kernels._opencl.device import Device, current
from onehot_kernels._opencl.launch import Launch, Memory, Piece, integer_indices, pieces

_FLAGS = cl.mem_flags


def run(call: Call, out: Array | None) -> Array:
    device = current()
    if out is None:
        out = empty(call.shape, call.dtype)
    if out.size:
        indices, elements = integer_indices(call), out.ravel()
        for piece in pieces(call, indices.itemsize, device.max_allocation):
            _run_piece(device, call, piece, indices[piece.indices], elements[piece.elements])
    return out


def _run_piece(device: Device, call: Call, piece: Piece, indices: Array, out: Array) -> None:
    context, queue = device.context, device.queue
    raw = out.view(np.uint8)
    # The kernel aligns its vector stores by address, so it needs only its elements aligned.
    in_place = device.shares_memory and raw.ctypes.data % out.itemsize == 0

    source: Memory
    target: Memory
    if in_place and device.takes_host_pointers and indices.flags.writeable:
        # Such a driver may copy a buffer over host memory, unless that is aligned to a page.
        # pyopencl takes no pointer to read-only memory.
        source, target = cl.SVM(indices), cl.SVM(raw)
    else:
        sharing = _FLAGS.USE_HOST_PTR if device.shares_memory else _FLAGS.COPY_HOST_PTR
        source = cl.Buffer(context, _FLAGS.READ_ONLY | sharing, hostbuf=indices)
        if in_place:
            target = cl.Buffer(context, _FLAGS.WRITE_ONLY | _FLAGS.USE_HOST_PTR, hostbuf=raw)
        else:
            target = cl.Buffer(context, _FLAGS.WRITE_ONLY, raw.size)

    try:
        Launch(device, call, piece, indices.dtype, source, target).tuned()
        if isinstance(target, cl.Buffer):
            # Reading a buffer into its own host memory only synchronises it.
            cl.enqueue_copy(queue, raw, target)
    finally:
        queue.finish()  # Even after an interrupt, the arrays must outlive the kernel.
