"""What a bad index gives in each operation other than one-hot, as one small table."""

from dataclasses import dataclass
from typing import get_args

from onehot_suite.stored.results import Result, Results, Row
from onehot_targets.operands import Operation

_MOST_USED = ("torch", "torch-onnx", "tensorflow", "tensorflow-xla", "jax", "openvino-onnx")
_NO_ROW = {"scatter": "dropped", "index_add": "dropped", "cross_entropy": "ignored"}


@dataclass(frozen=True)
class Table:
    targets: list[str]
    rows: dict[str, list[Result | None]]
    """For each case that has a question, its result on each of the targets."""
    others: list[str]
    """The targets that answered too, and have no column."""


def table(results: Results) -> Table:
    """It has a few targets, and the most used of them if the run has more."""
    cases = [
        name
        for operation in get_args(Operation)[1:]
        for name, case in results.cases.items()
        if case.question and case.operation == operation
    ]
    cells = {
        (result.case, result.target): result
        for result in results.results
        if result.case in cases and result.outcome and result.verdict != "unsupported"
    }
    answered = {target for _, target in cells}
    targets = [name for name in dict.fromkeys([*_MOST_USED, *results.targets]) if name in answered]
    targets, others = targets[: len(_MOST_USED)], targets[len(_MOST_USED) :]
    rows = {case: [cells.get((case, target)) for target in targets] for case in cases}
    return Table(targets, {case: its for case, its in rows.items() if any(its)}, others)


def answer(result: Result, operation: str) -> str:
    assert result.outcome
    fates = dict.fromkeys(fate_in(operation, row) for row in result.outcome.rows)
    return ", ".join(fates) or result.outcome.behaviour


def fate_in(operation: str, row: Row) -> str:
    """Short enough for the cell of a table."""
    is_dropped = not (row.hot or row.nan) and operation in _NO_ROW
    return _NO_ROW[operation] if is_dropped else row.fate_in(operation)
