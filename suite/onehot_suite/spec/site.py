"""The form that a one-hot has in a model file."""

from typing import Annotated

from pydantic import Field

from onehot_suite.spec.record import Record
from onehot_targets.call import Pattern, SiteForm


class CaseSite(Record):
    """How a runtime of model files is to compute a case. Other targets make the plain call."""

    pattern: Pattern = "OneHot"
    opset: Annotated[int, Field(ge=7, lt=1000)] | None = None
    """ONNX's."""
    by_hand: bool = False
    """The source used this operator itself, and not a one-hot that its exporter turned into it."""
    zeros: bool = True
    """False if the node itself must refuse an index that is no class, as a OneHotEncoder can."""

    @property
    def form(self) -> SiteForm:
        return SiteForm(self.pattern, self.opset, self.zeros)
