"""Finds the groups whose first case fails only among other calls, as with a faulty cache."""

from collections.abc import Sequence

from onehot_suite.engine.corpus import AnyCase
from onehot_suite.engine.target_run import Options, TargetRun
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.stored.results import Results

_MAX_GROUPS = 6


def try_alone(
    results: Results, cases: Sequence[AnyCase], targets: Sequence[ChosenTarget], options: Options
) -> None:
    """Only for kernels, as a framework takes seconds to start."""
    by_id = {case.id: case for case in cases}
    cells = {(result.target, result.case): result for result in results.results}
    for target in (target for target in targets if target.entry.light):
        groups = [group for group in results.groups if group.target == target.name]
        for group in groups[:_MAX_GROUPS]:
            first = cells[target.name, group.cases[0]]
            if first.outcome and first.verdict != "timeout" and not first.flaky and len(cases) > 1:
                run = TargetRun(target, [by_id[first.case]], options)
                run.execute()
                group.passes_alone = any(not result.unexpected for result in run.results)
