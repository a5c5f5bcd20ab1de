"""`scan` and `fix`, called from Python."""

import pytest

from onehot_suite import InputError, fix, scan

ONE_HOT = """g (int64[3] labels) => (float[3, 150] y)
    <int64 depth = {150}, float[2] values = {0, 1}> {
    ["<b>"] y = OneHot(labels, depth, values) }"""


def test_a_scan_and_a_fix_write_and_print_nothing_else(model, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    path, options = model(ONE_HOT), {"source": "torch", "on": ["onnxruntime"]}
    found = scan(path, **options)
    assert (found.ok, found.sites[0].status) == (False, "differs")
    assert found.to_pandas()["depth"].tolist() == [150]
    assert "&lt;b&gt;" in found._repr_html_()
    assert scan(str(path), assume={"labels": "0..149"}, **options).ok
    assert fix(path, "fixed.onnx", **options).ok
    assert sorted(each.name for each in tmp_path.iterdir()) == ["fixed.onnx", "model.onnx"]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"assume": {"label": "0..3"}}, 'Did you mean "labels"?'),
        ({"assume": {"labels": "0-3"}}, "such as 0..149,-100"),
        ({"on": "torch"}, "on='torch': it does not read onnx"),
        ({"on": "onnxruntime@torch"}, "name the contract with source"),
        ({"on": []}, "name a runtime"),
    ],
)
def test_bad_input_is_refused_in_the_callers_words(model, options, cause):
    with pytest.raises(InputError) as refusal:
        scan(model(ONE_HOT), **options)
    assert cause in str(refusal.value)
    assert "--" not in str(refusal.value)
