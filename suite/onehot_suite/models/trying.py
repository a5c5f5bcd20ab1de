"""Tries the sites of a model on real runtimes."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from onehot_suite.engine.corpus import Corpus, with_shipped_deviations
from onehot_suite.engine.model_runs import DidNotRun, ModelRunner, on_each
from onehot_suite.engine.run import Progress, run
from onehot_suite.engine.target_run import Options
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.findings import Finding, cases_of
from onehot_suite.models.graph import Model, Tensor
from onehot_suite.models.narrowing import WideValues, narrows
from onehot_suite.spec.contract import Contract
from onehot_suite.stored.results import Result, Results
from onehot_suite.text import quoted

T = TypeVar("T")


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
) -> Results:
    """Holds each runtime to the source's contract, and fills in the findings."""
    results = _run_cases(runtimes, findings, source)
    failed = {name for name, target in results.targets.items() if target.start_error}
    started = [target for target in runtimes.targets if target.name not in failed]
    try:
        if results.complete:
            _try_the_model(replace(runtimes, targets=started), findings, model, facts)
    except KeyboardInterrupt:
        results.complete = False
    for finding in findings:
        if not runtimes.targets:
            finding.doubt("It was not tried, as no installed runtime reads this format.")
        elif not results.complete or failed:
            finding.is_doubtful = True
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
                finding.doubt(f"On {name}, {target.incidents[0]}.")
    return results


def _try_the_model(
    runtimes: Runtimes, findings: Sequence[Finding], model: Model, facts: TensorFacts
) -> None:
    """For what no case shows: nodes round a site that a runtime lacks, and a loss of high bits."""
    unlike = [each for each in findings if not _is_like_its_cases(each)]
    values = WideValues(model, facts) if findings and model.format == "onnx" else None
    wide = {each: found for each in findings if values and (found := values.reaching(each.site))}

    def work(runner: ModelRunner) -> tuple[str, bool | None]:
        waiting = any(runner.name not in each.record.fails_on for each in unlike)
        try:
            is_narrow = bool(wide) and narrows(runner)
        except DidNotRun:
            is_narrow = None
        try:
            if waiting:
                runner.run(model.path, None, model.size)
        except DidNotRun as failure:
            return str(failure), is_narrow
        return "", is_narrow

    for name, (failure, is_narrow) in (runtimes.each(work) if unlike or wide else {}).items():
        for finding in unlike:
            if failure and name not in finding.record.fails_on:
                finding.doubt(f"{name} cannot load the model, to try it as it is there: {failure}")
        for finding, tensors in wide.items():
            if is_narrow is None:
                finding.doubt(f"It could not be told whether {name} keeps all 64 bits of a value.")
            elif is_narrow:
                _note_narrowing(finding, name, tensors)


def _is_like_its_cases(finding: Finding) -> bool:
    """In a case, all but the indices and the depth of a OneHot is a constant."""
    site = finding.site
    others = [tensor for tensor in site.node.operands if tensor is not site.indices]
    if site.pattern == "OneHot" and not others[0].producer:
        del others[0]
    is_same_operator = site.node.operator != "GatherElements"
    return bool(finding.cases) and is_same_operator and all(tensor.read for tensor in others)


def _note_narrowing(finding: Finding, runtime: str, tensors: Sequence[Tensor]) -> None:
    finding.record.narrowed_on.append(runtime)
    finding.wide_inputs = [tensor for tensor in tensors if not tensor.producer]
    for tensor in tensors:
        node = tensor.producer
        value = f"what {quoted(node.name)} gives" if node else f"input {quoted(tensor.name)}"
        finding.narrowing.append(f"{runtime} cuts {value} to 32 bits, which may change an index.")
        finding.doubt(finding.narrowing[-1])
