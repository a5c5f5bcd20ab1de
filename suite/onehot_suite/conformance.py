"""The cases as pytest tests: `pytest --pyargs onehot_suite.conformance --onehot-target jax`.

A test fails just where `onehot-suite run` would. Of the rest, a known failure is an xfail, and
what is not a pass is a skip. The selected cases run together before the first test reports, since
a crash may be blamed on an earlier call.
"""

import warnings
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import pytest

from onehot_suite.api.choosing import choose_cases, choose_targets
from onehot_suite.api.running import execute
from onehot_suite.engine.corpus import AnyCase, Corpus
from onehot_suite.engine.target_run import Options
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.errors import InputError, in_flags
from onehot_suite.report.explaining import explain_result, explain_shrunk, how_to_accept
from onehot_suite.spec.case import SWEEP
from onehot_suite.spec.loading.selection import offered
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
    reporter = config.pluginmanager.get_plugin("terminalreporter")

    def notify(line: str) -> None:
        if reporter:
            reporter.write_line(line)

    try:
        with in_flags("--onehot-"):
            files, operation = map(config.getoption, ("onehot_cases", "onehot_operation"))
            chosen = choose_cases(files or None, None, notify, operation, with_sweep=True)
            targets = choose_targets(
                config.getoption("onehot_target") or None,
                notify,
                arrays=config.getoption("onehot_arrays"),
                python=config.getoption("onehot_python"),
            )
            for target in targets:
                target.check_has_rules(target.operation_among(chosen.cases))
    except InputError as error:
        raise pytest.Collector.CollectError(str(error)) from None
    corpus = config.stash[_CORPUS] = chosen.corpus
    if expression := config.getoption("keyword"):  # pytest itself then selects.
        chosen = replace(chosen, cases=offered(corpus.cases, expression, corpus.files), named=True)
    # pytest's -k also matches the target's name, so all that counts here is whether it asks.
    seed, keywords = config.getoption("onehot_seed"), SWEEP if SWEEP in expression else None
    pairs = [
        pytest.param(target, case, id=f"{target.name}-{case.id}")
        for target in targets
        for case in (*chosen.for_targets(target), *chosen.sweep_for(target, seed, keywords))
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
    every = {case.id: case for cases in selected.values() for case in cases}
    seed = config.getoption("onehot_seed")
    results = execute(corpus, list(every.values()), selected, options, seed=seed).data

    taken = {target.name: [case.id for case in cases] for target, cases in selected.items()}
    by_test: dict[tuple[str, str], list[Problem]] = defaultdict(list)
    for problem in problems(results):
        cases = taken[problem.target]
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
        its = (each for each in results.shrunk if each.target == target.name)
        lines += [explain_shrunk(each, results) for each in its if case.id in each.cases]
        advice = how_to_accept([result] if result else [])
        pytest.fail("\n".join([*lines, advice]).strip(), pytrace=False)
    if result is None:
        reason = results.targets[target.name].no_memory.get(case.id, "the sweep was stopped")
        pytest.skip(f"not run: {reason}")
    if result.label == "known":
        pytest.xfail(f"{result.deviation}: {result.detail}")
    if result.verdict != "pass":
        pytest.skip(f"{result.verdict}: {result.detail}")
    if result.expect_under:
        note = f"expect did not apply, as it is written under the contract {result.expect_under}"
        warnings.warn(note, stacklevel=1)
