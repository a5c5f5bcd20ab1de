"""Values as Python expressions. Text goes through `repr`, so it can never become code."""

import base64
import re
import zlib
from collections.abc import Set
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from onehot_suite.spec.numbers import to_json
from onehot_targets.call import Array, Call, dtype_named, name_of
from onehot_targets.interface import Settings

_MAX_LISTED = 1000


def literal(value: Any, read: Set[str]) -> str:
    """In the names of the script's frame. A record has only the fields that are `read`."""
    if is_dataclass(value):
        is_passed_on = isinstance(value, Call | Settings)  # To a user's class, say.
        kept = (
            f"{each.name}={literal(held, read)}"
            for each in fields(value)
            for held in [getattr(value, each.name)]
            if each.name in read or (is_passed_on and repr(held) != repr(each.default))
        )
        return f"SimpleNamespace({', '.join(kept)})"
    if isinstance(value, list | tuple):
        items = "".join(f"{literal(item, read)}, " for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, np.dtype):
        return f"dtype_named({name_of(value)!r})"
    if isinstance(value, np.generic):
        kind = type(value).__name__.replace("bool", "bool_").replace("__", "_")
        maker = "dtype_named('bfloat16').type" if kind == "bfloat16" else f"np.{kind}"
        return f"{maker}({_numbers(value)})"
    if isinstance(value, np.ndarray):
        return _flat(value.ravel()) + ("" if value.ndim == 1 else f".reshape({value.shape})")
    return value.__name__ if isinstance(value, type) else repr(value)


def _flat(array: Array) -> str:
    name = name_of(array.dtype)
    array = array.astype(dtype_named(name), copy=False)  # The script swaps the bytes itself.
    if array.size > _MAX_LISTED:
        return f"unpack({base64.b85encode(zlib.compress(array.tobytes())).decode()!r}, {name!r})"
    return f"np.array({_numbers(array)}, dtype_named({name!r}))"


def _numbers(value: Any) -> str:
    if value.dtype.kind == "U":
        return repr(value.tolist())
    if value.dtype.kind == "c" and value.ndim:
        return f"[{', '.join(map(_numbers, value))}]"
    if value.dtype.kind == "c":
        return f"complex({_numbers(value.real)}, {_numbers(value.imag)})"
    return re.sub(r"'(-?)(nan|inf)'", r"\1np.\2", repr(to_json(value)))
