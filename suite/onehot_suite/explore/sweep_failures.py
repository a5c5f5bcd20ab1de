"""Shrinks the sweep's failures in a run to cases that fail by themselves."""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from onehot_suite.engine.corpus import AnyCase
from onehot_suite.engine.target_run import Options
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.engine.worker import Cancelled, CouldNotStart
from onehot_suite.explore.calls import Fields, as_case
from onehot_suite.explore.finding_files import file_stems, finding_text
from onehot_suite.explore.search import Finding, Search
from onehot_suite.spec.case import Case
from onehot_suite.spec.describing import describe_call
from onehot_suite.stored.results import Results, ShrunkFailure

_SECONDS = 30
_MAX_FINDINGS, _MAX_GROUPS = 3, 6
_EARLIER_CALLS = 64


def shrink_failures(
    results: Results, plan: Mapping[ChosenTarget, Sequence[AnyCase]], options: Options
) -> None:
    """The run is over and has failed, so nothing that happens here may cost its results."""
    for target, stem in zip(plan, file_stems(list(plan)).values(), strict=True):
        generated = [case for case in plan[target] if isinstance(case, Case) and case.is_generated]
        try:
            for failure in _shrink_groups(results, target, generated, stem, options):
                results.shrunk.append(failure)
        except KeyboardInterrupt:
            options.cancel.set()
        except (Cancelled, CouldNotStart):
            pass
        except Exception as error:
            fault = f"by a fault of the suite, its failures could not be shrunk: {error!r}"
            results.targets[target.name].incidents.append(fault)


def _shrink_groups(
    results: Results, target: ChosenTarget, generated: list[Case], stem: str, options: Options
) -> Iterator[ShrunkFailure]:
    """Each by itself, as two faults can have one symptom. Those that shrink alike are one."""
    by_id = {case.id: case for case in generated}
    symptoms = {r.case: r.symptom for r in results.results if r.target == target.name}
    groups = [
        members
        for group in results.groups
        if group.target == target.name
        if (members := [by_id[name] for name in group.cases if name in by_id])
    ]
    shrunk: dict[object, ShrunkFailure] = {}
    deadline = time.monotonic() + _SECONDS
    for members in groups[:_MAX_GROUPS]:
        seconds = deadline - time.monotonic()
        if seconds <= 0 or len(shrunk) == _MAX_FINDINGS or options.cancel.is_set():
            return
        search = Search(target, options, with_scripts=False)
        search.run(map(_fields, _to_try(members, generated, search)), seconds)
        its = {symptoms[case.id] for case in members}
        found = [finding for finding in search.findings if finding.confirmed]
        finding = min(found, key=lambda each: each.result.symptom not in its, default=None)
        if not finding or (shrunk and not finding.needs and time.monotonic() > deadline):
            continue
        if (key := (finding.symptom, finding.needs or repr(finding.calls))) not in shrunk:
            name = f"sweep-{stem}-{len(shrunk) + 1}-{finding.symptom[0]}"
            yield shrunk.setdefault(key, _record(finding, target, name))
        shrunk[key].cases += [c.id for c in members if symptoms[c.id] == finding.result.symptom]


def _to_try(members: list[Case], cases: list[Case], search: Search) -> Iterator[Case]:
    """One failure of a group. If none shows by itself, one with the calls that led up to it."""
    yield next((case for case in members if not case.neighbour), members[0])
    yield from (case for case in members[:3] if case.neighbour and not search.findings)
    led_up = cases[: cases.index(members[0]) + 1][-_EARLIER_CALLS:]
    yield from (case for case in led_up if not search.findings)


def _fields(case: Case) -> Fields:
    written = case.model_dump(exclude_unset=True, exclude={"id", "tags"})
    fields: Fields = _with_lists(written)
    return fields


def _with_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_lists(each) for key, each in value.items()}
    return list(value) if isinstance(value, tuple) else value


def _record(finding: Finding, target: ChosenTarget, name: str) -> ShrunkFailure:
    return ShrunkFailure(
        target=target.name,
        name=name,
        calls=[describe_call(as_case(call)) for call in finding.calls],
        detail=finding.result.detail,
        needs=finding.needs,
        text=finding_text(finding, target, f"shrunk/{name}", "onehot-suite run"),
    )
