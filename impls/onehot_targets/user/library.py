"""A function in a user's shared library as a target, through `include/onehot_suite.h`."""

from __future__ import annotations

import ctypes
import math
import mmap
from collections.abc import Iterator

import numpy as np

from onehot_targets.call import Array, Call, Placement, dtype_named
from onehot_targets.interface import Form, Misuse, Refusal, Settings, Target, Unsupported
from onehot_targets.user.guard_zones import WIDE_BYTES, GuardedArray
from onehot_targets.user.native_stack import printed_on_crash

TYPES = (
    *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    *("float16", "bfloat16", "float32", "float64", "complex64", "complex128"),
)
_OK, _NOT_SUPPORTED, _REFUSED = range(3)
_NO_POSSIBLE_OUTPUT = 2**44


class Refused(Exception):
    """The kernel turned down a call whose types and shape it takes."""


class _CCall(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("indices", "shape")),
        *((name, ctypes.c_int64) for name in ("rank", "depth", "axis")),
        *((name, ctypes.c_void_p) for name in ("on_value", "off_value", "output")),
        *((name, ctypes.c_int64) for name in ("output_bytes", "element_bytes")),
        *((name, ctypes.c_int32) for name in ("index_type", "output_type")),
    )


class UserLibrary(Target):
    def __init__(self, settings: Settings, path: str, symbol: str) -> None:
        super().__init__(settings)
        self._path = path
        self.kernel = ctypes.CDLL(path)[symbol]
        self.kernel.argtypes = [ctypes.POINTER(_CCall)]
        self._last: tuple[Call, dict[str, GuardedArray]] | None = None

    def one_hot(self, call: Call, placement: Placement | None = None) -> Array:
        inputs = _inputs(call)
        values = inputs["on value"].tobytes() + inputs["off value"].tobytes()
        poison = next(byte for byte in range(0xA5, 0x100) if byte not in values)
        is_repeat = self._last is not None and self._last[0] is call
        zone = mmap.PAGESIZE if placement or is_repeat else WIDE_BYTES
        if self._last is None or not is_repeat:  # Refilled indices keep their address.
            zones = dict.fromkeys(inputs, mmap.PAGESIZE) | {"indices": zone}
            guarded = {
                name: GuardedArray(array.shape, array.dtype, poison, placement, zones[name])
                for name, array in inputs.items()
            }
            self._last = call, guarded
        buffers = self._last[1]
        for name, buffer in buffers.items():
            buffer.array[...] = inputs[name]
        output = GuardedArray(_buffer_shape(call), call.dtype, poison, placement, zone)
        arguments = _arguments(call, [buffer.address for buffer in buffers.values()])
        arguments.output, arguments.output_bytes = output.address, output.array.nbytes
        as_given = bytes(arguments)

        with printed_on_crash(self._path):
            status = self.kernel(arguments)

        output.check_guards("output")
        for name, buffer in buffers.items():
            buffer.check_guards(name)
            if buffer.array.tobytes() != inputs[name].tobytes():
                raise Misuse("changed-input", f"changed its {name}")
        if bytes(arguments) != as_given:
            raise Misuse("changed-input", "changed its onehot_call")
        _raise_for(status)
        output.check_written()
        return output.array

    def forms(self, call: Call) -> Iterator[Form]:
        self.one_hot(call)  # The timed forms have no guards, so the kernel earns them first.
        self._last, inputs, shape, dtype = None, _inputs(call), call.shape, call.dtype
        arguments = _arguments(call, [array.ctypes.data for array in inputs.values()])

        def into(out: Array, kept_alive: object = inputs) -> Array:
            arguments.output, arguments.output_bytes = out.ctypes.data, out.nbytes
            _raise_for(self.kernel(arguments))
            return out

        yield Form("new buffer", lambda: into(np.empty(shape, dtype)))
        reused = np.empty(shape, dtype)
        yield Form("same buffer", lambda: into(reused), memory="reused")


def _inputs(call: Call) -> dict[str, Array]:
    """The arrays that the kernel reads, as the header promises them."""
    return {
        "indices": np.asarray(call.indices, dtype_named(call.indices.dtype.name), "C"),
        "shape": np.array(call.indices.shape, np.int64),
        "on value": np.array(call.on_value),
        "off value": np.array(call.off_value),
    }


def _arguments(call: Call, addresses: list[int]) -> _CCall:
    indices, shape, on, off = addresses
    return _CCall(
        indices=indices,
        shape=shape,
        rank=call.indices.ndim,
        depth=call.depth,
        axis=call.axis,
        on_value=on,
        off_value=off,
        element_bytes=call.dtype.itemsize,
        index_type=TYPES.index(call.indices.dtype.name),
        output_type=TYPES.index(call.dtype.name),
    )


def _buffer_shape(call: Call) -> tuple[int, ...]:
    assert call.depth is not None
    if not 0 <= call.depth * max(call.indices.size, 1) < _NO_POSSIBLE_OUTPUT:
        return (0,)
    # Under an illegal axis the size is still known, and a kernel that goes ahead has room.
    return call.shape if call.has_legal_axis else (math.prod(call.shape),)


def _raise_for(status: int) -> None:
    if status == _NOT_SUPPORTED:
        raise Unsupported("the kernel returned ONEHOT_NOT_SUPPORTED")
    if status == _REFUSED:
        raise Refusal("run", Refused("the kernel returned ONEHOT_REFUSED"))
    if status != _OK:
        raise Misuse("bad-status", f"the kernel returned {status}, which is no onehot_status")
