"""The cases as pytest tests: `pytest --pyargs onehot_suite.conformance --onehot-target jax`.

A test fails just where `onehot-suite run` would. Of the rest, a known failure is an xfail, and
what is not a pass is a skip. The selected cases run together before the first test reports, since
a crash may be blamed on an earlier call.
"""

import warnings
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from onehot_suite.errors import InputError
from onehot_suite.loading.corpus import AnyCase, Corpus, load_cases
from onehot_suite.loading.selection import offered, select
from onehot_suite.report.explaining import explain_result, how_to_accept
from onehot_suite.runner.resolving import resolve
from onehot_suite.runner.run import run_each
from onehot_suite.runner.target_run import CORE, Options, TargetRun
from onehot_suite.runner.targets import ChosenTarget
from onehot_suite.stored.problems import Problem, problems
from onehot_suite.stored.results import Result, Results

_CORPUS = pytest.StashKey[Corpus]()


@dataclass(frozen=True)
class Finished:
    """Both mappings are by target and case."""

    results: Results
    cells: dict[tuple[str, str], Result]
    problems: dict[tuple[str, str], list[Problem]]


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    config = metafunc.config
    files, expression = config.getoption("onehot_cases"), config.getoption("keyword")
    python, reporter = (
        config.getoption("onehot_python"),
        config.pluginmanager.get_plugin("terminalreporter"),
    )

    def notify(line: str) -> None:
        if reporter:
            reporter.write_line(line)

    try:
        paths = [Path(file) for file in files]
        corpus = config.stash[_CORPUS] = load_cases(paths)
        select(corpus.cases, None, corpus.files, files=paths)  # With none, pytest would skip.
        targets = resolve(config.getoption("onehot_target"), python=python, notify=notify)
    except InputError as error:
        raise pytest.Collector.CollectError(str(error)) from None
    for note in corpus.notes:
        notify(note)
    pairs = [
        pytest.param(target, case, id=f"{target.name}-{case.id}")
        for target in targets
        for case in offered(corpus.cases, expression, corpus.files)
        if corpus.files or expression or not target.entry.slow or CORE in case.tags
    ]
    metafunc.parametrize(("target", "case"), pairs)


@pytest.fixture(scope="module")
def finished(request: pytest.FixtureRequest) -> Finished:
    config, corpus = request.config, request.config.stash[_CORPUS]
    selected: dict[ChosenTarget, list[AnyCase]] = defaultdict(list)
    for item in request.session.items:
        if isinstance(item, pytest.Function) and item.function is test_case:
            parameters: dict[str, Any] = item.callspec.params
            selected[parameters["target"]].append(parameters["case"])
    options = Options(
        corpus.deviations,
        excuse=not config.getoption("onehot_no_deviations"),
        strict=config.getoption("onehot_strict"),
    )
    runs = {target.name: TargetRun(target, cases, options) for target, cases in selected.items()}
    every = {case.id: case for cases in selected.values() for case in cases}
    results = run_each(corpus, list(every.values()), list(runs.values()), options)
    if not results.complete:
        raise KeyboardInterrupt

    by_test: dict[tuple[str, str], list[Problem]] = defaultdict(list)
    for problem in problems(results):
        cases = [case.id for case in runs[problem.target].cases]
        # What belongs to no one case falls on the target's last test, or on all if none ran.
        for case in cases if problem.kind == "not started" else [problem.case or cases[-1]]:
            by_test[problem.target, case].append(problem)
    return Finished(results, {(r.target, r.case): r for r in results.results}, by_test)


def test_case(target: ChosenTarget, case: AnyCase, finished: Finished) -> None:
    results, result = finished.results, finished.cells.get((target.name, case.id))
    lines = [
        f"{result.verdict}: {explain_result(result, results)}"
        if result and problem.kind in ("failure", "suite fault")
        else f"{problem.kind}: {problem.text}"
        for problem in finished.problems[target.name, case.id]
    ]
    if lines:
        advice = how_to_accept([result] if result else [])
        pytest.fail("\n".join([*lines, advice]).strip(), pytrace=False)
    if result is None:
        pytest.skip(f"not run: {results.targets[target.name].no_memory[case.id]}")
    if result.label == "known":
        pytest.xfail(f"{result.deviation}: {result.detail}")
    if result.verdict != "pass":
        pytest.skip(f"{result.verdict}: {result.detail}")
    if result.expect_under:
        note = f"expect did not apply, as it is written under the contract {result.expect_under}"
        warnings.warn(note, stacklevel=1)
