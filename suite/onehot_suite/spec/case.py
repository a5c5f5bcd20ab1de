"""A case: one call, as it is written."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Discriminator, Tag, ValidationError, model_validator

from onehot_suite import limits
from onehot_suite.spec import numbers
from onehot_suite.spec.contract import Contract
from onehot_suite.spec.generator import Generator
from onehot_suite.spec.kept_arrays import KeptArrays
from onehot_suite.spec.migrations import migrated_case
from onehot_suite.spec.numbers import DepthType, IndexType, Nested, Number, OutputType
from onehot_suite.spec.operation_limits import check_fields, check_sizes
from onehot_suite.spec.record import Count, FieldError, Integer, Name, Record
from onehot_suite.spec.site import ONE_HOT_PATTERNS, CaseSite
from onehot_targets.call import Array, AxisLayout, Layout, dtype_named, repeated_axes, stored_shape
from onehot_targets.operands import Operation

_KEPT = KeptArrays(most_bytes=2**27)
Indices = Annotated[
    Annotated[Generator, Tag("generator")] | Annotated[Nested, Tag("literal")],
    Discriminator(lambda value: "generator" if isinstance(value, dict | Generator) else "literal"),
]
Layouts = Annotated[
    Annotated[Layout, Tag("layout")] | Annotated[tuple[AxisLayout, ...], Tag("an axis's layout")],
    Discriminator(
        lambda value: "an axis's layout" if isinstance(value, list | tuple) else "layout"
    ),
]
SWEEP = "sweep"
"""The tag of the cases that the suite generates, and the first part of their ids."""
ONCE = "once"
"""That of a generated case whose call is not made again with its indices refilled."""


@dataclass(frozen=True)
class Own:
    """What holds for a case that the user wrote."""

    contract: Contract | None = None
    """Its `expect` binds the targets that are judged by this one, or with none every target."""
    conflict: str = ""
    """How its `expect` differs from that contract, if it does."""


class Labelled(Record):
    """What cases, pipelines and workloads have in common."""

    id: Name
    """Unique and stable."""
    about: str = ""
    """One line on the fault that it exposes."""
    source: str = ""
    """Where it comes from."""
    tags: tuple[Name, ...] = ()
    _own: Own | None = None

    @property
    def own(self) -> Own | None:
        """None for a case that is shipped, or that the suite made."""
        return self._own

    @property
    def is_generated(self) -> bool:
        return SWEEP in self.tags and not self._own

    def as_own(self, own: Own | None = None) -> Self:
        copy = self.model_copy()
        copy._own = own or Own()
        return copy


class LaterCall(Record):
    """A further call of the function or model that was built for a case."""

    indices: Nested
    shape: tuple[Count, ...] | None = None
    """The shape of empty indices."""
    depth: Integer | None = None
    """Another depth, if the case gives it at run time."""

    def array(self, dtype: np.dtype[Any]) -> Array:
        indices = numbers.array(self.indices, dtype, "indices")
        if self.shape is not None and math.prod(self.shape) != indices.size:
            raise FieldError(f"{indices.size} indices do not fill {list(self.shape)}", "shape")
        return indices if self.shape is None else indices.reshape(self.shape)


class Neighbour(Record):
    """A call like a case's own, but for these fields. The case's is made before it and after it."""

    indices: Indices = None
    shape: tuple[Count, ...] | None = None
    index_dtype: IndexType | None = None
    depth: Integer | None = None
    axis: Integer = -1
    on_value: Number = None
    off_value: Number = None
    dtype: OutputType | None = None
    keep_results: bool = False
    """Keep each result alive until the last call, and check that it has not changed."""

    @property
    def changes(self) -> dict[str, Any]:
        given = self.model_fields_set - {"keep_results"}
        return {key: value for key, value in self if key in given}


class Case(Labelled):
    """One call of one-hot, or of an operation that implies one."""

    question: str = ""
    """A heading under which reports show this case among their first answers."""
    operation: Operation = "one_hot"
    """one_hot, embedding, index, take_along_axis, scatter, index_add or cross_entropy."""
    indices: Indices
    """Nested lists, a scalar or a generator."""
    shape: tuple[Count, ...] | None = None
    """The shape of empty or generated indices."""
    index_dtype: IndexType | None = None
    """int64 by default, or float32 if any index is a float."""
    layout: Layouts = "dense"
    """How the indices lie in memory: a name, or a list with one for each axis."""
    memory_order: tuple[Count, ...] = ()
    """With a layout for each axis, the axes from the slowest in memory to the fastest."""
    depth: Integer | None = None
    """Required, unless there is an output_shape. null infers it; -1 is just -1."""
    depth_dtype: DepthType = "int64"
    """The type of the depth, where the target takes it as a tensor."""
    depth_at: Literal["build", "run"] = "build"
    """`run` makes the depth an input of the graph."""
    depth_shape: tuple[()] | tuple[Literal[0, 1]] = ()
    """[1] gives the depth as a vector of one, and [0] gives an empty vector in its place."""
    then: tuple[LaterCall, ...] = ()
    """Further calls of the same compiled function or loaded model."""
    neighbour: Neighbour | None = None
    """Fields that change for a second call. The first call is then made again."""
    dynamic_axes: tuple[Count, ...] = ()
    """Axes of the indices whose size is left open, besides those in which the calls differ."""
    output_shape: tuple[Count, Count, Count, Count] | None = None
    """clDNN's form of the call: indices of (1, f, y, x), and the whole output shape."""
    axis: Integer = -1
    on_value: Number = None
    off_value: Number = None
    dtype: OutputType | None = None
    """The target's own by default, or float32 if on_value or off_value is given."""
    values_at: Literal["build", "run"] = "build"
    """`run` makes on and off an input of the graph."""
    table_at: Literal["build", "run"] = "build"
    """`run` makes the table of a lookup an input of the graph, and not a weight."""
    defaults: bool = False
    """Leave on, off, the axis and the type out of the call, to judge the target's own defaults."""
    site: CaseSite | None = None
    """How a runtime of model files spells it, if not in the usual way. `scan` writes this."""
    native: bool = False
    """Never adapt this call."""
    contract: str = ""
    """Whose rules `expect` is written under. Without it, your `expect` binds every target."""
    expect: Nested = None
    """The output, or `error`."""

    @property
    def computed(self) -> Operation:
        """What the call computes. A site with a `dtype` gives the one-hot itself, in that type."""
        if not self.site or self.operation == "one_hot":
            return self.operation
        return "one_hot" if self.dtype else self.site.computes

    def without_site(self) -> Self:
        """The plain call."""
        operation = "one_hot" if self.computed == "one_hot" else self.operation
        return self.model_copy(update={"site": None, "operation": operation})

    def of_neighbour(self) -> "Case":
        assert self.neighbour
        own = {key: getattr(self, key) for key in self.model_fields_set - {"neighbour", "expect"}}
        return Case(**own | self.neighbour.changes)

    @cached_property
    def index_type(self) -> np.dtype[Any]:
        if self.index_dtype:
            return dtype_named(self.index_dtype)
        if not isinstance(self.indices, Generator):
            leaves = numbers.flatten(self.indices, "indices")[1]
        elif self.indices.file:
            return np.dtype(self.indices.stored().dtype.name)
        else:
            leaves = self.indices.extremes()
        return np.dtype("float32" if any(map(_is_float, leaves)) else "int64")

    @cached_property
    def index_shape(self) -> tuple[int, ...]:
        if self.shape is not None:
            return self.shape
        if not isinstance(self.indices, Generator):
            return numbers.flatten(self.indices, "indices")[0]
        if not self.indices.file:
            raise FieldError('generated indices need a "shape"', "indices")
        return self.indices.stored().shape

    @property
    def output_type(self) -> np.dtype[Any] | None:
        """None where the case leaves it to the target."""
        if self.output_shape:
            return self.index_type
        if self.dtype is None and self.on_value is None and self.off_value is None:
            return None
        return dtype_named(self.dtype or "float32")

    @property
    def open_axes(self) -> tuple[int, ...]:
        shapes = [self.index_shape, *(call.array(self.index_type).shape for call in self.then)]
        varying = (
            axis for axis, sizes in enumerate(zip(*shapes, strict=True)) if len(set(sizes)) > 1
        )
        return tuple(sorted({*self.dynamic_axes, *varying}))

    def array(self) -> Array:
        return self._build_array() if self.is_generated else _KEPT.get(self, self._build_array)

    def _build_array(self) -> Array:
        if isinstance(self.indices, Generator):
            return self.indices.generate(self.index_shape, self.index_type)
        return numbers.array(self.indices, self.index_type, "indices").reshape(self.index_shape)

    def values(self, dtype: np.dtype[Any]) -> tuple[Any, Any]:
        """On and off, in `dtype`."""
        on = numbers.array(1 if self.on_value is None else self.on_value, dtype, "on_value")
        off = numbers.array(0 if self.off_value is None else self.off_value, dtype, "off_value")
        return on[()], off[()]

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, data: Any) -> Any:
        return migrated_case(data) if isinstance(data, dict) else data

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_indices()
        check_fields(self.computed, self.model_fields_set)
        if self.output_shape:
            self._check_cldnn_form()
        elif "depth" not in self.model_fields_set and self.computed == "one_hot":
            raise FieldError('"depth" is required; write "depth: null" to infer it')
        if self.depth is not None:
            numbers.array(self.depth, dtype_named(self.depth_dtype), "depth")
        self._check_layout()
        for key in ("on_value", "off_value"):
            if isinstance(getattr(self, key), list):
                raise FieldError("expected one number, got a list", key)
        if self.dtype == "string" and None in (self.on_value, self.off_value):
            raise FieldError('text needs both "on_value" and "off_value"', "dtype")
        if self.output_type is not None:
            self.values(self.output_type)
        self._check_output_size()
        self._check_series()
        if self.computed != "one_hot":
            shapes = [self.index_shape, *(call.array(self.index_type).shape for call in self.then)]
            count = max(map(math.prod, shapes))
            check_sizes(self.computed, self.index_type, self.depth, count, bool(self.open_axes))
        is_special = self.defaults or self.output_shape or self.site or self.dtype == "string"
        if self.values_at == "run" and is_special:
            raise FieldError("only numbers in a plain call can be given at run time", "values_at")
        given = (self.on_value, self.off_value, self.dtype, self.output_shape, self.site)
        if self.defaults and (self.axis != -1 or any(each is not None for each in given)):
            raise FieldError("such a call has nothing but indices and a depth", "defaults")
        if self.site and self.site.pattern != "OneHot" and self.computed == "one_hot":
            self._check_pattern(self.site.pattern)
        if self.site and len(self.site.categories) not in (0, self.depth):
            raise FieldError("there must be as many categories as the depth", "site", "categories")
        if self.neighbour:
            self._check_neighbour(self.neighbour)
        return self

    def _check_neighbour(self, neighbour: Neighbour) -> None:
        if not neighbour.changes:
            raise FieldError("give a field that changes, such as the depth", "neighbour")
        if self.then or self.site or self.output_shape:
            raise FieldError('only a plain call without "then" can have one', "neighbour")
        try:
            self.of_neighbour()
        except ValidationError as invalid:
            cause = invalid.errors()[0]["msg"].removeprefix("Value error, ")
            raise FieldError(f"with its neighbour's changes, {cause}", "neighbour") from None

    def _check_indices(self) -> None:
        shape = self.index_shape
        if len(shape) > limits.RANK:
            raise FieldError(f"rank {len(shape)} is past the limit of {limits.RANK}", "indices")
        if math.prod(filter(None, shape)) > limits.INDICES:
            raise FieldError(f"{list(shape)} is past the limit of {limits.INDICES:,}", "shape")
        if not isinstance(self.indices, Generator):
            given = numbers.array(self.indices, self.index_type, "indices").size
        elif self.indices.file:
            stored = self.indices.stored()
            if numbers.converted(stored, self.index_type) is None:
                raise FieldError(f"{self.index_type} cannot hold these indices", "index_dtype")
            given = stored.size
        else:
            numbers.array(self.indices.extremes(), self.index_type, "indices")
            if any(axis >= len(shape) for axis in self.indices.same_along):
                raise FieldError(
                    f"the indices have only {len(shape)} axes", "indices", "same_along"
                )
            drawn = math.prod(self.indices.drawn_shape(shape))
            if any(not -drawn <= place < drawn for place in self.indices.put):
                raise FieldError(
                    f"a place lies outside the {list(shape)} indices", "indices", "put"
                )
            return
        if given != math.prod(shape):
            raise FieldError(f"{given} indices do not fill {list(shape)}", "shape")

    def _check_layout(self) -> None:
        rank, axes = len(self.index_shape), () if isinstance(self.layout, str) else self.layout
        if not isinstance(self.layout, str) and not 0 < len(axes) == rank:
            raise FieldError(f"the indices have {rank} axes, and this lists {len(axes)}", "layout")
        if self.memory_order and sorted(self.memory_order) != list(range(len(axes))):
            cause = 'it needs a "layout" for each axis, and lists each axis once'
            raise FieldError(cause, "memory_order")
        if math.prod(stored_shape(self.index_shape, axes)) > limits.INDICES:
            raise FieldError(
                f"with their gaps they are past the limit of {limits.INDICES:,}", "layout"
            )
        if self.layout == "broadcast" and not repeated_axes(self.array()):
            raise FieldError("broadcast indices must repeat along some dimension", "layout")
        if self.layout == "byte-swapped" and self.index_type.name == "bfloat16":
            raise FieldError("NumPy has bfloat16 in only one byte order", "layout")

    def _check_cldnn_form(self) -> None:
        for key in ("depth", "dtype", "on_value", "off_value"):
            if getattr(self, key) is not None:
                raise FieldError("clDNN's form, with its output_shape, has no such argument", key)
        if len(self.index_shape) != 4:
            raise FieldError("clDNN's form takes four dimensions: b, f, y, x", "indices")
        if self.index_type.name not in ("int8", "uint8", "int32", "int64"):
            raise FieldError("clDNN's form takes int8, uint8, int32 or int64", "index_dtype")
        if self.axis < 0:
            raise FieldError('clDNN\'s form needs an "axis", counted from the front', "axis")

    def _check_series(self) -> None:
        is_tensor = self.depth_at == "run" or self.depth_shape
        if is_tensor and self.depth is None:
            raise FieldError("a depth that is given as a tensor cannot be left out", "depth")
        pattern = self.site.pattern if self.site else "OneHot"
        is_fixed = self.output_shape or pattern.startswith("Scatter")
        if (self.dynamic_axes and is_fixed) or (
            (self.then or is_tensor) and (is_fixed or pattern != "OneHot")
        ):
            raise FieldError("this form of the call has fixed shapes and a fixed depth")
        rank = len(self.index_shape)
        if any(axis >= rank for axis in self.dynamic_axes):
            raise FieldError(f"the indices have only {rank} axes", "dynamic_axes")
        for number, call in enumerate(self.then):
            try:
                if call.array(self.index_type).ndim != rank:
                    raise FieldError(f"every call must have indices of rank {rank}")
                if call.depth is not None and self.computed != "one_hot":
                    raise FieldError(f"every call of {self.computed} has the same depth", "depth")
                if call.depth is not None and self.depth_at != "run":
                    raise FieldError('another depth needs "depth_at: run"', "depth")
                depth = self.depth if call.depth is None else call.depth
                fields: Any = {"index_dtype": self.index_type.name, "depth_dtype": self.depth_dtype}
                Case(id=self.id, indices=call.indices, shape=call.shape, depth=depth, **fields)
            except FieldError as error:
                raise FieldError(str(error), "then", number, *error.path) from None

    def _check_pattern(self, pattern: str) -> None:
        """Only OneHot has arguments that can be wrong. The rest are built from them."""
        if pattern not in ONE_HOT_PATTERNS:
            raise FieldError(
                f'{pattern} gives no one-hot: name an "operation", and no "dtype"', "site"
            )
        rank = len(self.index_shape)
        axes = {"Gather": (0, rank), "GatherND": (rank,), "OneHotEncoder": (rank,)}
        position = self.axis + rank + 1 if self.axis < 0 else self.axis
        if position not in axes.get(pattern, range(rank + 1)):
            raise FieldError(f"{pattern} cannot put the classes on axis {self.axis}", "axis")
        most = limits.IDENTITY_DEPTH if pattern.startswith("Gather") else limits.INDICES
        if not 0 < (self.depth or 0) <= most:
            raise FieldError(f"{pattern} needs a depth from 1 to {most:,}", "depth")
        dtype = {"Equal": "bool", "OneHotEncoder": "float32"}.get(pattern)
        if dtype and (self.dtype, self.on_value, self.off_value) != (dtype, None, None):
            raise FieldError(f'{pattern} needs "dtype: {dtype}", and takes no values', "dtype")

    def _check_output_size(self) -> None:
        elements = math.prod(self.index_shape)
        if self.output_shape:
            elements = math.prod(self.output_shape)
        elif self.depth is not None:
            elements *= self.depth
        elif elements and math.isfinite(largest := float(numbers.widened(self.array()).max())):
            elements *= int(largest) + 1
        size = elements * (self.output_type or np.dtype("float32")).itemsize
        if size > limits.OUTPUT_BYTES and elements < limits.IMPOSSIBLE_ELEMENTS:
            raise FieldError(
                f"an output of {size / 2**30:,.1f} GiB is past the limit of "
                f"{limits.OUTPUT_BYTES // 2**30} GiB",
                "depth",
            )


def _is_float(leaf: Any) -> bool:
    try:
        return isinstance(numbers.parse_number(leaf), float)
    except ValueError:
        return False  # Building the array names the leaf.
