import numpy as np
import pytest


@pytest.fixture
def forked_workers():
    """These tests start no worker, and `nox -s sanitize` runs them without the suite's needs."""


@pytest.fixture(params=["cpp", "numpy", "opencl"])
def backend(request):
    if request.param == "opencl":
        pytest.importorskip("pyopencl")
    return request.param


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def reference():
    """One-hot by comparison, for indices that float64 holds exactly."""

    def compare(indices, depth, axis, on, off, wrap=False):
        classes = np.trunc(indices.astype(np.float64))
        if wrap:
            classes = np.where(classes < 0, classes + depth, classes)
        hot = np.moveaxis(classes[..., None] == np.arange(depth), -1, axis)
        return np.ascontiguousarray(np.where(hot, on, off))

    return compare


class Guarded:
    """An output `offset` bytes past a cache line, poisoned, with poison on both sides."""

    POISON = 0xA5

    def __init__(self, like, offset):
        self._memory = np.full(like.nbytes + 384, self.POISON, np.uint8)
        start = 128 + -self._memory.ctypes.data % 64 + offset
        self._span = slice(start, start + like.nbytes)
        self.out = self._memory[self._span].view(like.dtype).reshape(like.shape)

    def holds(self, expected):
        wanted = np.full_like(self._memory, self.POISON)
        wanted[self._span] = expected.reshape(-1).view(np.uint8)
        return np.array_equal(self._memory, wanted)


@pytest.fixture
def guarded():
    return Guarded


@pytest.fixture
def values():
    """On and off values of a given width in which every byte differs."""

    def of_width(width):
        dtype = np.complex128 if width == 16 else f"u{width}"
        return np.arange(1, 2 * width + 1, dtype=np.uint8).view(dtype)

    return of_width
