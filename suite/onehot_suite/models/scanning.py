"""Says of each site of a model whether real runtimes keep the meaning that it had in its source."""

from collections.abc import Mapping
from pathlib import Path

from onehot_suite import machine
from onehot_suite.engine.registry import install_readers
from onehot_suite.models.advice import advise
from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.findings import cases_of, findings_of
from onehot_suite.models.graph import Model, Tensor
from onehot_suite.models.source import Source
from onehot_suite.models.trying import Runtimes, try_on, unjudged
from onehot_suite.spec.case import Case
from onehot_suite.stored.files import folder_for
from onehot_suite.stored.scan import Scan

CASE_FILE = "scan-cases.yaml"


def scan_model(
    model: Model,
    source: Source,
    assumed: Mapping[Tensor, Ranges],
    runtimes: Runtimes,
    out: Path | None,
) -> tuple[Scan, list[Case]]:
    """Also gives the cases that were run, which its advice takes to be saved under `out`."""
    facts = analyse(model, assumed)
    findings = findings_of(model, facts, source.contract)
    results = try_on(runtimes, findings, model, facts, source.contract)
    cases = folder_for(out, complete=results.complete) / CASE_FILE if out else None
    for finding in findings:
        if not (source.name or finding.site.is_in_range or finding.site.is_range_check):
            finding.is_doubtful = True
        finding.record.status = finding.status
        advise(finding, model, source, assumed, cases)
    # A range check is no one-hot, so it is news only where it does not work.
    shown = [each for each in findings if not each.site.is_range_check or each.is_broken]
    scan = Scan(
        format=1,
        source=source.name,
        sites=[finding.record for finding in shown],
        model=str(model.path),
        source_reason=source.reason,
        assumed={tensor.name: str(ranges) for tensor, ranges in assumed.items()},
        targets=results.targets,
        environment=machine.describe(),
        complete=results.complete,
        unjudged=unjudged(results),
        not_installed=install_readers(model.format) if shown and not runtimes.targets else {},
    )
    return scan, cases_of(findings)
