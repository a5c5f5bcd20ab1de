"""A contract: what a framework promises, and on what basis."""

import re
from typing import Generic, Literal, Self, TypeVar

from pydantic import model_validator

from onehot_suite.spec.numbers import DepthType, IndexType, OutputType
from onehot_suite.spec.record import FieldError, Name, Record
from onehot_suite.spec.site import FUSED_LOOKUPS, LOSSES, ONE_HOT_PATTERNS
from onehot_targets.call import Layout, Pattern
from onehot_targets.operands import Operation

T = TypeVar("T")
Argument = Literal["axis", "dtype", "values", "inferred_depth", "output_shape", "depth_vector"]
Origin = Literal[Operation, "comparison"]
"""What a site of a model may have been in its source. A comparison is the same in all."""


class Rule(Record, Generic[T]):
    rule: T
    basis: str = ""
    """Documentation, an upstream test, or a deliberate check in the framework's plain mode."""

    @model_validator(mode="after")
    def _needs_basis(self) -> Self:
        if self.rule != "undefined" and not self.basis:
            raise FieldError('a rule needs a "basis"; without one it is "undefined"')
        return self


NegativeRule = Rule[Literal["off", "wrap", "clamp", "nan", "error", "undefined"]]
RangeRule = Rule[Literal["off", "clamp", "nan", "error", "undefined"]]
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

    @model_validator(mode="after")
    def _takes_indices(self) -> Self:
        if not self.index_dtypes:
            raise FieldError("list at least one type", "index_dtypes")
        return self


class OperationRules(Record):
    """What a framework promises for one of the operations that imply a one-hot."""

    about: str = ""
    """The framework's name for it."""
    basis: str = ""
    """That of its index types and its highest rank."""
    index_dtypes: tuple[IndexType, ...] = ()
    """By default, those of the one-hot."""
    max_rank: int | None = None
    negative: NegativeRule = NegativeRule(rule="undefined")
    out_of_range: RangeRule = RangeRule(rule="undefined")
    ignored_label: Rule[int] | None = None
    scalar: ValueRule = ValueRule(rule="undefined")
    empty: ValueRule = ValueRule(rule="undefined")


class Export(Record):
    """How an operation is written to a model file, and the marks by which it is known there."""

    patterns: tuple[Pattern, ...]
    last_opset: dict[Pattern, int] = {}
    """For a pattern that it becomes only in ONNX, and only up to some opset."""
    calls: re.Pattern[str] | None = None
    """Matches the source's operator and line of code, where a node notes them: `OPERATOR LINE`."""
    weight_names: re.Pattern[str] | None = None
    """Matches the names of a node and of the weight that it reads: `NODE WEIGHT`."""
    node_names: re.Pattern[str] | None = None


USUAL_EXPORTS: dict[Origin, Export] = {
    "one_hot": Export(patterns=ONE_HOT_PATTERNS, node_names=re.compile(r"one_hot(_\d+)?$")),
    "comparison": Export(patterns=("Equal",)),
    "embedding": Export(patterns=("Gather", *FUSED_LOOKUPS)),
    "index": Export(patterns=("Gather", "GatherND")),
    "take_along_axis": Export(patterns=("GatherElements", "GatherND")),
    "scatter": Export(patterns=("ScatterElements", "ScatterND")),
    "index_add": Export(patterns=("ScatterElements", "ScatterND", "UNSORTED_SEGMENT_SUM")),
    "cross_entropy": Export(patterns=LOSSES),
}


class Contract(Record):
    name: Name
    about: str
    extends: str = ""
    """The shipped contract whose rules it has, where it gives none."""
    signature: Signature
    negative: NegativeRule
    out_of_range: RangeRule
    """From the depth up, and under `wrap` below minus the depth."""
    ignored_label: Rule[int] | None = None
    """An index that uses no row, whatever the two rules above say."""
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
    operations: dict[Operation, OperationRules] = {}
    """Those that it has besides `one_hot`, whose rules are the ones above."""
    exports: dict[Origin, Export] = USUAL_EXPORTS
    """For the sites of a model."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if "one_hot" in self.operations:
            cause = "the rules for one_hot stand at the top of the file"
            raise FieldError(cause, "operations", "one_hot")
        return self

    def has(self, operation: Operation) -> bool:
        return operation == "one_hot" or operation in self.operations

    def for_operation(self, operation: Operation) -> Self:
        """The contract of the one-hot that the operation implies."""
        if operation == "one_hot":
            return self
        own = self.operations.get(operation, OperationRules())
        signature = Signature(
            basis=own.basis,
            arguments=frozenset(),
            index_dtypes=own.index_dtypes or self.signature.index_dtypes,
            default_dtype="float32",
            max_rank=own.max_rank,
            refused_layouts=self.signature.refused_layouts,
        )
        rules = ("negative", "out_of_range", "ignored_label", "scalar", "empty")
        changes = {key: getattr(own, key) for key in rules}
        changes |= {"about": own.about, "past_max_rank": None, "column": None}
        return self.model_copy(update=changes).taking(signature)

    def ruled_by(self, other: "Contract") -> Self:
        """With the other's rules for an index that is no class."""
        rules = ("negative", "out_of_range", "ignored_label", "float_indices")
        return self.model_copy(update={key: getattr(other, key) for key in rules})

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
