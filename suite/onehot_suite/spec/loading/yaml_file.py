"""One YAML 1.2 document, with the line of everything in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from onehot_suite.errors import InputError
from onehot_suite.spec.loading.yaml_nodes import NodeError, Version, compose_all
from onehot_suite.spec.loading.yaml_text import check_version, error_at, read_text, unfenced
from onehot_suite.spec.record import FieldError

Location = Sequence[str | int]

_PLAINER = {
    "mapping values are not allowed in this context": (
        'found ": " where no key can be. Check the indentation, or put the text in quotes'
    ),
    "did not find expected key": "this line is not indented like the keys above it",
    "did not find expected '-' indicator": "this line is not indented like the items above it",
}


class _CoreConstructor(SafeConstructor):
    """YAML 1.2 has no dates, so 2024-01-15 is text."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._scalars: dict[tuple[object, str], Any] = {}

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        """A long list of indices repeats a few values, and each is slow to construct."""
        if type(node) is not ScalarNode:
            return super().construct_object(node, deep)
        key = node.tag, node.value
        if key not in self._scalars:
            self._scalars[key] = super().construct_object(node, deep)
        return self._scalars[key]


_CoreConstructor.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)


@dataclass(frozen=True)
class YamlDocument:
    path: Path
    text: str
    root: Node
    data: Any

    def line(self, location: Location) -> int:
        """The line of the deepest part of `location` that the file has."""
        node, mark = self.root, self.root.start_mark
        for part in location:
            if isinstance(node, MappingNode):
                for key, value in node.value:
                    if key.value == part:
                        node, mark = value, key.start_mark
                        break
            elif (
                isinstance(node, SequenceNode) and isinstance(part, int) and part < len(node.value)
            ):
                node = node.value[part]
                mark = node.start_mark
        return int(mark.line) + 1

    def error(self, location: Location, message: str) -> InputError:
        return error_at(self.text, self.path, self.line(location), message)


def read_documents(path: Path) -> list[YamlDocument]:
    return parse_documents(read_text(path), path)


def parse_documents(text: str, path: Path) -> list[YamlDocument]:
    text = unfenced(text)
    check_version(text, path)
    try:
        documents = [
            YamlDocument(path, text, root, _construct(root, version))
            for root, version in compose_all(text)
        ]
    except NodeError as error:
        raise error_at(text, path, error.line, str(error)) from None
    except (yaml.YAMLError, MarkedYAMLError) as error:
        raise error_at(text, path, *_syntax_problem(error, text)) from None
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
    return [document for document in documents if document.data is not None]


def _construct(root: Node, version: Version) -> Any:
    loader = YAML(typ="safe", pure=True)
    loader.Constructor, loader.version = _CoreConstructor, version
    return loader.constructor.construct_document(root)


def explain(invalid: ValidationError | FieldError) -> tuple[Location, str]:
    """Where in a record its first fault lies, and the cause."""
    if isinstance(invalid, FieldError):
        return invalid.path, str(invalid)
    error = invalid.errors()[0]
    location = tuple(part for part in error["loc"] if part != "[key]")
    cause = error.get("ctx", {}).get("error")
    key = next((part for part in reversed(location) if isinstance(part, str)), None)
    if isinstance(cause, FieldError):
        return (*location, *cause.path), str(cause)
    if error["type"] == "missing" and location[-1] == key:
        return location, f'"{key}" is required'
    if isinstance(cause, ValueError):
        message = str(cause)
    else:
        wanted = error["msg"].replace("tuple", "list").replace("Tuple", "List")
        wanted = wanted.partition(" or instance of")[0].replace("dictionary", "mapping")
        message = f"{wanted[0].lower()}{wanted[1:]}; got {str(error['input'])[:60]}"
    return location, f"{key}: {message}" if key else message


def _syntax_problem(error: Any, text: str) -> tuple[int, str]:
    if isinstance(error, yaml.reader.ReaderError):
        line = text.encode(errors="replace").count(b"\n", 0, error.position) + 1
        return line, (
            f"this line has a control character (U+{error.character:04X}). Take it out, and see "
            "that the file is saved as text in UTF-8."
        )
    mark, start = error.problem_mark, error.context_mark
    lines = text.splitlines()
    if mark.line < len(lines) and re.match(r"[ -]*\t", lines[mark.line]):
        return mark.line + 1, "found a tab. YAML is indented with spaces."
    if error.problem == "could not find expected ':'":
        return start.line + 1, 'this line needs a key, then a colon and a space, as in "depth: 3"'
    if "flow" in (error.context or "") and "expected ','" in error.problem:
        return start.line + 1, (
            f"a bracket that opens on this line is not closed, or line {mark.line + 1} has no comma"
        )
    context = f" ({error.context} from line {start.line + 1})" if error.context and start else ""
    problem = _PLAINER.get(error.problem, error.problem.partition(" with value")[0])
    return mark.line + 1, f"{problem}{context}"
