"""Lets the PoCL that pip installs run on processors newer than itself, such as AMD's Zen 5.

That build (3.0) calls a processor that it does not know "generic", and its compiler then refuses
the name. It has no setting for the name, so this corrects the string in the device's record.
"""

import contextlib
import ctypes
import os
from pathlib import Path

import pyopencl as cl

from onehot_kernels import _native

_UNKNOWN = b"generic\0"
_RECORD_WORDS = 128


def name_unknown_processor(device: cl.Device) -> None:
    if device.driver_version != "3.0-rc2" or not device.version.endswith("linux-gnu-generic"):
        return
    name = b"haswell\0" if "avx2" in _native.isas() else b"x86-64\0"
    # Through this file, a word that is no pointer gives an error rather than a crash.
    with Path("/proc/self/mem").open("r+b", buffering=0) as memory:
        for word in (ctypes.c_int64 * _RECORD_WORDS).from_address(device.int_ptr):
            with contextlib.suppress(OSError):
                if os.pread(memory.fileno(), len(_UNKNOWN), word) == _UNKNOWN:
                    os.pwrite(memory.fileno(), name, word)
                    return
