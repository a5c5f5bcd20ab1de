"""The numeric types, and the way from numbers in a file to NumPy and back."""

import cmath
import math
import re
from contextlib import suppress
from functools import cache
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, WithJsonSchema

from onehot_suite.errors import unknown
from onehot_suite.spec.record import FieldError
from onehot_targets.call import STRING, Array

INTEGERS = ("int64", "uint64", "int32", "uint32", "int16", "uint16", "int8", "uint8")
FLOATS = ("float64", "float32", "float16", "bfloat16")
INDEX_TYPES = (*INTEGERS, *FLOATS)
"""Widest first, which is the order in which adapting tries them."""
OUTPUT_TYPES = (*INDEX_TYPES, "bool", "complex64", "complex128")


_OTHER_NAMES = {
    **{"long": "int64", "short": "int16", "half": "float16", "double": "float64"},
    **{"fp16": "float16", "fp32": "float32", "fp64": "float64", "bf16": "bfloat16"},
    **{"bool_": "bool", "boolean": "bool", "str": "string"},
}
_AMBIGUOUS = {
    "float": "float32 in PyTorch and ONNX, and float64 in NumPy",
    "int": "int32 in PyTorch, and int64 in NumPy",
    "complex": "complex64 or complex128",
    "i8": "int64 in NumPy, and int8 elsewhere",
    "u8": "uint64 in NumPy, and uint8 elsewhere",
}
_SLIPS = {
    "[\u2010-\u2015\u2212]": ". That dash is no minus sign: type -.",
    r"\d\s+-?\d": ". Put commas between the numbers.",
}
_MODULE = re.compile(r"^(np|numpy|torch|tf|tensorflow|jnp|jax\.numpy|ml_dtypes|paddle)\.")


def _type_among(names: tuple[str, ...]) -> tuple[AfterValidator, WithJsonSchema]:
    def check(typed: str) -> str:
        if typed.lower() in ("torch.float", "torch.int"):
            typed += "32"
        name = _MODULE.sub("", typed.strip().lower())
        if name in _AMBIGUOUS:
            raise ValueError(f'"{typed}" is ambiguous, as it is {_AMBIGUOUS[name]}. Write which.')
        name = _OTHER_NAMES.get(name, name)
        if name not in names:
            raise ValueError(unknown("type", name if name in OUTPUT_TYPES else typed, names))
        return name

    return AfterValidator(check), WithJsonSchema({"enum": list(names)})


_INDEX, _INDEX_SCHEMA = _type_among(INDEX_TYPES)
_OUTPUT, _OUTPUT_SCHEMA = _type_among((*OUTPUT_TYPES, "string"))
_DEPTH, _DEPTH_SCHEMA = _type_among(tuple(name for name in INDEX_TYPES if name != "bfloat16"))
DepthType = Annotated[str, _DEPTH, _DEPTH_SCHEMA]
IndexType = Annotated[str, _INDEX, _INDEX_SCHEMA]
OutputType = Annotated[str, _OUTPUT, _OUTPUT_SCHEMA]
Number = Annotated[Any, WithJsonSchema({"type": ["number", "boolean", "string"]})]
Nested = Annotated[Any, WithJsonSchema({"type": ["array", "number", "boolean", "string"]})]


@cache
def is_comparable(dtype: np.dtype[Any]) -> bool:
    """Whether an output of this type can be judged element by element."""
    return dtype == STRING or (dtype.name in OUTPUT_TYPES and dtype.isnative)


@cache  # NumPy is slow to give a type's name.
def is_float(dtype: np.dtype[Any]) -> bool:
    return dtype.name in FLOATS


def widened(values: Array) -> Array:
    """Floats as float64, which holds them all and sorts and compares a NaN without surprises."""
    return values.astype(np.float64, copy=False) if is_float(values.dtype) else values


def distinct(values: Array) -> Array:
    """In order. Asking for the counts makes NumPy sort, which is quicker here than its hashing."""
    found: Array = np.unique(widened(values), return_counts=True)[0]
    return found


def parse_number(value: Any) -> int | float | complex:
    """A YAML number, or text such as `nan`, `-inf` or `1+2j` that YAML has no number for."""
    if isinstance(value, int | float):
        return value
    if isinstance(value, str):
        for kind in (int, float, complex):
            try:
                return kind(value)
            except ValueError:
                continue
    hint = next((hint for slip, hint in _SLIPS.items() if re.search(slip, str(value))), "")
    raise ValueError(f"expected a number, got {'nothing' if value is None else repr(value)}{hint}")


