"""The OpenCL backend. Importing it raises BackendUnavailable if pyopencl is missing."""

from onehot_kernels._errors import BackendUnavailable

try:
    import pyopencl  # noqa: F401
except ImportError as error:
    raise BackendUnavailable(
        'the opencl backend needs pyopencl: run `pip install ".[opencl]"` in a checkout'
    ) from error

from onehot_kernels._opencl.device import device_name, shares_memory
from onehot_kernels._opencl.residence import Resident, resident
from onehot_kernels._opencl.transfer import run

__all__ = ["Resident", "device_name", "resident", "run", "shares_memory"]
