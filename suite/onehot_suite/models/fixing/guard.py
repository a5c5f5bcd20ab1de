"""The nodes before a site that give each index the meaning that it should have."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from onehot_suite.models.fixing.builder import Builder
from onehot_suite.models.fixing.meaning import Meaning
from onehot_suite.models.sites import Site


@dataclass(frozen=True)
class Guard:
    """The names of three tensors."""

    index: str
    """The indices as int64, wrapped or clamped as the meaning asks."""
    valid: str
    """Which of them are classes."""
    zero: str
    """A 0 that is computed only if no index is refused. The site must depend on it."""

    @classmethod
    def of(
        cls, site: Site, meaning: Meaning, build: Builder, indices: str, depth: str, limit: str = ""
    ) -> Self:
        """`limit` is the number of classes, if a spare one makes that more than the depth."""
        index = indices if site.indices.dtype == np.int64 else build.cast(indices, np.int64)

        def negative() -> str:
            return build("Less", index, build.constant(0))

        if site.indices.dtype == np.uint64:  # The cast has made the largest ones negative.
            index = build("Where", negative(), depth, index)
        if meaning.negative == "wrap":
            index = build("Where", negative(), build("Add", index, depth), index)
        if meaning.below == "clamp":
            index = build("Where", negative(), build.constant(0), index)
        if meaning.beyond == "clamp":
            last = build("Sub", depth, build.constant(1))
            index = build("Where", build("Less", index, depth), index, last)
        from_zero = build("Greater", index, build.constant(-1))
        valid = build("And", from_zero, below := build("Less", index, limit or depth))
        below = build("Less", index, depth) if limit and meaning.beyond == "raise" else below
        if meaning.below == meaning.beyond == "raise":
            allowed = build("And", from_zero, below) if limit else valid
        elif "raise" in (meaning.below, meaning.beyond):
            allowed = from_zero if meaning.below == "raise" else below
        else:
            return cls(index, valid, build.constant(0))
        return cls(index, valid, refuse_any(site, build, build("Not", allowed)))

    def inside(self, build: Builder) -> str:
        """The indices, with 0 for each that is no class."""
        return build("Where", self.valid, self.index, self.zero)


def refuse_any(site: Site, build: Builder, refused: str) -> str:
    """Gives 0, or else makes the runtime raise an error that names the site.

    ONNX has no assertion. But a scatter past the end of its data is an error, and unlike a gather
    it is one on OpenVINO too.

    OpenVINO sizes its nodes ahead of running them, and those that an error cuts off keep the sizes
    of the failed call. It cannot size past a NonZero, so one follows the scatter directly. Nor
    can it size past an If or a Loop that reads a tensor of dynamic shape, so a body reads one.
    """
    if build.outer_input:
        never = build("Less", build("Size", build.outer_input), build.constant(0))
        refused = build("Or", refused, never)
    count = build("ReduceSum", build.cast(refused, np.int32), keepdims=0)
    is_any = build.cast(build("Greater", count, build.constant(0, np.int32)), np.int64)
    place = build("Reshape", is_any, build.constant([1, 1]))
    one = build.constant([[1]], np.float32)
    operator = "ScatterElements" if build.opset >= 11 else "Scatter"
    checked = build(operator, one, place, one, axis=1)
    build.rename_last(f"index out of range at {site.node.name}")
    return build("ReduceSum", build("NonZero", checked), keepdims=0)
