"""The C++ backend: the Python side of `_native`, which may not have been built."""

from __future__ import annotations

from typing import Any

import numpy as np

from onehot_kernels._call import Array, Call, DType
from onehot_kernels._errors import BackendUnavailable
from onehot_kernels._indices import NOWHERE
from onehot_kernels._quota import cpu_quota

__all__ = ["cache_bytes", "empty", "plan", "release_memory", "replay", "run", "set_pool_limit"]

_import_error: ImportError | None = None
try:
    from onehot_kernels import _native
    from onehot_kernels._native import cache_bytes, empty, release_memory, replay
except ImportError as error:
    _import_error = error

    def cache_bytes() -> int:
        return 0

    def empty(shape: tuple[int, ...], dtype: DType, /) -> Array:
        return np.empty(shape, dtype)

    def release_memory() -> None:
        return None

    def replay(arguments: tuple[Any, ...], indices: object, out: object, /) -> Array | None:
        return None


def set_pool_limit(limit: int) -> int:
    return 0 if _import_error else _native.set_pool_limit(limit)


def plan(call: Call, strict: bool, threads: int) -> _native.Plan:
    if _import_error is not None:
        raise BackendUnavailable(
            "the cpp backend is not built: run `pip install .` in a checkout, with a C++20 "
            'compiler, or pass backend="numpy"'
        ) from _import_error
    ignored = call.ignore_index
    if ignored is not None and abs(ignored) >= NOWHERE // 2:
        ignored = None  # It has no class, and the kernels cannot tell such indices apart.
    limit = min(filter(None, (threads, cpu_quota(), _native.MAX_THREADS)))
    return _native.Plan(
        call.dtype, call.depth, call.axis, call.on, call.off, call.wrap, strict, limit, ignored
    )


def run(plan: _native.Plan, call: Call, out: Array | None) -> Array:
    if out is None:
        out = empty(call.shape, call.dtype)
    plan.run(call.indices, out)
    return out
