"""What a scan says of each input, and of each length."""

from collections.abc import Mapping, Sequence

from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.analysis.ranges import Ranges, of_type
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.findings import Finding
from onehot_suite.models.graph import Length, Model, Tensor
from onehot_suite.models.narrowing import Ways, fitting
from onehot_suite.models.source import held_by
from onehot_suite.models.valid_inputs import ValidInputs, site_again
from onehot_suite.stored.scan import InputRecord, LengthRecord, Scan, SiteStatus

_WORST_FIRST: tuple[SiteStatus, ...] = ("differs", "unknown", "agrees", "safe")


def record_inputs(
    scan: Scan,
    model: Model,
    findings: Sequence[Finding],
    valid: ValidInputs,
    assumed: Mapping[Tensor, Ranges],
) -> None:
    """Once each finding has its status."""
    needy = [each for each in findings if each.record.status in _WORST_FIRST[:2]]
    held = _to_assume(needy, valid, assumed)
    facts = _analysed(model, held) if needy and held != assumed else None
    ways = Ways(model, facts) if facts and any(each.limits for each in needy) else None
    left = [each for each in needy if not (facts and _is_settled(each, facts, ways))]
    scan.unsettled = [each.record.node for each in left]
    scan.to_assume = {x.name: str(r) for x, r in (assumed if left == needy else held).items()}
    values = _exact(model, findings, valid, held)
    seen: dict[Tensor, set[SiteStatus]] = {}
    for finding in findings:
        for tensor in finding.inputs:
            seen.setdefault(tensor, set()).add(finding.record.status)
    worst = {tensor: min(each, key=_WORST_FIRST.index) for tensor, each in seen.items()}
    scan.inputs = [
        InputRecord(name=x.name, valid=str(ranges) if ranges else None, status=worst[x])
        for x, ranges in values.items()
    ]
    scan.lengths = [
        LengthRecord(
            name=length.name,
            valid=str(valid.together[length]) if ranges else None,
            status=worst[length],
            input=length.of.name,
            axis=length.axis,
            longest=int(ranges.high) if ranges else None,
            alike=_alike(length, model),
        )
        for length, ranges in valid.lengths.items()
    ]


def _to_assume(
    needy: Sequence[Finding], valid: ValidInputs, assumed: Mapping[Tensor, Ranges]
) -> dict[Tensor, Ranges]:
    unsafe = [each for each in needy if not each.site.is_in_range]
    limiting = {tensor for finding in unsafe for tensor in finding.inputs}
    held = dict(assumed) | {x: r for x, r in valid.narrowing(assumed).items() if x in limiting}
    for finding in unsafe:  # Where no range is safe, the runtimes may still agree from 0 up.
        wrong = [each.index for each in finding.record.tried if each.differs_on]
        for x in finding.inputs if any(isinstance(i, int) and i < 0 for i in wrong) else ():
            if x in valid.values and not valid.values[x] and x.dtype and x.dtype.kind == "i":
                held[x] = held.get(x, of_type(x.dtype)).from_(0) or held[x]
    return fitting((each.fit for each in needy), held)


def _is_settled(finding: Finding, facts: TensorFacts, ways: Ways | None) -> bool:
    """Whether it would be `safe` or `agrees` with these facts."""
    site, record = site_again(finding.site, facts), finding.record
    if record.fails_on or finding.is_untried or site.overflows:
        return False
    if ways and ways.to(site).beyond(finding.limit):
        return False
    if site.is_in_range:
        return not (finding.site.is_in_range and (finding.is_broken or finding.is_doubtful))
    reaching = site.index.ranges
    left = [t for t in record.tried if not isinstance(t.index, int) or t.index in reaching]
    return bool(left) and not (finding.is_doubtful or any(each.differs_on for each in left))


def _exact(
    model: Model, findings: Sequence[Finding], valid: ValidInputs, held: Mapping[Tensor, Ranges]
) -> dict[Tensor, Ranges | None]:
    """The valid values, without those that a runtime may change on their way."""
    values = dict(valid.values)
    if limited := [each for each in findings if each.limits]:
        ways = Ways(model, _analysed(model, {**held, **valid.narrowing({})}))
        for finding in (each for each in limited if ways.to(each.site).beyond(each.limit)):
            for x in finding.inputs:
                if ranges := values.get(x):
                    values[x] = None if finding.fit.obstacles else ranges & held.get(x, ranges)
    return values


def _analysed(model: Model, held: Mapping[Tensor, Ranges]) -> TensorFacts:
    return analyse(model, {tensor: held_by(tensor, ranges) for tensor, ranges in held.items()})


def _alike(length: Length, model: Model) -> list[str]:
    axis = slice(length.axis, length.axis + 1)
    others = (each for each in model.graphs[0].inputs if each is not length.of)
    name = length.of.axis_names[axis]
    return [each.name for each in others if any(name) and each.axis_names[axis] == name]
