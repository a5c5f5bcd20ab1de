"""What is known of each site of a model, and the status that follows from it."""

import math
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce

from onehot_suite.models.analysis.facts import ANY_LENGTH, MAX_ORIGINS
from onehot_suite.models.analysis.ranges import ANY_NUMBER, Ranges, of_type
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.candidates import AN_ERROR, NO_PROMISE, Candidates, Uses
from onehot_suite.models.finding.finding import find_sites
from onehot_suite.models.flowing import Flow
from onehot_suite.models.graph import Length, Model, Node, Tensor
from onehot_suite.models.narrowing import INT32, PROBE, Fit, Value, Way
from onehot_suite.models.site_cases import CannotTry, Trial, trials_of
from onehot_suite.models.sites import Site, unmoved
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
    inputs: list[Tensor] = field(default_factory=list)
    """Those of the model whose values reach it, and each `Length` with which its indices grow."""
    cases: dict[Trial, list[Case]] = field(default_factory=dict)
    """For each depth, one of valid indices, and then one for each of the trial's others."""
    way: Way = field(default_factory=Way)
    limits: dict[str, tuple[Ranges, Node | None]] = field(default_factory=dict)
    """By runtime, the integers that it takes exactly along that way, and the node to blame."""
    fit: Fit = field(default_factory=Fit)
    """It is empty unless a value may pass a limit."""
    is_doubtful: bool = False
    is_untried: bool = False
    """A runtime did not answer in full, which no assumption can change."""
    is_shown: bool = False
    """The whole model was seen to differ at it."""
    is_spared: bool = False
    """The whole model was seen to keep its index for an input past 32 bits, as for `id & 1023`."""
    is_missed: bool = False
    """Its indices could be watched, and no input gave it one on which a runtime differs."""

    @property
    def limit(self) -> Ranges:
        """The integers that every runtime takes exactly to it."""
        return reduce(Ranges.__and__, (each for each, _ in self.limits.values()), ANY_NUMBER)

    @property
    def wide(self) -> list[Value]:
        return self.way.beyond(self.limit)

    @property
    def is_cut(self) -> bool:
        """Whether an input that reaches it may pass the 32 bits that a runtime keeps."""
        cut = (x.tensor for x in self.way.beyond(INT32) if self.record.narrowed_on)
        return any(not (tensor.producer or tensor.read) for tensor in cut)

    @property
    def narrowing(self) -> dict[str, str]:
        """By runtime, its note on integers that are too wide, which no fix can mend."""
        notes = {}
        for runtime, (limit, node) in self.limits.items():
            if not (wide := self.way.beyond(limit)):
                continue
            x = next((x for x in self.fit.obstacles if not x.span <= limit), wide[0]).tensor
            value = f"{'constant' if x.read else 'input'} {quoted(x.name)}"
            value = f"what {quoted(x.producer.name)} gives" if x.producer else value
            if node:
                how = f"exactly only in {limit}" if limit else "wrongly even for small integers"
                said = f"computes {node.operator} {quoted(node.name)} {how}"
                said += f", and {value} may lie outside that" if limit else ""
            else:
                said = f"cuts {value} to 32 bits, which may change an index"
            hopeless = " Narrower inputs do not prevent it." if self.fit.obstacles else ""
            notes[runtime] = f"{runtime} {said}.{hopeless}"
        return notes

    @property
    def is_reached(self) -> bool:
        """Whether its indices follow from the inputs by operators that are all understood. If not,
        the range that was tried may be wider than any input can make it."""
        site = self.site
        if self.is_shown or site.is_one_hot:
            return True
        return not self.is_missed and all(
            origin in self.inputs or (site.fixed_depth and _is_position(origin))
            for origin in site.index.origins
            if not site.index.varies or origin not in site.index.lengths
        )

    def doubt(self, why: str, *, is_untried: bool = False) -> None:
        """Whatever else is found, it is neither `safe` nor `agrees`."""
        self.is_doubtful = True
        self.is_untried |= is_untried
        if why not in self.record.notes:
            self.record.notes.append(why)

    @property
    def status(self) -> SiteStatus:
        is_changed = (self.wide and self.is_shown) or (self.is_cut and not self.is_spared)
        if self.record.fails_on or is_changed or (self.is_broken and self.is_reached):
            return "differs"
        if self.is_doubtful or self.is_broken or self.wide:
            return "unknown"
        return "safe" if self.site.is_in_range else "agrees" if self.record.tried else "unknown"

    @property
    def is_broken(self) -> bool:
        """Whether a runtime went wrong in one of its cases."""
        return bool(self.record.fails_on) or any(tried.differs_on for tried in self.record.tried)

    @property
    def is_plainly_broken(self) -> bool:
        """Whether that was so for an index which every runtime takes to it exactly."""
        wrong = (each.index for each in self.record.tried if each.differs_on)
        is_only_cut = not (self.fit.obstacles or any(node for _, node in self.limits.values()))
        return is_only_cut and any(isinstance(index, int) and index in INT32 for index in wrong)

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
            self.doubt(f"It could not be tried in full on {', '.join(missed)}.", is_untried=True)

    def judge_high_bits(self, runtime: str, is_narrow: bool | None) -> None:
        is_wide = bool(self.way.beyond(INT32))
        if is_narrow is None and is_wide:
            self.doubt(f"It is not known whether {runtime} keeps all 64 bits of a value.")
        elif is_narrow:
            self.record.narrowed_on += [runtime] if is_wide else []
            self.limits[runtime] = INT32, None

    def judge_step(self, runtime: str, node: Node, exact: Ranges) -> None:
        limit, _ = self.limits.get(runtime, (ANY_NUMBER, None))
        if not limit <= exact:
            self.limits[runtime] = limit & exact, node

    def _judge_index(self, index: float, depth: int, results: Sequence[Result]) -> None:
        promises = self.candidates.promises(index, depth)
        gave = {result.target: _answer(result, promises[0]) for result in results}
        others = promises if promises[0] == NO_PROMISE else promises[1:]
        differs_on = [
            result.target
            for result in results
            if not (_is_right(result) or _suits(gave[result.target], others))
        ]
        self.record.tried.append(
            TriedIndex(
                index=_no_category(self.site) if self.site.has_own_categories else to_json(index),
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
    if not (sites := find_sites(model, facts)):
        return []
    findings, shared = [], dict[Trial, list[Case]]()
    inputs = dict.fromkeys(tensor for tensors in model.inputs.values() for tensor in tensors)
    uses, flow, places = Uses(model), Flow(model), {x: at for at, x in enumerate(inputs)}
    for number, site in enumerate(sites, 1):
        candidates = Candidates.of(site, model, source, uses)
        reaching = _reaching(site, flow, places)
        finding = Finding(site, candidates, _record(site, candidates, reaching, inputs), reaching)
        findings.append(finding)
        for doubt in _doubts(site):
            finding.doubt(doubt)
        try:
            trials = (
                trials_of(site, candidates.form, candidates.operation) if site.is_checked else []
            )
            for trial in trials:
                name = f"site-{number}{trial.difference_from(trials[0])}"
                shared[trial] = shared.get(trial) or _cases(trial, name, site, model)
        except CannotTry as reason:
            if not site.is_in_range:  # Or else it is enough that the model loads.
                finding.doubt(f"It was not tried, as {reason}.")
            continue
        finding.cases = {trial: shared[trial] for trial in trials}
        if trials and finding.record.depth is None:
            finding.record.tried_depth = trials[0].depth
    return findings


def cases_of(findings: Sequence[Finding]) -> list[Case]:
    every = [case for finding in findings for cases in finding.cases.values() for case in cases]
    every += [PROBE] if any(finding.way.has_64_bits for finding in findings) else []
    return list({case.id: case for case in every}.values())


def _reaching(site: Site, flow: Flow, places: Mapping[Tensor, int]) -> list[Tensor]:
    """Its facts tell one coordinate from another, but name only the first few origins."""
    index, inputs = site.index, flow.reaching(site.indices)
    values = set(index.origins) - set(index.lengths)
    if len(values) < MAX_ORIGINS and values <= places.keys():
        inputs &= values
    lengths = [each for each in index.lengths if site.fixed_depth and isinstance(each, Length)]
    return [*sorted(inputs, key=places.__getitem__), *lengths]


def _is_position(origin: Tensor) -> bool:
    """Of an axis with a known size, each of which some input may give."""
    node = origin.producer
    return bool(node and node.operator in ("ArgMax", "ArgMin", "TopK", "NonZero", "Multinomial"))


def _doubts(site: Site) -> Iterator[str]:
    if not site.is_checked:
        yield (
            f"It was not checked: scan does not know what {site.node.operator} does with "
            f"{quoted(site.indices.name)}, which depends on an input."
        )
    if site.uncut:
        yield f"The model cuts {quoted(site.uncut.name)} to 32 bits, which may change an index."
    if site.overflows:
        yield "Its classes are counted in a type that may not hold them all."
    makers = [x.producer and x.producer.operator for x in (site.table, site.indices) if x]
    if makers == ["Flatten", "Add"] and not site.is_in_range:
        yield "It flattens several indices into one, so a bad one may pick another valid row."


def _no_category(site: Site) -> int | str:
    """A value that stands for all those that an encoder does not list."""
    if site.texts:
        return max(site.texts, key=len) + "?"
    others = site.index.ranges.without(site.classes)
    nearest = others.from_(0).low if others.from_(0).spans else others.high
    return math.ceil(nearest) if math.isfinite(nearest) else int(site.classes.high) + 1


def _record(
    site: Site, candidates: Candidates, reaching: Sequence[Tensor], inputs: Container[Tensor]
) -> SiteRecord:
    index_dtype, held = site.indices.dtype, site.index.ranges
    return SiteRecord(
        node=site.node.name,
        pattern=site.pattern,
        depth=site.depth.ranges.integer,
        status="unknown",
        inside=[place.description for place in site.node.place.way_in()],
        index_dtype="text" if site.indices.is_text else index_dtype.name if index_dtype else "",
        origins=[_origin(tensor, inputs) for tensor in site.index.origins],
        inputs=[tensor.name for tensor in reaching],
        operations=candidates.operations,
        one_hot=site.is_one_hot,
        checked=site.is_checked,
        categories=[*site.texts] or [c for c in site.categories if isinstance(c, int)],
        indices="" if held == of_type(index_dtype) else str(held),
        in_range=site.is_in_range,
        is_direct=unmoved(site.indices, "Cast") in inputs,
    )


def _origin(tensor: Tensor, inputs: Container[Tensor]) -> str:
    if isinstance(tensor, Length) or tensor is ANY_LENGTH:
        return tensor.name if tensor is ANY_LENGTH else f"the length {quoted(tensor.name)}"
    if node := tensor.producer:
        return f"{node.operator.rpartition('.')[2]} {quoted(node.name)}"
    return f"{'input' if tensor in inputs else 'tensor'} {quoted(tensor.name)}"


def _cases(trial: Trial, name: str, site: Site, model: Model) -> list[Case]:
    source = f"{site.pattern} {quoted(site.node.name)} in {quoted(model.path.name)}"
    # Amid valid ones, as a runtime may check only that the place lies in the whole array.
    amid = {index: [0, index, 0] if trial.rank else [index] for index in trial.outside}
    return [
        trial.case(f"{name}/valid", [*trial.valid], source=source),
        *(trial.case(f"{name}/index[{i}]", indices, source=source) for i, indices in amid.items()),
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
