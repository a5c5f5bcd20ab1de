"""What `scan` says and writes, and what it refuses."""

import shlex
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from onehot_suite import limits

ONE_HOT = """g (int64[3] labels) => (float[3, 150] y)
    <int64 depth = {150}, float[2] values = {0, 1}> {
    [encode] y = OneHot(labels, depth, values) }"""


def test_it_says_where_what_and_how_to_mend_it(scan, model, cli):
    ran = scan(model(ONE_HOT, producer="tf2onnx"), "--assume", "labels=0..149,-100")
    assert (ran.status, ran.scan["from"], ran.sites) == (
        1,
        "tensorflow",
        [("OneHot", 150, "differs")],
    )
    [tried] = ran.scan["sites"][0]["tried"]
    assert (tried["index"], tried["promised"]) == (-100, "all off")
    for text in (ran.out, (ran.folder / "scan.md").read_text()):
        for part in ('"encode"', 'input "labels"', "-100,0..149", "class 50 (differs)"):
            assert part in text
    mend, show = ran.scan["sites"][0]["commands"]
    assert cli(*shlex.split(mend)[1:], "--on=onnxruntime").status == 0
    assert "The script was run, and exits with 1" in cli(*shlex.split(show)[1:]).out


def test_a_model_from_onnx_is_held_to_its_own_opset(scan, model):
    assert scan(model(ONE_HOT), "--from=onnx").sites == [("OneHot", 150, "agrees")]
    old = scan(model(ONE_HOT, opset=9), "--from=onnx", "--assume=labels=-1")
    assert old.scan["sites"][0]["tried"][0]["promised"] == "all off"


@pytest.mark.parametrize("producer", ["onnx.quantize", ""])
def test_an_unknown_producer_is_not_guessed_at(scan, model, producer):
    ran = scan(model(ONE_HOT, producer=producer))
    assert (ran.status, ran.scan["from"], ran.sites) == (1, None, [("OneHot", 150, "unknown")])
    assert "Name it with --from" in ran.out
    assert "class 50" in ran.out
    assert scan(model(ONE_HOT, producer=producer), "--assume=labels=0..149").status == 0


def test_a_computed_depth_is_tried_where_each_index_can_wrap(scan, model):
    path = model("""g (int64[N] x, float[N, C] z) => (float[N, C] y)
        <int64 one = {1}, float[2] values = {0, 1}> {
        shape = Shape(z) depth = Gather(shape, one) y = OneHot(x, depth, values) }""")
    ran = scan(path, "--from=tensorflow", "--assume=x=0..149,-100")
    assert ran.sites == [("OneHot", None, "differs")]
    assert "-100 at depth 100" in ran.out
    far = scan(path, "--from=tensorflow", "--assume=x=0,-2000000000")
    assert far.sites == [("OneHot", None, "unknown")]


@pytest.mark.parametrize(
    ("runtime", "nodes", "status"),
    [
        ("tvm-onnx", "y = OneHot(i, depth, values)", "differs"),
        (
            "onnxruntime",
            "u = local.Unknown(values) v = Cast<to = 1>(u) y = OneHot(best, three, v)",
            "unknown",
        ),
    ],
)
def test_a_site_that_does_not_load_as_it_is_is_not_safe(scan, model, runtime, nodes, status):
    path = model(f"""g (float[2, 3] z, int64 depth) => (float[2, ?] y)
        <int64 three = {{3}}, float[2] values = {{0, 1}}> {{
        best = ArgMax<axis = 1, keepdims = 0>(z) i = Mod(best, depth) {nodes} }}""")
    ran = scan(path, "--from=tensorflow", "--on", runtime)
    assert (ran.status, ran.sites[0][2]) == (1, status)


@pytest.mark.parametrize(
    ("index_type", "nodes", "status"),
    [
        ("int64", "t = Slice(eye, zeros, twos) y = Gather(t, x)", "differs"),
        ("int64", "t = Mul(w, nought) y = ScatterElements<axis = 1>(t, x, on)", "differs"),
        ("int64", "i = Expand(x, row) y = GatherElements(eye, i)", "differs"),
        (
            "uint8",  # Classes 1 and 257 are then the same.
            "r = Range(zero, many, one) k = Cast<to = 2>(r) c = Cast<to = 6>(k) "
            "i = Cast<to = 6>(x) e = Equal(i, c) y = Cast<to = 1>(e)",
            "unknown",
        ),
    ],
)
def test_a_one_hot_in_a_less_usual_form_is_not_passed_over(scan, model, index_type, nodes, status):
    path = model(f"""g ({index_type}[1, 1] x, float[1, 3] w) => (float[] y)
        <float[3, 3] eye = {{1, 0, 0, 0, 1, 0, 0, 0, 1}}, int64[2] zeros = {{0, 0}},
        int64[2] twos = {{2, 2}}, int64[2] row = {{1, 3}}, float nought = {{0}},
        float[1, 1] on = {{1}}, int64 zero = {{0}}, int64 one = {{1}}, int64 many = {{300}}>
        {{ {nodes} }}""")
    ran = scan(path, "--from=tensorflow" if "Gather" in nodes else "--from=torch")
    assert (ran.status, [each for *_, each in ran.sites]) == (1, [status])


