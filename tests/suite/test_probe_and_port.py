import numpy as np
import pytest

TARGETS = [f"--target={name}" for name in ("numpy", "cpp", "cpp@onnx", "cpp@torch")]


def test_probe_groups_like_answers(cli):
    ran = cli("probe", "--indices", "[0, -1]", "--depth", 3, *TARGETS)
    assert "all off: numpy, cpp\n      [[1.0, 0.0, 0.0], [0.0, 0.0, 0.0]]" in ran.out
    assert "class 2: cpp@onnx" in ran.out
    assert "error: cpp@torch" in ran.out
    assert ran.status == 0


def test_probe_takes_values_that_look_like_flags(cli):
    values = ("--on-value", "-1e3", "--off-value", "-inf")
    ran = cli("probe", "--indices", 1, "--depth", 2, *values, "--target", "cpp")
    assert "[-inf, -1000.0]" in ran.out


def test_probe_reads_a_npy_file(cli):
    np.save("labels.npy", np.array([1, 255], np.uint8))
    ran = cli("probe", "--indices", "labels.npy", "--depth", 2, "--target", "cpp")
    assert "(uint8)" in ran.out
    assert "[[0.0, 1.0], [0.0, 0.0]]" in ran.out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--indices", "[[0], [0, 1]]"], "--indices: ragged"),
        (["--indices", "absent.npy"], "cannot read absent.npy"),
        (["--indices", "[0]", "--depth", "x"], "--depth"),
        (["--indices", "[0]", "--dtype", "int8", "--on-value", "300"], "--on-value: int8 cannot"),
    ],
)
def test_probe_names_the_bad_flag(cli, flags, message):
    ran = cli("probe", *flags)
    assert message in ran.err
    assert ran.status == 2


def test_port_puts_silent_changes_first(cli, write):
    cases = write(
        {"id": "loud", "indices": [0], "depth": None},
        {"id": "silent", "indices": [0, -100], "depth": 150},
    )
    ran = cli("port", "cpp", "cpp@onnx", cases)
    assert ran.out.index("label -100 becomes class 50") < ran.out.index("LOUD")
    assert ran.status == 1


def test_port_is_green_when_ones_own_labels_mean_the_same(cli, root):
    ran = cli("port", "cpp", "cpp@onnx", root / "examples/labels.yaml", "-k", "labelled")
    assert "0 of 1 case" in ran.out
    assert ran.status == 0


def test_a_negative_label_is_seen_behind_many_other_odd_ones(cli, write):
    cases = write({"id": "a", "indices": [*range(150, 170), -100], "depth": 150})
    assert "label -100 becomes class 50" in cli("port", "cpp", "cpp@onnx", cases).out


def test_port_is_not_green_when_both_sides_crash(cli, write, fake):
    cases = write({"id": "a", "indices": [0], "depth": 7})
    ran = cli("port", fake("aborts"), f"{fake('aborts')}@onnx", cases)
    assert "CRASH" in ran.out
    assert ran.status == 1


def test_port_names_a_case_that_it_left_out(cli, write):
    cases = write({"id": "a", "indices": [0], "depth": 2}, {"id": "b", "indices": 0, "depth": None})
    ran = cli("port", "cpp@onnx", "cpp", cases)
    assert "NOT TRIED  cpp@onnx  your case b" in ran.out
    assert ran.status == 1


def test_port_does_not_blame_a_negative_label_for_anothers_error(cli, write, tmp_path):
    (tmp_path / "strict.yaml").write_text(
        "name: strict\nabout: x\nextends: onnx\nout_of_range: {rule: error, basis: x}\n"
    )
    cases = write({"id": "a", "indices": [0, 255, -1], "depth": 150})
    assert "negative label" not in cli("port", "cpp@onnx", "cpp@strict.yaml", cases).out


def test_adapting_is_never_hidden(cli, write):
    cases = write({"id": "a", "indices": [0], "depth": 2, "axis": 0})
    ran = cli("port", "cpp", "cpp@torch", cases)
    assert "cpp@torch needs the axis to be adapted in 1 case" in ran.out
    ran = cli("probe", "--indices", "[0]", "--axis", 0, "--target", "cpp@torch")
    assert "adapted (axis) for cpp@torch" in ran.out
