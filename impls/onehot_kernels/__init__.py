"""One-hot encoding in NumPy, C++ and OpenCL, with every edge rule spelled out."""

from onehot_kernels._errors import BackendUnavailable
from onehot_kernels._operator import one_hot, release_memory, set_pool_limit
from onehot_kernels.shape import output_shape

__all__ = ["BackendUnavailable", "one_hot", "output_shape", "release_memory", "set_pool_limit"]
