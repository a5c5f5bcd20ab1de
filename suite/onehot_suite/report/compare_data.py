"""The comparison of any two targets, as tables for the page's script.

A case has few unlike results, however many targets ran it. Each pair of those is judged here, by
the code that `port` uses, and the script only looks up and counts.
"""

import json
import re
import shlex
from dataclasses import astuple
from itertools import combinations
from typing import Any, get_args

from onehot_suite.report import result_pairs
from onehot_suite.report.outcome_groups import by_case
from onehot_suite.report.result_pairs import MEANINGS, Note
from onehot_suite.stored.results import CaseRecord, Outcome, Result, Results
from onehot_targets.operands import Operation

_PIPELINES = "data pipelines"
_USUAL_PAIRS = (("tensorflow", "onnxruntime"), ("torch", "torch-onnx"), ("torch", "onnxruntime"))
_MAX_VALUES = 48
_NOT_RUN = "did not run the case"


def topics(results: Results) -> list[str]:
    """The operations that the report has cases of, and pipelines if it has any."""
    present = {_topic(case) for case in results.cases.values() if not case.is_generated}
    return sorted(present, key=[*get_args(Operation), *sorted(present)].index)


def default_pair(results: Results) -> tuple[str, ...]:
    names = list(results.targets)
    usual = (pair for pair in _USUAL_PAIRS if set(pair) <= set(names))
    return next(usual, (names[0], names[:2][-1]))


def compare_json(results: Results) -> str:
    """Safe inside a <script> element."""
    tables = _Tables(results)
    data = {
        "targets": list(map(tables.target, results.targets)),
        "cases": [
            tables.case(name, its)
            for name, its in by_case(results).items()
            if not results.cases[name].is_generated  # Its outputs are kept only where it fails.
        ],
    }
    data |= {name: list(pool) for name, pool in vars(tables).items() if isinstance(pool, _Pool)}
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _topic(case: CaseRecord) -> str:
    """`port` leaves the shipped pipelines out, as they are no part of a model."""
    is_pipeline = re.match(r"\w+\(", case.call)
    return _PIPELINES if is_pipeline and not case.own else case.operation


class _Pool(dict[Any, int]):
    """Numbers its items, so that the page holds each but once."""

    def number(self, item: Any) -> int:
        return self.setdefault(item, len(self))


class _Tables:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._with_other_operations = {
            result.target
            for result in results.results
            if result.outcome and not results.cases[result.case].is_one_hot
        }
        self.kinds, self.notes, self.findings, self.rows = _Pool(), _Pool(), _Pool(), _Pool()
        self.answers, self.advice = _Pool(), _Pool()

    def target(self, name: str) -> list[Any]:
        record = self._results.targets[name]
        subsets = (each for size in (1, 2, 3) for each in combinations(MEANINGS, size))
        advice = tuple(
            (",".join(lost), tuple(map(astuple, result_pairs.advice(lost, name))))
            for lost in subsets
        )
        is_plain = not (record.from_python or record.rerun_with or " #" in name)
        argument = shlex.quote(name) if is_plain else ""
        return [name, record.kind == "in-house", argument, self.advice.number(advice)]

    def case(self, name: str, its: list[Result]) -> list[Any]:
        case, by_target = self._results.cases[name], {result.target: result for result in its}
        sorts, cells = _Pool(), _Pool()
        samples: dict[int, tuple[Result | None, bool]] = {}

        def cell(target: str) -> int:
            result = by_target.get(target)
            # A target that is nothing but a one-hot does not stand in for another operation.
            replaces = case.own or case.is_one_hot or target in self._with_other_operations
            sort = sorts.number((result and result_pairs.likeness(result), replaces))
            samples.setdefault(sort, (result, replaces))
            return cells.number((sort, *map(self.answers.number, _answers(result, case))))

        columns = list(map(cell, self._results.targets))
        sources = [_as("from", result) for result, _ in samples.values()]
        destinations = [(_as("to", result), replaces) for result, replaces in samples.values()]
        rows = [
            self.rows.number(tuple(self._finding(old, *new, case) for new in destinations))
            for old in sources
        ]
        return [name, _topic(case), int(bool(case.question)), case.calls, columns, [*cells], rows]

    def _finding(
        self, before: Result | None, after: Result | None, replaces: bool, case: CaseRecord
    ) -> int:
        change, is_compared = None, False
        if not (before and after):
            notes = [Note("to" if before else "from", _NOT_RUN)] if before or after else []
        elif before.outcome and not replaces:
            notes = [Note("to", result_pairs.CANNOT_CALL)]
        else:
            change = result_pairs.change(before, after, case.operation)
            notes = result_pairs.notes(before, after, case.operation)
            is_compared = before.outcome is not None
        changed = change and (
            self.kinds.number((change.kind, change.silent, change.rank)),
            change.call,
            change.lost_meaning,
        )
        return self.findings.number((is_compared, changed, tuple(map(self.notes.number, notes))))


def _as(side: str, result: Result | None) -> Result | None:
    return result and result.model_copy(update={"target": side})


def _answers(result: Result | None, case: CaseRecord) -> list[tuple[str, ...]]:
    """For the case as a whole and for each call, in words and with the values if they are few."""
    if result is None:
        return [("It was not run.",)]
    if result.outcome is None:
        return [(f"The call cannot be made: {result.detail}.",)]
    failed = [not result.calls, *(call.failed for call in result.calls)]
    return [
        _answer(outcome, result if is_at_fault else None, case.operation) if outcome else ()
        for outcome, is_at_fault in zip(result_pairs.outcomes_of(result), failed, strict=True)
    ]


def _answer(outcome: Outcome, judged: Result | None, operation: str) -> tuple[str, ...]:
    if outcome.kind != "value":
        return (f"It {result_pairs.no_value(outcome)}",)
    lines = [outcome.fates_in(operation)] if outcome.rows and all(outcome.shape or ()) else []
    # Another operation's values are those of the one-hot that it implies.
    is_listed = operation == "one_hot" and outcome.values is not None
    values = _listed(outcome.values) if is_listed else ""
    values = values if values.count(",") < _MAX_VALUES and len(values) < 8 * _MAX_VALUES else ""
    if judged and judged.difference and not values and judged.difference.row not in outcome.rows:
        lines.append(judged.detail)
    if outcome.shape is not None:
        lines.append(result_pairs.type_and_shape(outcome))
    return "\n".join(lines) or "It gives a value.", values


def _listed(values: Any) -> str:
    """One row a line, in which a number reads the same in any type."""
    if not isinstance(values, list):
        is_text = isinstance(values, str)
        return values if is_text else str(values * 1).removesuffix(".0")
    if any(isinstance(each, list) for each in values):
        return "[" + ",\n".join(map(_listed, values)).replace("\n", "\n ") + "]"
    return f"[{', '.join(map(_listed, values))}]"
