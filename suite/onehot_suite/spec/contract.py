"""A contract: what a framework promises, and on what basis."""

import re
from typing import Generic, Literal, Self, TypeVar

from pydantic import model_validator

from onehot_suite.spec.numbers import DepthType, IndexType, OutputType
from onehot_suite.spec.record import FieldError, Name, Record
from onehot_targets.call import Layout, Pattern

T = TypeVar("T")
Argument = Literal["axis", "dtype", "values", "inferred_depth", "output_shape", "depth_vector"]


class Rule(Record, Generic[T]):
    rule: T
    basis: str = ""
    """Documentation, an upstream test, or a deliberate check in the framework's plain mode."""

    @model_validator(mode="after")
    def _needs_basis(self) -> Self:
        if self.rule != "undefined" and not self.basis:
            raise FieldError('a rule needs a "basis"; without one it is "undefined"')
        return self


NegativeRule = Rule[Literal["off", "wrap", "error", "undefined"]]
RangeRule = Rule[Literal["off", "error", "undefined"]]
FloatRule = Rule[Literal["truncate", "cast", "undefined"]]
ErrorRule = Rule[Literal["error", "undefined"]]
ValueOrErrorRule = Rule[Literal["value", "error", "undefined"]]
ValueRule = Rule[Literal["value", "undefined"]]


class Signature(Record):
    """The calls that are native. Any other is adapted, or lies outside the contract."""

    basis: str
    arguments: frozenset[Argument]
    """What can be passed besides indices and depth. Without its argument a call cannot be made."""
    index_dtypes: tuple[IndexType, ...]
    depth_dtypes: Literal["index"] | tuple[DepthType, ...] = ()
    """The types of a depth that is a tensor. With none, the depth is a plain number."""
    run_time_depth_dtype: DepthType | None = None
    """The one type of a depth that is given at run time, where otherwise it is a plain number."""
    dtypes: tuple[OutputType, ...] = ()
    """The output types that can be asked for."""
    default_dtype: Literal["index"] | OutputType
    """`index` is the type of the indices."""
    any_dtype: bool = False
    """The output may have any type, as long as its values are right."""
    axis_counts_from_end: bool = True
    """Whether an axis below -1 is native."""
    inferring_depth: int | None = None
    """A depth that means "infer it", as -1 does in PyTorch."""
    max_rank: int | None = None
    refused_layouts: frozenset[Layout] = frozenset()
    smoothing_dtype: OutputType | None = None
    """The output type, where a pipeline takes the smoothing rate itself."""
    positive_counts: bool = False
    """Whether take and repeat are native only with a count above zero."""


class OperatorRules(Record):
    """What an index means where the source builds a one-hot from another operator."""

    negative: NegativeRule
    out_of_range: RangeRule
    node_names: re.Pattern[str] | None = None
    """Given if an exporter turns other operations into this operator too. It matches the name of
    a node that is known to have these rules."""


class LossRules(OperatorRules):
    """What a label means in a loss that exporters write with a one-hot."""

    exported_as: dict[Pattern, int]
    """Each operator that it may become, with the last ONNX opset in which it does."""


class Contract(Record):
    name: Name
    about: str
    extends: str = ""
    """The shipped contract whose rules it has, where it gives none."""
    signature: Signature
    negative: NegativeRule
    out_of_range: RangeRule
    """From the depth up, and under `wrap` below minus the depth."""
    float_indices: FloatRule
    """Both cut toward zero. What no int64 holds is out of range, or under `cast` undefined."""
    illegal_axis: ErrorRule
    zero_depth: ValueOrErrorRule
    negative_depth: ErrorRule
    nothing_to_infer: ErrorRule
    """An inferred depth, where the indices are empty, all negative or not finite."""
    scalar: ValueRule
    empty: ValueRule
    past_max_rank: ErrorRule | None = None
    """Without it, such a call just lies outside the signature."""
    column: Rule[Literal["dropped"]] | None = None
    """A last dimension of size 1, after others. Without this rule it is kept like any other."""
    operators: dict[Pattern, OperatorRules] = {}
    """For the sites of a model."""
    cross_entropy: LossRules | None = None

    def ruled_by(self, rules: "OperatorRules | Contract") -> Self:
        changes = {"negative": rules.negative, "out_of_range": rules.out_of_range}
        return self.model_copy(update=changes)

    def taking(self, signature: Signature) -> Self:
        return self.model_copy(update={"signature": signature})

    def of_two_arguments(self) -> Self:
        """For a function of indices and depth. If a caller could choose the type, it may."""
        chooses = "dtype" in self.signature.arguments
        changes = {"arguments": frozenset(), "dtypes": (), "any_dtype": chooses}
        return self.taking(self.signature.model_copy(update=changes))

    def without_text(self) -> Self:
        dtypes = tuple(dtype for dtype in self.signature.dtypes if dtype != "string")
        return self.taking(self.signature.model_copy(update={"dtypes": dtypes}))

    def without(self, *arguments: Argument) -> Self:
        left = self.signature.arguments - set(arguments)
        return self.taking(self.signature.model_copy(update={"arguments": left}))
