"""`one_hot`: checks a call once, in the same way for every backend, and hands it over."""

import math
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, SupportsIndex, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from onehot_kernels import _cpp, _numpy
from onehot_kernels._call import Array, Call, DType
from onehot_kernels._cpp import replay
from onehot_kernels._indices import as_indices, check_range, infer_depth
from onehot_kernels._values import as_bits, as_dtype
from onehot_kernels.shape import as_integer, insert_depth, resolve_axis

Backend = Literal["cpp", "numpy", "opencl"]
Negative = Literal["off", "wrap", "error"]
OutOfRange = Literal["off", "error"]
Scalar = complex | np.generic | Array

_BACKENDS, _NEGATIVE, _OUT_OF_RANGE = get_args(Backend), get_args(Negative), get_args(OutOfRange)
_FLOAT32 = np.dtype(np.float32)
_MODULES = sys.modules


def one_hot(
    indices: ArrayLike,
    depth: SupportsIndex | None = None,
    *,
    axis: SupportsIndex = -1,
    on_value: Scalar = 1,
    off_value: Scalar = 0,
    dtype: DTypeLike | None = None,
    negative: Negative = "off",
    out_of_range: OutOfRange = "off",
    ignore_index: SupportsIndex | None = None,
    backend: Backend = "cpp",
    out: Array | None = None,
    threads: SupportsIndex | None = None,
) -> Array:
    """Return an array with one more axis than `indices`, on at each index's class and else off.

    Args:
        indices: Integers or floats, in anything that NumPy can read. Floats are cut toward zero;
            NaN and the infinities are out of range.
        depth: The number of classes. None means the largest index plus one.
        axis: Where the classes go in the output. It may count from the end.
        on_value: The value at an index's class.
        off_value: The value everywhere else.
        dtype: The output's type. None means the type of `out`, or else float32.
        negative: Whether a negative index is all off, counts from the end, or is refused.
        out_of_range: Whether an index from `depth` up (or, when wrapping, below `-depth`) is all
            off or is refused.
        ignore_index: An index that is all off, whatever `negative` and `out_of_range` say. It
            does not count toward an inferred depth.
        backend: Which implementation runs. All give the same bits.
        out: An array to write into and return, in place of a new one.
        threads: The most threads that the C++ backend may use. None means one for each usable CPU.

    Raises:
        IndexError: An index was refused. `out` is untouched.
        TypeError, ValueError: An argument is wrong.
        BackendUnavailable: The backend cannot run here.
    """
    arguments = (
        depth,
        axis,
        on_value,
        off_value,
        dtype,
        negative,
        out_of_range,
        ignore_index,
        backend,
        threads,
    )
    # torch.compile would rewrite our NumPy calls as torch's, so it must be kept out of them.
    torch = _MODULES["torch"] if "torch._dynamo" in _MODULES else None
    if torch and torch.compiler.is_dynamo_compiling():
        return torch.compiler.disable(_run)(arguments, indices, out)  # type: ignore[no-any-return]
    result = replay(arguments, indices, out)
    if result is not None:
        return result
    return (_uncompiled_run() if torch else _run)(arguments, indices, out)


@cache
def _uncompiled_run() -> Callable[..., Array]:
    """For a caller that torch.compile has passed over, though it still watches what that calls."""
    return _MODULES["torch"].compiler.disable(_run)  # type: ignore[no-any-return]


def _run(arguments: tuple[Any, ...], indices: ArrayLike, out: Array | None) -> Array:
    depth, axis, on, off, dtype, negative, out_of_range, ignore_index, backend, threads = arguments
    check_rules(negative, out_of_range)
    if backend not in _BACKENDS:
        raise _not_one_of(_BACKENDS, "backend", backend)
    thread_limit = 0 if threads is None else as_integer(threads, "threads", 1)
    call = describe(indices, depth, axis, on, off, dtype, negative == "wrap", out, ignore_index)
    strict = negative == "error" or out_of_range == "error"
    if strict:
        check_range(call.indices, call.depth, negative, out_of_range, call.ignore_index)

    # Backends write contiguous memory; a strided `out` is filled from a temporary.
    target = None if out is None or not out.flags.c_contiguous else np.asarray(out)
    if backend == "cpp":
        plan = _cpp.plan(call, strict, thread_limit)
        result = _cpp.run(plan, call, target)
        if depth is not None:  # An inferred depth holds for these indices only.
            plan.remember(arguments, call.indices, out)
    elif backend == "numpy":
        result = _numpy.run(call, target)
    else:
        from onehot_kernels import _opencl

        result = _opencl.run(call, target)

    if out is None:
        return result
    if target is None:
        out[...] = result
    return out


def release_memory() -> None:
    """Return to the system the memory that is kept from freed outputs. Live results stay valid."""
    _cpp.release_memory()


def set_pool_limit(limit: SupportsIndex) -> int:
    """Set how many bytes may be kept from freed outputs, and return the limit that held before.

    An output that is larger than the limit when it is made neither comes from the pool nor returns
    to it. Nothing is freed at once: `release_memory` does that.
    """
    return _cpp.set_pool_limit(min(as_integer(limit, "limit", 0), sys.maxsize))


def describe(
    indices: ArrayLike,
    depth: SupportsIndex | None,
    axis: SupportsIndex,
    on_value: Scalar,
    off_value: Scalar,
    dtype: DTypeLike | None,
    wrap: bool = False,
    out: Array | None = None,
    ignore_index: SupportsIndex | None = None,
) -> Call:
    """Check the arguments that decide what the output holds."""
    array = as_indices(indices)
    position = resolve_axis(axis, array.ndim)
    ignored = None if ignore_index is None else _as_ignore_index(ignore_index)
    classes = infer_depth(array, ignored) if depth is None else as_integer(depth, "depth", 0)
    shape = insert_depth(array.shape, classes, position)

    if out is None:
        element = _FLOAT32 if dtype is None else as_dtype(dtype)
    else:
        element = _check_out(out, shape, dtype)
        if np.may_share_memory(array, out):
            array = array.copy()
    check_size(shape, element.itemsize)

    on, off = as_bits(on_value, element, "on_value"), as_bits(off_value, element, "off_value")
    return Call(array, shape, position, element, on, off, wrap, ignored)


def check_size(shape: tuple[int, ...], width: int) -> None:
    if max(*shape, math.prod(shape) * width) > sys.maxsize:
        raise ValueError(f"an output of shape {shape} is too large for an array")


def check_rules(negative: str, out_of_range: str) -> None:
    if negative not in _NEGATIVE:
        raise _not_one_of(_NEGATIVE, "negative", negative)
    if out_of_range not in _OUT_OF_RANGE:
        raise _not_one_of(_OUT_OF_RANGE, "out_of_range", out_of_range)


def _as_ignore_index(value: SupportsIndex) -> int:
    index = as_integer(value, "ignore_index")
    if not -(2**63) <= index < 2**63:
        raise ValueError(f"ignore_index is {index}, which int64 cannot hold")
    return index


def _not_one_of(choices: tuple[str, ...], name: str, value: object) -> ValueError:
    return ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def _check_out(out: object, shape: tuple[int, ...], dtype: DTypeLike | None) -> DType:
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    if out.shape != shape:
        raise ValueError(f"out has shape {out.shape}, but the output has shape {shape}")
    if dtype is not None and as_dtype(dtype) != out.dtype:
        raise ValueError(f"out has type {out.dtype}, but dtype is {as_dtype(dtype)}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    return as_dtype(out.dtype)
