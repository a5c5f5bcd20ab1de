"""Groups targets by what they were seen to do."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from onehot_suite.stored.results import Result, Results

_ELSEWHERE = {
    "extra-hot": "an extra hot element",
    "missing-hot": "a valid index all off",
    "moved-hot": "a valid index misplaced",
}


@dataclass(frozen=True)
class OutcomeGroup:
    behaviour: str
    results: list[Result]

    @property
    def targets(self) -> list[str]:
        return [result.target for result in self.results]


def outcome_key(result: Result) -> tuple[object, ...]:
    """The same for like outcomes. Each target's default output type is no difference."""
    outcome = result.outcome
    assert outcome is not None
    if outcome.kind != "value":
        return (outcome.kind,)
    identity = outcome.pattern or repr((outcome.shape, outcome.values))
    return identity, outcome.dtype if result.symptom == "wrong-dtype" else None


def group_by_outcome(results: Iterable[Result]) -> list[OutcomeGroup]:
    """The outcomes of one case, the commonest first. A call that was not made has none."""
    groups: dict[tuple[object, ...], list[Result]] = defaultdict(list)
    for result in results:
        if result.outcome:
            groups[outcome_key(result)].append(result)
    ordered = sorted(groups.values(), key=len, reverse=True)
    words = [_behaviour(group[0]) for group in ordered]
    for telling in (_in_brief, _in_full):
        uses = Counter(words)
        wrong = [next(filter(_is_wrong_value, group), None) for group in ordered]
        words = [
            telling(result) if result and uses[word] > 1 else word
            for word, result in zip(words, wrong, strict=True)
        ]
    uses = Counter(words)
    words = [
        f"{word}: {group[0].outcome.contents}" if group[0].outcome and uses[word] > 1 else word
        for word, group in zip(words, ordered, strict=True)
    ]
    return list(map(OutcomeGroup, words, ordered))


def _behaviour(result: Result) -> str:
    assert result.outcome
    in_another_type = result.symptom == "wrong-dtype" and bool(result.outcome.rows)
    return result.outcome.behaviour + (f", as {result.outcome.dtype}" if in_another_type else "")


def _is_wrong_value(result: Result) -> bool:
    return result.verdict == "fail" and not (result.symptom or "accepted").startswith("accepted")


def _in_brief(result: Result) -> str:
    """Where what became of the odd indices does not tell two outcomes apart."""
    return _ELSEWHERE.get(str(result.symptom)) or _in_full(result)


def _in_full(result: Result) -> str:
    return f"wrong: {result.detail}"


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
    chosen = chosen or [name for name in cases if len(group_by_outcome(cases[name])) > 1][:12]
    return {name: group_by_outcome(cases[name]) for name in chosen}
