"""A case: one call, as it is written."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Discriminator, Tag, model_validator

from onehot_suite import limits
from onehot_suite.spec import numbers
from onehot_suite.spec.contract import Contract
from onehot_suite.spec.generator import Generator
from onehot_suite.spec.kept_arrays import KeptArrays
from onehot_suite.spec.numbers import DepthType, IndexType, Nested, Number, OutputType
from onehot_suite.spec.record import Count, FieldError, Integer, Name, Record
from onehot_suite.spec.site import CaseSite
from onehot_targets.call import Array, Layout, dtype_named, repeated_axes

_KEPT = KeptArrays(most_bytes=2**27)
Indices = Annotated[
    Annotated[Generator, Tag("generator")] | Annotated[Nested, Tag("literal")],
    Discriminator(lambda value: "generator" if isinstance(value, dict | Generator) else "literal"),
]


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


class Case(Labelled):
    """One call of one-hot."""

    question: str = ""
    """A heading under which reports show this case among their first answers."""
    indices: Indices
    """Nested lists, a scalar or a generator."""
    shape: tuple[Count, ...] | None = None
    """The shape of empty or generated indices."""
    index_dtype: IndexType | None = None
    """int64 by default, or float32 if any index is a float."""
    layout: Layout = "dense"
    """How the indices lie in memory."""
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
    dynamic_axes: tuple[Count, ...] = ()
    """Axes of the indices whose size is left open, besides those in which the calls differ."""
    output_shape: tuple[Count, Count, Count, Count] | None = None
    """clDNN's form of the call: indices of (1, f, y, x), and the whole output shape."""
    axis: Integer = -1
    on_value: Number = None
    off_value: Number = None
    dtype: OutputType | None = None
    """The target's own by default, or float32 if on_value or off_value is given."""
    defaults: bool = False
    """Leave on, off, the axis and the type out of the call, to judge the target's own defaults."""
    site: CaseSite | None = None
    """How a runtime of model files computes it, if not by one OneHot node. `scan` writes this."""
    native: bool = False
    """Never adapt this call."""
    contract: str = ""
    """Whose rules `expect` is written under. Without it, your `expect` binds every target."""
    expect: Nested = None
    """The output, or `error`."""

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
        return _KEPT.get(self, self._build_array)

    def _build_array(self) -> Array:
        if isinstance(self.indices, Generator):
            return self.indices.generate(self.index_shape, self.index_type)
        return numbers.array(self.indices, self.index_type, "indices").reshape(self.index_shape)

    def values(self, dtype: np.dtype[Any]) -> tuple[Any, Any]:
        """On and off, in `dtype`."""
        on = numbers.array(1 if self.on_value is None else self.on_value, dtype, "on_value")
        off = numbers.array(0 if self.off_value is None else self.off_value, dtype, "off_value")
        return on[()], off[()]

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_indices()
        if self.output_shape:
            self._check_cldnn_form()
        elif "depth" not in self.model_fields_set:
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
        given = (self.on_value, self.off_value, self.dtype, self.output_shape, self.site)
        if self.defaults and (self.axis != -1 or any(each is not None for each in given)):
            raise FieldError("such a call has nothing but indices and a depth", "defaults")
        if self.site and self.site.pattern != "OneHot":
            self._check_pattern(self.site.pattern)
        return self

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
            if any(not -math.prod(shape) <= place < math.prod(shape) for place in self.indices.put):
                raise FieldError(
                    f"a place lies outside the {list(shape)} indices", "indices", "put"
                )
            return
        if given != math.prod(shape):
            raise FieldError(f"{given} indices do not fill {list(shape)}", "shape")

    def _check_layout(self) -> None:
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
                if call.depth is not None and self.depth_at != "run":
                    raise FieldError('another depth needs "depth_at: run"', "depth")
                depth = self.depth if call.depth is None else call.depth
                fields: Any = {"index_dtype": self.index_type.name, "depth_dtype": self.depth_dtype}
                Case(id=self.id, indices=call.indices, shape=call.shape, depth=depth, **fields)
            except FieldError as error:
                raise FieldError(str(error), "then", number, *error.path) from None

    def _check_pattern(self, pattern: str) -> None:
        """Only OneHot has arguments that can be wrong. The rest are built from them."""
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