def test_an_interrupted_scan_claims_no_answer_that_it_lacks(scan, model, monkeypatch):
    from onehot_suite.models import trying

    def cut_short(corpus, cases, targets, *others):
        results = run(corpus, cases, targets[:3], *others)
        results.targets[targets[3].name] = targets[3].record()
        results.targets[targets[3].name].not_run, results.complete = len(cases), False
        return results

    run = trying.run
    monkeypatch.setattr(trying, "run", cut_short)
    names = ("onnxruntime", "onnx-reference", "openvino-onnx", "tract")
    on = [word for name in names for word in ("--on", name)]
    ran = scan(model(ONE_HOT), "--from=onnx", "--assume=labels=0..149,255", *on)
    assert (ran.status, ran.sites) == (130, [("OneHot", 150, "unknown")])
    assert "all of them" not in ran.out
    assert "tract" not in next(line for line in ran.out.splitlines() if "was tried on" in line)


def test_a_fault_of_the_suite_is_no_finding(scan, model, cli, monkeypatch):
    from onehot_suite.judge.prepared_case import PreparedCase

    monkeypatch.setattr(PreparedCase, "run", lambda *_: 1 / 0)
    assert scan(model(ONE_HOT), "--from=torch").status == 4
    ran = cli("fix", model(ONE_HOT), "--from=torch", "--on=onnxruntime", "-o", "fixed.onnx")
    assert (ran.status, "by a fault of the suite" in ran.out) == (4, True)


def test_a_huge_file_that_is_no_model_is_refused_unread(tmp_path):
    with (tmp_path / "huge.onnx").open("wb") as file:
        file.truncate(1_900_000_000)
    command = f"ulimit -v 2000000; {sys.executable} -m onehot_suite scan huge.onnx"
    ran = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, "not an ONNX or TFLite model" in ran.stderr) == (2, True)


def test_a_model_with_no_site_says_so(scan, model):
    ran = scan(model("g (float[2] x) => (float[2] y) { y = Relu(x) }"))
    assert (ran.status, ran.sites, "no one-hot" in ran.out) == (0, [], True)


@pytest.mark.parametrize("assumed", ["0..149", "0..255"])
def test_a_site_that_a_runtime_cannot_load_is_named_and_mended(scan, model, cli, assumed):
    path = model(ONE_HOT.replace("int64[3]", "uint8[3]"))
    ran = scan(path, f"--assume=labels={assumed}")
    assert ran.sites == [("OneHot", 150, "differs")]
    assert "onnxruntime cannot load or run it" in ran.out
    options = (f"--assume=labels={assumed}", "--on=onnxruntime")
    assert cli("fix", path, "--from=onnx", "-o", "fixed.onnx", *options).status == 0
    assert scan("fixed.onnx").status == 0


def test_what_cannot_be_tried_or_has_no_promise_is_unknown(scan, model):
    text = """g (int64[2] x) => (string[2, 2] y) <int64 n = {2}, string[2] values = {"a", "b"}> {
        y = OneHot(x, n, values) }"""
    assert (ran := scan(model(text), "--from=onnx")).sites == [("OneHot", 2, "unknown")]
    assert (ran.status, "values are text" in ran.out) == (1, True)
    ran = scan(model(ONE_HOT), "--from=openvino", "--assume=labels=-1")
    assert ran.sites == [("OneHot", 150, "unknown")]


@pytest.mark.parametrize(
    ("pattern", "dtype"),
    [
        ("OneHot", "float32"),
        ("Equal", "bool"),
        ("Gather", "int32"),
        ("GatherND", "float32"),
        ("ScatterElements", "float32"),
        ("ScatterND", "int64"),
        ("OneHotEncoder", "float32"),
    ],
)
def test_run_and_repro_take_a_case_of_each_pattern(cli, write, pattern, dtype):
    site = {"pattern": pattern, "opset": 13}
    cases = write({"id": "a", "indices": [[0, 2]], "depth": 3, "dtype": dtype, "site": site})
    ran = cli("run", cases, "--strict", "--target=onnxruntime", "--target=cpp")
    assert (ran.status, {result["verdict"] for result in ran.file["results"]}) == (0, {"pass"})
    assert "exits with 0" in cli("repro", "a", cases, "--target=onnxruntime").out
    assert f"'{pattern}'" in (ran.folder / "repro.py").read_text()


