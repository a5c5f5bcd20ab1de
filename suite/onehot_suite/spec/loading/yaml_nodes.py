"""Turns YAML text into nodes that know their lines, within the limits on input."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.resolver import VersionedResolver

from onehot_suite import limits

Version = tuple[int, int]


class NodeError(Exception):
    def __init__(self, mark: Any, cause: str) -> None:
        super().__init__(cause)
        self.line: int = mark.line + 1


@dataclass(slots=True)
class _Measured:
    """A node, with the size and depth that it has once its aliases are written out."""

    node: Node
    size: int = 1
    depth: int = 1


def compose_all(text: str) -> list[tuple[Node, Version]]:
    """libyaml parses fifty times faster than ruamel.yaml, but refuses a little of YAML 1.2.

    An example is an emoji as JSON escapes it. So ruamel.yaml has the last word on a refusal.
    """
    try:
        return list(_documents(yaml.parse(text, yaml.CBaseLoader)))
    except yaml.YAMLError as refusal:
        try:
            return list(_documents(YAML(typ="safe", pure=True).parse(text)))
        except NodeError:
            raise
        except Exception:
            raise refusal from None


def _documents(events: Iterator[Any]) -> Iterator[tuple[Node, Version]]:
    for event in events:
        if type(event).__name__ == "DocumentStartEvent":
            version = event.version or (1, 2)
            yield _Composer(events, version).compose(next(events), 1).node, version


class _Composer:
    """libyaml's own composer has YAML 1.1's meanings, in which `off` is false, and no limits."""

    def __init__(self, events: Iterator[Any], version: Version) -> None:
        self._events, self._resolver = events, VersionedResolver(version)
        self._anchors: dict[str, _Measured | None] = {}
        self._plain_tags: dict[str, Any] = {}

    def compose(self, event: Any, level: int) -> _Measured:
        kind = type(event).__name__
        if level > limits.NESTING:
            cause = f"the nesting is past the limit of {limits.NESTING} levels"
            raise NodeError(event.start_mark, cause)
        if kind == "AliasEvent":
            return self._alias(event)
        if kind == "ScalarEvent":
            mark = event.start_mark
            measured = _Measured(ScalarNode(self._scalar_tag(event), event.value, mark, mark))
        else:
            measured = self._collection(event, kind == "MappingStartEvent", level)
        if event.anchor:
            self._anchors[event.anchor] = measured
        return measured

    def _alias(self, event: Any) -> _Measured:
        if event.anchor not in self._anchors:
            raise NodeError(event.start_mark, f"*{event.anchor} refers to no anchor above it")
        if (measured := self._anchors[event.anchor]) is None:
            raise NodeError(event.start_mark, "an alias refers to the node that holds it")
        return measured

    def _scalar_tag(self, event: Any) -> Any:
        if event.tag not in (None, "!"):
            return event.tag
        if not event.implicit[0]:
            return self._resolver.DEFAULT_SCALAR_TAG
        if event.value not in self._plain_tags:
            tag = self._resolver.resolve(ScalarNode, event.value, event.implicit)
            self._plain_tags[event.value] = tag
        return self._plain_tags[event.value]

    def _collection(self, start: Any, is_mapping: bool, level: int) -> _Measured:
        if start.anchor:
            self._anchors[start.anchor] = None
        children, size, depth, mark = [], 1, 1, start.start_mark
        while not type(event := next(self._events)).__name__.endswith("EndEvent"):
            child = self.compose(event, level + 1)
            children.append(child.node)
            size, depth = size + child.size, max(depth, child.depth + 1)
        if size > limits.NODES_AFTER_ALIASES:
            cause = f"aliases expand past the limit of {limits.NODES_AFTER_ALIASES:,} nodes"
            raise NodeError(mark, cause)
        if depth > limits.NESTING:
            raise NodeError(mark, f"aliases nest past the limit of {limits.NESTING} levels")

        tag = None if start.tag == "!" else start.tag
        if not is_mapping:
            tag = tag or self._resolver.DEFAULT_SEQUENCE_TAG
            return _Measured(SequenceNode(tag, children, mark, mark), size, depth)
        _check_keys(children[::2])
        pairs = list(zip(children[::2], children[1::2], strict=True))
        tag = tag or self._resolver.DEFAULT_MAPPING_TAG
        return _Measured(MappingNode(tag, pairs, mark, mark), size, depth)


def _check_keys(keys: list[Node]) -> None:
    """The constructor makes this check too, but not in a mapping that has a merge key."""
    seen: dict[tuple[object, str], Node] = {}
    for key in keys:
        if not isinstance(key, ScalarNode):
            continue
        if (key.tag, key.value) in seen:
            first = seen[key.tag, key.value].start_mark.line + 1
            cause = f'found duplicate key "{key.value}", which line {first} has already'
            raise NodeError(key.start_mark, cause)
        seen[key.tag, key.value] = key
