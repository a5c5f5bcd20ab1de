"""Multiplies one entry of a file by its `variants` and its `matrix`."""

import itertools
import math
from typing import Any

from onehot_suite import limits
from onehot_suite.spec.record import FieldError

Fields = dict[str, Any]


def expand(entry: Any, room: int = limits.CASES) -> list[Any]:
    """Each combination gets its own id: `base[int8:axis-2]`."""
    if not isinstance(entry, dict):
        return [entry]
    base = {key: value for key, value in entry.items() if key not in ("matrix", "variants")}
    variants, matrix = entry.get("variants"), entry.get("matrix")
    axes = _variant_axes(variants) + _matrix_axes(matrix, base)
    for name, fields in (variants or {}).items():
        for key in filter(fields.__contains__, matrix or ()):
            cause = f'"{key}" is set by both the matrix and the variant "{name}". Take one out.'
            raise FieldError(cause, "variants", name, key)
    if math.prod(map(len, axes)) > room:
        raise FieldError(f"this takes the number of cases past the limit of {limits.CASES:,}")
    if not axes or "id" not in base:
        return [base]
    return [
        base
        | {key: value for _, fields in choice for key, value in fields.items()}
        | {"id": f"{base['id']}[{':'.join(label for label, _ in choice)}]"}
        for choice in itertools.product(*axes)
    ]


def _variant_axes(variants: Any) -> list[list[tuple[str, Fields]]]:
    if variants is None:
        return []
    if not (isinstance(variants, dict) and variants):
        raise FieldError("variants: expected a mapping from names to fields", "variants")
    for name, fields in variants.items():
        if not isinstance(fields, dict):
            raise FieldError(f'variant "{name}": expected a mapping of fields', "variants", name)
    return [[(str(name), fields) for name, fields in variants.items()]]


def _matrix_axes(matrix: Any, base: Fields) -> list[list[tuple[str, Fields]]]:
    if matrix is None:
        return []
    if not isinstance(matrix, dict):
        raise FieldError("matrix: expected a mapping from fields to lists", "matrix")
    for key, values in matrix.items():
        if not (isinstance(values, list) and values):
            raise FieldError(f'matrix: "{key}" needs a list of values', "matrix", key)
        if key in base:
            raise FieldError(f'"{key}" is both in the matrix and beside it', "matrix", key)
    return [
        [(_label(key, value, number), {key: value}) for number, value in enumerate(values, 1)]
        for key, values in matrix.items()
    ]


def _label(key: str, value: Any, number: int) -> str:
    """Made of characters that `-k` takes."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or value is None:
        return key if value else f"no-{key}"
    if key == "shape" and isinstance(value, list):
        return "x".join(map(str, value)) or "scalar"
    return f"{key}{value if isinstance(value, int | float) else number}"
