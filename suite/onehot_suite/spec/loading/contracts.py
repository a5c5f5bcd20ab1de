"""Finds contracts: the shipped ones by name, and a user's own by path."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from onehot_suite.errors import InputError, unknown
from onehot_suite.spec.case import Case
from onehot_suite.spec.contract import USUAL_EXPORTS, Contract, FloatRule, Origin, RangeRule, Rule
from onehot_suite.spec.loading.yaml_file import explain, read_documents
from onehot_suite.spec.migrations import migrated_contract
from onehot_suite.spec.site import LOSSES, CaseSite

SUFFIXES = (".yaml", ".yml")


def shipped(folder: str) -> Path:
    return Path(str(files("onehot_suite") / "cases" / folder))


def contract_names() -> list[str]:
    return sorted(path.stem for path in shipped("contracts").glob("*.yaml"))


def find_contract(name: str) -> Contract:
    if name.endswith(SUFFIXES):
        return _load(Path(name))
    return _shipped_contract(name)


@cache
def _shipped_contract(name: str) -> Contract:
    if name not in contract_names():
        raise InputError(unknown("contract", name, contract_names()))
    return _load(shipped("contracts") / f"{name}.yaml")


def _load(path: Path) -> Contract:
    documents = read_documents(path)
    if len(documents) != 1 or not isinstance(documents[0].data, dict):
        raise InputError(f"{path}: a contract file holds one mapping of rules")
    document = documents[0]
    rules: dict[str, Any] = dict(document.data)
    if "extends" in rules:
        try:
            rules = _extended(_shipped_contract(str(rules["extends"])), rules)
        except InputError as error:
            raise document.error(["extends"], str(error)) from None
    try:
        return Contract.model_validate(
            migrated_contract(rules, rules.get("exports", USUAL_EXPORTS))
        )
    except ValidationError as invalid:
        raise document.error(*explain(invalid)) from None


def _extended(base: Contract, own: dict[str, Any]) -> dict[str, Any]:
    """An operation is inherited rule by rule too, or a change to one would drop all the others."""
    rules = dict(base) | own
    for key in ("operations", "exports"):
        inherited, given = getattr(base, key), own.get(key)
        if given and isinstance(given, dict):
            rules[key] = inherited | {
                name: dict(inherited.get(name, {})) | each if isinstance(each, dict) else each
                for name, each in given.items()
            }
    return rules


def rules_of(case: Case, contract: Contract) -> Contract:
    """The contract of the one-hot that a case implies."""
    rules = contract.for_operation(case.computed)
    if not (site := case.site):
        return rules
    origin: Origin = case.operation
    if "operation" not in case.model_fields_set:
        exported = (name for name, e in contract.exports.items() if site.pattern in e.patterns)
        origin = next(exported, origin)
    return rules.ruled_by(rules_of_site(site, origin, contract))


def rules_of_site(site: CaseSite, origin: Origin, contract: Contract) -> Contract:
    """Those of the source's operation, with the arguments that the node has."""
    if origin == "one_hot" and contract.name == "onnx" and site.opset in (9, 10):
        contract = _shipped_contract("onnx-opset9")
    changes: dict[str, object] = {}
    if origin == "comparison" or site.zeros is not None or site.pattern == "OneHotEncoder":
        rule = "error" if site.zeros is False else "off"
        fate = RangeRule.model_validate({"rule": rule, "basis": "The call itself says so."})
        changes = {"negative": fate, "out_of_range": fate, "ignored_label": None}
    if site.pattern in LOSSES:
        label = site.ignore_index
        ignored = None if label is None else Rule[int](rule=label, basis="Its ignore_index.")
        changes["ignored_label"] = ignored
    if site.pattern == "Equal":  # It casts nothing, whatever the one-hot would do with a fraction.
        changes["float_indices"] = FloatRule(rule="undefined")
    rules = contract if origin == "comparison" else contract.for_operation(origin)
    return rules.model_copy(update=changes)
