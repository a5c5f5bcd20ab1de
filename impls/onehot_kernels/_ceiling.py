"""The least work that any one-hot must do, for a benchmark to measure the kernels against."""

from collections.abc import Callable
from functools import partial

from numpy.typing import ArrayLike, DTypeLike

from onehot_kernels import _native
from onehot_kernels._call import Array
from onehot_kernels._indices import as_indices
from onehot_kernels._quota import cpu_quota
from onehot_kernels._values import as_dtype


def fills(
    indices: ArrayLike,
    shape: tuple[int, ...],
    dtype: DTypeLike,
    out: Array | None,
    threads: int | None,
    byte: int = 0,
) -> dict[str, Callable[[], Array]]:
    """Return every way to read the indices once and fill the output; the fastest is the ceiling.

    A name is a kind of store and a number of threads, such as "streaming/2". With `out=None`, each
    call allocates its output as `one_hot` does. Some processors move all-zero cache lines several
    times faster than others, so `byte=1` shows the limit for an output with few such lines.
    """
    cpus = min(filter(None, (_native.usable_cpus(), cpu_quota())))
    arrays = as_indices(indices), tuple(shape), as_dtype(dtype), out
    return {
        f"{way.name}/{team}": partial(_native.ceiling, *arrays, way, team, byte)
        for way in _native.Fill
        for team in sorted({1, min(threads or cpus, cpus)})
    }
