"""What to do about a site: the command that mends it, or the change to make in the source."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.finding.finding import find_sites
from onehot_suite.models.findings import Finding
from onehot_suite.models.fixing.obstacles import why_not
from onehot_suite.models.graph import Model, Tensor
from onehot_suite.models.narrowing import INT32, fitting
from onehot_suite.models.sites import unmoved
from onehot_suite.models.source import Source
from onehot_suite.stored.scan import Scan, SiteRecord
from onehot_suite.text import quoted

_IN_THE_SOURCE = (
    "A TFLite model must be fixed in its source. Replace each bad index there with a valid one, "
    "mask its row, and convert the model again:"
)
_MASKING = (
    "valid = (labels >= 0) & (labels < depth); "
    "hot = tf.one_hot(tf.where(valid, labels, tf.zeros_like(labels)), depth) "
    "* tf.cast(valid, tf.float32)[..., None]"
)
_OTHER_TYPES = "Cast its indices to int32 in the source, and give it float32 values."
_IF_KNOWN = "If you know what the input holds, say so:"
IF_IT_FITS = "No change to the graph can fix that. If the input's values are small enough, say so:"
_FOR_A_SCRIPT = "For a script that shows it:"


def advise(
    finding: Finding,
    model: Model,
    source: Source,
    assumed: Mapping[Tensor, Ranges],
    cases: Path | None,
    *,
    is_compared: bool = False,
) -> None:
    """`is_compared` if the source itself was asked, so that only `fix` needs its name."""
    record, site = finding.record, finding.site
    if record.status in ("safe", "agrees"):
        return
    named = [f"--from={source.name}"] if source.name else []

    def scan_with(*options: str) -> str:
        return _command("scan", _path(model.path), *named, *options)

    if site.is_range_check:
        record.notes.append("It is a range check, which must raise an error for index 1.")
    elif not (source.name or site.is_in_range or is_compared):
        naming = scan_with("--from=FRAMEWORK", *assume_options(assumed))
        _add(record, "Name the framework that it was written in, such as torch:", naming)
    elif _needs_mending(finding):
        unnamed = "--from=onnx" if site.is_in_range else "--from=FRAMEWORK"
        _advise_mending(finding, model, [*(named or [unnamed]), *assume_options(assumed)])
    if (narrow := fitting([finding.fit], assumed)) != assumed:
        _add(record, IF_IT_FITS, scan_with(*assume_options(narrow)))
    given = unmoved(site.indices, "Cast")
    is_input = any(given in tensors for tensors in model.inputs.values())
    could_help = not (assumed or record.fails_on or site.categories or site.is_in_range)
    if is_input and could_help and (record.depth or 0) > 0:
        ignored = Ranges.of([] if site.ignored is None else [(site.ignored, site.ignored)])
        held = scan_with(*assume_options({given: site.classes | ignored}))
        _add(record, _IF_KNOWN, held)
    if cases and (failure := _first_failure(finding)):
        target = f"{failure[1]}@{source.name}" if source.name else failure[1]
        repro = _command("repro", failure[0], _path(cases), f"--target={target}")
        _add(record, _FOR_A_SCRIPT, repro)


def advise_on_all(scan: Scan) -> None:
    """One step of each kind for the whole model, with what to assume first."""
    steps: dict[str, str] = {}
    needy = [site for site in scan.sites if site.status not in ("safe", "agrees")]
    if to_assume := needy and scan.to_assume != scan.assumed and scan.to_assume:
        options = (f"--assume={name}={ranges}" for name, ranges in to_assume.items())
        advice = "If your inputs keep to that, scan again with:"
        if left := scan.unsettled:
            sites = quoted(left[0]) + (f" and {len(left) - 1:,} more" if left[1:] else "")
            advice = f"No --assume was found that makes {sites} pass. This makes the others pass:"
        steps[advice] = shlex.join(options)
    covered = {_IF_KNOWN, IF_IT_FITS}
    covered |= {_FOR_A_SCRIPT} if needy[1:] else set()
    for site in needy:
        for advice, command in zip(site.advice, site.commands, strict=True):
            if advice not in covered:
                steps.setdefault(advice, command)
    scan.advice, scan.commands = list(steps), list(steps.values())


def for_tflite(model: Model, assumed: Mapping[Tensor, Ranges]) -> str:
    """What `fix` says, as it cannot write such a file."""
    sites = find_sites(model, analyse(model, assumed))
    start = f"{model.path}: fix writes only ONNX, so nothing was written."
    if not (names := ", ".join(quoted(site.node.name) for site in sites if not site.is_in_range)):
        return f"{start} Nothing in the source needs to change."
    return f"{start} Indices out of range may reach {names}.\n{_IN_THE_SOURCE}\n  {_MASKING}"


def assume_options(assumed: Mapping[Tensor, Ranges]) -> list[str]:
    return [f"--assume={tensor.name}={ranges}" for tensor, ranges in assumed.items()]


def _needs_mending(finding: Finding) -> bool:
    """No graph can mend an index that a runtime has cut to 32 bits."""
    record = finding.record
    wrong = [tried.index for tried in record.tried if tried.differs_on]
    is_cut = record.narrowed_on and wrong and all(map(is_past_32_bits, wrong))
    return bool(record.fails_on) or not (finding.site.is_in_range or is_cut)


def _advise_mending(finding: Finding, model: Model, options: list[str]) -> None:
    record = finding.record
    if model.format == "tflite":
        if record.fails_on:
            record.notes.append(_OTHER_TYPES)
        _add(record, _IN_THE_SOURCE, _MASKING)
    elif obstacle := why_not(finding.site, model.opset):
        record.notes.append(f"fix cannot repair it, as {obstacle}.")
    else:
        beside = Path(model.path.name) if model.path.is_symlink() else model.path  # Not in a cache.
        fixed = _path(beside.with_suffix(".fixed.onnx"))
        _add(record, "To fix it:", _command("fix", _path(model.path), *options, "-o", fixed))


def _add(record: SiteRecord, advice: str, command: str) -> None:
    record.advice.append(advice)
    record.commands.append(command)


def _command(*words: str) -> str:
    return shlex.join(["onehot-suite", *words])


def _path(path: Path) -> str:
    return f"./{path}" if str(path).startswith("-") else str(path)


def is_past_32_bits(index: object) -> bool:
    return isinstance(index, int) and index not in INT32


def _first_failure(finding: Finding) -> tuple[str, str] | None:
    """A case and a runtime."""
    record = finding.record
    failures = [(tried.case, tried.differs_on[0]) for tried in record.tried if tried.differs_on]
    failures = [failure for failure in failures if failure[0]]  # The source was asked in no case.
    valid = [cases[0].id for cases in finding.cases.values()]
    failures += [(valid[-1], runtime) for runtime in record.fails_on if valid]
    return failures[0] if failures else None
