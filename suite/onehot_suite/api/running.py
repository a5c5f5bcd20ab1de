"""`run` and `check`, and the one way in which cases are run for a caller."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

from onehot_suite.api.choosing import (
    Cases,
    PathLike,
    Target,
    Targets,
    check_timeout,
    choose_cases,
    choose_targets,
)
from onehot_suite.api.monitor import SILENT, Monitor
from onehot_suite.api.results import RunResults
from onehot_suite.engine.alone import try_alone
from onehot_suite.engine.callables import cannot_send
from onehot_suite.engine.corpus import AnyCase, Corpus
from onehot_suite.engine.grouping import group_failures
from onehot_suite.engine.run import run_each
from onehot_suite.engine.target_run import DEFAULT_TIMEOUT, Options, TargetRun
from onehot_suite.engine.targets import ChosenTarget, Device
from onehot_suite.errors import InputError
from onehot_suite.spec.loading.selection import HUGE
from onehot_suite.stored.files import claim_folder, folder_for
from onehot_suite.stored.results import Results
from onehot_suite.text import counted
from onehot_targets.interface import Arrays


def run(
    targets: Targets | None = None,
    cases: Cases | None = None,
    *,
    select: str | None = None,
    contract: PathLike | None = None,
    arrays: Arrays = "numpy",
    out: PathLike | None = None,
    deviations: bool = True,
    strict: bool = False,
    full: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    device: Device = "cpu",
    python: PathLike | None = None,
    monitor: Monitor = SILENT,
) -> RunResults:
    """Run cases on targets, and judge each target by its contract.

    Args:
        targets: Names, as on the command line, and callables. By default, all that are installed.
        cases: Files, folders and dicts of a case's fields. By default, the shipped cases.
        select: Picks cases by id and tag, as pytest's `-k` does.
        contract: A name or a file. It judges each target whose name has no `@CONTRACT`.
        arrays: Whose tensors your own functions get.
        out: A folder for results.json and the report. By default nothing is written.
        deviations: Whether a known failure is excused.
        strict: Whether a known failure that no longer shows fails the run.
        full: Whether a slow target takes all the shipped cases, and not just the core.
        timeout: The seconds allowed for one call.
        device: Where torch and JAX run.
        python: Another Python, or its environment, that runs every target.
        monitor: Is told of progress. By default nothing is printed.

    Raises:
        InputError: An argument or a file is wrong. What a target does is a verdict instead.
    """
    check_timeout(timeout)
    chosen = choose_cases(cases, select, monitor.notify)
    found = choose_targets(
        targets, monitor.notify, contract=contract, arrays=arrays, device=device, python=python
    )
    if not select and (huge := len(chosen.corpus.cases) - len(chosen.cases)):
        monitor.left_out(f"{counted(huge, 'case')} of several GiB", HUGE)
    options = Options(chosen.corpus.deviations, excuse=deviations, timeout=timeout, strict=strict)
    plan = {target: chosen.for_targets(target, full=full) for target in found}
    return execute(chosen.corpus, chosen.cases, plan, options, monitor, out)


def check(
    target: Target,
    cases: Cases | None = None,
    *,
    select: str | None = None,
    contract: PathLike | None = None,
    arrays: Arrays = "numpy",
    out: PathLike | None = None,
    deviations: bool = True,
    strict: bool = False,
    full: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    device: Device = "cpu",
    python: PathLike | None = None,
) -> RunResults:
    """Assert that a target keeps its contract. The arguments are those of `run`.

    Raises:
        AssertionError: With the failures in groups, unless the results are `ok`.
        InputError: An argument or a file is wrong.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line.
    if target is None:
        raise InputError("target: expected a name or a function, got None")
    results = run(
        target,
        cases,
        select=select,
        contract=contract,
        arrays=arrays,
        out=out,
        deviations=deviations,
        strict=strict,
        full=full,
        timeout=timeout,
        device=device,
        python=python,
    )
    if not results.ok:
        raise AssertionError(results.explain())
    return results


def execute(
    corpus: Corpus,
    cases: Sequence[AnyCase],
    plan: Mapping[ChosenTarget, Sequence[AnyCase]],
    options: Options,
    monitor: Monitor = SILENT,
    out: PathLike | None = None,
) -> RunResults:
    """`plan` has those of the cases that each target takes."""
    runs = [TargetRun(target, its, options) for target, its in plan.items()]
    for each in runs:
        each.record.not_run = len(cases)
        each.record.rerun_with = _rerun_with(each.target, corpus, options)
        each.record.from_python = bool(each.target.entry.pickled) or None in corpus.files.values()
    claim = nullcontext() if out is None else claim_folder(Path(out))
    with claim, monitor.watching(options.cancel) as progress:
        results = run_each(corpus, cases, runs, options, progress)
        for each in runs:
            if each.target.entry.pickled and each.record.start_error and not each.target.loaded:
                raise cannot_send(each.target.name, each.record.start_error)
        group_failures(results, cases, list(plan))
        try_alone(results, cases, list(plan), options)
        folder = None if out is None else _write(results, Path(out))
    return RunResults(results, folder)


def _write(results: Results, out: Path) -> Path:
    from onehot_suite.report import reading, writing  # They bring pandas and matplotlib.

    folder = folder_for(out, complete=results.complete)
    results.save(folder / "results.json")
    writing.write_report(reading.Runs.of([results]), folder)
    return folder


def _rerun_with(target: ChosenTarget, corpus: Corpus, options: Options) -> list[str]:
    flags = {
        "--no-deviations": not options.excuse,
        f"--timeout={options.timeout:g}": options.timeout != DEFAULT_TIMEOUT,
        f"--device={target.device}": target.device != "cpu",
        f"--arrays={target.arrays}": target.arrays != "numpy",
        f"--python={target.environment.python}": target.environment.origin == "user",
    }
    files = sorted(map(str, corpus.deviation_files))
    return files + [flag for flag, given in flags.items() if given]
