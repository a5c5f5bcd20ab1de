"""Contracts and cases as earlier releases had them, in today's words."""

from collections.abc import Mapping
from typing import Any

_FREE_FOR = {
    "Gather": "index",
    "GatherND": "embedding",
    "ScatterElements": "scatter",
    "ScatterND": "index_add",
}
"""The operation that takes over an operator's rules, unless another already has the same."""


def migrated_case(fields: dict[str, Any]) -> dict[str, Any]:
    """A site once said by `by_hand` that the source had no one-hot."""
    if not isinstance(fields.get("site"), dict) or "operation" in fields:
        return fields
    site, changes = dict(fields["site"]), {}
    pattern = site.get("pattern")
    if pattern != "OneHotEncoder" and site.get("zeros") is True:  # It said nothing.
        del site["zeros"]
    if site.pop("by_hand", False):
        if pattern == "Equal":
            site.setdefault("zeros", True)
            changes["operation"] = "one_hot"
        elif str(pattern) in _FREE_FOR:
            changes["operation"] = "scatter" if pattern == "ScatterElements" else "index"
            changes["dtype"] = fields.get("dtype") or "float32"
    return {**fields, **changes, "site": site}


def migrated_contract(fields: dict[str, Any], exports: Mapping[str, Any]) -> dict[str, Any]:
    """A contract once had rules for `operators` and a `cross_entropy`. `exports` is inherited."""
    operators, loss = fields.get("operators"), fields.get("cross_entropy")
    parts = [operators or {}, loss or {}, fields.get("operations", {})]
    if not all(isinstance(each, dict) for each in parts):
        return fields
    rest = {
        key: value for key, value in fields.items() if key not in ("operators", "cross_entropy")
    }
    if rest == fields or not all(isinstance(each, dict) for each in (operators or {}).values()):
        return fields
    rules, written = dict[str, Any](), {name: dict(each) for name, each in exports.items()}
    if operators is not None:
        written = _with_operators(operators, written, rules)
    if loss:
        last = loss.get("exported_as", {})
        rules["cross_entropy"] = _without(loss, "node_names", "exported_as")
        written["cross_entropy"] = {
            "patterns": list(last),
            "last_opset": last,
            "node_names": loss.get("node_names"),
        }
    operations = dict(rest.get("operations", {}))
    for name, own in rules.items():
        operations[name] = {**dict(operations.get(name, {})), **own}
    return {**rest, "operations": operations, "exports": written}


def _with_operators(
    operators: dict[str, Any], inherited: dict[str, Any], rules: dict[str, Any]
) -> dict[str, Any]:
    """The exports. `rules` is given those of each operation that an operator stands for."""
    first: dict[str, Any] = {"one_hot": {"patterns": []}}
    exports = {
        name: {**each, "patterns": [p for p in each["patterns"] if p not in operators]}
        for name, each in (first | inherited).items()
    }
    # An operator was taken for the one-hot, unless it had rules that held for every node.
    exports["one_hot"]["patterns"] = [
        pattern
        for pattern in ("OneHot", "Equal", *_FREE_FOR)
        if pattern not in operators or operators[pattern].get("node_names")
    ]
    taken: dict[str, Any] = {}
    for pattern in sorted(operators, key=lambda pattern: pattern != "Gather"):
        own = operators[pattern]
        fates = [own.get(key) for key in ("negative", "out_of_range")]
        is_off = all(isinstance(each, dict) and each.get("rule") == "off" for each in fates)
        name = next((name for name, each in taken.items() if each == own), None)
        if pattern == "Equal" and is_off:
            name = "comparison"
        elif not name:
            name = _FREE_FOR.get(pattern, "take_along_axis")
            taken[name], rules[name] = own, _without(own, "node_names")
        patterns = [*exports.get(name, {}).get("patterns", ()), pattern]
        exports[name] = {"patterns": patterns, "node_names": own.get("node_names")}
    return exports


def _without(fields: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key not in keys}