def scalar(value: Any, dtype: np.dtype[Any]) -> Any:
    """`value` in `dtype`. A fraction may be rounded to a float type; nothing else may change."""
    if dtype == STRING:
        return _text(value)
    number: Any = parse_number(value)
    if dtype.kind in "biu":
        low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        if not isinstance(number, complex) and low <= number <= high and number == int(number):
            return dtype.type(int(number))
    elif (dtype.kind == "c" or not isinstance(number, complex)) and not _overflows(number):
        with np.errstate(over="ignore"):
            held = dtype.type(float(number) if isinstance(number, int) else number)
        back = complex(held)
        if back == number if isinstance(number, int) else cmath.isinf(back) == cmath.isinf(number):
            return held
    raise ValueError(f"{dtype.name} cannot hold {value}")


def _text(value: Any) -> np.str_:
    if not isinstance(value, str):
        raise ValueError(f"expected text, got {value}. Put it in quotes")
    if np.array(value, STRING).item() != value:
        raise ValueError(
            f"text has at most {STRING.itemsize // 4} characters, and no NUL at its end"
        )
    return np.str_(value)


def _overflows(number: complex) -> bool:
    return isinstance(number, int) and number.bit_length() > 1023


def flatten(nested: Any, key: str) -> tuple[tuple[int, ...], list[Any]]:
    """The shape and the leaves of nested lists."""
    shape: tuple[int, ...] = ()
    level = [nested]
    while level and isinstance(level[0], list):
        length = len(level[0])
        for place, item in enumerate(level):
            if not isinstance(item, list) or len(item) != length:
                found = f"a list of {len(item)}" if isinstance(item, list) else repr(item)
                cause = f"ragged lists: expected a list of {length}, got {found}"
                raise FieldError(cause, key, *_path(place, shape))
        shape += (length,)
        level = [leaf for item in level for leaf in item]
    for place, leaf in enumerate(level):
        if isinstance(leaf, list):
            cause = "ragged lists: expected a number, got a list"
            raise FieldError(cause, key, *_path(place, shape))
    return shape, level


def array(nested: Any, dtype: np.dtype[Any], key: str) -> Array:
    shape, leaves = flatten(nested, key)
    if (exact := _exactly(leaves, dtype)) is not None:
        return exact.reshape(shape)
    # Long lists repeat a few values, and each is slow to check. By its repr, -0.0 is not 0.0.
    texts = list(map(repr, leaves))
    values: dict[str, Any] = {}
    for place, text in enumerate(texts):
        if text not in values:
            try:
                values[text] = scalar(leaves[place], dtype)
            except ValueError as error:
                raise FieldError(str(error), key, *_path(place, shape)) from None
    return np.array([values[text] for text in texts], dtype).reshape(shape)


def _exactly(leaves: list[Any], dtype: np.dtype[Any]) -> Array | None:
    """All at once, where they are plain numbers and none of them changes."""
    kinds = set(map(type, leaves))
    if kinds == {int} and dtype.kind in "iu":
        with suppress(OverflowError):
            return np.array(leaves, dtype)
    elif kinds == {float} and is_float(dtype):
        return converted(np.array(leaves), dtype)
    return None


def _path(place: int, shape: tuple[int, ...]) -> list[int]:
    return [int(i) for i in np.unravel_index(place, shape)]


def converted(values: Array, dtype: np.dtype[Any]) -> Array | None:
    """`values` in `dtype`, or None unless every one of them survives."""
    with np.errstate(all="ignore"):
        result = values.astype(dtype)
        back = result.astype(values.dtype)
        same = (back == values) & ((result < 0) == (values < 0))
        if is_float(values.dtype):
            same |= np.isnan(back) & np.isnan(values)
            if not is_float(dtype):  # A cast that saturates can come back as it went.
                same &= values.astype(np.float64) < float(np.iinfo(dtype).max + 1)
    return result if same.all() else None


def to_json(values: Any) -> Any:
    """An array or a scalar as nested lists of strict JSON."""
    if isinstance(values, np.ndarray | np.generic):
        kind = values.dtype.kind
        is_strict = kind in "biuU" or (is_float(values.dtype) and np.isfinite(values).all())
        return values.tolist() if is_strict else to_json(values.tolist())
    if isinstance(values, list):
        return [to_json(value) for value in values]
    if isinstance(values, complex):
        return str(values).strip("()")
    if isinstance(values, float) and not math.isfinite(values):
        return str(values)
    return values
