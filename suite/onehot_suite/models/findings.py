"""What is known of each site of a model, and the status that follows from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from onehot_suite.models.analysis.ranges import of_type
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.candidates import AN_ERROR, NO_PROMISE, Candidates, Uses
from onehot_suite.models.graph import Model, Tensor
from onehot_suite.models.site_cases import CannotTry, Trial, trials_of
from onehot_suite.models.sites import Site, find_sites
from onehot_suite.spec.case import Case
from onehot_suite.spec.contract import Contract
from onehot_suite.spec.numbers import to_json
from onehot_suite.spec.verdict import FAILURES
from onehot_suite.stored.results import Result
from onehot_suite.stored.scan import SiteRecord, SiteStatus, TriedIndex
from onehot_suite.text import quoted


@dataclass(eq=False)
class Finding:
    site: Site
    candidates: Candidates
    record: SiteRecord
    cases: dict[Trial, list[Case]] = field(default_factory=dict)
    """For each depth, one of valid indices, and then one for each of the trial's others."""
    wide_inputs: list[Tensor] = field(default_factory=list)
    """Those that reach it, and that a runtime was seen to cut to 32 bits."""
    narrowing: list[str] = field(default_factory=list)
    """Those of its notes that are about a loss of high bits, which no fix can mend."""
    is_doubtful: bool = False

    def doubt(self, why: str) -> None:
        """Whatever else is found, it is neither `safe` nor `agrees`."""
        self.is_doubtful = True
        if why not in self.record.notes:
            self.record.notes.append(why)

    @property
    def status(self) -> SiteStatus:
        if self.is_broken or self.wide_inputs:
            return "differs"
        if self.is_doubtful:
            return "unknown"
        return "safe" if self.site.is_in_range else "agrees" if self.record.tried else "unknown"

    @property
    def is_broken(self) -> bool:
        """Whether a runtime went wrong in one of its cases."""
        return bool(self.record.fails_on) or any(tried.differs_on for tried in self.record.tried)

    def judge(self, by_case: Mapping[str, Mapping[str, Result]], runtimes: Sequence[str]) -> None:
        """`by_case` has the results that say something of a runtime, by that runtime."""
        for trial, cases in self.cases.items():
            valid, *others = (by_case[case.id] for case in cases)
            for name, result in valid.items():
                if not _is_right(result):
                    self.record.fails_on.setdefault(name, _failure(result))
            for index, results in zip(trial.outside, others, strict=True):
                working = [result for name, result in results.items() if name in valid]
                if answers := [each for each in working if _is_right(valid[each.target])]:
                    self._judge_index(index, trial.depth, answers)
        answered = [by_case[case.id] for cases in self.cases.values() for case in cases]
        untried = [name for name in runtimes if any(name not in each for each in answered)]
        if missed := [name for name in untried if name not in self.record.fails_on]:
            self.doubt(f"It could not be tried in full on {', '.join(missed)}.")

    def _judge_index(self, index: float, depth: int, results: Sequence[Result]) -> None:
        promises = self.candidates.promises(index, depth)
        gave = {result.target: _answer(result, promises[0]) for result in results}
        differs_on = [
            result.target
            for result in results
            if not (_is_right(result) or _suits(gave[result.target], promises[1:]))
        ]
        self.record.tried.append(
            TriedIndex(
                index=to_json(index),
                case=results[0].case,
                promised=" or ".join(dict.fromkeys(promises)),
                gave=gave,
                differs_on=differs_on,
                depth=depth if self.record.depth is None else None,
            )
        )
        if len(set(promises)) > 1:
            self.doubt(self.candidates.doubt)
        elif NO_PROMISE in promises and isinstance(index, int):  # A fraction is no label.
            self.is_doubtful = True


def findings_of(model: Model, facts: TensorFacts, source: Contract) -> list[Finding]:
    findings, shared = [], dict[Trial, list[Case]]()
    inputs = {tensor for tensors in model.inputs.values() for tensor in tensors}
    uses = Uses(model)
    for number, site in enumerate(find_sites(model, facts), 1):
        candidates = Candidates.of(site, model, source, uses)
        finding = Finding(site, candidates, _record(site, inputs))
        findings.append(finding)
        if site.overflows:
            finding.doubt("Its classes are counted in a type that may not hold them all.")
        if site.node.operator == "GatherElements" and not site.is_in_range:
            finding.doubt("It is a GatherElements, and was tried only as a Gather.")
        try:
            trials = trials_of(site, finding.candidates.form)
            for trial in trials:
                name = f"site-{number}" if trial is trials[0] else f"site-{number}/at-{trial.depth}"
                shared[trial] = shared.get(trial) or _cases(trial, name, site, model)
        except CannotTry as reason:
            if not site.is_in_range:  # Or else it is enough that the model loads.
                finding.doubt(f"It was not tried, as {reason}.")
            continue
        finding.cases = {trial: shared[trial] for trial in trials}
        if finding.record.depth is None:
            finding.record.tried_depth = trials[0].depth
    return findings


def cases_of(findings: Sequence[Finding]) -> list[Case]:
    every = (case for finding in findings for cases in finding.cases.values() for case in cases)
    return list({case.id: case for case in every}.values())


def _record(site: Site, inputs: set[Tensor]) -> SiteRecord:
    index_dtype, reaching = site.indices.dtype, site.index.ranges
    return SiteRecord(
        node=site.node.name,
        pattern=site.pattern,
        depth=site.depth.ranges.integer,
        status="unknown",
        inside=[place.description for place in site.node.place.way_in()],
        index_dtype=index_dtype.name if index_dtype else "",
        origins=[_origin(tensor, inputs) for tensor in site.index.origins],
        indices="" if reaching == of_type(index_dtype) else str(reaching),
        in_range=site.is_in_range,
    )


def _origin(tensor: Tensor, inputs: set[Tensor]) -> str:
    if node := tensor.producer:
        return f"{node.operator.rpartition('.')[2]} {quoted(node.name)}"
    return f"{'input' if tensor in inputs else 'tensor'} {quoted(tensor.name)}"


def _cases(trial: Trial, name: str, site: Site, model: Model) -> list[Case]:
    source = f"{site.pattern} {quoted(site.node.name)} in {quoted(model.path.name)}"
    return [
        trial.case(f"{name}/valid", [0, trial.last_class], source=source),
        *(trial.case(f"{name}/index[{i}]", [0, i], source=source) for i in trial.outside),
    ]


def _is_right(result: Result) -> bool:
    if result.verdict == "undefined":  # Of valid indices, only a scalar is left open.
        gave_a_value = result.outcome and result.outcome.kind == "value"
        return bool(gave_a_value or (result.expected and result.expected.rows))
    return result.verdict not in (*FAILURES, "unsupported")


def _suits(answer: str, promises: Sequence[str]) -> bool:
    is_orderly = answer in (AN_ERROR, "all off") or answer.startswith("class ")
    return answer in promises or (NO_PROMISE in promises and is_orderly)


def _failure(result: Result) -> str:
    if result.outcome and result.outcome.kind != "value":
        return result.outcome.headline
    return result.detail


def _answer(result: Result, promise: str) -> str:
    outcome = result.outcome
    if outcome is None or outcome.kind == "error":
        return AN_ERROR
    if outcome.kind != "value":
        return f"a {outcome.kind}"
    spoils_others = result.symptom not in (None, "accepted") and outcome.behaviour == promise
    return "a wrong output" if spoils_others else outcome.behaviour
