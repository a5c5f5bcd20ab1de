import json
import re

import jsonschema
import numpy as np
import pytest
from ruamel.yaml import YAML

from onehot_suite.engine.case_record import describe_case
from onehot_suite.engine.corpus import load, load_cases
from onehot_suite.spec.document import json_schema
from onehot_suite.spec.loading.yaml_file import parse_documents

CLEAN = """cases:
  - id: café
    indices: [0, 2]
    depth: 3
    off_value: 0.001
"""


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f"---\n{CLEAN}...\n".encode(),
        f"---\n# Nothing here.\n---\n{CLEAN}".encode(),
        CLEAN.replace("0.001", "1e-3").rstrip().encode(),
        f"{CLEAN}    about:\n    tags:\n".encode(),
        CLEAN.replace("depth: 3", "depth:\t3\t# Classes.").replace("2]", "\t2]\t").encode(),
        f"\n```yaml\n{CLEAN}```\n".replace("\n", "\r\n").encode(),
        f"%YAML 1.2\n---\n{CLEAN}".encode(),
        CLEAN.replace("depth: 3", "<<: {depth: 9}\n    depth: 3").encode(),
        f'{CLEAN}    about: "\\ud83d\\ude00"\n'.encode(),
    ],
    ids=[
        *("crlf", "bom", "utf-16", "markers", "two-documents", "exponent", "blank-fields"),
        *("tabs", "fence", "directive", "merge", "json-escapes"),
    ],
)
def test_a_file_as_people_save_it_loads_the_same(tmp_path, saved):
    (tmp_path / "cases.yaml").write_bytes(saved)
    [case] = load([tmp_path]).cases
    assert (case.id, case.indices, case.depth, case.off_value) == ("café", [0, 2], 3, 0.001)


def one_case(*lines):
    return "cases:\n  - id: a\n" + "".join(f"    {line}\n" for line in lines)


