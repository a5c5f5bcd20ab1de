"""Standalone scripts, as they are made from the adapters' source."""

import ast
import subprocess
import sys

import pytest

from onehot_suite.engine.corpus import load_cases
from onehot_suite.engine.registry import known_entries
from onehot_suite.engine.resolving import parse_target
from onehot_suite.repro.script import script

CASES = {case.id: case for case in load_cases([]).cases}


def script_of(name, case):
    target, _ = parse_target(name)
    return script(target.prepare(CASES[case]), target)


def test_every_target_has_a_whole_script_for_an_old_python(tmp_path):
    for name in known_entries():
        text = script_of(name, "mnn/vector")
        ast.parse(text, feature_version=(3, 9))
        assert not any(word in text for word in ("onehot_targets", "onehot_suite", "stage("))
        (tmp_path / f"{name}.py").write_text(text)
    unbound_or_unused = "--select=F401,F811,F821,F823"
    command = [sys.executable, "-m", "ruff", "check", "--isolated", unbound_or_unused, tmp_path]
    checked = subprocess.run(command, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


@pytest.mark.parametrize(("name", "most"), [("jax", 80), ("torch", 85), ("onnxruntime", 120)])
def test_a_script_is_short_and_has_only_the_branch_of_its_call(name, most):
    text = script_of(name, "range/minus-one")
    assert len(text.splitlines()) <= most
    assert not any(word in text for word in ("cross_entropy", "Gather", "cuda", "\nclass "))


def test_a_script_makes_a_large_table_and_does_not_list_it():
    assert len(script_of("torch", "operations/vocabulary[last:embedding]")) < 8000


@pytest.mark.parametrize(("lookup", "status"), [("table[ids - 1]", 1), ("table[ids]", 0)])
def test_a_script_judges_an_operation_by_its_one_hot(cli, write, tmp_path, lookup, status):
    (tmp_path / "k.py").write_text(f"def lookup(table, ids): return {lookup}")
    cases = write({"id": "a", "operation": "embedding", "indices": [1, 2], "depth": 3})
    ran = cli("repro", "a", cases, "--target", "k.py:lookup")
    assert (ran.status, f"exits with {status}" in ran.out) == (0, True)


def test_a_users_text_never_becomes_code(cli, write, tmp_path):
    text = "'\"\n'''); open('ran', 'w') #\\"
    case = {"id": "a", "indices": [1], "depth": 2, "dtype": "string", "off_value": "{0}@1"}
    ran = cli("repro", "a", write(case | {"on_value": text}), "--target", "onnx-reference")
    assert (ran.status, "exits with 0" in ran.out) == (0, True)
    assert not (tmp_path / "ran").exists()
