"""Scans, and contracts and cases with sites, as earlier releases had them."""

import json

import pytest

from onehot_suite.judge import oracle
from onehot_suite.judge.adapting import as_written
from onehot_suite.report.writing import write_scan
from onehot_suite.spec.case import Case
from onehot_suite.spec.loading.contracts import find_contract, rules_of
from onehot_suite.stored.scan import Scan

OFF, REFUSED, UNDEFINED = oracle.OFF, oracle.REFUSED, oracle.UNDEFINED
OLD_CONTRACT = """
name: ours
about: Ours.
extends: tensorflow
operators:
  Equal:
    node_names: mine$
    negative: &off {rule: off, basis: Ours.}
    out_of_range: *off
  Gather: &indexing
    negative: {rule: wrap, basis: Ours.}
    out_of_range: *off
  GatherND: {negative: *off, out_of_range: {rule: error, basis: Ours.}}
  ScatterND: *indexing
cross_entropy:
  node_names: Loss
  exported_as: {OneHot: 10}
  negative: *off
  out_of_range: {rule: undefined}
"""
OLD_SCAN = """{"format": 1, "from": "torch", "model": "m.onnx", "complete": true, "sites": [
  {"node": "y", "pattern": "OneHot", "depth": 3, "status": "differs", "index_dtype": "int64",
   "tried": [{"index": -1, "case": "site-1/index[-1]", "promised": "an error",
     "gave": {"onnxruntime": "class 2"}, "differs_on": ["onnxruntime"]}]}]}"""


def fates(site, contract, **fields):
    """Those of -1 and 3, at depth 3."""
    dtype = {"Equal": "bool", "OneHotEncoder": "float32"}.get(site.get("pattern"), "int32")
    written = {"id": "a", "indices": [-1, 3], "depth": 3, "dtype": dtype, "site": site}
    case = Case.model_validate(written | fields)
    rules = rules_of(case, find_contract(contract))
    expected = oracle.expect(as_written(case, rules.signature), rules)
    assert (expected.call.operation, expected.call.dtype) == ("one_hot", dtype)
    return expected.classes.tolist()


@pytest.mark.parametrize(
    ("site", "contract", "wanted"),
    [
        ({"opset": 13}, "onnx", [2, OFF]),
        ({"opset": 9}, "onnx", [OFF, OFF]),
        ({"pattern": "Equal"}, "torch", [REFUSED, REFUSED]),
        ({"pattern": "Equal", "zeros": True}, "torch", [REFUSED, REFUSED]),
        ({"pattern": "Equal", "by_hand": True}, "torch", [OFF, OFF]),
        ({"pattern": "Equal"}, "onnx", [OFF, OFF]),
        ({"pattern": "Gather"}, "torch", [2, REFUSED]),
        ({"pattern": "Gather"}, "tensorflow", [OFF, OFF]),
        ({"pattern": "Gather", "by_hand": True}, "tensorflow", [REFUSED, REFUSED]),
        ({"pattern": "GatherND"}, "tensorflow", [REFUSED, REFUSED]),
        ({"pattern": "ScatterND"}, "torch", [2, REFUSED]),
        ({"pattern": "ScatterElements"}, "torch", [REFUSED, REFUSED]),
        ({"pattern": "ScatterElements", "zeros": False}, "onnx", [REFUSED, REFUSED]),
        ({"pattern": "OneHotEncoder"}, "sklearn", [OFF, OFF]),
        ({"pattern": "OneHotEncoder", "zeros": False}, "onnx", [REFUSED, REFUSED]),
        ({"pattern": "Gather"}, "paddle", None),
    ],
)
def test_an_old_site_keeps_its_meaning(site, contract, wanted):
    assert fates(site, contract) == (wanted or fates({}, contract))


def test_a_site_with_an_operation_has_the_rules_of_that_alone():
    for pattern in ("OneHot", "Gather", "ScatterND"):
        assert fates({"pattern": pattern}, "torch", operation="index") == [2, REFUSED]
        assert fates({"pattern": pattern}, "torch", operation="one_hot") == [REFUSED, REFUSED]


def test_an_old_contract_keeps_its_rules_and_its_marks(tmp_path):
    (path := tmp_path / "ours.yaml").write_text(OLD_CONTRACT)
    wanted = {"Gather": [2, OFF], "GatherND": [OFF, REFUSED], "ScatterND": [2, OFF]}
    assert {pattern: fates({"pattern": pattern}, str(path)) for pattern in wanted} == wanted
    assert fates({}, str(path), operation="cross_entropy") == [OFF, UNDEFINED]
    exports = find_contract(str(path)).exports
    assert exports["comparison"].node_names.pattern == "mine$"
    assert exports["cross_entropy"].node_names.pattern == "Loss"
    assert exports["cross_entropy"].last_opset == {"OneHot": 10}


def test_an_old_scan_opens_and_keeps_its_verdict(tmp_path):
    scan = Scan.parse(json.loads(OLD_SCAN), tmp_path / "scan.json")
    assert (scan.status, scan.inputs, scan.sites[0].witness) == (1, [], None)
    write_scan(scan, tmp_path)
    assert "| -1 | an error | class 2 (differs) |" in (tmp_path / "scan.md").read_text()
