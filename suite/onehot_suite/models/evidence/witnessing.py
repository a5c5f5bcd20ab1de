"""Looks for inputs on which a runtime does, with the whole model, what its source's rules exclude.

The source is not run, so the runtime stands in for it: it is also given an index for which it has
the row that the source promises.
"""

import time
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.candidates import AN_ERROR, NO_PROMISE
from onehot_suite.models.evidence.answers import APART, SAME, Asker, Noise
from onehot_suite.models.evidence.flow import acts_only_through
from onehot_suite.models.evidence.probing import Probe, Prober
from onehot_suite.models.findings import Finding
from onehot_suite.models.graph import Length, Model
from onehot_suite.models.valid_inputs import site_again

_SMALL_AND_LARGE = (2, 2**20)
_LOW_BITS = 2**32


@dataclass(frozen=True, eq=False)
class Witness:
    prober: Prober
    probe: Probe | None
    """None where the model does not load."""
    runtime: str
    source_gives: str
    """Empty if it is not known, but is not what the runtime gives."""
    runtime_gives: str

    def __str__(self) -> str:
        if not self.probe:
            return f"With any inputs, {self.runtime} gives an error, as it cannot load the model."
        source = f" and the source {self.source_gives}" if self.source_gives else ""
        source = " than the source" if self.runtime_gives == "another result" else source
        return f"With {self.probe}, {self.runtime} gives {self.runtime_gives}{source}."