def test_a_nodes_name_stays_text(scan, model, cli):
    name = "<b>|`x`\n# h \x1b[31m $(touch hacked) '\" [a](b)"
    proto = onnx.load(path := model(ONE_HOT, producer="tf2onnx"))
    proto.graph.node[0].name = name
    proto.graph.node[0].input[0] = proto.graph.input[0].name = name + "=in"
    onnx.save(proto, path)
    ran = scan(path)
    page = (ran.folder / "scan.md").read_text()
    assert ran.scan["sites"][0]["node"] == name
    assert "\x1b" not in ran.out + page
    assert not [line for line in (ran.out + page).splitlines() if line.strip().startswith("# h")]
    assert all(line.startswith("    ") for line in page.splitlines() if "<b>" in line)
    assert (
        cli(*shlex.split(ran.scan["sites"][0]["commands"][1])[1:], "--on=onnxruntime").status == 0
    )
    assert cli("run", ran.folder / "scan-cases.yaml", "--target=onnxruntime").status == 0


def test_a_truncated_file_is_never_taken_for_a_whole_one(cli, model, tmp_path):
    whole = model(ONE_HOT).read_bytes()
    for length in range(1, whole.index(b"\x42\x04\n\x00") + 1):
        (tmp_path / "cut.onnx").write_bytes(whole[:length])
        ran = cli("scan", "cut.onnx")
        assert (ran.status, "truncated" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("m.pt", b"PK\x03\x04", "torch.onnx.export"),
        ("m.pb", b"\x08\x01\x12", "tf2onnx.convert"),
        ("m.KERAS", b"PK\x03\x04", "model.export"),
        ("m.onnx", b"", "empty"),
        ("m.onnx", b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("m.tflite", b"hello, this is text", "not a TFLite model"),
    ],
)
def test_another_format_is_refused_with_the_way_out(cli, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    ran = cli("scan", name)
    assert (ran.status, cause in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--assume=label=0..3"], 'Did you mean "labels"?'),
        (["--assume=labels"], "INPUT=RANGES"),
        (["--assume=labels=0-149"], "such as 0..149,-100"),
        (["--assume=labels=9..0"], "is empty"),
        (["--assume=labels=0..9223372036854775808"], "cannot hold"),
        (["--on=torch"], "does not read onnx"),
        (["--from=pytorch"], 'Did you mean "torch"?'),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(cli, model, options, cause):
    ran = cli("scan", model(ONE_HOT), *options)
    assert (ran.status, cause in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("absent.bin", "is missing"),
        ("short.bin", "is truncated"),
        ("../outside.bin", "leads out"),
        ("{outside}", "leads out"),
        ("link.bin", "leads out"),
    ],
)
def test_external_data_must_be_whole_and_in_the_models_folder(
    cli, model, tmp_path, location, cause
):
    (folder := tmp_path / "inner").mkdir()
    (outside := tmp_path / "outside.bin").write_bytes(bytes(64))
    (folder / "short.bin").write_bytes(bytes(63))
    (folder / "link.bin").symlink_to(outside)
    weight = numpy_helper.from_array(np.zeros(16, np.float32), "weight")
    weight.ClearField("raw_data")
    weight.data_location = weight.EXTERNAL
    weight.external_data.add(key="location", value=location.format(outside=outside))
    proto = onnx.load(model(ONE_HOT))
    proto.graph.initializer.append(weight)
    (folder / "m.onnx").write_bytes(proto.SerializeToString())
    ran = cli("scan", folder / "m.onnx")
    assert (ran.status, cause in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("levels", "calls", "cause"),
    [(limits.MODEL_NESTING + 1, 1, "nest past the limit"), (20, 3, "limit of 1,000,000 nodes")],
)
def test_functions_past_a_limit_are_refused_before_they_are_written_out(
    cli, model, levels, calls, cause
):
    def function(n):
        body = " ".join(f"t{k + 1} = local.f{n + 1}(t{k})" for k in range(calls))
        return f'<domain: "local", opset_import: ["local": 1]> f{n} (t0) => (t{calls}) {{ {body} }}'

    path = model(
        "g (float x) => (float y) { y = local.f0(x) }" + " ".join(map(function, range(levels)))
    )
    ran = cli("scan", path)
    assert (ran.status, cause in ran.err) == (2, True)


@pytest.mark.parametrize(
    "nodes",
    [
        "y = OneHot(x)",
        "y = Equal(x)",
        "y = Relu(z)",
        "a = Relu(y) y = Relu(a)",
        "y = Loop(x)",
        "y = OneHot<axis = 9>(x, x, x)",
    ],
)
def test_a_malformed_graph_is_refused(cli, model, nodes):
    ran = cli("scan", model(f"g (int64[2] x) => (y) {{ {nodes} }}"))
    assert (ran.status, "not a valid model" in ran.err) == (2, True)


def test_run_points_to_scan(cli, model):
    ran = cli("run", model(ONE_HOT))
    assert (ran.status, "onehot-suite scan" in ran.err) == (2, True)


def test_scan_imports_no_framework(model, tmp_path):
    code = "import sys; from onehot_suite.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, "scan", model(ONE_HOT), "--on=onnxruntime"]
    modules = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()[-1].split()
    assert {"onnx", "onnxruntime", "openvino", "tensorflow", "torch"} & set(modules) == {"onnx"}