VALID = ("indices: [0]", "depth: 2")
BOMB = "a0: &a0 [0, 0]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (one_case(*VALID, "on: 5"), ':5: case "a": unknown key "on". Did you mean "on_value"?'),
        (one_case(*VALID, "depth: 3"), ':5: found duplicate key "depth"'),
        (one_case("indices: [0]"), ':2: case "a": "depth" is required'),
        (one_case("depth: 2", "indices:", "- [0, 1]", "- [0]"), ':6: case "a": ragged lists'),
        (one_case("indices: [300]", "depth: 2", "index_dtype: uint8"), ":3: .*uint8 cannot hold"),
        (one_case(*VALID, "dtype: int8", "on_value: 0.5"), ":6: .*int8 cannot hold 0.5"),
        (one_case(*VALID, "dtype: float"), ':5: .*"float" is ambiguous'),
        (one_case(*VALID, "dtype: np.float"), ':5: .*"np.float" is ambiguous'),
        (
            one_case(*VALID, "dtype: flaot32"),
            ':5: .*unknown type "flaot32". Did you mean "float32"',
        ),
        (one_case("indices: [0]", "depth: None"), ":4: .*To infer a depth, write null"),
        (one_case("indices: [0]", "depth:\xa02"), ":4: this line has a non-breaking space"),
        (one_case("indices: [0]") + "\xa0   depth: 2\n", ":.*non-breaking space"),
        (one_case(*VALID, "about: a: b"), ":5: .*put the text in quotes"),
        (one_case(*VALID, "about: \0"), ":5: this line has a control character"),
        (one_case(*VALID, "tags: *absent"), r":5: \*absent refers to no anchor"),
        (one_case("<<: {indices: [0]}", "depth: 2", "depth: 3"), ':5: found duplicate key "depth"'),
        (
            one_case(*VALID, "matrix: {axis: [0]}", "variants: {last: {axis: 1}}"),
            ':6: .*"axis" is set by both the matrix and the variant "last"',
        ),
        (f"Try this:\n```yaml\n{one_case(*VALID)}```\n", ":2: this line is a Markdown fence"),
        (f"```yaml\n{one_case(*VALID, 'on: 5')}```\n", ':6: case "a": unknown key "on"'),
        (f"%YAML 1.3\n---\n{one_case(*VALID)}", ":1: there is no YAML 1.3"),
        (one_case("indices: [0]", "depth:3"), ":4: .*a colon and a space"),
        (one_case("indices: [0", "depth: 3"), ":3: a bracket that opens on this line"),
        (one_case("indices: [0 1]", "depth: 3"), ":3: .*Put commas"),
        (one_case("indices: [\u22121]", "depth: 3"), ":3: .*no minus sign"),
        (one_case("indices: [0]", "num_classes: 3"), ':4: .*Did you mean "depth"'),
        ("", ": this file is empty"),
        ("# Nothing yet.\n", ": this file is empty"),
        ("cases:\n", ": there is no case here"),
        (one_case(*VALID, "expect: [[0, 1]]"), ":5: .*the answer is 1"),
        (one_case(*VALID, "expect: error"), ":5: .*the outcome is a value"),
        (one_case(*VALID, "contract: onxx"), ':5: .*Did you mean "onnx"'),
        (one_case(*VALID) + one_case(*VALID)[7:], ":5: .*duplicate id, first used at .*:2"),
        (one_case("indices: [0]", "depth: 10000000000"), ":4: .*past the limit of 8 GiB"),
        (one_case("indices: " + "[" * 5000 + "]" * 5000), ":3: the nesting is past the limit"),
        (BOMB, r":\d+: aliases expand past the limit"),
        ("cases:\n\t- id: a\n", ":2: found a tab"),
        ("- id: a\n", ":1: expected a mapping"),
        ("#" * (8 * 2**20 + 1), ": the file is past the limit of 8 MiB"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_file_gets_one_message_with_its_place_and_cause(cli, tmp_path, text, message):
    (tmp_path / "bad.yaml").write_text(text)
    ran = cli("run", "bad.yaml", "--target", "numpy")
    assert re.match(f"bad.yaml{message}", ran.err), ran.err
    assert (ran.status, ran.err.count("\n"), ran.out) == (2, 1, "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--target", "tourch"], 'unknown target "tourch". Did you mean "torch"?'),
        (["--target", "cpp@onx"], 'unknown contract "onx". Did you mean "onnx"?'),
        (["--target", "absent.py:f"], "there is no file absent.py"),
        (["-k", "no-such-case"], "no case matches"),
        (["-k", "a and"], "at column"),
        (["absent.yaml"], "absent.yaml: cannot read it"),
        (["--timeout", "0"], "--timeout"),
    ],
)
def test_bad_usage_exits_with_2(cli, arguments, message):
    ran = cli("run", *arguments)
    assert message in ran.err
    assert ran.status == 2


def test_a_file_in_another_encoding_is_named_with_its_line(cli, tmp_path):
    (tmp_path / "old.yaml").write_bytes(CLEAN.encode("cp1252"))
    assert cli("run", "old.yaml").err.startswith("old.yaml:2: this line is not in UTF-8")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[("FLOAT32", "float32"), ("torch.int64", "int64"), ("np.float32", "float32")],
        *[("long", "int64"), ("torch.long", "int64"), ("torch.float", "float32")],
    ],
)
def test_a_type_may_be_written_as_in_a_program(write, typed, meant):
    types = dict.fromkeys(("index_dtype", "dtype", "depth_dtype"), typed)
    [case] = load([write({"id": "a", "indices": [0], "depth": 2, **types})]).cases
    assert (case.index_dtype, case.dtype, case.depth_dtype) == (meant, meant, meant)


def test_probe_suggests_null_for_none(cli):
    ran = cli("probe", "--indices", "[0]", "--depth", "None")
    assert (ran.status, "null" in ran.err) == (2, True)


