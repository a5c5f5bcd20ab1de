"""What changes on the way from one target to another, as `port` reports it."""

from collections import defaultdict
from collections.abc import Iterator

from onehot_suite.report import result_pairs
from onehot_suite.report.outcome_groups import by_case
from onehot_suite.report.result_pairs import Change, Note
from onehot_suite.stored.results import Result, Results


def changes(results: Results, source: str, destination: str) -> list[list[Change]]:
    """In groups of one operation and one kind, the gravest first."""
    groups: dict[str, list[Change]] = defaultdict(list)
    for before, after, operation in _pairs(results, source, destination):
        if change := result_pairs.change(before, after, operation):
            groups[change.heading].append(change)
    return sorted(groups.values(), key=lambda group: group[0].rank)


def notes(results: Results, source: str, destination: str) -> dict[Note, list[str]]:
    """Each with its cases."""
    cases: dict[Note, list[str]] = defaultdict(list)
    for before, after, operation in _pairs(results, source, destination):
        for note in dict.fromkeys(result_pairs.notes(before, after, operation)):
            cases[note].append(before.case)
    return cases


def _pairs(results: Results, source: str, destination: str) -> Iterator[tuple[Result, Result, str]]:
    for case, its in by_case(results).items():
        by_target = {result.target: result for result in its}
        if source in by_target and destination in by_target:
            yield by_target[source], by_target[destination], results.cases[case].operation
