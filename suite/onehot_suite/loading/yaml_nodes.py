"""Turns libyaml's events into values that know their lines, within the limits on input.

PyYAML's own composer has no limits, and refuses an anchor that is reused.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import yaml

from onehot_suite import limits
from onehot_suite.loading.yaml_scalars import STANDARD, scalar, unmasked


class NodeError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


@dataclass(slots=True)
class Node:
    """Its size and depth are what they would be with each alias written out."""

    value: Any
    line: int
    parts: Mapping[Any, "Node"] | Sequence["Node"] = ()
    size: int = 1
    depth: int = 1


def compose_all(text: str) -> Iterator[Node]:
    events = yaml.parse(text, yaml.CBaseLoader)
    for event in events:
        if isinstance(event, yaml.DocumentStartEvent):
            yield _Composer(events, event.version or (1, 2)).compose(next(events), 1)


class _Composer:
    def __init__(self, events: Iterator[Any], version: tuple[int, int]) -> None:
        self._events = events
        self._anchors: dict[str, Node | None] = {}
        self._scalar = cache(partial(scalar, version))  # Long lists repeat a few values.

    def compose(self, event: Any, level: int) -> Node:
        line = event.start_mark.line + 1
        if level > limits.NESTING:
            raise NodeError(line, f"the nesting is past the limit of {limits.NESTING} levels")
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), line)
        try:
            if isinstance(event, yaml.ScalarEvent):
                node = Node(self._scalar(event.value, event.tag, event.implicit[0]), line)
            else:
                node = self._collection(event, line, level)
        except ValueError as error:
            raise NodeError(line, str(error)) from None
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _alias(self, anchor: str, line: int) -> Node:
        if anchor not in self._anchors:
            raise NodeError(line, f"*{unmasked(anchor)} refers to no anchor above it")
        if (node := self._anchors[anchor]) is None:
            raise NodeError(line, "an alias refers to the node that holds it")
        return node

    def _collection(self, start: Any, line: int, level: int) -> Node:
        if start.anchor:
            self._anchors[start.anchor] = None
        children, size, depth = [], 1, 1
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            children.append(child := self.compose(event, level + 1))
            size, depth = size + child.size, max(depth, child.depth + 1)
        if size > limits.NODES_AFTER_ALIASES:
            raise ValueError(
                f"aliases expand past the limit of {limits.NODES_AFTER_ALIASES:,} nodes"
            )
        if depth > limits.NESTING:
            raise ValueError(f"aliases nest past the limit of {limits.NESTING} levels")
        if isinstance(start, yaml.SequenceStartEvent):
            items = [child.value for child in children]
            return Node(_tagged(items, start.tag), line, children, size, depth)
        parts = _by_key(children[::2], children[1::2])
        values = {key: part.value for key, part in parts.items()}
        return Node(_tagged(values, start.tag), line, parts, size, depth)


def _by_key(keys: list[Node], values: list[Node]) -> dict[Any, Node]:
    """Each value, on the line of its key. Those that `<<` merges in give way to the others."""
    own: dict[Any, Node] = {}
    for key, value in zip(keys, values, strict=True):
        if isinstance(key.value, list | dict | set):
            raise NodeError(key.line, "a key cannot be a list or a mapping. Put it in quotes.")
        if first := own.get(key.value):
            cause = f'found duplicate key "{key.value}", which line {first.line} has already'
            raise NodeError(key.line, cause)
        own[key.value] = replace(value, line=key.line)
    merged: dict[Any, Node] = {}
    if merge := own.pop("<<", None):
        for source in reversed(merge.parts) if isinstance(merge.parts, list) else [merge]:
            if not isinstance(source.parts, dict):
                raise NodeError(source.line, '"<<" takes a mapping, or a list of mappings')
            merged |= source.parts
    return merged | own


def _tagged(value: Any, tag: str | None) -> Any:
    """Python's writers of YAML give a set and an ordered dictionary these tags."""
    match (tag or "!").replace(STANDARD, "!!"), value:
        case ("!", _) | ("!!seq", list()) | ("!!map", dict()):
            return value
        case "!!set", dict():
            return set(value)
        case "!!omap", list() if all(isinstance(each, dict) for each in value):
            pairs = dict(pair for each in value for pair in each.items())
            if len(pairs) != len(value):
                raise ValueError("each item of !!omap needs one key, and no two the same")
            return pairs
        case name, _:
            raise ValueError(f"this cannot be read as {name}. Take the tag out.")
