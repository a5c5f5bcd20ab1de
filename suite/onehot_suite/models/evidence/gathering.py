"""Gathers the evidence of a scan, on each runtime while it has the model loaded."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from typing import Self

from onehot_suite.engine.model_runs import DidNotRun, ModelRunner, NotLoaded
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.engine.worker import Cancelled
from onehot_suite.errors import argument
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.candidates import AN_ERROR
from onehot_suite.models.evidence import overruling
from onehot_suite.models.evidence.answers import Asker, Noise
from onehot_suite.models.evidence.comparing import Compared, Comparison, NotComparable
from onehot_suite.models.evidence.example import Example
from onehot_suite.models.evidence.example_check import ExampleCheck
from onehot_suite.models.evidence.probing import Prober
from onehot_suite.models.evidence.source_function import asking
from onehot_suite.models.evidence.tracing import Tracer
from onehot_suite.models.evidence.witnessing import Search, Witness
from onehot_suite.models.findings import Finding
from onehot_suite.models.graph import Model, Tensor
from onehot_suite.models.made_up import CannotMakeUp, Feed, MadeUp
from onehot_suite.models.trying import Runtimes
from onehot_suite.models.valid_inputs import ValidInputs
from onehot_suite.text import counted
from onehot_targets.call import Array

Witnesses = dict[str, dict[str, Array]]
"""By the name of its file, a value for each input."""

_LARGEST_BYTES = 2**30
"""A larger model is run only if the user gives an example or a source."""
_MAX_SITES, _RUNTIMES_PER_SITE = 100, 2


@dataclass(frozen=True)
class Given:
    """What the user gave, to run the model with."""

    example: Example | None = None
    against: ChosenTarget | None = None


class Evidence:
    def __init__(
        self,
        model: Model,
        findings: Sequence[Finding],
        valid: ValidInputs,
        assumed: Mapping[Tensor, Ranges],
        given: Given,
        runtimes: Runtimes,
    ) -> None:
        self._model, self._findings, self._valid = model, findings, valid
        self._assumed, self._given, self._runtimes = assumed, given, runtimes
        self._names = [target.name for target in runtimes.targets]
        self._tracer = Tracer(model, runtimes.timeout, runtimes.cancel)
        self._cleanup = ExitStack()
        self._example: Feed | None = None
        self._source: Asker | None = None
        self._found: dict[str, dict[Finding, Witness]] = {name: {} for name in self._names}
        self._compared: dict[str, dict[Finding, list[Compared]]] = {}
        self._differences: dict[str, dict[Finding, list[Compared]]] = {}
        self._notes: dict[str, str] = {}
        self.example_faults: list[str] = []

    def __enter__(self) -> Self:
        """The user's example and source are tried before any runtime is."""
        example, against, runtimes = self._given.example, self._given.against, self._runtimes
        with ExitStack() as cleanup, suppress(Cancelled):
            cleanup.enter_context(closing(self._tracer))
            if example:
                check = ExampleCheck(
                    example.feed, self._findings, self._tracer, self.example_faults
                )
                self._example = check.mended(self._valid, self._assumed)
            if against:
                runner = ModelRunner(against, runtimes.timeout, runtimes.cancel)
                cleanup.enter_context(closing(runner))
                self._source = asking(
                    runner, self._model, self._probers(), is_given=bool(self._example)
                )
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._cleanup.close()

    @property
    def notes(self) -> list[str]:
        """On what could not be done."""
        notes = [self._notes[name] for name in self._names if name in self._notes]
        given = len(self._source(None).outputs) if self._source else 0
        if 0 < given < (outputs := len(self._model.graphs[0].outputs)):
            notes.append(
                f"The source gives {given} of the {counted(outputs, 'output')} to compare."
            )
        return list(dict.fromkeys(notes))

    def gather(self, runner: ModelRunner) -> None:
        if self._source and self._findings:
            self._compare(runner, self._source)
        earlier = self._names[: self._names.index(runner.name) + 1]
        wanted = [
            finding
            for finding in self._findings
            if runner.name in self._searchers(finding)
            and not any(finding in self._found[name] for name in earlier)
            and (not self._source or runner.name in finding.record.fails_on)
        ]
        if not wanted:
            return
        if self._model.size > _LARGEST_BYTES and not (self._given.example or self._source):
            self._notes[runner.name] = (
                f"No witness was looked for, as the model has {self._model.size / 1e9:.1f} GB. "
                f"To get one, give {argument('example')}."
            )
            return
        try:
            self._search(runner, wanted)
        except CannotMakeUp as reason:
            self._notes[runner.name] = f"No witness was looked for, as {reason}."

    def conclude(self) -> Witnesses:
        """Fills in the findings."""
        files: dict[tuple[int, object], str] = {}
        witnesses: Witnesses = {}
        names = self._given.example.names if self._given.example else {}
        for finding in self._findings:
            if self._given.against:
                self._overrule(finding)
            found = (self._found[name].get(finding) for name in self._names)
            if witness := next(filter(None, found), None):
                key = id(witness.prober), witness.probe
                file = files.setdefault(key, f"witness-{len(files) + 1}.npz")
                feed = witness.prober.feed(witness.probe)
                witnesses[file] = {names.get(t, t.name): a for t, a in feed.items()}
                finding.is_shown = True
                finding.record.witness, finding.record.witness_shows = file, str(witness)
        return witnesses

    def _probers(self) -> Iterator[Prober]:
        valid, assumed = self._valid, self._assumed
        if self._example:
            feeds = iter([self._example])
        else:
            limits = (*valid.values.items(), *valid.lengths.items())
            proved = {t: assumed.get(t, each) & each or each for t, each in limits if each}
            for x, each in (pair for f in self._findings for pair in f.fit.ranges.items()):
                proved[x] = proved.get(x, each) & each or each
            sites = [finding.site for finding in self._findings]
            depths = {
                t.depth for finding in self._findings for t in finding.record.tried if t.depth
            }
            feeds = MadeUp.of(self._model, sites, {**assumed, **proved}).feeds(sorted(depths))
        return (
            Prober(feed, self._findings, self._tracer, assumed, valid.lengths) for feed in feeds
        )

    def _searchers(self, finding: Finding) -> list[str]:
        """The first few runtimes that differ, as some others take minutes to load a model."""
        cutting = finding.record.inexact_on
        wrong = [n for n in self._names if n in cutting or overruling.is_wrong_on(finding, n)]
        return wrong[:_RUNTIMES_PER_SITE]

    def _asker(self, runner: ModelRunner, prober: Prober) -> Asker:
        path, size = self._model.path, self._model.size
        return Asker(lambda inputs: runner.run(path, inputs, size), prober)

    def _search(self, runner: ModelRunner, wanted: list[Finding]) -> None:
        name, found = runner.name, self._found[runner.name]
        try:
            runner.run(self._model.path, None, self._model.size)
        except DidNotRun as failure:
            self._notes[name] = f"{name} cannot load the whole model: {failure}"
            if isinstance(failure, NotLoaded):
                witness = Witness(next(self._probers()), None, name, "", AN_ERROR)
                found |= {each: witness for each in wanted if name in each.record.fails_on}
            return
        deadline, refusals, has_run = time.monotonic() + self._runtimes.timeout, [], False
        left = sorted(wanted, key=lambda each: not each.is_reached)[:_MAX_SITES]
        for prober in self._probers():
            ask = self._asker(runner, prober)
            if not (valid := ask(None)).is_result:
                refusals.append(valid.message)
                if valid.kind == "no answer":
                    break
                continue
            noise = Noise.of((valid, ask.afresh(None)))
            search = Search(self._model, name, prober, ask, noise, deadline)
            for finding in left:
                if shown := search.witness(finding):
                    found[finding] = shown
                elif finding.record.depth and search.misses(finding):
                    finding.is_missed = True
                elif finding.is_cut and search.spares(finding):
                    finding.is_spared = True
            # Other sizes can matter only to a depth that is computed, and other flags to a branch.
            left = [f for f in left if f not in found and (f.record.inside or not f.record.depth)]
            left = [f for f in left if f.inputs and prober.reached(None, f)]
            has_run = True
            if not left or time.monotonic() > deadline:
                break
        if not has_run:
            inputs = "the example" if self._example else "made-up inputs"
            way_out = "" if self._example else f" To get a witness, give {argument('example')}."
            self._notes[name] = f"{name} does not run the model on {inputs}: {refusals[0]}{way_out}"
        elif len(wanted) > _MAX_SITES or time.monotonic() > deadline:
            limits = f"{_MAX_SITES} sites or {self._runtimes.timeout:g} s"
            self._notes[name] = f"The search for witnesses stopped at its limit of {limits}."

    def _compare(self, runner: ModelRunner, source: Asker) -> None:
        name, prober = runner.name, source.prober
        comparison = Comparison(self._model, name, prober, source, self._asker(runner, prober))
        try:
            comparison.check_valid()
            compared = {finding: list(comparison.of(finding)) for finding in self._findings}
            comparison.check_valid()
        except NotComparable as reason:
            self._notes[name] = f"{name} could not be compared with the source, as {reason}"
            return
        differences: dict[Finding, list[Compared]] = defaultdict(list)
        for finding, answers in compared.items():
            for answer in (each for each in answers if each.verdict == "differs"):
                for site, seen in overruling.blamed(finding, answer, prober, name):
                    differences[site].append(seen)
                    witness = Witness(
                        prober, seen.probe, name, seen.source_gives, seen.runtime_gives
                    )
                    self._found[name].setdefault(site, witness)
        self._compared[name], self._differences[name] = compared, differences

    def _overrule(self, finding: Finding) -> None:
        names = [name for name in self._names if name in self._compared]
        own = {name: self._compared[name][finding] for name in names}
        differences = {n: seen for n in names if (seen := self._differences[n].get(finding))}
        is_whole = bool(names) and names == self._names and not self._runtimes.cancel.is_set()
        depth = self._source.prober.depth(finding) if self._source and is_whole else None
        overruling.overrule(finding, own, differences, depth, is_whole=is_whole)
