"""Says of each site of a model whether real runtimes keep the meaning that it had in its source."""

from collections.abc import Mapping
from pathlib import Path

from onehot_suite import machine
from onehot_suite.engine.registry import install_readers
from onehot_suite.models.advice import advise, advise_on_all
from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.evidence.gathering import Evidence, Given, Witnesses
from onehot_suite.models.findings import cases_of, findings_of
from onehot_suite.models.graph import Model, Tensor
from onehot_suite.models.input_records import record_inputs
from onehot_suite.models.source import Source
from onehot_suite.models.trying import Runtimes, try_on, unjudged
from onehot_suite.models.valid_inputs import valid_inputs
from onehot_suite.spec.case import Case
from onehot_suite.stored.files import folder_for
from onehot_suite.stored.scan import Scan

CASE_FILE = "scan-cases.yaml"


def scan_model(
    model: Model,
    source: Source,
    assumed: Mapping[Tensor, Ranges],
    runtimes: Runtimes,
    given: Given,
    out: Path | None,
) -> tuple[Scan, list[Case], Witnesses]:
    """Also gives the cases that were run and the witnesses, which it takes to be saved in `out`."""
    facts = analyse(model, assumed)
    findings = findings_of(model, facts, source.contract)
    reaching = {each.site: each.inputs for each in findings if not each.site.is_range_check}
    valid = valid_inputs(model, facts, reaching, assumed)
    with Evidence(model, findings, valid, assumed, given, runtimes) as evidence:
        held = valid.narrowing(assumed)
        results = try_on(runtimes, findings, model, facts, source.contract, held, evidence.gather)
        for finding in findings:
            if not (source.name or finding.site.is_in_range or finding.site.is_range_check):
                finding.is_doubtful = True
        witnesses, notes = evidence.conclude(), evidence.notes
    cases = folder_for(out, complete=results.complete) / CASE_FILE if out else None
    for finding in findings:
        if finding.is_broken and finding.status == "unknown":
            finding.doubt(
                "It is not proved that its indices stay in range, nor that they can leave."
            )
        finding.record.status = finding.status
        if finding.is_plainly_broken:  # That is the finding, and its valid range is narrow anyway.
            cut = finding.narrowing.values()
            finding.record.notes = [note for note in finding.record.notes if note not in cut]
        advise(finding, model, source, assumed, cases, is_compared=bool(given.against))
    # A range check is no one-hot, so it is news only where it does not work.
    shown = [each for each in findings if not each.site.is_range_check or each.is_broken]
    scan = Scan(
        format=1,
        source=source.name,
        sites=[finding.record for finding in shown],
        model=str(model.path),
        source_reason=source.reason,
        against=given.against.name if given.against else "",
        example_faults=evidence.example_faults,
        notes=notes,
        assumed={tensor.name: str(ranges) for tensor, ranges in assumed.items()},
        targets=results.targets,
        environment=machine.describe(),
        complete=results.complete,
        unjudged=unjudged(results),
        not_installed=install_readers(model.format) if shown and not runtimes.targets else {},
    )
    record_inputs(scan, model, shown, valid, assumed)
    advise_on_all(scan)
    return scan, cases_of(findings), witnesses