def test_equal_numbers_in_one_list_keep_their_own_bits(write):
    [case] = load([write({"id": "a", "indices": [0.0, -0.0, 0], "depth": 2})]).cases
    assert np.signbit(case.array()).tolist() == [False, True, False]


def test_off_is_a_word_unless_the_file_asks_for_yaml_1_1(tmp_path):
    for directive, meaning in ("", "off"), ("%YAML 1.1\n---\n", False):
        assert parse_documents(f"{directive}a: off", tmp_path)[0].data == {"a": meaning}


def test_a_matrix_multiplies_variants_and_names_each_case(write):
    variants = {"low": {"indices": [0]}, "high": {"indices": [2]}}
    entry = {"id": "a", "depth": 3, "variants": variants, "matrix": {"axis": [0, -1]}}
    assert [(c.id, c.indices, c.axis) for c in load([write(entry)]).cases] == [
        ("a[low:axis0]", [0], 0),
        ("a[low:axis-1]", [0], -1),
        ("a[high:axis0]", [2], 0),
        ("a[high:axis-1]", [2], -1),
    ]


def test_indices_come_from_a_file_beside_the_case(write, tmp_path):
    np.save(tmp_path / "labels.npy", np.array([[1, 255]], np.uint8))
    [case] = load([write({"id": "a", "indices": {"file": "labels.npy"}, "depth": 3})]).cases
    assert (case.array().tolist(), case.array().dtype) == ([[1, 255]], np.uint8)


@pytest.mark.parametrize(
    ("selection", "count"),
    [("depth100]", 100), pytest.param("", 10_000, marks=pytest.mark.nightly)],
)
def test_a_file_of_ten_thousand_cases_runs(cli, write, selection, count):
    matrix = {"indices": [[i] for i in range(100)], "depth": list(range(1, 101))}
    ran = cli("run", write({"id": "a", "matrix": matrix}), "--target", "cpp", "-k", selection)
    assert list(ran.verdicts.values()) == ["pass"] * count


def test_every_shipped_case_names_its_fault():
    cases = load_cases([]).cases
    assert len({case.id.partition("[")[0] for case in cases}) >= 150
    assert [case.id for case in cases if not case.about] == []


def test_every_shipped_deviation_names_a_shipped_case():
    ids = {case.id for case in load_cases([]).cases}
    assert [each.id for each in load_cases([]).deviations if each.case not in ids] == []


def test_the_published_schema_is_that_of_the_models(cli, root):
    assert cli("schema").out == (root / "docs/cases.schema.json").read_text()


def test_the_schema_takes_the_shipped_files_and_refuses_an_unknown_key(root):
    validator = jsonschema.Draft202012Validator(json_schema())
    for path in root.glob("cases/*/*.yaml"):
        if path.parent.name != "contracts":
            validator.validate(json.loads(json.dumps(YAML(typ="safe").load(path))))
    assert not validator.is_valid({"cases": [{"id": "a", "indices": 0, "depth": 1, "on": 1}]})
    assert not validator.is_valid({"cases": [{"id": "a", "depth": 1}]})


def test_a_date_is_text(tmp_path):
    (tmp_path / "a.yaml").write_text(one_case(*VALID, "source: 2024-13-45"))
    assert load([tmp_path]).cases[0].source == "2024-13-45"


def test_files_may_stand_on_both_sides_of_a_flag(cli, write):
    first, second = (write({"id": n, "indices": 0, "depth": 1}, name=f"{n}.yaml") for n in "ab")
    assert cli("run", first, "--target", "numpy", second).verdicts == {"a": "pass", "b": "pass"}


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_bfloat16_nan_loads_and_is_described_without_a_warning(tmp_path):
    path = tmp_path / "nan.yaml"
    path.write_text("cases: [{id: nan, indices: [1, nan], index_dtype: bfloat16, depth: null}]")
    [case] = load([path]).cases
    assert not describe_case(case, path).has_negative_index
