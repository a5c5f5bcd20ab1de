"""Finds contracts: the shipped ones by name, and a user's own by path."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from onehot_suite.errors import InputError, unknown
from onehot_suite.spec.contract import Contract, FloatRule, OperatorRules
from onehot_suite.spec.loading.yaml_file import explain, read_documents
from onehot_suite.spec.site import CaseSite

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
            rules = dict(_shipped_contract(str(rules["extends"]))) | rules
        except InputError as error:
            raise document.error(["extends"], str(error)) from None
    try:
        return Contract.model_validate(rules)
    except ValidationError as invalid:
        raise document.error(*explain(invalid)) from None


def rules_at(site: CaseSite | None, contract: Contract) -> Contract:
    """The contract, with the range rules that it has for a site of this form."""
    if site is None:
        return contract
    rules: Contract | OperatorRules = contract
    operator = contract.operators.get(site.pattern)
    if site.pattern == "OneHotEncoder" or not site.zeros:
        rule = {"rule": "off" if site.zeros else "error", "basis": "The node's attribute zeros."}
        rules = OperatorRules.model_validate({"negative": rule, "out_of_range": rule})
    elif operator and (site.by_hand or not operator.node_names):
        rules = operator
    elif contract.name == "onnx" and site.opset in (9, 10):
        rules = _shipped_contract("onnx-opset9")
    # A comparison casts nothing, whatever the one-hot would do with a fraction.
    floats = {"float_indices": FloatRule(rule="undefined")} if site.pattern == "Equal" else {}
    return contract.ruled_by(rules).model_copy(update=floats)
