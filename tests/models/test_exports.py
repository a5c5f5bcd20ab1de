"""Real models, through real exporters."""

import numpy as np
import pytest

SAFE, AGREES, DIFFERS, UNKNOWN = "safe", "agrees", "differs", "unknown"
TORCH = {  # For the default exporter and the legacy one, each site's pattern, depth and status.
    "dice-raw": ([("Equal", 150, DIFFERS)], [("OneHot", 150, DIFFERS)]),
    "dice-clamped": ([("Equal", 150, SAFE)], [("OneHot", 150, SAFE)]),
    "dice-masked": ([("Equal", 150, SAFE)], [("OneHot", 150, SAFE)]),
    "dice-half-masked": ([("Equal", 150, DIFFERS)], [("OneHot", 150, DIFFERS)]),
    "router": ([("Equal", 4, SAFE)], [("OneHot", 4, SAFE)]),
    "dna-one-hot": ([("Equal", 4, DIFFERS)], [("OneHot", 4, DIFFERS)]),
    # The default exporter writes the very same nodes for this as for one_hot.
    "dna-compare": ([("Equal", 4, UNKNOWN)], [("Equal", 4, AGREES)]),
    "dna-eye": ([("GatherND", 4, AGREES)], [("Gather", 4, AGREES)]),
    "dna-scatter": ([("ScatterElements", 4, DIFFERS)], [("ScatterElements", 4, DIFFERS)]),
    "dna-put": ([("ScatterND", 4, AGREES)], [("ScatterND", 4, AGREES)]),
    "shape-labels": ([("Equal", 150, DIFFERS)], [("OneHot", None, DIFFERS)]),
    # The default exporter fixes the depth at 150, and leaves the logits free to have more classes.
    "shape-argmax": ([("Equal", 150, DIFFERS)], [("OneHot", None, SAFE)]),
    "shape-compare": ([("Equal", None, SAFE)], [("Equal", None, SAFE)]),
    "branch": ([("Equal", 4, DIFFERS), ("Equal", 4, SAFE)], None),
    "loop": (None, [("OneHot", 4, DIFFERS)]),
}
TENSORFLOW = {  # For tf2onnx and TFLite's converter.
    "dice-raw": ([("OneHot", 150, DIFFERS)], [("OneHot", 150, AGREES)]),
    "dice-clamped": ([("OneHot", 150, SAFE)],) * 2,
    "dice-masked": ([("OneHot", 150, SAFE)],) * 2,
    "router": (
        [("Gather", 4, SAFE), ("OneHot", 8, DIFFERS)],
        [("OneHot", 4, SAFE), ("OneHot", 8, AGREES)],
    ),
    "dna-one-hot": ([("OneHot", 4, DIFFERS)], [("OneHot", 4, AGREES)]),
    "dna-modulo": ([("OneHot", 4, SAFE)],) * 2,
    "dna-compare": ([("Equal", 4, AGREES)], [("OneHot", 4, AGREES)]),
    "dna-eye": ([("Gather", 4, DIFFERS)], [("Gather", 4, AGREES)]),
    "dna-multi-hot": ([("ScatterND", 4, SAFE)], None),
    "dna-count": ([("ScatterND", 4, SAFE)], None),
    "shape-labels": ([("OneHot", None, DIFFERS)], [("OneHot", None, AGREES)]),
    "shape-argmax": ([("OneHot", None, SAFE)],) * 2,
    "branch": (
        [("OneHot", 4, DIFFERS), ("OneHot", 4, SAFE)],
        [("OneHot", 4, AGREES), ("OneHot", 4, SAFE)],
    ),
    # TensorFlow's loss raises an error, where its one-hot and a comparison give all off.
    "loss": ([("Equal", 150, UNKNOWN)], [("OneHot", 150, UNKNOWN)]),
    # It adds to the labels in each iteration, so they may pass the 32 bits that TFLite keeps.
    "loop": ([("OneHot", 4, DIFFERS)],) * 2,
}
SITES = {
    f"{name}.{route}": (source, sites)
    for source, table, routes in (
        ("torch", TORCH, ("dynamo.onnx", "legacy.onnx")),
        ("tensorflow", TENSORFLOW, ("tf2onnx.onnx", "converter.tflite")),
    )
    for name, row in table.items()
    for route, sites in zip(routes, row, strict=True)
    if sites
}


@pytest.mark.parametrize("name", SITES)
def test_every_site_is_found_with_its_status(scan, exported, name):
    source, sites = SITES[name]
    on_tflite = ["--on", "tflite"] + ["--assume=labels=-1000..1000"] * (
        sites[0][2] in (AGREES, UNKNOWN)
    )
    ran = scan(exported(name), *on_tflite * name.endswith("tflite"))
    assert (ran.scan["from"], ran.sites) == (source, sites)
    assert ran.status == any(status in (DIFFERS, UNKNOWN) for *_, status in sites)


@pytest.mark.parametrize("name", [name for name in SITES if name.endswith("onnx")])
def test_a_fixed_model_gives_what_its_source_gives(cli, scan, exported, run_on, tmp_path, name):
    source, sites = SITES[name]
    fixed, again = tmp_path / "fixed.onnx", tmp_path / "again.onnx"
    options = ("--from", source, "--on", "onnxruntime", "--instead-of-error", "off")
    assert cli("fix", exported(name), *options, "-o", fixed).status == 0

    stored = np.load(f"{exported(name)}.npz")
    for number in {key.partition("/")[0] for key in stored}:
        feed = {key[2:]: stored[key] for key in stored if key[0] == number}
        wanted = feed.pop("output")
        for runtime in ("onnxruntime", "openvino"):
            np.testing.assert_allclose(run_on(runtime, fixed, feed), wanted, rtol=1e-5)

    if all(status == SAFE for *_, status in sites):
        assert fixed.read_bytes() == exported(name).read_bytes()
        return
    ran = scan(fixed)
    assert (ran.status, [status for *_, status in ran.sites]) == (0, [SAFE] * len(sites))
    assert cli("fix", fixed, *options, "-o", again).status == 0
    assert again.read_bytes() == fixed.read_bytes()


def test_tf2onnx_makes_the_routers_mask_sum_to_four_times_too_much(exported, run_on):
    path = exported("router.tf2onnx.onnx")
    stored = np.load(f"{path}.npz")
    feed = {"tokens": stored["0/tokens"]}
    assert (stored["0/output"], run_on("onnxruntime", path, feed)) == (8, 32)


def test_tflite_differs_where_an_int64_index_may_pass_32_bits(scan, exported):
    ran = scan(exported("dice-raw.converter.tflite"), "--on", "tflite")
    wrong = {t["index"]: t["gave"] for t in ran.scan["sites"][0]["tried"] if "differs_on" in t}
    assert wrong == {2**32 + 1: {"tflite": "class 1"}, -(2**63): {"tflite": "class 0"}}


def test_for_tflite_fix_says_what_to_change_in_the_source(cli, exported, tmp_path):
    ran = cli("fix", exported("dice-raw.converter.tflite"), "--from=torch", "-o", "fixed.onnx")
    assert (ran.status, list(tmp_path.iterdir())) == (2, [])
    assert "mended in its source" in ran.err
    assert "tf.where(valid" in ran.err


def test_a_truncated_tflite_file_is_never_taken_for_a_whole_one(cli, exported, tmp_path):
    whole = exported("loop.converter.tflite").read_bytes()
    for length in range(8, len(whole) - 16, 61):
        (tmp_path / "cut.tflite").write_bytes(whole[:length])
        ran = cli("scan", "cut.tflite")
        assert (ran.status, "truncated" in ran.err) == (2, True)
