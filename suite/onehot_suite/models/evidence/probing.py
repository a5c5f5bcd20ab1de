"""Puts each edge index into valid inputs, at a place from which it reaches a site."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

from onehot_suite.models.analysis.ranges import Ranges, of_type
from onehot_suite.models.evidence.tracing import Reached, Tracer
from onehot_suite.models.findings import Finding
from onehot_suite.models.graph import Length, Tensor
from onehot_suite.models.made_up import Feed, resized
from onehot_suite.models.site_cases import USUAL_INDICES
from onehot_suite.text import one_line, quoted

LONGEST = 2**12 + 1
"""Attention takes memory with the square of a length."""
_DEEPEST = 2**24
_UNSEEN = ("an unseen category", "")


@dataclass(frozen=True)
class Probe:
    """The valid inputs, with a value put into some elements of one, or with another length."""

    input: Tensor
    start: int = 0
    stop: int = 0
    value: Any = None
    at: int | None = field(default=None, compare=False)
    """Which of the site's indices follows the value. None if that cannot be seen."""
    offset: float = field(default=0, compare=False)
    """What is added to the value on its way there."""

    def __str__(self) -> str:
        if isinstance(self.input, Length):
            return f"{one_line(self.input.name)} at {self.value}"
        value = quoted(self.value) if isinstance(self.value, str) else self.value
        return f"{value} in {one_line(self.input.name)}"


