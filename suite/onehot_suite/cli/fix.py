"""`onehot-suite fix`."""

from argparse import Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path

from onehot_suite.cli import summary
from onehot_suite.cli.choosing import chosen_runtimes
from onehot_suite.cli.progress import showing_progress
from onehot_suite.cli.terminal import indented, say
from onehot_suite.errors import InputError, Status
from onehot_suite.loading.contracts import find_contract, rules_at
from onehot_suite.models.advice import IN_THE_SOURCE, MASKING
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.fixing.meaning import Meaning
from onehot_suite.models.fixing.obstacles import why_not
from onehot_suite.models.formats.reading import read_model
from onehot_suite.models.graph import Model, Tensor
from onehot_suite.models.scanning import Finding, findings_of, try_on
from onehot_suite.models.site_cases import form_of
from onehot_suite.models.source import assumptions
from onehot_suite.runner.run import status
from onehot_suite.schema.contract import Contract
from onehot_suite.text import counted, one_line, quoted

_ROWS = {
    "off": "gives an all-off row",
    "wrap": "counts from the end, or else gives an all-off row",
    "clamp": "gives the nearest class",
}


def main(arguments: Namespace) -> Status:
    model = read_model(arguments.model)
    source, assumed = find_contract(arguments.source), assumptions(model, arguments.assume)
    findings = findings_of(model, source, assumed)
    if model.format == "tflite":
        raise InputError(_for_tflite(model.path, findings))
    return _fix(arguments, model, source, assumed, findings)


def _for_tflite(path: Path, findings: Sequence[Finding]) -> str:
    names = [quoted(each.record.node) for each in findings if each.record.status != "safe"]
    start = f"{path}: fix writes only ONNX, so nothing was written."
    if not names:
        return f"{start} Nothing in the source needs to change."
    return (
        f"{start} Indices out of range may reach {', '.join(names)}.\n{IN_THE_SOURCE}\n  {MASKING}"
    )


def _fix(
    arguments: Namespace,
    model: Model,
    source: Contract,
    assumed: Mapping[Tensor, Ranges],
    findings: Sequence[Finding],
) -> Status:
    # These import onnx, which a TFLite file does not need.
    from onehot_suite.models.fixing import checking, output
    from onehot_suite.models.fixing.model_check import ModelCheck
    from onehot_suite.models.fixing.rewriting import rewrite
    from onehot_suite.models.formats import onnx_file

    proto = onnx_file.load(model.path)
    data_files = onnx_file.data_files(proto, model.path)
    output.check_output(arguments.output, model.path, data_files)
    runtimes = chosen_runtimes(arguments, model.format)
    # One whose indices are in range is mended only if a runtime cannot load it.
    in_range = [each for each in findings if each.site.is_in_range and each.site.pattern != "Equal"]
    with showing_progress() as progress:
        results = try_on(runtimes, in_range, source, arguments.timeout, progress)
    if status(results) in (Status.INTERRUPTED, Status.COULD_NOT_START):
        summary.say_target_faults(results)
        return status(results)

    unsafe = [each for each in findings if each.record.status != "safe"]
    left = {each: why for each in unsafe if (why := why_not(each.site, model.opset))}
    meanings = {
        each: Meaning(
            rules_at(form_of(each.site, model, source), source),
            "off" if each.site.has_own_categories else arguments.instead_of_error,
        )
        for each in unsafe
        if each not in left
    }
    rewrite(proto, {finding.site: meaning for finding, meaning in meanings.items()})
    content = proto.SerializeToString() if meanings else model.path.read_bytes()
    lines: list[str] = []
    try:
        with output.pending(arguments.output, content, model.path, data_files) as fixed:
            if meanings:
                size = len(content) + sum(
                    (model.path.parent / n).stat().st_size for n in data_files
                )
                sites = len(findings) - sum(each.site.has_own_categories for each in meanings)
                whole = ModelCheck.of(model, [each.site for each in meanings], assumed, size)
                lines += checking.check_form(fixed, model, assumed, sites, len(left))
                lines += checking.check_on(runtimes, fixed, whole, meanings, arguments.timeout)
    except checking.CheckFailed as failure:
        say(
            one_line(f"Nothing was written, as the fixed model failed a check: {failure}"),
            "bold red",
        )
        return Status.UNEXPECTED

    _say_mended(meanings, len(findings) - len(unsafe), source.name)
    for finding, why in left.items():
        say(f"NOT FIXED  {quoted(finding.record.node)}: {why}.", "bold red")
    say(
        f"Wrote {arguments.output}" + ("." if meanings else ", which is the same as the original."),
        "bold",
    )
    if lines:
        say(indented("\n".join(map(one_line, lines))))
    return Status.UNEXPECTED if left else Status.OK


def _say_mended(meanings: Mapping[Finding, Meaning], safe: int, source: str) -> None:
    for finding, meaning in meanings.items():
        say(f"FIXED  {quoted(finding.record.node)}", "bold")
        if finding.site.is_in_range:
            runtimes = ", ".join(finding.record.fails_on)
            say(indented(f"Its indices were in range, but it failed on {runtimes}."))
        elif meaning.replaces_an_error:
            say(
                indented(
                    f"Where {source} raises an error, a graph cannot. Such an index now "
                    f"{_ROWS[meaning.instead]}. --instead-of-error has other choices."
                )
            )
        else:
            say(indented(f"Every index now gives what it gives in {source}."))
    if safe:
        say(f"Left alone: {counted(safe, 'safe site')}.")
