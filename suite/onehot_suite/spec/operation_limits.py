"""The fields and the sizes that a case of each operation may have."""

from collections.abc import Set
from typing import Any

import numpy as np

from onehot_suite import limits
from onehot_suite.spec.numbers import is_float
from onehot_suite.spec.record import FieldError
from onehot_targets.operands import OPEN_WIDTH, OPERAND_NAMES, TABLE_WIDTH, Operation

_OF_ONE_HOT = (
    *("axis", "on_value", "off_value", "dtype", "values_at", "defaults", "output_shape"),
    *("depth_dtype", "depth_at", "depth_shape"),
)


def fields_lacked_by(operation: Operation) -> list[str]:
    lacked = [] if OPERAND_NAMES.get(operation) == "table" else ["table_at"]
    return lacked if operation == "one_hot" else [*lacked, *_OF_ONE_HOT]


def check_fields(operation: Operation, given: Set[str]) -> None:
    for key in fields_lacked_by(operation):
        if key in given:
            owners = "embedding and index have" if key == "table_at" else "one_hot has"
            raise FieldError(f'{operation} has no "{key}"; only {owners} it', key)


def check_sizes(
    operation: Operation, index_type: np.dtype[Any], depth: int | None, count: int, is_open: bool
) -> None:
    """For an operation other than one_hot. `count` is the most indices that one call has."""
    if is_float(index_type):
        raise FieldError(f"{operation} takes integers, and these are {index_type}", "indices")
    is_loss = operation == "cross_entropy"
    # With one class the loss is 0, as it is for an ignored label.
    least, most = (2, limits.LOSS_CLASSES) if is_loss else (1, limits.OPERAND // TABLE_WIDTH)
    if depth is None or not least <= depth <= most:
        counted = "classes" if is_loss else "rows"
        cause = f'{operation} needs a "depth", its number of {counted}, from {least} to {most:,}'
        raise FieldError(cause, "depth")
    if operation == "index_add" and is_open and count > OPEN_WIDTH:
        raise FieldError(f"with an open axis, {operation} takes {OPEN_WIDTH} indices", "indices")
    elements = count * (max(count, depth) if operation == "index_add" else depth)
    if OPERAND_NAMES[operation] != "table" and elements > limits.OPERAND:
        cause = (
            f"{operation} would need {elements:,} elements, past the limit of {limits.OPERAND:,}"
        )
        raise FieldError(cause, "indices")
