"""Chooses the OpenCL device, and keeps its queue and its built kernels."""

import os
import threading
import warnings
from importlib import resources
from typing import Any

import pyopencl as cl

from onehot_kernels._errors import BackendUnavailable
from onehot_kernels._opencl.pocl import name_unknown_processor

_VARIABLE = "ONEHOT_OPENCL_DEVICE"


class Device:
    """One device, shared by every thread of the process."""

    def __init__(self, device: cl.Device) -> None:
        name_unknown_processor(device)
        self.name = device.name.strip()
        self.is_cpu = bool(device.type & cl.device_type.CPU)
        self.shares_memory = self.is_cpu or _has_unified_memory(device)
        self.max_allocation: int = device.max_mem_alloc_size
        self.group_size: int = min(256, device.max_work_group_size)
        self.cache_bytes: int = device.global_mem_cache_size
        self.context = cl.Context([device])
        self.queue = cl.CommandQueue(self.context)
        self._programs: dict[int, cl.Program] = {}
        self._kernels: dict[tuple[str, int], cl.Kernel] = {}
        self._lock = threading.Lock()  # A kernel object holds its arguments between calls.

    def launch(self, name: str, width: int, items: int, group: int | None, *arguments: Any) -> None:
        """Enqueue a kernel for elements of `width` bytes, building it on first use."""
        with self._lock:
            if (name, width) not in self._kernels:
                self._kernels[name, width] = cl.Kernel(self._program(width), name)
            kernel = self._kernels[name, width]
            for position, argument in enumerate(arguments):
                kernel.set_arg(position, argument)
            cl.enqueue_nd_range_kernel(self.queue, kernel, (items,), (group,) if group else None)

    def _program(self, width: int) -> cl.Program:
        if width not in self._programs:
            files = "problem.cl", "cpu.cl" if self.is_cpu else "gpu.cl"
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
                    f"{_VARIABLE}. The driver said: {error}"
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
            _device = _device or Device(_choose(os.environ.get(_VARIABLE, "")))
    return _device


def device_name() -> str:
    return current().name


def shares_memory() -> bool:
    """Whether the device works on host arrays in place."""
    return current().shares_memory


def _choose(wanted: str) -> cl.Device:
    devices = _devices()
    if not devices:
        raise BackendUnavailable(
            "no OpenCL device was found: install your GPU's OpenCL driver, or get a CPU device "
            'with `pip install ".[opencl]"` in a checkout (Linux on x86-64)'
        )
    if not wanted:
        return next((d for d in devices if d.type & cl.device_type.GPU), devices[0])

    kinds = {"cpu": cl.device_type.CPU, "gpu": cl.device_type.GPU}
    for number, device in enumerate(devices):
        if wanted.isdecimal():
            matches = int(wanted) == number
        elif wanted.lower() in kinds:
            matches = bool(device.type & kinds[wanted.lower()])
        else:
            matches = wanted.lower() in f"{device.platform.name} {device.name}".lower()
        if matches:
            return device
    listing = "; ".join(f"{number}: {device.name}" for number, device in enumerate(devices))
    raise BackendUnavailable(f"{_VARIABLE} is {wanted!r}, which matches no device ({listing})")


def _devices() -> list[cl.Device]:
    try:
        platforms = cl.get_platforms()
    except cl.Error:
        return []
    devices: list[cl.Device] = []
    for platform in platforms:
        try:
            devices += platform.get_devices()
        except cl.Error:
            continue  # A driver that is installed without its hardware.
    return devices


def _has_unified_memory(device: cl.Device) -> bool:
    try:
        return bool(device.get_info(cl.device_info.HOST_UNIFIED_MEMORY))
    except cl.Error:
        return False  # The query is optional from OpenCL 2.0 on.
