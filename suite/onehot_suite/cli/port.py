"""`onehot-suite port`."""

from argparse import Namespace

from onehot_suite.api.porting import PortResults, port
from onehot_suite.cli import summary
from onehot_suite.cli.arguments import keywords
from onehot_suite.cli.progress import Terminal
from onehot_suite.cli.terminal import say
from onehot_suite.errors import Status
from onehot_suite.report.result_pairs import Change
from onehot_suite.text import indented

_EXAMPLES, _OWN_EXAMPLES = 3, 20


def main(arguments: Namespace) -> Status:
    found = port(**keywords(arguments), monitor=Terminal())
    summary.say_target_faults(found.data.targets)
    if found.status in (Status.INTERRUPTED, Status.COULD_NOT_START):
        return found.status
    summary.say_no_memory(found.data)
    if found.compared:
        _say_changes(found)
    if found.data.groups and not found.changes:  # Both may go wrong in the same way.
        say()
        summary.say_failures(found.data)
    summary.say_own_cases(found.data)
    return found.status


def _say_changes(found: PortResults) -> None:
    say(found.headline)
    for group in found.changes:
        _say_group(group, found)
    if found.notes:
        say("\nNot counted above:")
        say(indented("\n".join(found.notes)))
    for workaround in found.workarounds:
        say(f"\n{workaround.aim}\n{indented(workaround.code)}")


def _say_group(group: list[Change], found: PortResults) -> None:
    first, cases = group[0], found.data.cases
    label, style = ("SILENT", "bold red") if first.silent else ("LOUD", "bold")
    say(f"\n{label:<6}  {first.heading}", style)
    shown = group[: _OWN_EXAMPLES if cases[first.case].own else _EXAMPLES]
    for change in shown:
        say(indented(f"{change.sentence} ({found.source} gave {change.before})"))
        say(indented(f"  {change.case}: {cases[change.case].call}"), "dim")
    if len(group) > len(shown):
        say(indented(f"and {len(group) - len(shown)} more"))
