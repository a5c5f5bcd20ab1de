"""Fills in what the files of earlier releases lack, so that no other module needs to know."""

from onehot_suite.stored.results import FailureGroup, Results, TargetRecord
from onehot_suite.stored.timings import Timings


def migrate(file: Results | Timings) -> None:
    """It leaves a file of this release as it is."""
    if isinstance(file, Results):
        _migrate_results(file)
    elif not file.in_turns:  # Each process counts as one long turn.
        for timing in file.timings:
            for number, process in enumerate(timing.processes):
                process.turns, process.series = [process.median], number
    for target in file.targets.values():
        if target.device.startswith("pthread"):  # PoCL's name for a CPU, stored without its kind.
            target.device = f"cpu: {target.device}"
        for name in ("numpy", "python"):  # Every target ran in the suite's own environment.
            if name in file.environment:
                target.packages.setdefault(name, str(file.environment[name]))


def _migrate_results(file: Results) -> None:
    for case in file.cases.values():
        case.own = case.own or case.file is not None
    grouped = {(group.target, case) for group in file.groups for case in group.cases}
    for result in file.results:
        file.targets.setdefault(result.target, TargetRecord(version="unknown", contract="unknown"))
        if result.unexpected and (result.target, result.case) not in grouped:
            file.groups.append(FailureGroup(target=result.target, cases=[result.case]))
