"""`onehot-suite compare`."""

from argparse import Namespace
from collections import Counter

from onehot_suite.cli.terminal import say, table
from onehot_suite.errors import InputError, Status
from onehot_suite.report.comparing import F, compare_results, compare_timings, paired
from onehot_suite.report.reading import read
from onehot_suite.stored.results import Results
from onehot_suite.stored.timings import Timings


def main(arguments: Namespace) -> Status:
    old, new = read(arguments.old), read(arguments.new)
    if isinstance(old, Results) and isinstance(new, Results):
        comparison = compare_results(*_pair(old, new, arguments.pair))
    elif isinstance(old, Timings) and isinstance(new, Timings):
        comparison = compare_timings(*_pair(old, new, arguments.pair), arguments.threshold / 100)
    else:
        raise InputError(
            f"{arguments.old} and {arguments.new}: compare two files of results, or two of timings"
        )
    for note in comparison.notes:
        say(note)
    for fault in comparison.faults:
        say(fault, "bold red")
    if not old.targets.keys() & new.targets.keys() and not arguments.pair:
        say("No target is in both. To compare two of different names, add --pair OLD NEW.")
    if comparison.rows:
        table(comparison.headings, comparison.rows)
    counts = [f"{count} {kind}" for kind, count in Counter(r[0] for r in comparison.rows).items()]
    say(", ".join([*counts, f"{comparison.unchanged} unchanged"]) + ".")
    return comparison.status


def _pair(old: F, new: F, pairs: list[list[str]]) -> tuple[F, F]:
    if not pairs:
        return old, new
    labels = [" -> ".join(dict.fromkeys(pair)) for pair in pairs]
    before, after = zip(*pairs, strict=True)
    return paired(old, before, labels), paired(new, after, labels)
