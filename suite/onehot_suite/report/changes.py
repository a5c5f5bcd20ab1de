"""What changes on the way from one target to another."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from onehot_suite.report.outcome_groups import by_case, group_by_outcome, outcome_key
from onehot_suite.stored.results import Outcome, Result, Results, Row

_NEGATIVE = "a negative label"


@dataclass(frozen=True)
class Change:
    case: str
    kind: str
    """The change in general words, shared by all of its sort."""
    sentence: str
    before: str
    silent: bool
    """The second target returns a value, so nothing will draw attention to the change."""
    negative: bool
    """It is about what a negative index means."""
    operation: str = "one_hot"

    @property
    def heading(self) -> str:
        return self.kind if self.operation == "one_hot" else f"in {self.operation}, {self.kind}"


def changes(results: Results, source: str, destination: str) -> list[list[Change]]:
    """By operation and kind. Silent ones come first, and among them one-hot's."""
    groups: dict[str, list[Change]] = defaultdict(list)
    for case, its in by_case(results).items():
        operation = results.cases[case].operation
        by_target = {result.target: result for result in its}
        before, after = by_target.get(source), by_target.get(destination)
        if before and after and (change := _change(before, after, operation)):
            change = replace(change, operation=operation)
            groups[change.heading].append(change)

    def rank(group: list[Change]) -> tuple[bool, ...]:
        first = group[0]
        is_one_hot, gains_a_class = first.operation == "one_hot", "becomes a class" in first.kind
        return not first.silent, not is_one_hot, not gains_a_class, not first.negative

    return sorted(groups.values(), key=rank)


def _change(before: Result, after: Result, operation: str) -> Change | None:
    old, new, case = before.outcome, after.outcome, before.case
    # Two targets that refuse one call of one-hot agree, but one may lack another operation whole.
    if old and not new and (old.kind == "value" or operation != "one_hot"):
        kind = f"the call cannot be made: {after.detail}"
        return Change(case, kind, kind, old.behaviour, False, False)
    if not (old and new) or outcome_key(before) == outcome_key(after):
        return None

    if new.kind != "value":
        verb = {"error": "raises", "crash": "crashes", "timeout": "hangs"}[new.kind]
        subjects = set(map(_subject, old.rows)) if after.verdict == "pass" else set()
        subject = subjects.pop() if len(subjects) == 1 else "the call"  # An error names no label.
        kind = f"{subject} {verb}, where it gave {_general(old)}"
        negative = subject == _NEGATIVE
        return Change(case, kind, f"{verb} {new.headline}", old.behaviour, False, negative)

    old_fates = {repr(row.index): row.fate for row in old.rows}
    moved = [row for row in new.rows if old_fates.get(repr(row.index), old.kind) != row.fate]
    has_same_rows = old.kind != "value" or old.shape == new.shape
    if moved and has_same_rows and before.verdict != "unsupported":
        row = min(moved, key=lambda row: (not row.hot, not _is_negative(row)))
        was = old_fates.get(repr(row.index), old.kind)
        kind = (
            f"{_subject(row)} becomes {_general_fate(row.fate)}, where it gave {_general_fate(was)}"
        )
        sentence = f"label {row.index} becomes {row.fate}"
        return Change(case, kind, sentence, was, True, _is_negative(row))

    words = {group.targets[0]: group.behaviour for group in group_by_outcome([before, after])}
    kind = f"the call gives a value, where it gave {_general(old)}"
    kind = "the call gives another value" if old.kind == "value" else kind
    return Change(case, kind, f"gives {words[after.target]}", words[before.target], True, False)


def _is_negative(row: Row) -> bool:
    return not isinstance(row.index, str) and row.index <= -1


def _subject(row: Row) -> str:
    if isinstance(row.index, str) or row.index != int(row.index):
        return "a label that is no whole number"
    return _NEGATIVE if _is_negative(row) else "a label past the depth"


def _general(outcome: Outcome) -> str:
    return {"value": "a value", "error": "an error"}.get(outcome.kind, f"a {outcome.kind}")


def _general_fate(fate: str) -> str:
    general = {"error": "an error", "all off": "an all-off row", "crash": "a crash"}
    return general.get(fate) or re.sub(r"^class.*", "a class", fate)
