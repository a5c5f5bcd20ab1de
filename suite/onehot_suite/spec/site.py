"""The form that a call has in a model file."""

from typing import Annotated, Literal

from pydantic import Field

from onehot_suite.spec.record import Integer, Record
from onehot_targets.call import Pattern, SiteForm
from onehot_targets.operands import Operation

ONE_HOT_PATTERNS: tuple[Pattern, ...] = (
    *("OneHot", "Equal", "OneHotEncoder"),
    *("Gather", "GatherND", "ScatterElements", "ScatterND"),
)
"""Those that can give the one-hot itself, from an identity or a fill if they need one."""
FUSED_LOOKUPS: tuple[Pattern, ...] = (
    "EmbedLayerNormalization",
    "GatherBlockQuantized",
    "EMBEDDING_LOOKUP",
)
LOSSES: tuple[Pattern, ...] = ("SoftmaxCrossEntropyLoss", "NegativeLogLikelihoodLoss")
_COMPUTES: dict[Pattern, Operation] = {
    **dict.fromkeys(("Gather", *FUSED_LOOKUPS), "embedding"),
    "GatherND": "index",
    "GatherElements": "take_along_axis",
    "UNSORTED_SEGMENT_SUM": "index_add",
    **dict.fromkeys(LOSSES, "cross_entropy"),
}


class CaseSite(Record):
    """How a runtime of model files is to compute a case. Other targets make the plain call."""

    pattern: Pattern = "OneHot"
    opset: Annotated[int, Field(ge=7, lt=1000)] | None = None
    """ONNX's."""
    zeros: bool | None = None
    """Given if the call itself says what an index that is no class gives: all off, or an error."""
    ignore_index: Integer | None = None
    """That of a loss."""
    reduction: Literal["none", "add", "max"] = "none"
    """That of a scatter."""
    per_row: bool = False
    """A GatherND has each index as one of several coordinates."""
    input: Literal[0, 1, 8] = 0
    """The place of the indices among the inputs of an EmbedLayerNormalization."""
    categories: tuple[str, ...] = ()
    """The text that each index stands for, in a OneHotEncoder."""

    @property
    def computes(self) -> Operation:
        """The operation whose arrays the operator takes, whichever the source had."""
        return "take_along_axis" if self.per_row else _COMPUTES.get(self.pattern, "one_hot")

    @property
    def form(self) -> SiteForm:
        return SiteForm(**{**dict(self), "zeros": self.zeros is not False})
