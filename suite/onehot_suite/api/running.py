"""`run` and `check`, and the one way in which cases are run for a caller."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

from onehot_suite.api.choosing import (
    Cases,
    PathLike,
    Target,
    Targets,
    check_arguments,
    choose_cases,
    choose_targets,
)
from onehot_suite.api.monitor import SILENT, Monitor
from onehot_suite.api.results import RunResults
from onehot_suite.engine import run as engine
from onehot_suite.engine.alone import try_alone
from onehot_suite.engine.callables import cannot_send
from onehot_suite.engine.corpus import AnyCase, Corpus
from onehot_suite.engine.grouping import group_failures
from onehot_suite.engine.target_run import DEFAULT_TIMEOUT, Options
from onehot_suite.engine.targets import ChosenTarget, Device
from onehot_suite.errors import InputError, argument
from onehot_suite.explore.sweep_failures import shrink_failures
from onehot_suite.spec.loading.selection import HUGE, matching, no_match
from onehot_suite.stored.files import claim_folder, folder_for, write_text
from onehot_suite.stored.results import Results
from onehot_suite.text import counted
from onehot_targets.interface import Arrays
from onehot_targets.operands import Operation


def run(
    targets: Targets | None = None,
    cases: Cases | None = None,
    *,
    select: str | None = None,
    operation: Operation | None = None,
    contract: PathLike | None = None,
    arrays: Arrays = "numpy",
    out: PathLike | None = None,
    deviations: bool = True,
    strict: bool = False,
    full: bool = False,
    seed: int = 0,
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
        operation: Picks the cases of one operation, which your own functions then compute.
        contract: A name or a file. It judges each target whose name has no `@CONTRACT`.
        arrays: Whose tensors your own functions get.
        out: A folder for results.json and the report. By default nothing is written.
        deviations: Whether a known failure is excused.
        strict: Whether a known failure that no longer shows fails the run.
        full: Whether a slow target takes all the shipped cases, and not just the core, and
            whether a framework takes the sweep.
        seed: That of the sweep.
        timeout: The seconds allowed for one call.
        device: Where torch and JAX run.
        python: Another Python, or its environment, that runs every target.
        monitor: Is told of progress. By default nothing is printed.

    Raises:
        InputError: An argument or a file is wrong. What a target does is a verdict instead.
    """
    check_arguments(locals())
    chosen = choose_cases(cases, select, monitor.notify, operation, with_sweep=True)
    found = choose_targets(
        targets, monitor.notify, contract=contract, arrays=arrays, device=device, python=python
    )
    if not select and (huge := len(chosen.corpus.cases) - len(chosen.cases)):
        way = f"Add {argument('select', HUGE)} to run them."
        monitor.notify(f"Not run: {counted(huge, 'case')} of several GiB. {way}")
    options = Options(chosen.corpus.deviations, excuse=deviations, timeout=timeout, strict=strict)
    plan = {target: chosen.for_targets(target, full=full) for target in found}
    for target, its in plan.items():
        generated = chosen.sweep_for(target, seed, select, full=full)
        its += matching(generated, select.strip()) if select and select.strip() else generated
    if not (every := {case.id: case for its in (chosen.cases, *plan.values()) for case in its}):
        raise no_match(str(select))
    return execute(chosen.corpus, list(every.values()), plan, options, monitor, out, seed)


def check(
    target: Target,
    cases: Cases | None = None,
    *,
    select: str | None = None,
    operation: Operation | None = None,
    contract: PathLike | None = None,
    arrays: Arrays = "numpy",
    out: PathLike | None = None,
    deviations: bool = True,
    strict: bool = False,
    full: bool = False,
    seed: int = 0,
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
        operation=operation,
        contract=contract,
        arrays=arrays,
        out=out,
        deviations=deviations,
        strict=strict,
        full=full,
        seed=seed,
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
    seed: int = 0,
) -> RunResults:
    """`plan` has those of the cases that each target takes."""
    for target, its in plan.items() if options.needs_a_pass else ():
        target.check_has_rules(target.operation_among(its))
    claim, targets = nullcontext() if out is None else claim_folder(Path(out)), list(plan)
    with claim, monitor.watching(options.cancel) as progress:
        results = engine.run(corpus, cases, targets, options, progress, plan)
        for target in targets:
            record = results.targets[target.name]
            if target.entry.pickled and record.start_error and not target.loaded:
                raise cannot_send(target.name, record.start_error)
            record.rerun_with = _rerun_with(target, corpus, options, seed)
            record.from_python = bool(target.entry.pickled) or None in corpus.files.values()
        group_failures(results, cases, targets)
        try_alone(results, cases, targets, options)
        shrink_failures(results, plan, options)
        folder = None if out is None else _write(results, Path(out))
    return RunResults(results, folder)


def _write(results: Results, out: Path) -> Path:
    from onehot_suite.api.reporting import report  # It brings pandas and matplotlib.

    folder = folder_for(out, complete=results.complete)
    for failure in results.shrunk:
        write_text(path := folder / f"{failure.name}.yaml", failure.text)
        failure.file = str(path)
    results.save(folder / "results.json")
    report([results], folder)
    return folder


def _rerun_with(target: ChosenTarget, corpus: Corpus, options: Options, seed: int) -> list[str]:
    flags = {
        "--no-deviations": not options.excuse,
        f"--timeout={options.timeout:g}": options.timeout != DEFAULT_TIMEOUT,
        f"--seed={seed}": seed != 0,
        f"--device={target.device}": target.device != "cpu",
        f"--arrays={target.arrays}": target.arrays != "numpy",
        f"--python={target.environment.python}": target.environment.origin == "user",
    }
    files = sorted(map(str, corpus.deviation_files))
    return files + [flag for flag, given in flags.items() if given]
