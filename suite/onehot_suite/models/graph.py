"""A model of any format, in the words of ONNX, with each call of a function written out."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from onehot_suite import limits
from onehot_suite.errors import InputError
from onehot_suite.text import quoted
from onehot_targets.call import Array

Dimension = int | str | None
"""Two dimensions of one name have the same size. Nothing is known of None."""


@dataclass(eq=False, slots=True)
class Tensor:
    name: str
    dtype: np.dtype[Any] | None = None
    """None for a type that holds no numbers, or is not known."""
    shape: tuple[Dimension, ...] | None = None
    producer: "Node | None" = field(default=None, repr=False)
    read: Callable[[], Array] | None = None
    """Gives a constant's values. Large ones are mapped, so only what is looked at is read."""
    overridable: bool = False
    """A caller may pass other values in place of the constant's."""
    is_text: bool = False
    axis_names: tuple[str, ...] = ()
    """What the file calls the dynamic dimensions of an input. No runtime holds it to them."""

    @property
    def size(self) -> int | None:
        sizes = [size for size in self.shape or () if isinstance(size, int)]
        return math.prod(sizes) if self.shape is not None and len(sizes) == self.rank else None

    @property
    def rank(self) -> int | None:
        return None if self.shape is None else len(self.shape)

    def dimension(self, axis: int) -> Dimension:
        return (
            self.shape[axis] if self.shape and -len(self.shape) <= axis < len(self.shape) else None
        )


@dataclass(eq=False, slots=True, kw_only=True)
class Length(Tensor):
    """A dynamic dimension of an input. It can be assumed and can reach a site, as an input can."""

    of: Tensor
    axis: int


@dataclass(frozen=True, slots=True)
class Place:
    """A graph or a function's body, as the way to it from the model's main graph."""

    outer: "Place | None" = None
    position: int = 0
    """Of the node that holds or calls it, among the nodes of `outer`."""
    attribute: str = ""
    """That of the node which holds it. It is empty for a function."""
    description: str = ""

    def way_in(self) -> list["Place"]:
        return [*self.outer.way_in(), self] if self.outer else []


@dataclass(eq=False, slots=True)
class Node:
    operator: str
    """One of another domain or format has a prefix, so it is never taken for ONNX's own."""
    name: str
    inputs: list[Tensor | None]
    outputs: list[Tensor]
    attributes: dict[str, Any] = field(default_factory=dict)
    bodies: dict[str, "Graph"] = field(default_factory=dict)
    place: Place = Place()
    position: int = 0
    source_line: str = ""
    """The code that it was exported from, where the file says."""
    source_operator: str = ""
    """The source framework's, such as `aten.embedding.default`, where the file says."""
    own_name: str = ""
    """The format's name for its operator, where that sets it apart from ONNX's."""

    def __post_init__(self) -> None:
        for output in self.outputs:
            output.producer = self

    def input(self, position: int) -> Tensor | None:
        return self.inputs[position] if position < len(self.inputs) else None

    @property
    def operands(self) -> list[Tensor]:
        """The inputs that are given."""
        return [tensor for tensor in self.inputs if tensor]


@dataclass(eq=False)
class Graph:
    inputs: list[Tensor]
    nodes: list[Node]
    """Each comes after those that it depends on."""
    outputs: list[Tensor]

    def walk(self) -> Iterator[Node]:
        for node in self.nodes:
            yield node
            for body in node.bodies.values():
                yield from body.walk()


@dataclass(eq=False)
class Model:
    path: Path
    format: Literal["onnx", "tflite"]
    producer: str
    graphs: list[Graph]
    """Those that a caller can run. ONNX has one."""
    inputs: dict[str, list[Tensor]]
    """By each name that a user may know them by."""
    opset: int | None = None
    data_files: set[str] = field(default_factory=set)
    """Those of external weights, relative to the model's folder."""

    @cached_property
    def lengths(self) -> dict[str, Length]:
        """The dynamic dimensions of its inputs, by each name that a user may know them by."""
        made: dict[tuple[Tensor, int], Length] = {}
        lengths = {}
        for name, tensors in self.inputs.items():
            for axis, size in enumerate(tensors[0].shape or () if len(tensors) == 1 else ()):
                if isinstance(size, str):
                    tensor = tensors[0]
                    new = Length(
                        f"{tensor.name}.shape[{axis}]", np.dtype(int), of=tensor, axis=axis
                    )
                    lengths[f"{name}.shape[{axis}]"] = made.setdefault((tensor, axis), new)
        return lengths

    def named(self, name: str) -> list[Tensor]:
        """The inputs, or the length, of that name."""
        return self.inputs.get(name) or ([self.lengths[name]] if name in self.lengths else [])

    @property
    def size(self) -> int:
        """In bytes, with its weights."""
        files = [self.path, *(self.path.parent / name for name in self.data_files)]
        return sum(file.stat().st_size for file in files)


def check_nesting(levels: int, path: Path) -> None:
    if levels > limits.MODEL_NESTING:
        raise InputError(
            f"{path}: its branches, loops and functions nest past the limit of "
            f"{limits.MODEL_NESTING} levels, or one calls itself"
        )


def check_node_count(count: int, path: Path) -> None:
    if count > limits.MODEL_NODES:
        raise InputError(f"{path}: it is past the limit of {limits.MODEL_NODES:,} nodes")


@contextmanager
def taking_apart(node: Node, model: Model) -> Iterator[None]:
    """Round code that relies on a node having what its operator must have."""
    try:
        yield
    except (IndexError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{model.path}: not a valid model: node {quoted(node.name)} does not have the inputs, "
            f"outputs or attributes of a {node.operator}"
        ) from error
