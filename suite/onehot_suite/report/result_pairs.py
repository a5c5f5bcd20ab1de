"""How two targets' results of one case differ."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from onehot_suite.report.workarounds import Workaround, workarounds
from onehot_suite.spec.loading.manifests import manifests
from onehot_suite.spec.verdict import FAILURES
from onehot_suite.stored.results import Outcome, Result, Row

MEANINGS = ("all off", "class", "error")
"""What a negative label can mean."""
CANNOT_CALL = "cannot make the call"
_SUITE_ERROR = "suite-error"
_VERBS = {"error": "raises", "crash": "crashes", "timeout": "hangs"}
_NOUNS = {"value": "a value", "error": "an error", "crash": "a crash", "timeout": "a timeout"}
_ADAPTED = {
    "index_dtype": "type of the indices",
    "depth_dtype": "type of the depth",
    "depth_shape": "shape of the depth",
    "values": "on and off values",
    "layout": "memory layout",
    "form": "declared output shape",
    "source": "source of the labels",
}


@dataclass(frozen=True)
class Change:
    kind: str
    """The change in general words, shared by all of its sort."""
    sentence: str
    """What the second target does."""
    before: str
    """What the first target gave."""
    silent: bool = False
    """The second target returns a value, so nothing will draw attention to the change."""
    gains_a_class: bool = False
    negative: str = ""
    """If it is about a negative index, which of the `MEANINGS` that had."""
    case: str = ""
    operation: str = "one_hot"
    call: int = 0
    """Which of the case's calls it shows in, counted from 1. It is 0 for the case as a whole."""

    @property
    def heading(self) -> str:
        return self.kind if self.operation == "one_hot" else f"in {self.operation}, {self.kind}"

    @property
    def rank(self) -> tuple[bool, ...]:
        """Silent changes come first, and among them one-hot's. It is the same for one heading."""
        is_one_hot = self.operation == "one_hot"
        return not self.silent, not is_one_hot, not self.gains_a_class, not self.negative

    @property
    def lost_meaning(self) -> str:
        """That which a workaround can bring back. Only one-hot has any."""
        return self.negative if self.operation == "one_hot" else ""


class Note(NamedTuple):
    """What is worth knowing of a case, and is not counted as a change."""

    target: str
    predicate: str


def change(before: Result, after: Result, operation: str) -> Change | None:
    """The gravest, if the case has several calls."""
    if _SUITE_ERROR in (before.symptom, after.symptom):
        return None
    found = []
    # Two targets that refuse one call of one-hot agree, but one may lack another operation whole.
    first = before.outcome
    if first and not after.outcome and (first.kind == "value" or operation != "one_hot"):
        kind = "the call cannot be made"
        found = [Change(kind, f"{kind}: {after.detail}", _in_brief(first, operation))]
    for number, old, new in _calls(before, after):
        if each := _between(old, new, before, after, operation):
            sentence = f"in call {number}, {each.sentence}" if number else each.sentence
            found.append(replace(each, sentence=sentence, call=number))
    if not found:
        return None
    return replace(min(found, key=lambda each: each.rank), case=before.case, operation=operation)


def notes(before: Result, after: Result, operation: str) -> list[Note]:
    old, new = before.outcome, after.outcome
    if not old:
        return [Note(before.target, CANNOT_CALL)]
    if unknown := [each.target for each in (before, after) if each.symptom == _SUITE_ERROR]:
        return [Note(name, "has no known answer, by a fault of the suite,") for name in unknown]
    found = [
        Note(after.target, f"needs the {_ADAPTED.get(step, step)} to be adapted")
        for step in after.adapted
        if new and step not in before.adapted
    ]
    if change(before, after, operation):
        return found
    if new and old.dtype and new.dtype and old.dtype != new.dtype:
        found.append(Note(after.target, f"gives {new.dtype} by default, in place of {old.dtype}"))
    failing = (result.target for result in (before, after) if result.verdict in FAILURES)
    return found + [Note(name, "agrees but breaks its contract") for name in failing]


def advice(lost_meanings: Iterable[str], destination: str) -> list[Workaround]:
    name = re.split("[@+= ]", destination)[0]
    its = (each for each in manifests().values() if name in each.targets)
    in_model = next((each.all_off_in_model for each in its if each.targets[name].exports), "")
    meanings = set(filter(None, lost_meanings))
    return workarounds(meanings, in_model) if meanings else []


def likeness(result: Result) -> tuple[object, ...]:
    """Results of one case that share it get the same kinds of change and the same notes."""
    outcomes = [
        each and (each.kind, _contents(each), each.dtype, repr(each.rows), each == result.outcome)
        for each in _outcomes(result)
    ]
    symptom = result.symptom if result.symptom in ("wrong-dtype", "error", _SUITE_ERROR) else None
    return result.verdict, symptom, *result.adapted, *outcomes


def _outcomes(result: Result) -> list[Outcome | None]:
    """That of the case as a whole, and then that of each call if it has several."""
    return [result.outcome, *(call.outcome for call in result.calls)]


def _noun(outcome: Outcome) -> str:
    return "an unusable result" if outcome.is_finding else _NOUNS[outcome.kind]


def _in_brief(outcome: Outcome, operation: str) -> str:
    if outcome.kind != "value" or outcome.shape is None:
        return _noun(outcome)
    return outcome.fates_in(operation) if _fates(outcome) else _type_and_shape(outcome)


def _no_value(outcome: Outcome) -> str:
    return f"{_VERBS[outcome.kind]}{' ' if outcome.type else ': '}{outcome.headline}"


