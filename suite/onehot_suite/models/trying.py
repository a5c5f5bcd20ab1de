"""Tries the sites of a model on real runtimes."""

import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from onehot_suite.engine.corpus import Corpus, with_shipped_deviations
from onehot_suite.engine.model_runs import DidNotRun, ModelRunner, on_each
from onehot_suite.engine.run import Progress, run
from onehot_suite.engine.target_run import Options
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.arithmetic import Step
from onehot_suite.models.findings import Finding, cases_of
from onehot_suite.models.graph import Length, Model, Tensor
from onehot_suite.models.narrowing import PROBE, SMALL, Fitter, Ways, narrows
from onehot_suite.spec.contract import Contract
from onehot_suite.stored.results import Result, Results

T = TypeVar("T")
Gather = Callable[[ModelRunner], None]


@dataclass(frozen=True)
class Runtimes:
    """Those that were asked, and how to run them."""

    targets: Sequence[ChosenTarget]
    timeout: float
    progress: Progress
    cancel: threading.Event

    def each(self, work: Callable[[ModelRunner], T]) -> dict[str, T]:
        return on_each(self.targets, self.timeout, self.cancel, work)


def try_on(
    runtimes: Runtimes,
    findings: Sequence[Finding],
    model: Model,
    facts: TensorFacts,
    source: Contract,
    held: Mapping[Tensor, Ranges],
    gather: Gather = lambda runner: None,
) -> Results:
    """Holds each runtime to the source's contract, and fills in the findings.

    `held` is what the inputs are assumed to hold, or must hold for other reasons.
    """
    if findings and model.format == "onnx":
        ways = Ways(model, facts)
        for finding in (each for each in findings if each.site.is_checked):
            finding.way = ways.to(finding.site)
    results = _run_cases(runtimes, findings, source)
    failed = {name for name, target in results.targets.items() if target.start_error}
    started = replace(runtimes, targets=[t for t in runtimes.targets if t.name not in failed])
    try:
        if results.complete:
            _measure_steps(started, findings)
            _fit(findings, model, held)
            _try_the_model(started, findings, model, gather)
    except KeyboardInterrupt:
        results.complete = False
    for finding in findings:
        if not runtimes.targets:
            finding.doubt("It was not tried, as no installed runtime reads this format.")
        if not (runtimes.targets and results.complete) or failed:
            finding.is_doubtful = finding.is_untried = True
    return results


def unjudged(results: Results) -> list[str]:
    faults = (each for each in results.results if each.symptom == "suite-error")
    return list(dict.fromkeys(f"On {each.target}, {each.detail}" for each in faults))


def _run_cases(runtimes: Runtimes, findings: Sequence[Finding], source: Contract) -> Results:
    cases, corpus = cases_of(findings), with_shipped_deviations(Corpus())
    held = [replace(t, contract=source.taking(t.contract.signature)) for t in runtimes.targets]
    options = Options(
        corpus.deviations,
        excuse=False,
        timeout=runtimes.timeout,
        needs_a_pass=False,
        in_order=True,
        cancel=runtimes.cancel,
    )
    results = run(corpus, cases, held if findings else [], options, runtimes.progress)
    by_case: dict[str, dict[str, Result]] = {case.id: {} for case in cases}
    for result in results.results:
        if result.symptom != "suite-error":
            by_case[result.case][result.target] = result
    for finding in findings:
        finding.judge(by_case, list(results.targets))
        for name, target in results.targets.items():
            if target.incidents:
                finding.doubt(f"On {name}, {target.incidents[0]}.", is_untried=True)
            if finding.way.has_64_bits and not (target.start_error or target.not_run):
                finding.judge_high_bits(name, narrows(by_case[PROBE.id].get(name)))
    return results


def _measure_steps(runtimes: Runtimes, findings: Sequence[Finding]) -> None:
    findings = [each for each in findings if each.way.values]
    if not (steps := dict.fromkeys(step for each in findings for step in each.way.steps)):
        return

    def work(runner: ModelRunner) -> dict[Step, Ranges | None]:
        exact = {}
        for step, path in paths.items():
            with suppress(DidNotRun):
                exact[step] = step.exact_on(runner, path)
        return exact

    with tempfile.TemporaryDirectory() as folder:
        paths = {step: step.write(Path(folder, f"{at}.onnx")) for at, step in enumerate(steps)}
        measured = runtimes.each(work)
    for name, exact in measured.items():
        for finding in (each for each in findings if name not in each.record.fails_on):
            for step, node in finding.way.steps.items():
                if (ranges := exact.get(step)) is not None:
                    finding.judge_step(name, node, ranges)
                elif step not in exact and finding.way.beyond(SMALL):
                    why = f"It is not known whether {name} computes {step.operator} exactly."
                    finding.doubt(why, is_untried=True)


def _fit(findings: Sequence[Finding], model: Model, held: Mapping[Tensor, Ranges]) -> None:
    inputs: dict[Finding, list[Tensor]] = {}
    for finding in (each for each in findings if each.wide):
        given = [x.tensor for x in finding.way.values if x.is_known and not x.tensor.producer]
        given += [x for x in finding.inputs if not isinstance(x, Length)]
        given += [n for x in finding.wide for n in x.lengths]
        inputs[finding] = [x for x in given if x.dtype and model.named(x.name)]
    fitter = Fitter(model, held, {x for each in inputs.values() for x in each})
    for finding, given in inputs.items():
        finding.fit = fitter.fit(finding.site, finding.limit, given)
        finding.record.inexact_on = finding.narrowing
        finding.record.notes += finding.narrowing.values()


def _try_the_model(
    runtimes: Runtimes, findings: Sequence[Finding], model: Model, gather: Gather
) -> None:
    """For what no case shows: a type, or nodes round a site, that a runtime lacks."""
    unlike = [each for each in findings if each.site.is_checked and not _is_like_its_cases(each)]

    def work(runner: ModelRunner) -> str:
        cause = ""
        try:
            if any(runner.name not in each.record.fails_on for each in unlike):
                runner.run(model.path, None, model.size)
        except DidNotRun as failure:
            cause = str(failure)
        gather(runner)  # Here, so that the model is loaded once.
        return cause

    for name, failure in runtimes.each(work).items():
        for finding in unlike:
            if failure and name not in finding.record.fails_on:
                why = f"{name} cannot load the model, to try it as it is there: {failure}"
                finding.doubt(why, is_untried=True)


def _is_like_its_cases(finding: Finding) -> bool:
    site = finding.site
    if not site.is_one_hot:
        types = {trial.dtype or "float32" for trial in finding.cases}
        return "." not in site.node.operator and bool(site.dtype) and str(site.dtype) in types
    # In the case of a one-hot, all but the indices and the depth of a OneHot is a constant.
    others = [tensor for tensor in site.node.operands if tensor is not site.indices]
    if site.pattern == "OneHot" and not others[0].producer:
        del others[0]
    return bool(finding.cases) and all(tensor.read for tensor in others)
