"""Sorts a run's failures into groups that probably have one cause each.

This is rule induction by sequential covering. For each symptom, it finds the few features that
best set the failing calls apart from the passing ones, takes those calls out, and goes on. A small
group whose calls an earlier rule explains is then the same fault with another symptom.
"""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from onehot_suite.engine.corpus import AnyCase
from onehot_suite.engine.features import features
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.spec.describing import describe_call
from onehot_suite.spec.numbers import OUTPUT_TYPES
from onehot_suite.stored.results import FailureGroup, Result, Results
from onehot_suite.text import counted

_MAX_FEATURES = 3
_BEAM = 8
_MAX_DECLINED_LINES = 3
_DECLINED = "declined"
_COST_OF_A_FEATURE = 0.93
_EXPLAINED = 0.7
"""The share of a group that earlier rules must cover, for it to be merged into theirs."""

Rule = tuple[str, ...]
"""It holds for a call that has all of these features."""


@dataclass(frozen=True, eq=False)
class Example:
    result: Result
    features: dict[str, None]
    """An ordered set."""
    size: tuple[int, ...]
    is_generated: bool

    def fits(self, rule: Rule) -> bool:
        return all(feature in self.features for feature in rule)

    @property
    def only_in_type(self) -> bool:
        return self.result.symptom == "wrong-dtype"

    @property
    def symptom(self) -> str:
        """With the words of an error or a crash, less the numbers of this one call."""
        result = self.result
        told = result.symptom in ("error", "accident", "crash", "suite-error") and not result.flaky
        words = re.sub(r"[^a-zA-Z]", "", result.detail)[:120] if told else ""
        return f"{result.symptom} {words}"


@dataclass
class Group:
    rule: Rule
    members: list[Example]
    symptom: str


def group_failures(
    results: Results, cases: Sequence[AnyCase], targets: Sequence[ChosenTarget]
) -> None:
    """Fills in the groups of `results`, and what each target declined."""
    by_id = {case.id: case for case in cases}
    for target in targets:
        its = [result for result in results.results if result.target == target.name]
        if not any(result.unexpected for result in its):
            continue
        judged = (r for r in its if r.unexpected or r.verdict == "pass")
        examples = [_example(result, target.prepare(by_id[result.case])) for result in judged]
        passes = [example for example in examples if example.result.verdict == "pass"]
        by_cause: dict[str, list[Example]] = defaultdict(list)
        for example in examples:
            if example.result.unexpected:
                by_cause[_plain_cause(example.result)].append(example)
        if declined := by_cause.pop(_DECLINED, None):
            taken = [example for example in examples if not example.result.declined]
            results.targets[target.name].declined = list(_describe_declined(declined, taken))
            by_cause = {_DECLINED: declined, **by_cause}
        groups = _merge(_cover_each_symptom(by_cause.pop("", []), passes))
        groups[:0] = [Group((), its, its[0].symptom) for its in by_cause.values()]
        results.groups += [_record(target.name, group, groups) for group in groups]


def _plain_cause(result: Result) -> str:
    """What a failure is put down to, where that needs no guess."""
    if result.declined:
        return _DECLINED
    if result.symptom == "bad-expect":
        return f"case {result.case}"
    return f"deviation {result.deviation}" if result.deviation else ""


def _example(result: Result, prepared: PreparedCase) -> Example:
    for later in prepared.later:  # A series is told by the call in which it failed.
        if describe_call(later) == result.failed_call:
            prepared = replace(prepared, adapted=replace(prepared.adapted, sent=later))
    call = prepared.expectation.call
    elements = max(call.indices.size, 1) * max(abs(call.depth or 1), 1)
    oddness = (not call.indices.size, len(result.adapted), bool(result.failed_call))
    described = dict.fromkeys(features(prepared))
    return Example(result, described, (*oddness, elements), prepared.is_generated)


def _cover_each_symptom(failures: list[Example], passes: list[Example]) -> list[Group]:
    by_symptom: dict[str, list[Example]] = defaultdict(list)
    for failure in failures:
        by_symptom[failure.symptom].append(failure)
    return [
        Group(rule, members, symptom)
        for symptom, its in by_symptom.items()
        for rule, members in _cover(its, passes)
    ]


