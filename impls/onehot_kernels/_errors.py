"""The one exception that the library adds to Python's own."""


class BackendUnavailable(RuntimeError):
    """The requested backend cannot run here. The message says how to get it."""

    __module__ = "onehot_kernels"
