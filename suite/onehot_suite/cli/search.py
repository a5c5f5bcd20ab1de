"""`onehot-suite search`."""

import itertools
import math
import tempfile
from argparse import Namespace
from pathlib import Path

from hypothesis.configuration import set_hypothesis_home_dir

from onehot_suite.cli.choosing import chosen_targets
from onehot_suite.cli.terminal import indented, say
from onehot_suite.errors import Status
from onehot_suite.faults.drawing import as_case, stream
from onehot_suite.faults.finding_files import file_stems, write_finding
from onehot_suite.faults.search import Search
from onehot_suite.loading.corpus import load, with_shipped_deviations
from onehot_suite.runner.targets import ChosenTarget
from onehot_suite.runner.worker import CouldNotStart
from onehot_suite.schema.describing import describe_call
from onehot_suite.stored.files import claim_folder
from onehot_suite.text import counted

_DEFAULT_SECONDS = 60
_FEWEST_CALLS = 5


def main(arguments: Namespace) -> Status:
    deviations = with_shipped_deviations(load(arguments.deviations)).deviations
    targets = chosen_targets(arguments)
    seconds = arguments.seconds or (math.inf if arguments.examples else _DEFAULT_SECONDS)
    worst = Status.OK
    with claim_folder(arguments.out), tempfile.TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)
        for target in targets:
            search = Search(
                target, [] if arguments.no_deviations else deviations, arguments.timeout
            )
            stem = arguments.out / file_stems(targets)[target.name]
            calls = itertools.islice(stream(arguments.seed), arguments.examples)
            try:
                search.run(calls, seconds / len(targets))
            except CouldNotStart as error:
                say(f"ERROR  {target.name} could not start", "bold red", stderr=True)
                say(indented(str(error)), stderr=True)
                worst = Status.COULD_NOT_START
                continue
            except KeyboardInterrupt:
                _report(search, target, stem)
                raise
            worst = max(worst, _report(search, target, stem))
    return worst


def _report(search: Search, target: ChosenTarget, stem: Path) -> Status:
    for number, finding in enumerate(search.findings, 1):
        path = write_finding(finding, target, stem.with_name(f"{stem.name}-{number}"))
        lines = (
            describe_call(as_case(finding.fields)),
            finding.result.detail,
            f"case:   {path}",
            f"script: {path.with_suffix('.py')}",
        )
        say(f"FOUND  {target.name}  {finding.result.symptom}", "bold red")
        say(indented("\n".join(lines)) + "\n")
    incidents = search.incidents
    if not search.findings and (search.made < _FEWEST_CALLS or not search.right_values):
        tested = (
            f"it took {counted(search.made, 'call')}, and gave {search.right_values} right values"
        )
        needed = f"a search needs {_FEWEST_CALLS} calls and a right value to mean anything"
        incidents = [*incidents, f"{tested}: {needed}"]
    for incident in incidents:
        say(f"ERROR  {target.name}, outside any one call", "bold red")
        say(indented(incident) + "\n")
    found = counted(len(search.findings), "finding")
    declined = f", of which it declined {search.declined} that its contract covers"
    examples = counted(search.examples, "example") + declined * bool(search.declined)
    say(f"{target.name}: {found} in {examples}")
    return Status.UNEXPECTED if search.findings or incidents else Status.OK
