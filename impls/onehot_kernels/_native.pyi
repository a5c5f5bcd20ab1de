import enum
from typing import Any

from onehot_kernels._call import Array, DType

MAX_THREADS: int

class Path(enum.Enum):
    scatter = 0
    pattern = 1
    compare = 2
    interleave = 3

class Fill(enum.Enum):
    vector = 0
    memset = 1
    string = 2
    streaming = 3
    two_stripes = 4
    four_stripes = 5

class Plan:
    """All of a call but its arrays. `threads` is a limit, or 0 for none."""

    def __init__(
        self,
        dtype: DType,
        depth: int,
        axis: int,
        on: bytes,
        off: bytes,
        wrap: bool,
        strict: bool,
        threads: int,
        ignore_index: int | None = None,
    ) -> None: ...
    def run(self, indices: Array, out: Array, streaming: bool | None = None) -> Path:
        """Write `out` and return the path taken. `streaming` overrides the rule on size."""

    def remember(self, arguments: tuple[Any, ...], indices: Array, out: Array | None) -> None:
        """Let `replay` use this plan for the same arguments, rank of indices and type of `out`."""

def replay(arguments: tuple[Any, ...], indices: object, out: object, /) -> Array | None:
    """Run a remembered plan. Return None, having written nothing, if the call needs checking."""

def ceiling(
    indices: Array,
    shape: tuple[int, ...],
    dtype: DType,
    out: Array | None,
    way: Fill,
    threads: int,
    byte: int,
    /,
) -> Array:
    """Read the indices and fill `out`, or a new array, with `byte`."""

def empty(shape: tuple[int, ...], dtype: DType, /) -> Array:
    """Return an uninitialised array, from the pool if it is large."""

def view(address: int, shape: tuple[int, ...], dtype: DType, /) -> Array:
    """Return an array over memory that the caller keeps alive."""

def release_memory() -> None:
    """Empty the pool."""

def set_pool_limit(limit: int, /) -> int:
    """Set how many bytes the pool may keep, and return the limit that held before."""

def idle_bytes() -> int:
    """Return how much memory the pool is keeping."""

def cache_bytes() -> int:
    """Return the size of the last-level cache."""

def usable_cpus() -> int:
    """Return the size of the calling thread's affinity mask."""

def isas() -> list[str]:
    """Return the instruction sets that this processor can run, widest last."""

def isa() -> str:
    """Return the instruction set in use."""
