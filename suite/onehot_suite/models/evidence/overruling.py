"""Puts what the source really did in the place of what a contract said of a site."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from onehot_suite.models.candidates import AN_ERROR
from onehot_suite.models.evidence.comparing import Compared, why_not_agreed
from onehot_suite.models.evidence.probing import Prober
from onehot_suite.models.findings import Finding
from onehot_suite.spec.numbers import to_json
from onehot_suite.stored.scan import TriedIndex

ByRuntime = Mapping[str, list[Compared]]


def blamed(
    finding: Finding, compared: Compared, prober: Prober, runtime: str
) -> Iterator[tuple[Finding, Compared]]:
    """The sites that a difference is due to, which was seen when probing this one."""
    probe = compared.probe
    spoiled = prober.spoiled(probe)
    foreseen = [each for each in spoiled if is_wrong_on(each, runtime)]
    unsafe = (each for each in prober.sites_of[probe.input] if not each.site.is_in_range)
    unseen = [each for each in unsafe if not prober.reached(probe, each)]
    for each in foreseen or spoiled or unseen or [finding]:
        reached = prober.reached(probe, each)
        yield each, replace(compared, outside=reached.outside if reached else [])


def is_wrong_on(finding: Finding, runtime: str) -> bool:
    record = finding.record
    return runtime in record.fails_on or any(runtime in each.differs_on for each in record.tried)


def overrule(
    finding: Finding, own: ByRuntime, differences: ByRuntime, depth: int | None, *, is_whole: bool
) -> None:
    """`own` has what came of the site's own probes. `is_whole` if every runtime was compared."""
    record, site = finding.record, finding.site
    reasons = {name: why_not_agreed(finding, compared, depth) for name, compared in own.items()}
    if differences or (is_whole and not (site.is_in_range or any(reasons.values()))):
        same = {
            name: [each for each in compared if each.outside and each.verdict == "same"]
            for name, compared in own.items()
        }
        record.tried = _as_tried(finding, {n: [*differences.get(n, ()), *same[n]] for n in own})
        if site.is_checked and not (site.is_in_range or site.overflows or site.spills):
            record.notes, finding.is_doubtful = [*finding.narrowing.values()], False
        return
    finding.is_doubtful |= not is_whole
    for name, compared in own.items():
        settled = [index for each in compared if each.verdict == "same" for index in each.outside]
        for tried in record.tried:
            if name in tried.differs_on and tried.index in settled:
                tried.differs_on.remove(name)
        if reasons[name] and not site.is_in_range:
            finding.doubt(f"It is not known to agree with its source on {name}: {reasons[name]}.")


def _as_tried(finding: Finding, compared: ByRuntime) -> list[TriedIndex]:
    """A site's own case has better words for what a runtime gave, such as the row."""
    by_itself = {each.index: each for each in finding.record.tried}
    tried: dict[tuple[Any, str], TriedIndex] = {}
    for runtime, answers in compared.items():
        for each in answers:
            index = to_json(each.outside[0] if each.outside else each.probe.value)
            case = by_itself.get(index) if each.outside and finding.record.depth else None
            entry = tried.setdefault(
                (index, each.source_gives),
                TriedIndex(index=index, case="", promised=each.source_gives, gave={}),
            )
            if runtime in entry.gave:
                continue
            row = case.gave.get(runtime) if case else None
            is_row = row not in (None, AN_ERROR, "a crash") and each.runtime_gives.endswith(
                "result"
            )
            is_wrong = each.verdict == "differs"
            entry.gave[runtime] = row if row and is_row and is_wrong else each.runtime_gives
            entry.differs_on += [runtime] if is_wrong else []
    return list(tried.values())
