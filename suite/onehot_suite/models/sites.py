"""A site: a place in a model that takes indices, with what is known of them."""

from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from onehot_suite.models.analysis.facts import Fact
from onehot_suite.models.analysis.ranges import DType, Ranges
from onehot_suite.models.graph import Node, Tensor
from onehot_suite.spec.site import CaseSite
from onehot_targets.call import Pattern

REACH = 8
"""How many operators back the form of a site is looked for."""
_MOVES = ("Identity", "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Transpose")
_REDUCTIONS = {b"add": "add", b"mul": "add", b"max": "max", b"min": "max"}
"""A case needs one that leaves an update as it is in a row of zeros."""


@dataclass(frozen=True, eq=False)
class Site:
    node: Node
    pattern: str
    """Its operator, without a domain."""
    indices: Tensor
    index: Fact
    """Of the values that name a class."""
    depth: Fact
    axis: int = 0
    """Where the classes lie in its table, or else in its output."""
    rank: int | None = None
    """That of its table, or else of its output."""
    table: Tensor | None = None
    """What it indexes: the table of a lookup, the data of a scatter, or the scores of a loss."""
    slot: int = 1
    """The place of the indices among the node's inputs."""
    column: int | None = None
    """Which coordinate it is, where the last axis of the indices holds `width` of them."""
    width: int = 1
    ignored: int | None = None
    """The label that a loss leaves out. It is valid, and `index` does not hold it."""
    is_one_hot: bool = False
    depth_dtype: DType = None
    categories: tuple[int | bytes, ...] = ()
    """Those of a OneHotEncoder, which stand in place of 0 to depth - 1."""
    can_be_fed: bool = False
    """The classes that it compares with are only a default, so a caller may give any others."""
    overflows: bool = False
    """The classes that it compares with are counted in a type that may not hold them."""
    is_range_check: bool = False
    """It changes nothing, and is there to refuse an index. `fix` writes these."""
    counts_positions: bool = False
    """It looks up 0, 1, 2 and so on, as far as `indices` is long."""
    uncut: Tensor | None = None
    """The wider indices, where an optimiser has cast them to a type that may not hold them."""
    spills: bool = False
    """It takes several coordinates as one index, and a later one may run into another row."""
    is_checked: bool = True
    """If not, it is not known what the operator does with these integers."""

    def __post_init__(self) -> None:
        if self.rank is not None and not -self.rank <= self.axis < self.rank:
            raise ValueError("the axis is outside the rank")

    @property
    def classes(self) -> Ranges:
        """The indices that are valid at any depth that the site may have."""
        if self.pattern == "OneHotEncoder":
            return Ranges.of((each, each) for each in self.categories if isinstance(each, int))
        return Ranges.between(0, self.depth.ranges.low - 1)

    @property
    def fixed_depth(self) -> int | None:
        """Its depth, if that owes nothing to an input or to what is assumed of one."""
        return None if self.depth.origins else self.depth.ranges.integer

    @property
    def dtype(self) -> np.dtype[Any] | None:
        """That of its output."""
        is_scaled = self.pattern == "GatherBlockQuantized"
        return (self.node.operands[2] if is_scaled else self.node.outputs[0]).dtype

    @property
    def table_name(self) -> str:
        """That of the weight, before any dequantising."""
        table = self.table and unmoved(self.table, "Cast", "DequantizeLinear")
        return table.name if table and not table.producer else ""

    @property
    def is_scatter(self) -> bool:
        return self.pattern.startswith("Scatter")

    @property
    def has_own_categories(self) -> bool:
        return self.categories != tuple(range(len(self.categories)))

    @property
    def matches_classes(self) -> bool:
        """Whether an index is valid by being equal to a class, and not by lying in a range."""
        return self.has_own_categories or self.can_be_fed

    @property
    def texts(self) -> tuple[str, ...]:
        """Its categories, if they are text."""
        return tuple(c.decode(errors="replace") for c in self.categories if isinstance(c, bytes))

    @property
    def has_text_categories(self) -> bool:
        return any(isinstance(category, bytes) for category in self.categories)

    @property
    def is_in_range(self) -> bool:
        if self.pattern == "OneHotEncoder":  # Past their limit, spans hold more than was put in.
            held = sum(high - low + 1 for low, high in self.classes.spans)
            return held == len(set(self.categories)) and self.index.ranges <= self.classes
        return (
            self.is_checked and not (self.uncut or self.spills) and self.index.indexes(self.depth)
        )

    def form(self, opset: int | None) -> CaseSite | None:
        """How a case spells it, if one can."""
        if not self.is_checked or self.pattern not in get_args(Pattern):
            return None
        attributes = self.node.attributes
        fields: dict[str, Any] = {"pattern": self.pattern, "opset": opset and max(opset, 7)}
        if self.pattern == "OneHotEncoder" or self.is_range_check:
            fields["zeros"] = bool(attributes.get("zeros", not self.is_range_check))
        if self.is_scatter and opset:
            fields["reduction"] = _REDUCTIONS.get(attributes.get("reduction", b""), "none")
        if self.pattern == "GatherND":
            fields["per_row"] = self.width > 1 or bool(attributes.get("batch_dims"))
        if self.pattern == "EmbedLayerNormalization":
            fields["input"] = self.slot
        return CaseSite(**fields, ignore_index=self.ignored, categories=self.texts)


def unmoved(tensor: Tensor, *others: str) -> Tensor:
    """The tensor whose elements these are, in another shape or after the `others` operators."""
    for _ in range(REACH):
        if tensor.producer and tensor.producer.operator in (*_MOVES, *others):
            tensor = tensor.producer.operands[0]
    return tensor
