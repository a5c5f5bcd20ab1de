"""Compares the `expect` that is written in a case with an output: the oracle's, or a target's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from onehot_suite.judge.comparison import identical
from onehot_suite.spec import numbers
from onehot_suite.spec.record import FieldError
from onehot_targets.call import Array


def as_array(expect: Any, dtype: np.dtype[Any], shape: tuple[int, ...], where: str) -> Array:
    """`where` says whose output has this type and shape, as in "on this target"."""
    written = numbers.array(expect, dtype, "expect")
    # Nested lists cannot show what follows a dimension of size 0.
    visible = shape[: shape.index(0) + 1] if 0 in shape else shape
    if written.shape != visible:
        raise FieldError(f"expect has shape {written.shape}, but {where} it is {shape}", "expect")
    return written.reshape(shape)


def check_output(expect: Any, output: Array, where: str) -> None:
    written = as_array(expect, output.dtype, output.shape, where)
    if not (same := identical(written, output)).all():
        place = tuple(map(int, np.unravel_index(same.argmin(), same.shape)))
        raise FieldError(
            f"expect has {numbers.to_json(written[place])} at {list(place)}, "
            f"but {where} the answer is {numbers.to_json(output[place])}",
            "expect",
            *place,
        )


def check_elements(expect: Any, elements: Sequence[Array], where: str) -> None:
    if not isinstance(expect, list) or len(expect) != len(elements):
        raise FieldError(f"{where} the pipeline gives {len(elements)} elements", "expect")
    for number, (nested, element) in enumerate(zip(expect, elements, strict=True)):
        try:
            check_output(nested, element, where)
        except FieldError as error:
            raise FieldError(f"element {number}: {error}", "expect", number) from None
