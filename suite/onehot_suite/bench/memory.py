"""What a call costs in memory. These are Linux's counters; elsewhere they read 0."""

import ctypes
import gc
import mmap
import re
import sys
from pathlib import Path

import numpy as np

from onehot_targets.interface import Array

_RESET_PEAK = "5"


class Growth:
    """How far the process grows over a setup and the call that follows it.

    The two are counted apart: a setup often frees the buffers of an earlier call, and that would
    hide what the next call takes.
    """

    def __init__(self) -> None:
        self._baseline = _reset_peak()
        self._setup_peak = 0

    def end_setup(self) -> None:
        self._setup_peak = self.peak()
        self._baseline = min(self._baseline, _reset_peak())

    def peak(self) -> int:
        return max(_peak() - self._baseline, self._setup_peak)


def _reset_peak() -> int:
    """Hand free memory back, and return what is resident."""
    gc.collect()
    if sys.platform != "linux":
        return 0
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text(_RESET_PEAK)
    return _peak()


def _peak() -> int:
    if sys.platform != "linux":
        return 0
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def untouched_share(output: Array) -> float:
    """The share of an array's pages that the kernel has not supplied yet."""
    pages = output.nbytes // mmap.PAGESIZE
    if sys.platform != "linux" or pages == 0:
        return 0.0
    start = output.ctypes.data // mmap.PAGESIZE * mmap.PAGESIZE
    resident = np.zeros(pages, np.uint8)
    length = ctypes.c_size_t(pages * mmap.PAGESIZE)
    if ctypes.CDLL(None).mincore(ctypes.c_void_p(start), length, resident.ctypes):
        return 0.0
    return round(1 - float((resident & 1).mean()), 2)
