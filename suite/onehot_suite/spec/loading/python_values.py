"""A case that is given in Python, in the plain values that a file would hold."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from onehot_suite.errors import InputError
from onehot_targets.interface import Misuse
from onehot_targets.worker.calling import as_array


def as_written(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Indices that are an array or a tensor keep their type and their shape."""
    written = {key: _plain(value, str(key)) for key, value in fields.items()}
    indices = written.get("indices")
    if isinstance(indices, str) and indices.lower().endswith(".npy"):
        written["indices"] = {"file": indices}
    elif hasattr(fields.get("indices"), "__array__"):
        array = _array(fields["indices"], "indices")
        if "index_dtype" not in (written.get("matrix") or ()):
            written["index_dtype"] = written.get("index_dtype") or array.dtype.name
        if not array.size:
            written.setdefault("shape", list(array.shape))
    return written


def _plain(value: Any, key: str) -> Any:
    if isinstance(value, Mapping):
        return {_plain(name, ""): _plain(item, str(name)) for name, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item, key) for item in value]
    if key.endswith("dtype") and not isinstance(value, str | None):
        return _type_name(value)
    if hasattr(value, "__array__") and not isinstance(value, type):
        return _array(value, key).tolist()
    if isinstance(value, complex):
        return str(value).strip("()")
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _array(value: Any, key: str) -> Any:
    try:
        return as_array(value)
    except (Misuse, TypeError, ValueError, RuntimeError) as error:
        cause = f"NumPy cannot read this {type(value).__name__} as a plain array"
        raise InputError(f"{key}: {cause}") from error


def _type_name(dtype: Any) -> str:
    """Of a type of NumPy or a framework. Python's own are left to be found ambiguous."""
    if isinstance(dtype, type):
        return np.dtype(dtype).name if issubclass(dtype, np.generic) else dtype.__name__
    return str(getattr(dtype, "name", dtype))
