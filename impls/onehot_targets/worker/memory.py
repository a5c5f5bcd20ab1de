"""Limits and measures a call's memory. Both need Linux; elsewhere the counters read 0."""

from __future__ import annotations

import ctypes
import gc
import mmap
import re
import resource
import sys
from pathlib import Path

import numpy as np

from onehot_targets.call import Array

_RESET_PEAK = "5"
_HEADROOM_BYTES = 4 * 2**30
_COPIES_OF_OUTPUT = 5
_SMALL_BYTES = 2**24


def allow_for(output_bytes: int) -> None:
    """Limit the growth from what the process has now, as frameworks differ by gigabytes at rest."""
    if sys.platform == "linux":
        data = int(Path("/proc/self/statm").read_text().split()[5]) * mmap.PAGESIZE
        limit = data + _HEADROOM_BYTES + _COPIES_OF_OUTPUT * output_bytes
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        soft = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


def shortage(output_bytes: int, *, generous: bool = False) -> str | None:
    """Why the machine has no memory for this output and the copy that is sent, if it has not.

    `generous` also allows for the copies that a framework may make on the way.
    """
    if sys.platform != "linux" or output_bytes < _SMALL_BYTES:
        return None
    needed, free = output_bytes * (1 + (_COPIES_OF_OUTPUT if generous else 1)), free_bytes()
    if needed <= free:
        return None
    return f"it needs about {needed / 2**30:.2g} GiB of memory, and {free / 2**30:.2g} GiB is free"


def free_bytes() -> int:
    """The least that the machine, the container and the user's own limits leave."""
    rooms = [1024 * _field("/proc/meminfo", "MemAvailable:")]
    container = Path("/sys/fs/cgroup/memory.max")
    if container.exists() and (limit := container.read_text().strip()).isdigit():
        rooms.append(int(limit) - _field("/sys/fs/cgroup/memory.stat", "anon"))
    for kind, end, used in (
        (resource.RLIMIT_AS, 0, "VmSize:"),
        (resource.RLIMIT_DATA, 1, "VmData:"),
    ):
        if (most := resource.getrlimit(kind)[end]) != resource.RLIM_INFINITY:
            rooms.append(most - 1024 * _field("/proc/self/status", used))
    return max(min(rooms), 0)


def _field(path: str, name: str) -> int:
    return int(re.findall(rf"^{name}\s+(\d+)", Path(path).read_text(), re.MULTILINE)[0])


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
    return 1024 * _field("/proc/self/status", "VmHWM:")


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
