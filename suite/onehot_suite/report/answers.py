"""Groups targets by what they were seen to do."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from onehot_suite.results import CaseRecord, Result, Results


@dataclass(frozen=True)
class Answer:
    behaviour: str
    results: list[Result]

    @property
    def targets(self) -> list[str]:
        return [result.target for result in self.results]


def answer_key(result: Result) -> tuple[object, ...]:
    """The same for like answers. Each target's default output type is no difference."""
    outcome = result.outcome
    assert outcome is not None
    if outcome.kind != "value":
        return (outcome.kind,)
    identity = outcome.pattern or repr((outcome.shape, outcome.values))
    return identity, outcome.dtype if result.symptom == "wrong-dtype" else None


def answers(results: Iterable[Result]) -> list[Answer]:
    """The answers to one case, the commonest first. A call that was not made has none."""
    groups: dict[tuple[object, ...], list[Result]] = defaultdict(list)
    for result in results:
        if result.outcome:
            groups[answer_key(result)].append(result)
    ordered = sorted(groups.values(), key=len, reverse=True)
    words = [group[0].outcome.behaviour for group in ordered if group[0].outcome]
    uses = Counter(words)
    return [
        Answer(word if uses[word] == 1 else _told_apart(word, group), group)
        for word, group in zip(words, ordered, strict=True)
    ]


def _told_apart(word: str, group: list[Result]) -> str:
    wrong = [r for r in group if r.verdict == "fail" and not str(r.symptom).startswith("accepted")]
    return f"wrong: {wrong[0].detail}" if wrong else word


def by_case(results: Results) -> dict[str, list[Result]]:
    """Negative indices first, and the headline questions first among their kind."""
    cases: dict[str, list[Result]] = defaultdict(list)
    for result in results.results:
        cases[result.case].append(result)

    def rank(name: str) -> tuple[bool, bool, str]:
        case = case_record(results, name)
        # "Index -1" sorts before "Index -4" and "Label -100", as "Index" does before the rest.
        heading = (
            case.question and ("" if case.question.startswith("Index") else "~") + case.question
        )
        return not case.question, not case.has_negative_index, heading

    return {name: cases[name] for name in sorted(cases, key=rank)}


def case_record(results: Results, name: str) -> CaseRecord:
    return results.cases.get(name) or CaseRecord(call="")
