"""Groups targets by what they were seen to do."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from onehot_suite.spec.verdict import Symptom
from onehot_suite.stored.results import CaseRecord, Difference, Outcome, Result, Results
from onehot_suite.text import counted

MOST_WITHOUT_A_QUESTION = 12


@dataclass(frozen=True)
class OutcomeGroup:
    behaviour: str
    """It describes the answer and judges nothing, as the targets may have different contracts."""
    results: list[Result]

    @property
    def targets(self) -> list[str]:
        return [result.target for result in self.results]


class _Answer(NamedTuple):
    """To one call."""

    words: str
    """All there is to say, where there is no output."""
    output: Outcome | None = None
    difference: Difference | None = None
    symptom: Symptom | None = None

    @property
    def has_wrong_type(self) -> bool:
        return self.symptom == "wrong-dtype"

    @property
    def key(self) -> object:
        """Each target's default output type is no difference."""
        if (output := self.output) is None:
            return self.words
        identity = output.pattern or repr((output.shape, output.values))
        return identity, output.dtype if self.has_wrong_type else None


def outcome_key(result: Result) -> tuple[object, ...]:
    """The same for results that are alike in every call of the case."""
    return tuple(answer.key for answer in _answers(result))


def group_by_outcome(
    results: Iterable[Result], case: CaseRecord | None = None
) -> list[OutcomeGroup]:
    """The outcomes of one case, the commonest first. A call that was not made has none.

    With `case`, the words are those of its operation, and give the depth beside a class.
    """
    groups: dict[tuple[object, ...], list[Result]] = defaultdict(list)
    for result in results:
        if result.outcome:
            groups[outcome_key(result)].append(result)
    ordered = sorted(groups.values(), key=len, reverse=True)
    words = [_describe(group, case) for group in ordered]
    uses, seen = Counter(words), Counter[str]()

    def told_apart(word: str, group: list[Result]) -> str:
        if uses[word] == 1:
            return word
        seen[word] += 1
        first, *later = _answers(group[0])
        if first.output and not later and (values := first.output.short_values):
            return f"{word}: {values}"
        return f"{word} (answer {seen[word]} of {uses[word]}, which differ elsewhere)"

    return [OutcomeGroup(told_apart(*each), each[1]) for each in zip(words, ordered, strict=True)]


def _answers(result: Result) -> list[_Answer]:
    """To each of the case's own calls that was made."""

    def answer(outcome: Outcome, *, failed: bool) -> _Answer:
        if outcome.kind != "value":
            return _Answer(outcome.headline if outcome.is_finding else outcome.kind)
        if not failed:
            return _Answer("", outcome)
        return _Answer("", outcome, result.difference, result.symptom)

    outcome, expected = result.outcome, result.expected
    assert outcome is not None
    if result.symptom == "suite-error":
        return [_Answer("not known, by a fault of the suite")]
    if made := [answer(c.outcome, failed=c.failed) for c in result.calls if c.outcome]:
        return made
    if not (result.extra or result.failed_call):
        return [answer(outcome, failed=True)]
    if outcome.shape is not None:
        return [answer(outcome, failed=False)]
    # The outcome is that of a call that the suite added, which may follow a refusal.
    if outcome.kind in ("value", "error") and expected and expected.kind == "error":
        return [_Answer("error")]
    return [_Answer(f"{answer(outcome, failed=True).words} in another call of this case")]


def _describe(group: list[Result], case: CaseRecord | None) -> str:
    calls = zip(*map(_answers, group), strict=True)
    return ", then ".join(_describe_call(alike, case) for alike in calls)


def _describe_call(alike: Sequence[_Answer], case: CaseRecord | None) -> str:
    """The outputs are the same, so what one's record says of it holds for all."""
    if not (outputs := [answer.output for answer in alike if answer.output]):
        return alike[0].words
    output = max(outputs, key=lambda each: len(each.rows))
    in_type = f", as {output.dtype}" if alike[0].has_wrong_type else ""
    operation, rows, depth = case.operation if case else "one_hot", output.rows, output.depth
    plain = _shape_in_words(output, case) + in_type
    if output.shape is None or 0 in output.shape:
        return plain
    wrong, symptom = next(((a.difference, a.symptom) for a in alike if a.difference), (None, None))
    if wrong and symptom == "wrong-value" and not wrong.row.nan:  # No class describes that row.
        return f"the value {wrong.got} in the row of index {wrong.row.index}"
    if wrong and wrong.row not in rows:
        rows, depth = [*rows, wrong.row], wrong.depth
    if not rows:
        return plain
    depth = depth if case and any(row.hot for row in rows) else None
    if rows == output.rows and len(fates := {row.fate_in(operation) for row in rows}) == 1:
        return fates.pop() + ("" if depth is None else f" at depth {depth}") + in_type
    return output.model_copy(update={"rows": rows, "depth": depth}).fates_in(operation) + in_type


def _shape_in_words(output: Outcome, case: CaseRecord | None) -> str:
    """The first size of a pipeline's output is the number of its elements."""
    if not (case and case.call and case.is_pipeline and output.shape):
        return output.behaviour
    count, *shape = output.shape
    return counted(count, "element") + (f" of shape {tuple(shape)}" if shape else "")


def by_case(results: Results) -> dict[str, list[Result]]:
    """One-hot first, then the headline questions, and negative indices first among their kind."""
    cases: dict[str, list[Result]] = defaultdict(list)
    for result in results.results:
        cases[result.case].append(result)

    def rank(name: str) -> tuple[bool, bool, bool, str]:
        case = results.cases[name]
        # "Index -1" sorts before "Index -4" and "Label -100", as "Index" does before the rest.
        heading = (
            case.question and ("" if case.question.startswith("Index") else "~") + case.question
        )
        return not case.is_one_hot, not case.question, not case.has_negative_index, heading

    return {name: cases[name] for name in sorted(cases, key=rank)}


def headline_cases(results: Results) -> dict[str, list[OutcomeGroup]]:
    """One-hot's cases that have a question, or else the first on which targets differ."""
    cases = by_case(results)
    chosen = [n for n in cases if results.cases[n].question and results.cases[n].is_one_hot]
    chosen = chosen or differing_cases(results)[:MOST_WITHOUT_A_QUESTION]
    return {name: group_by_outcome(cases[name], results.cases[name]) for name in chosen}


def differing_cases(results: Results) -> list[str]:
    return [
        name
        for name, its in by_case(results).items()
        if len({outcome_key(result) for result in its if result.outcome}) > 1
    ]


def left_out(its: Iterable[Result], targets: Iterable[str]) -> dict[str, list[str]]:
    """The targets that have no outcome of a case, by their verdict or "not run"."""
    cells = {result.target: result for result in its}
    found = defaultdict(list)
    for name in targets:
        if name not in cells or cells[name].outcome is None:
            found[cells[name].label if name in cells else "not run"].append(name)
    return found
