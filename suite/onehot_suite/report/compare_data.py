"""The comparison of any two targets, as tables for the page's script.

A case has few unlike results, however many targets ran it. Each pair of those is judged here, by
the code that `port` uses, and the script only looks up and counts. It takes the words for each
answer from the matrix.
"""

import json
import shlex
from dataclasses import astuple
from itertools import combinations
from typing import Any, get_args

from onehot_suite.report import result_pairs
from onehot_suite.report.outcome_groups import by_case
from onehot_suite.report.result_pairs import MEANINGS, Note
from onehot_suite.stored.results import CaseRecord, Result, Results
from onehot_targets.operands import Operation

_PIPELINES = "data pipelines"
_USUAL_PAIRS = (("tensorflow", "onnxruntime"), ("torch", "torch-onnx"), ("torch", "onnxruntime"))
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
    return _PIPELINES if case.call and case.is_pipeline and not case.own else case.operation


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
        self.kinds, self.notes, self.advice = _Pool(), _Pool(), _Pool()
        self.findings, self.rows = _Pool(), _Pool()

    def target(self, name: str) -> list[Any]:
        record = self._results.targets[name]
        subsets = (each for size in (1, 2, 3) for each in combinations(MEANINGS, size))
        advice = tuple(
            (",".join(lost), tuple(map(astuple, result_pairs.advice(lost, name))))
            for lost in subsets
        )
        is_plain = not (record.from_python or record.rerun_with or " #" in name)
        argument = shlex.quote(name) if is_plain else ""
        return [argument, self.advice.number(advice)]

    def case(self, name: str, its: list[Result]) -> list[Any]:
        """The finding for two targets is `self.rows[rows[columns[first]]][columns[second]]`."""
        case, by_target = self._results.cases[name], {result.target: result for result in its}
        sorts, samples, columns = _Pool(), {}, []
        for target in self._results.targets:
            result = by_target.get(target)
            # A target that is nothing but a one-hot does not stand in for another operation.
            replaces = case.own or case.is_one_hot or target in self._with_other_operations
            columns.append(sorts.number((result and result_pairs.likeness(result), replaces)))
            samples[columns[-1]] = result, replaces
        sources = [_as("from", result) for result, _ in samples.values()]
        destinations = [(_as("to", result), replaces) for result, replaces in samples.values()]
        rows = [
            self.rows.number(tuple(self._finding(old, *new, case) for new in destinations))
            for old in sources
        ]
        return [name, _topic(case), int(bool(case.question)), columns, rows]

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