@dataclass(frozen=True, eq=False)
class Search:
    """On one runtime, which runs the prober's valid inputs."""

    model: Model
    runtime: str
    prober: Prober
    ask: Asker
    noise: Noise
    deadline: float

    def witness(self, finding: Finding) -> Witness | None:
        places = self.prober.places(finding) if time.monotonic() < self.deadline else []
        for probe in (edge for place in places for edge in self.prober.edges(place, finding)):
            if time.monotonic() > self.deadline:
                break
            if (promised := self._excluded(probe, finding)) is not None:
                gave = self.ask(probe).kind
                source_gives = AN_ERROR if promised == {AN_ERROR} else ""
                if not promised & {AN_ERROR, NO_PROMISE} and self._others_take(probe, finding):
                    source_gives = "a result"
                gives: str = "another result" if gave == source_gives else gave
                if gave == "a result" and not source_gives:
                    gives = "a result that the source's rules exclude"
                return Witness(self.prober, probe, self.runtime, source_gives, gives)
        return None

    def misses(self, finding: Finding) -> bool:
        """Whether no probe gives the site an index on a side where a runtime differs.

        The analysis takes the operands of n - 1 - range(n) to be unrelated, so its ranges may hold
        indices that no input gives.
        """
        wrong = [each.index for each in finding.record.tried if each.differs_on]
        sides = {index < 0 for index in wrong if isinstance(index, int)}
        grows = any(isinstance(each, Length) for each in finding.inputs)  # Past any that is tried.
        is_chosen = any(x.producer for x in finding.site.index.origins)  # As by an ArgMax.
        if not sides or (grows and False in sides) or is_chosen or time.monotonic() > self.deadline:
            return False
        places = self.prober.places(finding)
        probes = (edge for place in places for edge in self.prober.edges(place, finding))
        seen = (self.prober.reached(probe, finding) for probe in (None, *probes))
        return bool(places) and all(
            each and each.indices.size and sides.isdisjoint(index < 0 for index in each.outside)
            for each in seen
        )

    def spares(self, finding: Finding) -> bool:
        """Whether, in each input, the high bits are seen to have no say in the index."""
        places = self.prober.places(finding) if time.monotonic() < self.deadline else []
        indices = [
            {self.prober.index(replace(place, value=n), finding) for n in (1, _LOW_BITS + 1)}
            for place in places
            if place.input.dtype in (np.int64, np.uint64) and not isinstance(place.input, Length)
        ]
        return bool(indices) and all(len(each) == 1 and None not in each for each in indices)

    def _excluded(self, probe: Probe, finding: Finding) -> set[str] | None:
        """What the source may give at the site, if the runtime is seen to give none of that."""
        reached = self.prober.reached(probe, finding)
        if not reached:
            return self._wraps_unseen(probe, finding)
        if not reached.outside:
            return {"a result"} if self._cuts(probe, finding) else None
        promised = _promises(finding, reached.outside[0], reached.depth)
        answer = self.ask(probe)
        if answer.kind == "a crash":
            return promised
        if NO_PROMISE in promised or answer.kind == "no answer":
            return None
        if answer.kind == "an error":
            is_excluded = AN_ERROR not in promised and self._others_take(probe, finding)
        else:
            rows = promised - {AN_ERROR}
            is_excluded = all(self._is_another_row(probe, finding, row) for row in rows)
        return promised if is_excluded else None

    def _others_take(self, probe: Probe, finding: Finding) -> bool:
        """Whether no other site can make the source refuse it."""
        for other in self.prober.sites_of[probe.input]:
            if other is finding or other.site.is_in_range:
                continue
            if not (reached := self.prober.reached(probe, other)):
                return False
            promises = (_promises(other, index, reached.depth) for index in reached.outside)
            if any(promised & {AN_ERROR, NO_PROMISE} for promised in promises):
                return False
        return True

    def _is_another_row(self, probe: Probe, finding: Finding, promise: str) -> bool:
        depth, index = self.prober.depth(finding), self.prober.index(probe, finding)
        if depth is None or not isinstance(index, int | float) or index != index:
            return False
        if not acts_only_through(finding.site, probe.input, self.model):
            # A mask may hide the row, unless the model gives just what it does for a class.
            taken = (int(index) + depth, 0, depth - 1, int(index) % _LOW_BITS)
            twins = (self.prober.giving(probe, finding, i) for i in taken if 0 <= i < depth)
            if not any(self._is_like(probe, twin) for twin in twins):
                return False
        return self._is_unlike_row(probe, finding, promise, depth)

    def _is_unlike_row(self, probe: Probe, finding: Finding, promise: str, depth: int) -> bool:
        if promise.startswith("class "):
            row = int(promise.removeprefix("class "))
            return self._is_unlike(probe, self.prober.giving(probe, finding, row))
        past_the_end = self.prober.giving(probe, finding, depth)  # Many runtimes give it no row.
        if promise == "all off" and past_the_end and self.ask(past_the_end).is_result:
            return self._is_unlike(probe, past_the_end)
        classes = self.prober.classes(probe, finding)
        return any(self._is_unlike(probe, other) for other in classes)

    def _wraps_unseen(self, probe: Probe, finding: Finding) -> set[str] | None:
        """Where the index cannot be seen, as in a loop, the outputs may show that it wraps."""
        depth, is_alone = finding.record.depth, len(self.prober.sites_of[probe.input]) == 1
        if not (depth and is_alone and probe.value == -1):
            return None
        facts = analyse(self.model, {probe.input: Ranges.between(-1, -1)})
        if site_again(finding.site, facts).index.ranges.single != -1:
            return None  # The model may itself make a class of it.
        promised, last = (
            _promises(finding, -1, depth),
            self.prober.giving(probe, finding, depth - 1),
        )
        if promised & {NO_PROMISE, f"class {depth - 1}"} or not self._is_like(probe, last):
            return None
        rows = {"any class" if row == AN_ERROR else row for row in promised}
        is_excluded = all(self._is_unlike_row(probe, finding, row, depth) for row in rows)
        return promised if is_excluded else None

    def _cuts(self, probe: Probe, finding: Finding) -> bool:
        """Whether a wide value gives other outputs than a narrow one of the same class."""
        index, fit = self.prober.index(probe, finding), finding.fit.ranges.get(probe.input)
        if not (fit and isinstance(index, int)) or probe.value in fit:
            return False
        is_low = probe.value == _LOW_BITS + 1 and self._is_like(probe, replace(probe, value=1))
        if not (is_low or acts_only_through(finding.site, probe.input, self.model)):
            return False
        depth, seen = self.prober.depth(finding) or 1, self.prober.reached(probe, finding)
        for value in (index - probe.offset, probe.value % depth):
            twin = replace(probe, value=value)
            same = self.prober.reached(twin, finding) if value in fit else None
            if seen and same and np.array_equal(same.indices, seen.indices):
                return self._is_unlike(probe, twin)
        return False

    def _is_like(self, probe: Probe, other: Probe | None) -> bool:
        distance = self._distance(probe, other)
        return distance is not None and distance <= SAME

    def _is_unlike(self, probe: Probe, other: Probe | None) -> bool:
        return (self._distance(probe, other) or 0) > APART

    def _distance(self, probe: Probe, other: Probe | None) -> float | None:
        if other is None or not ((a := self.ask(probe)).is_result and self.ask(other).is_result):
            return None
        return self.noise.distance(a, self.ask(other))


def _promises(finding: Finding, index: Any, depth: int | None) -> set[str]:
    depths = _SMALL_AND_LARGE if depth is None else (depth,)
    has_no_number = isinstance(index, str) or finding.site.has_own_categories
    return {
        p for d in depths for p in finding.candidates.promises(d if has_no_number else index, d)
    }
