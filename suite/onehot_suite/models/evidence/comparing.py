"""Compares a runtime with the model's own source, on valid inputs and with each edge index."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.evidence.answers import APART, SAME, Answer, Asker, Noise
from onehot_suite.models.evidence.flow import acts_only_through
from onehot_suite.models.evidence.probing import Probe, Prober
from onehot_suite.models.evidence.tracing import PAST_ANY_DEPTH
from onehot_suite.models.findings import Finding
from onehot_suite.models.graph import Length, Model

_ANOTHER_MODEL = 0.5
"""An error of this share of an output's size is no rounding, even with quantised weights."""


class NotComparable(Exception):
    """For the reason given."""


@dataclass(frozen=True, eq=False)
class Compared:
    probe: Probe
    outside: list[Any]
    """The indices that the site was seen to get, and that are no class."""
    source_gives: str
    runtime_gives: str
    verdict: Literal["same", "differs", "hidden", "unclear"]
    """It is hidden where the outputs are the same, and would be so for a wrong row too."""


@dataclass(frozen=True, eq=False)
class Comparison:
    model: Model
    runtime: str
    prober: Prober
    source: Asker
    ask: Asker

    def check_valid(self) -> None:
        """Call it last too, as a probe may have done damage."""
        wanted, answer = self.source(None), self.ask.afresh(None)
        if not answer.is_result:
            raise NotComparable(f"it does not run the valid inputs: {answer.message}")
        if Noise.of((wanted, answer)).exceeds(_ANOTHER_MODEL):
            shapes = ([list(y.shape) for y in each.outputs] for each in (wanted, answer))
            raise NotComparable(
                "their outputs are quite different even on valid inputs. The source gives the "
                "shapes {}, and the model {}.".format(*shapes)
            )

    def of(self, finding: Finding) -> Iterator[Compared]:
        for place in self.prober.places(finding):
            classes = self.prober.classes(place, finding)
            pairs = [(self.source(each), self.ask(each)) for each in classes]
            pairs = [pair for pair in pairs if pair[0].is_result and pair[1].is_result]
            noise = Noise.of((self.source(None), self.ask(None)), pairs)
            # A large effect of the input elsewhere says nothing of a small one here.
            is_told = not noise.is_coarse or acts_only_through(
                finding.site, place.input, self.model
            )
            rows = [wanted for wanted, _ in pairs] if is_told else []
            for probe in self.prober.edges(place, finding):
                if not self._spoils_others(probe, finding):
                    yield self._compare(probe, finding, noise, rows)

    def _spoils_others(self, probe: Probe, finding: Finding) -> bool:
        """Put in all elements, a value may reach sites that one element does not."""
        if probe.stop - probe.start < 2 or probe.at is None:
            return False
        single = next(each for each in self.prober.places(finding) if each.input is probe.input)
        alone = Probe(probe.input, single.start, single.stop, probe.value)
        return self.prober.spoiled(probe) != self.prober.spoiled(alone)

    def _compare(
        self, probe: Probe, finding: Finding, noise: Noise, rows: list[Answer]
    ) -> Compared:
        """`rows` are the source's answers for a few classes in the same place."""
        wanted, answer = self.source(probe), self.ask(probe)
        reached = self.prober.reached(probe, finding)
        seen = probe, reached.outside if reached else [], wanted.kind
        if wanted.kind in ("a crash", "no answer") or answer.kind == "no answer":
            return Compared(*seen, answer.kind, "unclear")
        if not (wanted.is_result and answer.is_result):
            return Compared(*seen, answer.kind, "same" if wanted.kind == answer.kind else "differs")
        if (distance := noise.distance(wanted, answer)) > SAME:
            is_apart = (
                distance > APART and noise.distance(wanted, self.source.afresh(probe)) <= SAME
            )
            return Compared(*seen, "another result", "differs" if is_apart else "unclear")
        alike = sum(noise.distance(wanted, row) <= APART for row in rows)
        is_told = alike <= 1 and alike < len(rows)
        return Compared(*seen, "the same result", "same" if is_told else "hidden")


def why_not_agreed(finding: Finding, compared: list[Compared], depth: int | None) -> str:
    """Empty if each kind of index that may reach the site was tried, and gave the same."""
    edges = [each for each in compared if each.outside]
    told = {(each.probe.input, each.probe.value) for each in edges if each.verdict == "same"}
    for each in edges:
        if each.verdict == "differs":
            return f"with {each.probe}, another site differs"
        if each.verdict == "unclear" and each.runtime_gives == "another result":
            return f"with {each.probe}, the outputs are neither the same nor clearly apart"
        if each.verdict == "unclear":
            gave = f"the source gave {each.source_gives} and the model {each.runtime_gives}"
            return f"with {each.probe}, {gave}"
        if (each.probe.input, each.probe.value) not in told:
            return f"with {each.probe}, the tolerance could hide a wrong row"
    indices = [index for each in edges for index in each.outside]
    if not indices:
        return "no input was found that gives it an index out of range"
    if finding.site.categories or all(isinstance(each, Length) for each in finding.inputs):
        return ""
    if depth is None:
        return "its depth could not be seen"
    for kind in _kinds(depth):
        reaching = finding.site.index.ranges & kind
        if reaching.spans and not any(index in kind for index in indices):
            return f"no input was found that gives it an index in {reaching}"
    return ""


def _kinds(depth: int) -> list[Ranges]:
    """Of index that runtimes treat differently."""
    spans = [(-math.inf, -depth - 1), (-depth, -1), (depth, PAST_ANY_DEPTH)]
    return [Ranges.between(*span) for span in (*spans, (PAST_ANY_DEPTH + 1, math.inf))]
