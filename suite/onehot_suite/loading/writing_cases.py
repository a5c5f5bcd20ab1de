"""Cases as the text of a file that a person would write."""

from collections.abc import Mapping, Sequence
from typing import Any

import yaml

from onehot_suite.loading.yaml_scalars import PLAIN


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def serialize(self, node: Any) -> None:
        [(_, cases)] = node.value
        for case in cases.value:
            for _, field in case.value:
                field.flow_style = True
        super().serialize(node)


for _tag, _form in PLAIN[1, 2].items():  # So that a string such as "1e3" gets its quotes.
    _Dumper.add_implicit_resolver(_tag, _form, None)


def cases_text(cases: Sequence[Mapping[str, Any]]) -> str:
    document = {"cases": [dict(case) for case in cases]}
    return yaml.dump(document, Dumper=_Dumper, width=100, allow_unicode=True, sort_keys=False)
