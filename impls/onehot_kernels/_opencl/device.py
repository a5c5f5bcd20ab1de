"""The OpenCL device of this process, with its queue and its built kernels."""

import os
import threading
import warnings
from importlib import resources
from typing import Any

import numpy as np
import pyopencl as cl

from onehot_kernels._cpp import cache_bytes
from onehot_kernels._errors import BackendUnavailable
from onehot_kernels._opencl.drivers import VARIABLE, choose, takes_cpu_kernels

_MAX_GROUP_SIZE = 256
_BYTES = np.dtype("V")


class Device:
    """One device, shared by every thread of the process."""

    def __init__(self, device: cl.Device) -> None:
        is_cpu = bool(device.type & cl.device_type.CPU)
        self.name = device.name.strip()
        self.description = f"{'cpu' if is_cpu else 'gpu'}: {self.name}, by {device.platform.name}"
        self.takes_cpu_kernels = takes_cpu_kernels(device)
        self.shares_memory = is_cpu or _has_unified_memory(device)
        self.takes_host_pointers = is_cpu and _has_system_svm(device)
        self.compute_units: int = device.max_compute_units
        self.max_allocation: int = device.max_mem_alloc_size
        # Some drivers for CPUs report the cache of one core, and not the last level.
        self.cache_bytes: int = max(device.global_mem_cache_size, cache_bytes() if is_cpu else 0)
        self.context = cl.Context([device])
        self.queue = cl.CommandQueue(self.context)
        self._device = device
        self._programs: dict[int, cl.Program] = {}
        self._kernels: dict[tuple[str, int], tuple[cl.Kernel, int]] = {}
        self._lock = threading.Lock()  # A kernel object holds its arguments between calls.

    def group_size(self, name: str, width: int) -> int:
        """A kernel that needs many registers allows fewer work-items than its device does."""
        with self._lock:
            return self._kernel(name, width)[1]

    def launch(self, name: str, width: int, items: int, group: int | None, *arguments: Any) -> None:
        """Enqueue a kernel for elements of `width` bytes, building it on first use."""
        with self._lock:
            kernel, _ = self._kernel(name, width)
            kernel(self.queue, (items,), (group,) if group else None, *arguments)

    def _kernel(self, name: str, width: int) -> tuple[cl.Kernel, int]:
        if (name, width) not in self._kernels:
            kernel = cl.Kernel(self._program(width), name)
            # Left to find out what an argument is, pyopencl takes longer than the launch does.
            kernel.set_scalar_arg_dtypes([None, None, *[_BYTES] * (kernel.num_args - 2)])
            limit: Any = kernel.get_work_group_info(
                cl.kernel_work_group_info.WORK_GROUP_SIZE, self._device
            )
            size = min(limit, self._device.max_work_item_sizes[0], _MAX_GROUP_SIZE)
            self._kernels[name, width] = kernel, size
        return self._kernels[name, width]

    def _program(self, width: int) -> cl.Program:
        if width not in self._programs:
            files = "problem.cl", "cpu.cl" if self.takes_cpu_kernels else "gpu.cl"
            folder = resources.files(__package__)
            source = "\n".join(folder.joinpath(name).read_text("ascii") for name in files)
            options = [f"-DWIDTH={width}", "-w"]
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore", cl.CompilerWarning)
                    self._programs[width] = cl.Program(self.context, source).build(options)
            except cl.Error as error:
                raise BackendUnavailable(
                    f"{self.name} could not build the kernels; choose another device with "
                    f"{VARIABLE}. The driver said: {error}"
                ) from error
        return self._programs[width]


_device: Device | None = None
_owner: int | None = None
_opening = threading.Lock()


def current() -> Device:
    """Return the process's device, opening it on first use."""
    global _device, _owner
    if _owner not in (None, os.getpid()):
        raise BackendUnavailable(
            "OpenCL cannot run in a process that was forked after its parent used it, since the "
            'driver\'s threads are gone: start workers with "spawn", or pass backend="cpp"'
        )
    if _device is None:
        _owner = os.getpid()
        with _opening:
            _device = _device or Device(choose(os.environ.get(VARIABLE, "")))
    return _device


def device_name() -> str:
    return current().name


def shares_memory() -> bool:
    """Whether the device works on host arrays in place."""
    return current().shares_memory


def _has_system_svm(device: cl.Device) -> bool:
    try:
        return bool(device.svm_capabilities & cl.device_svm_capabilities.FINE_GRAIN_SYSTEM)
    except cl.Error:
        return False  # The query came with OpenCL 2.0.


def _has_unified_memory(device: cl.Device) -> bool:
    try:
        return bool(device.get_info(cl.device_info.HOST_UNIFIED_MEMORY))
    except cl.Error:
        return False  # The query is optional from OpenCL 2.0 on.