def _cover(failures: list[Example], passes: list[Example]) -> Iterator[tuple[Rule, list[Example]]]:
    while failures:
        rule = _best_rule(failures, passes)
        yield rule, [failure for failure in failures if failure.fits(rule)]
        failures = [failure for failure in failures if not failure.fits(rule)]


def _best_rule(failures: list[Example], passes: list[Example]) -> Rule:
    """A beam search, with each set of examples held as the bits of a number."""
    having: dict[str, int] = defaultdict(int)
    for place, example in enumerate((*failures, *passes)):
        for feature in example.features:
            having[feature] |= 1 << place
    failing = (1 << len(failures)) - 1
    useful = {feature: bits for feature, bits in having.items() if bits & failing}

    def score(candidate: tuple[int, Rule]) -> float:
        bits, rule = candidate
        hits = (bits & failing).bit_count()
        return (
            hits * math.sqrt(hits / max(bits.bit_count(), 1)) ** 3 * _COST_OF_A_FEATURE ** len(rule)
        )

    beam: list[tuple[int, Rule]] = [((1 << len(failures) + len(passes)) - 1, ())]
    best = beam[0]
    for _ in range(_MAX_FEATURES):
        narrower: dict[int, Rule] = {}
        for bits, rule in beam:
            for feature, its_bits in useful.items():
                narrower.setdefault(bits & its_bits, (*rule, feature))
        beam = sorted(narrower.items(), key=score, reverse=True)[:_BEAM]
        best = max(best, *beam, key=score)
    return best[1]


def _merge(groups: list[Group]) -> list[Group]:
    kept: list[Group] = []
    # A wrong type comes last, so that it never takes in the calls that have a wrong value.
    for group in sorted(groups, key=lambda g: (g.members[0].only_in_type, -len(g.members))):
        homes = [
            next((other for other in kept if other.rule and member.fits(other.rule)), None)
            for member in group.members
        ]
        found = Counter(id(home) for home in homes if home)
        if found.total() < _EXPLAINED * len(homes):
            kept.append(group)
            continue
        commonest = next(home for home in homes if home and id(home) == found.most_common(1)[0][0])
        for member, home in zip(group.members, homes, strict=True):
            (home or commonest).members.append(member)
    return kept


def _record(target: str, group: Group, groups: list[Group]) -> FailureGroup:
    rivals = [other.rule for other in groups if other is not group and other.rule]

    def atypical(member: Example) -> tuple[object, ...]:
        unlike = member.symptom != group.symptom or not member.fits(group.rule)
        return (
            member.is_generated,
            member.only_in_type,
            unlike,
            any(map(member.fits, rivals)),
            member.size,
        )

    members = sorted(group.members, key=atypical)
    fitting = sum(member.fits(group.rule) for member in members)
    shared = "; ".join(group.rule) if members[1:] else ""
    if shared and fitting < len(members):
        shared += f" (in {fitting} of the {len(members)})"
    return FailureGroup(target=target, cases=[m.result.case for m in members], shared=shared)


def _describe_declined(declined: list[Example], taken: list[Example]) -> Iterator[str]:
    """The types that were never taken, and then what the other declined calls share."""
    ever_taken = {feature for example in taken for feature in example.features}
    for subject in ("the indices are ", "the output is "):
        kinds = [
            f"{subject}{name}" for name in OUTPUT_TYPES if f"{subject}{name}" not in ever_taken
        ]
        never = [kind for kind in kinds if any(kind in example.features for example in declined)]
        rest = [example for example in declined if not example.features.keys() & never]
        if never:
            names = ", ".join(kind.removeprefix(subject) for kind in never)
            yield f"{counted(len(declined) - len(rest), 'call')} in which {subject}{names}"
        declined = rest
    for rule, members in itertools.islice(_cover(declined, taken), _MAX_DECLINED_LINES):
        example = min(members, key=lambda member: member.size).result.case
        which = f" in which {' and '.join(rule)}" if rule else ""
        yield f"{counted(len(members), 'call')}{which}, such as {example}"
