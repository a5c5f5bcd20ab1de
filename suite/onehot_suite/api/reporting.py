"""Writes the report of some result files, with what only the shipped files can add to it."""

from collections.abc import Sequence
from pathlib import Path

from onehot_suite.engine.corpus import load_cases
from onehot_suite.report.reading import Runs
from onehot_suite.report.writing import write_report
from onehot_suite.repro.bug_scripts import bug_scripts
from onehot_suite.stored.history import History
from onehot_suite.stored.results import Results
from onehot_suite.stored.timings import Timings


def report(files: Sequence[Results | Timings | History], folder: Path) -> Path:
    """Gives the path of the page. It needs none of the frameworks."""
    runs = Runs.of(files)
    ran = runs.results.cases
    shipped = [] if all(case.own for case in ran.values()) else load_cases([]).cases
    left_out = [case for case in shipped if case.id not in ran]
    return write_report(runs, folder, bug_scripts(runs.results, shipped), left_out)