def _type_and_shape(outcome: Outcome) -> str:
    return f"{outcome.dtype or 'an output'} of shape {tuple(outcome.shape or ())}"


def _fate(row: Row, operation: str) -> str:
    return row.fate_in(operation).replace("all off", "an all-off row")


def _calls(before: Result, after: Result) -> Iterator[tuple[int, Outcome, Outcome]]:
    """The outcomes of each call that both made."""
    pairs = list(enumerate(zip(_outcomes(before), _outcomes(after), strict=False)))
    whole = [] if _is_told_by_calls(before) and _is_told_by_calls(after) else pairs[:1]
    return ((number, old, new) for number, (old, new) in pairs[1:] + whole if old and new)


def _is_told_by_calls(result: Result) -> bool:
    """It is not if it has but one call, or if the target died outside the case's own calls."""
    return any(call.outcome == result.outcome for call in result.calls)


def _contents(outcome: Outcome) -> str:
    """The same for one answer in two types, and for any two errors."""
    finding = outcome.type if outcome.is_finding else None
    return outcome.pattern or repr((outcome.shape, outcome.values, finding))


def _fates(outcome: Outcome) -> dict[str, Row]:
    return {repr(row.index): row for row in outcome.rows}


def _between(
    old: Outcome, new: Outcome, before: Result, after: Result, operation: str
) -> Change | None:
    is_same = (old.kind, _contents(old)) == (new.kind, _contents(new))
    # Each target's default output type is no difference.
    is_retyped = old.dtype != new.dtype and "wrong-dtype" in (before.symptom, after.symptom)
    if is_same and not is_retyped:
        return None
    if new.is_finding:
        kind = "the call gives an unusable result"
        return Change(kind, f"{kind}: {new.headline}", _in_brief(old, operation), silent=True)
    if new.kind != "value":
        return _refusal(old, new, after, operation)
    has_same_rows = old.kind != "value" or old.shape == new.shape
    if has_same_rows and before.verdict != "unsupported" and (moved := _moved(old, new, operation)):
        return moved

    gave, gives = _noun(old), _type_and_shape(new)
    if old.kind != "value":
        kind = f"the call gives a value, where it gave {gave}"
    elif is_same or old.shape != new.shape:
        kind = f"the output has another {'type' if is_same else 'shape'}"
        gave = _type_and_shape(old)
    else:
        kind = "the output has other values"
        gave, gives = _values(old, before, operation), _values(new, after, operation)
    return Change(kind, f"gives {gives}", gave, silent=True)


def _refusal(old: Outcome, new: Outcome, after: Result, operation: str) -> Change:
    # An error names no index, so one is blamed only if the contract refuses it.
    subjects = {_subject(row, operation) for row in old.rows if after.verdict == "pass"}
    blamed = old.rows if len(subjects) == 1 else []
    subject, verb = subjects.pop() if blamed else "the call", _VERBS[new.kind]
    if after.symptom == "error" and new == after.outcome:
        verb += " against its contract"
    negative = ""
    if blamed and _is_negative(blamed[0]):
        negative = "class" if any(row.hot for row in blamed) else "all off"
    return Change(
        f"{subject} {verb}, where it gave {_noun(old)}",
        _no_value(new),
        _in_brief(old, operation),
        negative=negative,
    )


def _moved(old: Outcome, new: Outcome, operation: str) -> Change | None:
    """For the gravest of the unusual indices that have another meaning."""
    fates = _fates(old)
    moved = [
        row
        for index, row in _fates(new).items()
        if old.kind != "value" or (index in fates and fates[index].fate != row.fate)
    ]
    if not moved:
        return None
    row = min(moved, key=lambda row: (not row.hot, not _is_negative(row)))
    was = fates.get(repr(row.index))
    gave = _general_fate(was, operation) if was else _noun(old)
    gives = _general_fate(row, operation)
    how = gives.replace("a", "another", 1) if gives == gave else f"{gives}, where it gave {gave}"
    noun, verb = ("label", "becomes") if operation == "one_hot" else ("index", "gives")
    verb = "uses" if row.hot and operation != "one_hot" else verb
    depth = "" if new.depth is None else f" at depth {new.depth}"
    meant = "error" if not was else "class" if was.hot else "all off"
    return Change(
        f"{_subject(row, operation)} {verb} {how}",
        f"{noun} {row.index} {verb} {_fate(row, operation)}{depth}",
        _fate(was, operation) if was else gave,
        silent=True,
        gains_a_class=bool(row.hot),
        negative=meant if _is_negative(row) else "",
    )


def _values(outcome: Outcome, result: Result, operation: str) -> str:
    if outcome.short_values:
        return outcome.short_values
    if result.verdict == "fail":
        return f"a wrong output: {result.detail}"
    return (
        "the output that it promises" if result.verdict == "pass" else _in_brief(outcome, operation)
    )


def _is_whole(row: Row) -> bool:
    return not isinstance(row.index, str) and row.index == int(row.index)


def _is_negative(row: Row) -> bool:
    return _is_whole(row) and row.index < 0


def _subject(row: Row, operation: str) -> str:
    noun, one = ("label", "a label") if operation == "one_hot" else ("index", "an index")
    if not _is_whole(row):
        return f"{one} that is not a whole number"
    return f"a negative {noun}" if _is_negative(row) else f"{one} past the depth"


def _general_fate(row: Row, operation: str) -> str:
    if not row.hot:
        return _fate(row, operation)
    return "a class" if row.fate_in(operation).startswith("class") else "a row"
