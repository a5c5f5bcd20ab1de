"""`onehot-suite fix`."""

from argparse import Namespace
from pathlib import Path

from onehot_suite.api import models
from onehot_suite.cli import summary
from onehot_suite.cli.arguments import keywords
from onehot_suite.cli.progress import Terminal
from onehot_suite.cli.terminal import say
from onehot_suite.errors import Status
from onehot_suite.models.fixing.outcome import Fix
from onehot_suite.text import counted, indented, one_line, quoted


def main(arguments: Namespace) -> Status:
    fix = models.fix(**keywords(arguments), monitor=Terminal())
    summary.say_target_faults(fix.targets)
    for line in fix.unjudged:
        say(one_line(line), "bold red")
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
        say("The new model may still be wrong:", "bold red")
    for line in fix.doubts:
        say(indented(one_line(line)))
