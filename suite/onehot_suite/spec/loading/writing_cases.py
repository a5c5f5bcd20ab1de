"""Cases as the text of a file that a person would write."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq


def cases_text(cases: Sequence[Mapping[str, Any]]) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.indent(sequence=4, offset=2)
    yaml.width = 100
    yaml.dump({"cases": [{k: _in_line(v) for k, v in case.items()} for case in cases]}, text)
    return text.getvalue()


def _in_line(value: Any) -> Any:
    if not isinstance(value, list | dict):
        return value
    styled = CommentedSeq(value) if isinstance(value, list) else CommentedMap(value)
    styled.fa.set_flow_style()
    return styled