class Prober:
    def __init__(
        self,
        valid: Feed,
        findings: Sequence[Finding],
        tracer: Tracer,
        assumed: Mapping[Tensor, Ranges],
        longest: Mapping[Length, Ranges | None],
    ) -> None:
        self.valid, self._tracer = valid, tracer
        self._assumed, self._longest = assumed, longest
        self.reached = cache(self._reached)
        self.places = cache(self._places)
        self.sites_of: dict[Tensor, list[Finding]] = {}
        for finding in findings:
            for tensor in finding.inputs:
                self.sites_of.setdefault(tensor, []).append(finding)

    def feed(self, probe: Probe | None) -> Feed:
        if probe is None:
            return self.valid
        if isinstance(probe.input, Length):
            return resized(self.valid, probe.input, probe.value)
        array = self.valid[probe.input]
        changed = array.astype(object if probe.input.is_text else array.dtype, order="C")
        changed.reshape(-1)[probe.start : probe.stop] = probe.value
        return {**self.valid, probe.input: changed.astype(str) if probe.input.is_text else changed}

    def edges(self, place: Probe, finding: Finding) -> Iterator[Probe]:
        """Those on which a runtime is known to differ come first."""
        tensor, allowed = place.input, self._assumed.get(place.input)
        values: list[Any]
        if isinstance(tensor, Length):
            values = [
                int(r.high) + 1 for r in [self._longest.get(tensor)] if r and r.high < LONGEST
            ]
        elif tensor.is_text:
            values = [*_UNSEEN]
        else:
            indices = _edge_indices(finding, self.depth(finding))
            values = [value for index in indices for value in (index - place.offset, index)]
            ends = allowed or of_type(tensor.dtype)
            values += [end for span in ends.spans for end in span if math.isfinite(end)]
            if fit := finding.fit.ranges.get(tensor):  # A float loses odd numbers first.
                values += [fit.high + 2, 2 * fit.high + 3, ends.high - 1, ends.low + 1]
            values = [each for value in values if (each := _stored(value, tensor)) is not None]
        for value in dict.fromkeys(values):
            probe = replace(place, value=value)
            if (allowed is None or value in allowed) and not self._is_too_deep(probe, finding):
                yield probe

    def giving(self, place: Probe, finding: Finding, index: int) -> Probe | None:
        """The probe that gives the site this class, or this index that is none."""
        site = finding.site
        if isinstance(place.input, Length):
            return None
        categories = site.texts or site.categories
        wanted: Any = categories[index] if 0 <= index < len(categories) else index
        value: Any
        if isinstance(wanted, str):
            value = wanted
        elif place.input.is_text or (value := _stored(wanted - place.offset, place.input)) is None:
            return None
        probe = replace(place, value=value)
        return probe if place.at is None or self.index(probe, finding) == wanted else None

    def classes(self, place: Probe, finding: Finding) -> list[Probe]:
        """A few that give the site valid indices, all different."""
        depth = self.depth(finding) or 2
        indices = dict.fromkeys(i for i in (0, depth - 1, depth // 2, 1) if 0 <= i < depth)
        return [probe for index in indices if (probe := self.giving(place, finding, index))]

    def index(self, probe: Probe, finding: Finding) -> Any:
        reached = self.reached(probe, finding)
        is_seen = reached and probe.at is not None and probe.at < reached.indices.size
        return reached.indices[probe.at].item() if reached and is_seen else None

    def depth(self, finding: Finding) -> int | None:
        reached = self.reached(None, finding)
        return reached.depth if reached else finding.record.depth

    def spoiled(self, probe: Probe) -> list[Finding]:
        """The sites that are seen to get an index that is no class."""
        unsafe = (each for each in self.sites_of[probe.input] if not each.site.is_in_range)
        return [each for each in unsafe if (seen := self.reached(probe, each)) and seen.outside]

    def _reached(self, probe: Probe | None, finding: Finding) -> Reached | None:
        return self._tracer.reached(finding.site, self.feed(probe))

    def _places(self, finding: Finding) -> list[Probe]:
        """For each input, an element that reaches the site, and then all its elements."""
        places = []
        for tensor in finding.inputs:
            if isinstance(tensor, Length):
                places += [Probe(tensor)] if tensor.of in self.valid else []
            elif tensor in self.valid and (size := self.valid[tensor].size):
                # Sites may take different parts of an input, which overlap at one end.
                ends = (False, True) if len(self.sites_of[tensor]) > 1 else (False,)
                found = [self._element(Probe(tensor, 0, size), finding, end) for end in ends]
                places += dict.fromkeys([*found, replace(found[0], start=0, stop=size)])
        return places

    def _element(self, part: Probe, finding: Finding, is_last: bool) -> Probe:
        """Found by halves. If none is seen to reach the site, it is the one at that end."""
        is_seen = self._followed(part, finding) is not None
        while part.stop - part.start > 1:
            middle = (part.start + part.stop) // 2
            halves = replace(part, stop=middle), replace(part, start=middle)
            near, far = halves[::-1] if is_last else halves
            part = far if is_seen and not self._followed(near, finding) else near
        return (is_seen and self._followed(part, finding)) or part

    def _followed(self, part: Probe, finding: Finding) -> Probe | None:
        """The part, with the index that follows its value, if one does."""
        if not (before := self.reached(None, finding)):
            return None
        is_text = part.input.is_text
        numbers = [_stored(each, part.input) for each in (1, 0, 2, (before.depth or 4) - 1, -1)]
        for value in _UNSEEN if is_text else numbers:
            feed = None if value is None else self.feed(replace(part, value=value))
            after = feed and self._tracer.reached(finding.site, feed)
            if not after or after.indices.shape != before.indices.shape:
                continue
            if (changed := np.flatnonzero(after.indices != before.indices)).size:
                index = after.indices[changed[0]].item()
                is_number = not (is_text or isinstance(index, str))
                return replace(part, at=int(changed[0]), offset=index - value if is_number else 0)
        return None

    def _is_too_deep(self, probe: Probe, finding: Finding) -> bool:
        """Where the depth is inferred from the indices, a large one would only fill the memory."""
        reached = finding.record.depth is None and self.reached(probe, finding)
        return bool(reached and (reached.depth or 0) > _DEEPEST)


def _edge_indices(finding: Finding, depth: int | None) -> list[float]:
    site, tried = finding.site, finding.record.tried
    differing = [each.index for each in tried if each.differs_on and isinstance(each.index, int)]
    near = [] if depth is None else [depth, -depth, -depth - 1, depth - 1, 0]
    near += [] if site.ignored is None else [site.ignored]
    gaps = [end for low, high in site.classes.spans for end in (low - 1, high + 1)]
    return [
        -1,
        *differing,
        *near,
        *(gaps if site.categories else ()),
        *USUAL_INDICES,
        0.5,
        math.nan,
    ]


def _stored(value: float, tensor: Tensor) -> float | None:
    """As the input holds it. None if it cannot."""
    if tensor.dtype is None or value not in of_type(tensor.dtype):
        return None
    if tensor.dtype.kind in "biu":
        return int(value)
    with np.errstate(over="ignore"):
        stored = float(np.array(value, np.float64).astype(tensor.dtype))
    if math.isnan(stored):
        return math.nan  # This one object, so that it is equal to itself in a tuple.
    return None if math.isinf(stored) else int(stored) if stored.is_integer() else stored
