"""`onehot-suite fix`."""

from argparse import Namespace
from pathlib import Path

from onehot_suite.cli import summary
from onehot_suite.cli.choosing import chosen_runtimes
from onehot_suite.cli.progress import showing_progress
from onehot_suite.cli.terminal import say
from onehot_suite.errors import InputError, Status
from onehot_suite.loading.contracts import find_contract
from onehot_suite.models.advice import for_tflite
from onehot_suite.models.fixing.outcome import Fix
from onehot_suite.models.fixing.output import checked_output
from onehot_suite.models.formats.reading import read_model
from onehot_suite.models.source import assumptions
from onehot_suite.models.trying import Runtimes
from onehot_suite.text import counted, indented, one_line, quoted


def main(arguments: Namespace) -> Status:
    model = read_model(arguments.model)
    source, assumed = find_contract(arguments.source), assumptions(model, arguments.assume)
    if model.format == "tflite":
        raise InputError(for_tflite(model, assumed))
    from onehot_suite.models.fixing.fixing import fix_onnx  # It imports onnx.

    output = checked_output(arguments.output, model.path, model.data_files)
    targets = chosen_runtimes(arguments, model.format)
    with showing_progress() as progress:
        runtimes = Runtimes(targets, arguments.timeout, progress)
        fix = fix_onnx(model, output, source, assumed, runtimes, arguments.instead_of_error)
    summary.say_target_faults(fix.targets)
    if fix.failure:
        say(one_line(f"Nothing was written, as a check failed: {fix.failure}"), "bold red")
    if fix.written:
        _say_written(fix, arguments.output)
    return fix.status


def _say_written(fix: Fix, output: Path) -> None:
    for node, change in fix.mended:
        say(f"FIXED  {quoted(node)}", "bold")
        say(indented(change))
    if fix.safe:
        say(f"Left alone: {counted(fix.safe, 'site')} whose indices are in range.")
    for node, why in fix.left:
        say(f"NOT FIXED  {quoted(node)}: {why}.", "bold red")
    say(f"Wrote {output}{'' if fix.mended else ', which is the same as the original'}.", "bold")
    for line in fix.checks:
        say(indented(one_line(line)))
    if fix.doubts:
        say("It is not known to be right:", "bold red")
    for line in fix.doubts:
        say(indented(one_line(line)))
