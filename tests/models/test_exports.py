"""Real models, through real exporters."""

import numpy as np
import pytest

from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.finding.finding import find_sites
from onehot_suite.models.formats.reading import read_model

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
    # The legacy exporter writes the very same node for this as for an embedding.
    "dna-eye": ([("GatherND", 4, AGREES)], [("Gather", 4, UNKNOWN)]),
    "dna-scatter": ([("ScatterElements", 4, DIFFERS)], [("ScatterElements", 4, DIFFERS)]),
    # The default exporter writes index_copy so too, and notes no line outside `forward`.
    "dna-put": ([("ScatterND", 4, UNKNOWN)], [("ScatterND", 4, AGREES)]),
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
    # TensorFlow's loss raises an error. Only TFLite's names tell it from a one-hot.
    "loss": ([("Equal", 150, UNKNOWN)], [("OneHot", 150, DIFFERS)]),
    # It adds to the labels in each iteration, so they may pass the 32 bits that TFLite keeps.
    "loop": ([("OneHot", 4, DIFFERS)],) * 2,
}
TFLITE_LOOKUPS = {  # Each site, and the valid labels.
    "embedding": (("Gather", 11, AGREES), "5..15"),
    "fused": (("EMBEDDING_LOOKUP", 7, AGREES), "0..6"),
    "along": (("GatherElements", 4, AGREES), "0..3"),
    "pairs": (("GatherND", 4, AGREES), "0..3"),
    "segments": (("UNSORTED_SEGMENT_SUM", 5, AGREES), "0..4"),
}
SITES = {
    f"{name}.{route}.onnx": (source, sites)
    for source, table, routes in (
        ("torch", TORCH, ("dynamo", "legacy")),
        ("tensorflow", TENSORFLOW, ("tf2onnx",)),
    )
    for name, row in table.items()
    for route, sites in zip(routes, row, strict=False)
    if sites
}
PROVED = [name for name, (_, sites) in SITES.items() if {site[2] for site in sites} == {SAFE}]


def proved(path):
    model = read_model(path)
    found = find_sites(model, analyse(model, {}))
    return [
        (site.pattern, site.depth.ranges.integer, SAFE if site.is_in_range else None)
        for site in found
        if not site.is_range_check and (site.is_one_hot or not site.is_in_range)
    ]


@pytest.mark.parametrize("name", PROVED)
def test_what_the_source_keeps_in_range_is_proved_safe(exported, name):
    assert proved(exported(name)) == SITES[name][1]


@pytest.mark.parametrize("name", [name for name in SITES if name not in PROVED[1:]])
def test_each_site_has_its_status_and_once_fixed_gives_what_its_source_gives(
    cli, scan, exported, run_on, tmp_path, name
):
    source, sites = SITES[name]
    ran = scan(exported(name))
    listed = zip(ran.sites, ran.scan["sites"], strict=True)
    found = [site for site, record in listed if record.get("one_hot", True) or site[2] != SAFE]
    assert (ran.scan["from"], found) == (source, sites)
    assert ran.status == any(status in (DIFFERS, UNKNOWN) for *_, status in sites)

    fixed, again = tmp_path / "fixed.onnx", tmp_path / "again.onnx"
    instead = "wrap" if name == "dna-eye.legacy.onnx" else "off"
    options = ("--from", source, "--on", "onnxruntime", "--instead-of-error", instead)
    assert cli("fix", exported(name), *options, "-o", fixed).status == 0
    stored = np.load(f"{exported(name)}.npz")
    for number in {key.partition("/")[0] for key in stored}:
        feed = {key[2:]: stored[key] for key in stored if key[0] == number}
        wanted = feed.pop("output")
        for runtime in ("onnxruntime", "openvino"):
            np.testing.assert_allclose(run_on(runtime, fixed, feed), wanted, rtol=1e-5)
    assert [status for *_, status in proved(fixed)] == [SAFE] * len(sites)
    if name in PROVED:
        assert fixed.read_bytes() == exported(name).read_bytes()
    elif name.startswith(("branch", "dna-scatter")):
        assert cli("fix", fixed, *options, "-o", again).status == 0
        assert again.read_bytes() == fixed.read_bytes()


@pytest.mark.parametrize("route", ["dynamo", "legacy"])
def test_each_lookup_of_torch_is_judged_by_its_own_rules(cli, scan, exported, route):
    path = exported(f"lookups.{route}.onnx")
    found = scan(path).scan
    assert {e["name"]: (e["valid"], e["status"]) for e in found["inputs"] + found["lengths"]} == {
        "ids": ("0..10", DIFFERS),
        "hashed": ("-9223372036854775808..9223372036854775807", SAFE),
        "indexed": ("0..6", AGREES if route == "dynamo" else UNKNOWN),
        "gathered": ("0..3", DIFFERS),
        "added": ("0..4", DIFFERS),
        "labels": ("0..3,255", DIFFERS),
        "ids.shape[1]": ("0..9", AGREES),
    }
    assert [site["status"] for site in found["sites"] if not site.get("inputs")] == [SAFE]
    assert cli("fix", path, "--from=torch", "--on=onnxruntime", "-o", "fixed.onnx").status == 0


def test_every_site_of_a_tflite_file_is_found_with_its_status(scan, exported):
    path = exported("all.converter.tflite")
    wide = [n for n in read_model(path).inputs if n.endswith("labels") and "loop" not in n]
    ran = scan(path, "--on", "tflite", *(f"--assume={name}=-1000..1000" for name in wide))
    wanted = [site for _, sites in TENSORFLOW.values() for site in sites or ()]
    wanted += [site for site, _ in TFLITE_LOOKUPS.values()]
    assert (ran.scan["from"], sorted(ran.sites, key=str)) == ("tensorflow", sorted(wanted, key=str))
    for name, (_, valid) in TFLITE_LOOKUPS.items():
        assert [e["valid"] for e in ran.scan["inputs"] if f"{name}.labels" in e["name"]] == [valid]
    [loop] = [
        site for site in ran.scan["sites"] if site.get("inside") and site["status"] == DIFFERS
    ]
    wrong = {tried["index"]: tried["gave"] for tried in loop["tried"] if "differs_on" in tried}
    assert wrong == {2**32 + 1: {"tflite": "class 1"}, -(2**63): {"tflite": "class 0"}}


def test_tf2onnx_makes_the_routers_mask_sum_to_four_times_too_much(exported, run_on):
    path = exported("router.tf2onnx.onnx")
    stored = np.load(f"{path}.npz")
    feed = {"tokens": stored["0/tokens"]}
    assert (stored["0/output"], run_on("onnxruntime", path, feed)) == (8, 32)


def test_for_tflite_fix_says_what_to_change_in_the_source(cli, exported, tmp_path):
    ran = cli("fix", exported("loop.converter.tflite"), "--from=torch", "-o", "fixed.onnx")
    assert (ran.status, list(tmp_path.iterdir())) == (2, [])
    assert "fixed in its source" in ran.err
    assert "tf.where(valid" in ran.err


def test_a_truncated_tflite_file_is_never_taken_for_a_whole_one(cli, exported, tmp_path):
    whole = exported("loop.converter.tflite").read_bytes()
    for length in range(8, len(whole) - 16, 61):
        (tmp_path / "cut.tflite").write_bytes(whole[:length])
        ran = cli("scan", "cut.tflite")
        assert (ran.status, "truncated" in ran.err) == (2, True)
