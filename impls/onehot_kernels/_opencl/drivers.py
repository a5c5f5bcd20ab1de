"""Finds the OpenCL devices, chooses one, and knows what their drivers can do."""

import importlib.metadata
import os

import pyopencl as cl

from onehot_kernels._errors import BackendUnavailable

VARIABLE = "ONEHOT_OPENCL_DEVICE"

_COMPILE_CPU_KERNELS = ("Portable Computing Language", "Intel(R) OpenCL")


def takes_cpu_kernels(device: cl.Device) -> bool:
    """cpu.cl uses clang's extensions. It cannot be tried, as some drivers end the process on it."""
    return bool(device.type & cl.device_type.CPU) and device.platform.name in _COMPILE_CPU_KERNELS


def choose(wanted: str) -> cl.Device:
    devices = _devices()
    if not devices:
        raise BackendUnavailable(
            "no OpenCL device was found: install your GPU's OpenCL driver. For the CPU, " + _cure()
        )
    matching = [d for number, d in enumerate(devices) if _matches(d, number, wanted.lower())]
    if not matching:
        listing = "; ".join(f"{number}: {device.name}" for number, device in enumerate(devices))
        raise BackendUnavailable(f"{VARIABLE} is {wanted!r}, which matches no device ({listing})")
    usable = [device for device in matching if not _is_too_old(device)]
    if not usable:
        raise BackendUnavailable(
            f"PoCL {matching[0].driver_version} is older than this processor, and cannot compile "
            f"for it: {_cure()}"
        )
    return next((d for d in usable if not wanted and d.type & cl.device_type.GPU), usable[0])


def _matches(device: cl.Device, number: int, wanted: str) -> bool:
    kinds = {"cpu": cl.device_type.CPU, "gpu": cl.device_type.GPU}
    if wanted.isdecimal():
        return int(wanted) == number
    if wanted in kinds:
        return bool(device.type & kinds[wanted])
    return wanted in f"{device.platform.name} {device.name}".lower()


def _is_too_old(device: cl.Device) -> bool:
    """PoCL calls a processor that it does not know "generic", and its compiler refuses that."""
    return "x86_64" in device.version and device.version.endswith("-generic")


def _devices() -> list[cl.Device]:
    if library := _intels_library():
        os.environ.setdefault("OCL_ICD_FILENAMES", library)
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


def _intels_library() -> str | None:
    """The wheel's own record for the loader holds a path on the machine that built it."""
    try:
        files = importlib.metadata.files("intel-opencl-rt") or []
    except importlib.metadata.PackageNotFoundError:
        return None
    return next(
        (os.path.normpath(file.locate()) for file in files if file.name == "libintelocl.so"), None
    )


def _cure() -> str:
    if library := _intels_library():  # The loader reads its variables only on its first use.
        return (
            f"choose Intel's driver. If it is missing, set OCL_ICD_FILENAMES={library} before "
            "Python starts, and use it before you import OpenVINO, whose TBB is too old for it"
        )
    return (
        "install a newer PoCL (Debian's pocl-opencl-icd, or conda-forge's pocl), or Intel's driver "
        'with `pip install ".[opencl-intel]"` in a checkout'
    )
