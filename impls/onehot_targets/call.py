"""One call of one-hot, or of an operation that implies one, as it reaches a target."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from onehot_targets.operands import OPERAND_NAMES, OPERANDS, Operation, guarded

Array = NDArray[Any]
Layout = Literal[
    "dense",
    "strided",
    "cropped",
    "reversed",
    "mirrored",
    "column-major",
    "transposed",
    "read-only",
    "broadcast",
    "byte-swapped",
]
"""How the indices lie in memory."""
AxisLayout = Literal["dense", "strided", "cropped", "reversed"]
"""How they lie along one axis."""
Placement = Literal["unaligned", "page-end", "page-start"]
"""Where a C kernel's buffers lie, other than at a round address between guard zones."""
Pattern = Literal[
    "OneHot",
    "Equal",
    "Gather",
    "GatherND",
    "GatherElements",
    "ScatterElements",
    "ScatterND",
    "OneHotEncoder",
    "SoftmaxCrossEntropyLoss",
    "NegativeLogLikelihoodLoss",
    "EmbedLayerNormalization",
    "GatherBlockQuantized",
    "EMBEDDING_LOOKUP",
    "UNSORTED_SEGMENT_SUM",
]
"""The operator that takes the indices in a model file."""


@dataclass(frozen=True)
class SiteForm:
    """How a runtime's model is to compute the call."""

    pattern: Pattern = "OneHot"
    opset: int | None = None
    zeros: bool = True
    ignore_index: int | None = None
    reduction: str = "none"
    per_row: bool = False
    input: int = 0
    categories: tuple[str, ...] = ()


STRING: np.dtype[Any] = np.dtype("U64")
"""The type of text values, which sets the limit on their length."""


def name_of(dtype: np.dtype[Any]) -> str:
    return "string" if dtype.kind == "U" else dtype.name


def dtype_named(name: str) -> np.dtype[Any]:
    if name == "string":
        return STRING
    if name != "bfloat16":
        return np.dtype(name)
    import ml_dtypes  # It is slow to import, and a framework's environment may lack it.

    bfloat16: np.dtype[Any] = np.dtype(ml_dtypes.bfloat16)
    return bfloat16


def repeated_axes(indices: Array) -> list[int]:
    """Those along which the indices could have a stride of 0."""
    bits = indices.view(f"u{indices.itemsize}")
    long = (axis for axis, size in enumerate(indices.shape) if size > 1)
    return [axis for axis in long if (bits == bits.take([0], axis)).all()]


def stored_shape(shape: Sequence[int], layouts: Sequence[AxisLayout]) -> list[int]:
    """That of the array of which the indices are a view."""
    return [{"strided": 2 * n, "cropped": n + 1}.get(each, n) for each, n in zip(layouts, shape)]


@dataclass(frozen=True, eq=False)
class Call:
    """Its fields describe the one-hot. Both values are NumPy scalars of `dtype`."""

    indices: Array
    depth: int | None
    axis: int
    on_value: Any
    off_value: Any
    dtype: np.dtype[Any]
    output_shape: tuple[int, ...] | None = None
    """Set in clDNN's form of the call, where it stands for the depth."""
    depth_dtype: str = "int64"
    """For a target that takes the depth as a tensor."""
    site: SiteForm | None = None
    """For a runtime of model files."""
    depth_at: Literal["build", "run"] = "build"
    """With `run`, the depth is an input of the graph."""
    depth_shape: tuple[int, ...] = ()
    dynamic_axes: tuple[int, ...] = ()
    """Those of the indices whose size is left open when a graph is built."""
    is_later: bool = False
    """It follows another call of the same function or model."""
    defaults: bool = False
    """On, off and the type are left out. The fields hold what the contract says they then are."""
    any_dtype: bool = False
    """The target cannot be told the type, and may give any."""
    layout: Layout | tuple[AxisLayout, ...] = "dense"
    """The worker lays the indices out in this way before the target sees them."""
    operation: Operation = "one_hot"
    values_at: Literal["build", "run"] = "build"
    """With `run`, off and on are an input of the graph."""
    table_at: Literal["build", "run"] = "build"
    """With `run`, the table of a lookup is an input of the graph, and not a weight."""
    memory_order: tuple[int, ...] = ()
    """With a layout for each axis, the axes from the slowest in memory to the fastest."""

    @property
    def layouts(self) -> list[Layout]:
        """The named layouts that it has, along any axis."""
        if isinstance(self.layout, str):
            return [self.layout]
        found: list[Layout] = [each for each in dict.fromkeys(self.layout) if each != "dense"]
        return [*found, "transposed"] if self.memory_order else found or ["dense"]

    @property
    def has_plain_values(self) -> bool:
        """Whether on is 1 and off is 0, bit for bit."""
        return (
            self.dtype != STRING
            and self.values.tobytes() == np.arange(2).astype(self.dtype).tobytes()
        )

    @property
    def values(self) -> Array:
        """Off, and then on."""
        return np.array([self.off_value, self.on_value], self.dtype)

    @property
    def operand(self) -> Array:
        """The array that an operation other than `one_hot` takes beside the indices."""
        is_open = bool(self.dynamic_axes)
        return guarded(OPERANDS[self.operation](self.indices.shape, self.shape[-1], is_open))

    @property
    def has_weight(self) -> bool:
        """Whether the operand is a constant of the graph."""
        return OPERAND_NAMES.get(self.operation) == "table" and self.table_at == "build"

    @property
    def named_inputs(self) -> dict[str, Array]:
        """What a graph is given when it runs."""
        inputs = {"indices": self.indices}
        if self.depth_at == "run":
            inputs["depth"] = self.depth_tensor
        if self.values_at == "run":
            inputs["values"] = self.values
        if self.operation != "one_hot" and not self.has_weight:
            inputs[OPERAND_NAMES[self.operation]] = self.operand
        return inputs

    @property
    def inputs(self) -> list[Array]:
        return list(self.named_inputs.values())

    @property
    def batched(self) -> list[bool]:
        """For each input, whether its first axes are those of the indices."""
        return [name not in ("depth", "values", "table") for name in self.named_inputs]

    @property
    def declared_shapes(self) -> list[tuple[int | None, ...]]:
        """Those of the inputs, as a graph declares them."""
        return [
            (*self.declared_shape, *array.shape[self.indices.ndim :]) if batched else array.shape
            for array, batched in zip(self.inputs, self.batched)
        ]

    @property
    def declared_shape(self) -> tuple[int | None, ...]:
        """That of the indices."""
        sizes = enumerate(self.indices.shape)
        return tuple(None if axis in self.dynamic_axes else size for axis, size in sizes)

    @property
    def pattern(self) -> Pattern:
        return self.site.pattern if self.site else "OneHot"

    @property
    def depth_tensor(self) -> Array:
        return np.full(self.depth_shape, np.array(self.depth, self.depth_dtype))

    @property
    def has_legal_axis(self) -> bool:
        return -self.indices.ndim - 1 <= self.axis <= self.indices.ndim

    @property
    def position(self) -> int:
        """Where a legal axis lies in the output, counted from the front."""
        return self.axis % (self.indices.ndim + 1)

    @property
    def shape(self) -> tuple[int, ...]:
        """The output's shape, for a call with a legal axis and a given depth."""
        assert self.depth is not None
        dims = self.indices.shape
        return (*dims[: self.position], self.depth, *dims[self.position :])
