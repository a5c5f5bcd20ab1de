"""Runs cases on targets side by side, and gathers the results."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from onehot_suite import machine
from onehot_suite.engine.case_record import describe_case
from onehot_suite.engine.corpus import AnyCase, Corpus
from onehot_suite.engine.environments.interpreter import OWN
from onehot_suite.engine.registry import not_installed
from onehot_suite.engine.target_run import Options, TargetRun
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.stored.results import CauseRecord, DeviationRecord, Results
from onehot_targets.cores import usable_cores

Progress = Callable[[str, int], Callable[[], object]]
"""Is told a target's name and number of cases, and returns what to call after each case."""


def run(
    corpus: Corpus,
    cases: Sequence[AnyCase],
    targets: Sequence[ChosenTarget],
    options: Options,
    progress: Progress = lambda name, total: lambda: None,
    plan: Mapping[ChosenTarget, Sequence[AnyCase]] | None = None,
) -> Results:
    """After Ctrl-C this returns what was finished, marked incomplete.

    `plan` has those of the cases that each target takes. By default it takes them all.
    """
    runs = [TargetRun(target, plan[target] if plan else cases, options) for target in targets]
    with ThreadPoolExecutor(len(usable_cores())) as pool:
        try:
            futures = [
                pool.submit(lambda r: r.execute(progress(r.target.name, len(r.cases))), each)
                for each in (runs if options.in_order else sorted(runs, key=_slowest_first))
            ]
            for future in futures:
                future.result()
        except BaseException as stop:
            options.cancel.set()
            pool.shutdown(cancel_futures=True)
            if not isinstance(stop, KeyboardInterrupt):
                raise
    return gather(corpus, cases, runs, options)


def gather(
    corpus: Corpus, cases: Sequence[AnyCase], runs: Sequence[TargetRun], options: Options
) -> Results:
    written = sum(not case.is_generated for case in cases)
    for each in runs:
        generated = sum(case.is_generated for case in each.cases)
        each.record.not_run = written + generated - len(each.results)
    results = [result for each in runs for result in each.results]
    cited = {name for result in results for name in (result.deviation, *result.stale)}
    deviations = [deviation for deviation in options.deviations if deviation.id in cited]
    causes = [cause for cause in corpus.causes if cause.id in {d.cause for d in deviations}]
    return Results(
        format=1,
        complete=not options.cancel.is_set(),
        environment=machine.describe(),
        targets={each.target.name: each.record for each in runs},
        results=results,
        cases={case.id: describe_case(case, corpus.files.get(case.id)) for case in cases},
        deviations={
            d.id: DeviationRecord(
                effect=d.effect,
                **d.model_dump(include=DeviationRecord.model_fields.keys() - {"effect"}),
            )
            for d in deviations
        },
        causes={cause.id: CauseRecord(**cause.model_dump(exclude={"id"})) for cause in causes},
        not_installed=not_installed_beside([each.target for each in runs]),
    )


def not_installed_beside(targets: Sequence[ChosenTarget]) -> dict[str, str]:
    """What is missing where the user said to run, less what was installed to be run."""
    chosen = next((t.environment for t in targets if t.environment.origin == "user"), OWN)
    supplied = {target.entry.name for target in targets if target.environment.origin == "release"}
    return {name: how for name, how in not_installed(chosen).items() if name not in supplied}


def _slowest_first(each: TargetRun) -> tuple[bool, bool, int]:
    """So that no core is left idle at the end. One that needs more modules tends to take longer."""
    entry = each.target.entry
    return not entry.slow, entry.light, -len(entry.modules)
