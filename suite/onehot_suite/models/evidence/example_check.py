"""Checks that the user's own batch is within the valid ranges and lengths."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from onehot_suite.models.analysis.ranges import Ranges, with_fractions
from onehot_suite.models.evidence.tracing import Tracer
from onehot_suite.models.findings import Finding
from onehot_suite.models.graph import Length, Tensor
from onehot_suite.models.made_up import Feed, resized
from onehot_suite.models.valid_inputs import ValidInputs
from onehot_suite.text import one_line, quoted
from onehot_targets.call import Array


@dataclass(eq=False)
class ExampleCheck:
    example: Feed
    findings: Sequence[Finding]
    tracer: Tracer
    faults: list[str] = field(default_factory=list)

    def mended(self, valid: ValidInputs, assumed: Mapping[Tensor, Ranges]) -> Feed | None:
        """Notes each fault, and gives the example without them, if it can."""
        feed: Feed | None = self.example
        limits: dict[Tensor, Ranges | None] = {**valid.values}
        limits.update(valid.lengths.items())
        for tensor in dict.fromkeys([*limits, *assumed]):
            if (tensor.of if isinstance(tensor, Length) else tensor) not in self.example:
                continue
            proved, held = limits.get(tensor), assumed.get(tensor)
            if proved and (seen := self._outside(tensor, proved)) and not self._is_harmless(tensor):
                self.faults.append(f"{seen}, but must be in {proved}.")
                feed = feed and _within(feed, tensor, (held and held & proved) or proved)
            elif held and (seen := self._outside(tensor, held)):
                self.faults.append(f"{seen}, but is assumed to be in {held}.")
                feed = feed and _within(feed, tensor, held)
            elif tensor in limits and not proved and (seen := self._no_class(tensor)):
                self.faults.append(seen)
                feed = None
        # A cache's length and the new tokens' may each be valid, while their sum is not.
        for length, together in valid.together.items() if not self.faults else ():
            is_doubtful = together and length.of in self.example and self._outside(length, together)
            if is_doubtful and (seen := self._no_class(length)):
                self.faults.append(seen)
                return None
        return feed

    def _outside(self, tensor: Tensor, ranges: Ranges) -> str:
        name = one_line(tensor.name)
        if isinstance(tensor, Length):
            size = self.example[tensor.of].shape[tensor.axis]
            return "" if size in ranges else f"In the example, {name} is {size}"
        array = self.example[tensor]
        if not (places := np.argwhere(_are_outside(array, ranges))).shape[0]:
            return ""
        first = places[0].tolist()
        more = f" and is out of range at {len(places) - 1:,} more" if len(places) > 1 else ""
        return f"In the example, {name} holds {array[tuple(first)]} at {first}{more}"

    def _is_harmless(self, tensor: Tensor) -> bool:
        """One range is proved for a whole input, whose columns may each go to another table."""
        sites = [each.site for each in self.findings if tensor in each.inputs]
        if isinstance(tensor, Length) and any(site.is_in_range for site in sites):
            return False
        seen = (self.tracer.reached(site, self.example) for site in sites)
        return all(each and each.indices.size and not each.outside for each in seen)

    def _no_class(self, tensor: Tensor) -> str:
        for finding in (each for each in self.findings if tensor in each.inputs):
            if (seen := self.tracer.reached(finding.site, self.example)) and seen.outside:
                index = seen.outside[0]
                what = quoted(index) if isinstance(index, str) else f"the index {index}"
                site = f"site {quoted(finding.record.node)}, where that is out of range"
                return f"In the example, {one_line(tensor.name)} gives {what} to {site}."
        return ""


def _are_outside(array: Array, ranges: Ranges) -> Array:
    distinct, places = np.unique(array, return_inverse=True)
    allowed = with_fractions(ranges)
    outside = np.array([value not in allowed for value in distinct.tolist()], bool)
    return outside[places].reshape(array.shape)


def _within(feed: Feed, tensor: Tensor, ranges: Ranges) -> Feed:
    if isinstance(tensor, Length):
        size = feed[tensor.of].shape[tensor.axis]
        return resized(feed, tensor, int(min(max(size, ranges.low), ranges.high)))
    array = feed[tensor].copy()
    array[_are_outside(array, ranges)] = (ranges.from_(0) or ranges).low
    return {**feed, tensor: array}
