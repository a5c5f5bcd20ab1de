"""Sees which indices reach a site for given inputs, by running just the nodes that make them."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from onehot_suite.engine.model_runs import DidNotRun, ModelRunner
from onehot_suite.engine.resolving import parse_target
from onehot_suite.engine.worker import CouldNotStart
from onehot_suite.models.graph import Graph, Model, Node, Tensor
from onehot_suite.models.made_up import Feed
from onehot_suite.models.sites import Site, unmoved
from onehot_targets.call import Array

PAST_ANY_DEPTH = 2**31 - 1
_EVALUATOR = "onnx-reference"
_MAX_OUTSIDE = 8

Conditions = tuple[tuple[Tensor, bool], ...]
"""What must hold for a node to run."""


@dataclass(frozen=True, eq=False)
class Reached:
    indices: Array
    """As one vector. It is empty in a branch that is not taken."""
    depth: int | None
    outside: list[Any]
    """The first few that are no class."""


class Tracer:
    """ONNX's reference evaluator runs them in a worker, unless they only move an input."""

    def __init__(self, model: Model, timeout: float, cancel: threading.Event) -> None:
        self._model, self._timeout, self._cancel = model, timeout, cancel
        self._conditions = dict(_with_conditions(model.graphs[0], ()))
        self._parts: dict[Tensor, tuple[Path, list[Tensor]] | None] = {}
        self._runner: ModelRunner | None = None
        self._lock, self._cleanup = threading.Lock(), ExitStack()

    def reached(self, site: Site, feed: Feed) -> Reached | None:
        """None where that cannot be seen, as in a loop."""
        if (conditions := self._conditions.get(site.node)) is None or not site.is_checked:
            return None
        for tensor, wanted in conditions:
            if (holds := self._elements(tensor, feed)) is None:
                return None
            if holds.all() != wanted:
                return Reached(np.empty(0), None, [])
        if (indices := self._indices(site, feed)) is None:
            return None
        depth = self._depth(site, feed)
        outside = indices[~_are_classes(indices, depth, site)]
        return Reached(indices, depth, np.unique(outside)[:_MAX_OUTSIDE].tolist())

    def close(self) -> None:
        self._cleanup.close()

    def _indices(self, site: Site, feed: Feed) -> Array | None:
        if site.width == 1 and not site.counts_positions:
            return self._elements(site.indices, feed)
        if (given := self._value(site.indices, feed)) is None:
            return None
        return (
            np.arange(given.shape[-1]) if site.counts_positions else given[..., site.column].ravel()
        )

    def _depth(self, site: Site, feed: Feed) -> int | None:
        if (fixed := site.depth.ranges.integer) is not None:
            return fixed
        symbol = site.depth.equals
        value = self._elements(symbol, feed) if isinstance(symbol, Tensor) else None
        if value is not None and value.size == 1:
            return int(value[0])
        for tensor, array in feed.items():
            if isinstance(symbol, str) and symbol in (tensor.shape or ()):
                return int(array.shape[(tensor.shape or ()).index(symbol)])
        table = self._value(site.table, feed) if site.table else None
        return None if table is None else int(table.shape[site.axis])

    def _elements(self, tensor: Tensor, feed: Feed) -> Array | None:
        """In any order, which is the same each time."""
        tensor = unmoved(tensor)
        node = tensor.producer
        if node and node.operator == "Cast" and tensor.dtype and node.operands[0].dtype:
            before = self._elements(node.operands[0], feed)
            with np.errstate(all="ignore"):
                return None if before is None else before.astype(tensor.dtype)
        value = self._value(tensor, feed)
        return None if value is None else value.ravel()

    def _value(self, tensor: Tensor, feed: Feed) -> Array | None:
        if tensor in feed:
            return feed[tensor]
        if tensor.read:
            return tensor.read()
        with self._lock:
            if tensor not in self._parts:
                self._parts[tensor] = self._write_part(tensor)
            if not (part := self._parts[tensor]) or not self._runner:
                return None
            try:
                return np.array(self._runner.run(part[0], [feed[each] for each in part[1]])[0])
            except (DidNotRun, CouldNotStart):
                return None

    def _write_part(self, tensor: Tensor) -> tuple[Path, list[Tensor]] | None:
        if not find_spec("onnx"):
            return None
        from onehot_suite.models.evidence.model_part import part_giving

        if not (part := part_giving(tensor, self._model)):
            return None
        if not self._runner:
            self._folder = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()))
            runner = ModelRunner(parse_target(_EVALUATOR)[0], self._timeout, self._cancel)
            self._runner = self._cleanup.enter_context(closing(runner))
        (path := self._folder / f"{len(self._parts)}.onnx").write_bytes(part[0])
        return path, part[1]


def _with_conditions(graph: Graph, conditions: Conditions) -> Iterator[tuple[Node, Conditions]]:
    for node in graph.nodes:
        yield node, conditions
        for name, body in node.bodies.items() if node.operator == "If" else ():
            taken = node.operands[0], name == "then_branch"
            yield from _with_conditions(body, (*conditions, taken))


def _are_classes(indices: Array, depth: int | None, site: Site) -> Array:
    if site.categories:
        return np.isin(indices, site.texts or site.categories)
    if indices.dtype.kind in "US":
        return np.ones(indices.shape, bool)
    numbers = indices.astype(np.float64)
    end = PAST_ANY_DEPTH if depth is None else depth
    inside: Array = (numbers >= 0) & (numbers < end) & (numbers == np.trunc(numbers))
    return inside if site.ignored is None else inside | (indices == site.ignored)
