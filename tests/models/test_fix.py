"""What `fix` writes, what it keeps, and that its own checks can fail."""

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from onehot_suite.models.fixing import guard, mending, rewriting

ONE_HOT = """g (int64[5] x) => (float[5, 3] y) <int64 depth = {3}, float[2] values = {0, 1}> {
    y = OneHot(x, depth, values) }"""
LABELS = np.array([1, -1, -100, 3, 255])


@pytest.fixture
def fix(cli):
    def run(path, *options, source="tensorflow", output="fixed.onnx"):
        return cli("fix", path, f"--from={source}", "-o", output, "--on=onnxruntime", *options)

    return run


def classes(hot, axis=-1):
    return np.where(hot.max(axis) > hot.min(axis), hot.argmax(axis), None).tolist()


@pytest.mark.parametrize(
    ("source", "options", "wanted"),
    [
        ("tensorflow", ["--instead-of-error=clamp"], [1, None, None, None, None]),
        ("onnx", [], [1, 2, None, None, None]),
        ("torch", ["--instead-of-error=off"], [1, None, None, None, None]),
        ("torch", ["--instead-of-error=wrap"], [1, 2, None, None, None]),
        ("torch", ["--instead-of-error=clamp"], [1, 0, 0, 2, 2]),
    ],
)
def test_the_user_chooses_only_where_the_source_raises(fix, model, run_on, source, options, wanted):
    ran = fix(model(ONE_HOT), *options, source=source)
    assert ("--instead-of-error" in ran.out) == (source == "torch")
    assert classes(run_on("onnxruntime", "fixed.onnx", {"x": LABELS})) == wanted


COLUMN = "c = Unsqueeze(x, last)"
SITES = {
    "OneHot": "[encode] y = OneHot(x, depth, values)",
    "Equal": f"{COLUMN} [encode] e = Equal(c, classes) y = Cast<to = 1>(e)",
    "Gather": "[encode] y = Gather(eye, x)",
    "GatherND": f"{COLUMN} [encode] y = GatherND(eye, c)",
    "ScatterElements": f"{COLUMN} [encode] y = ScatterElements<axis = 1>(fill, c, ons)",
    "encoder": "[encode] y = ai.onnx.ml.OneHotEncoder<cats_int64s = [0, 1, 2], zeros = 0>(x)",
    "categories": "[encode] y = ai.onnx.ml.OneHotEncoder<cats_int64s = [0, 7, 2], zeros = 0>(x)",
}


def with_site(nodes, inputs=""):
    return f"""g (int64[2] x{inputs}) => (float[2, 3] y) <int64 depth = {{3}},
        float[2] values = {{0, 1}}, int64[1] last = {{-1}}, int64[3] classes = {{0, 1, 2}},
        float[3, 3] eye = {{1, 0, 0, 0, 1, 0, 0, 0, 1}}, float[2, 3] fill = {{0, 0, 0, 0, 0, 0}},
        float[2, 1] ons = {{1, 1}}> {{ {nodes} }}"""


@pytest.mark.parametrize("site", SITES)
def test_by_default_the_fixed_graph_refuses_what_its_source_refuses(fix, scan, model, run_on, site):
    options = ("--assume=x=-1000..1000", "--on=openvino-onnx")
    assert fix(model(with_site(SITES[site])), *options, source="torch").status == 0
    for runtime in ("onnxruntime", "openvino"):
        assert classes(run_on(runtime, "fixed.onnx", {"x": np.array([2, 0])})) == [2, 0]
        for bad in (3, 255, -100):
            with pytest.raises(Exception, match="index out of range at encode"):
                run_on(runtime, "fixed.onnx", {"x": np.array([0, bad])})
    assert scan("fixed.onnx", "--from=torch").status == 0


LOOKUP = "[encode] y = Gather(table, x)"
BESIDE = f"{COLUMN} f = Cast<to = 1>(c) r = Relu(f) y = Add(r, rows)"
DYNAMIC_SITES = {
    **{name: SITES[name] for name in ("OneHot", "Equal", "GatherND", "categories")},
    "embedding": LOOKUP,
    "beside-other-nodes": f"rows = Gather(table, x) {BESIDE}",
    "scatter": f"""{COLUMN} shape = Shape(c) blank = Expand(row, shape) on = Expand(one, shape)
        y = ScatterElements<axis = -1>(blank, c, on)""",
    "in-a-branch": f"""size = Size(x) many = Greater(size, depth) rows = If(many) <
        then_branch = a () => (float[B, S, 3] plus) {{ plus = Gather(table, x) }},
        else_branch = b () => (float[B, S, 3] hot) {{ hot = Gather(eye, x) }}> {BESIDE}""",
    "in-a-loop": """each = Loop(depth, yes) <body = b (int64 k, bool go)
        => (bool more, float[B, S, 3] rows) { more = Identity(go) rows = Gather(table, x) }>
        y = ReduceMax<keepdims = 0>(each, first)""",
}


def with_dynamic_site(nodes):
    return f"""g (int64[B, S] x) => (float[B, S, 3] y) <int64 depth = {{3}}, bool yes = {{1}},
        float[2] values = {{0, 1}}, int64[1] first = {{0}}, int64[1] last = {{-1}},
        int64[3] classes = {{0, 1, 2}}, float[3] row = {{0, 0, 0}}, float one = {{1}},
        float[3, 3] eye = {{1, 0, 0, 0, 1, 0, 0, 0, 1}},
        float[3, 3] table = {{1, 2, 3, 4, 5, 6, 7, 8, 9}}> {{ {nodes} }}"""


@pytest.mark.parametrize("site", DYNAMIC_SITES)
def test_a_refused_call_of_another_size_spoils_no_later_call(fix, scan, model, load_on, site):
    path = model(with_dynamic_site(DYNAMIC_SITES[site]))
    assert fix(path, source="torch").status == 0
    assert scan("fixed.onnx", "--from=torch").status == 0
    original, rng = load_on("onnxruntime", path), np.random.default_rng(0)
    for runtime in ("onnxruntime", "openvino"):
        fixed = load_on(runtime, "fixed.onnx")
        for refused in ((1, 3), (5, 3), (2, 1), (2, 7), (3, 2), (2, 3)):
            for shape in ((2, 3), (2, 3), refused, (2, 3)):
                feed = {"x": rng.choice([0, 2], shape)}
                np.testing.assert_array_equal(fixed(feed), original(feed), strict=True)
                with pytest.raises(Exception, match="index out of range at"):
                    fixed({"x": np.full(refused, 3)})


STATIC_SITES = {
    "in-the-graph": "rows = Gather(table, x)",
    "in-a-branch": """rows = If(flag) <
        then_branch = a () => (float[2, 3] plus) { plus = Gather(table, x) },
        else_branch = b () => (float[2, 3] minus) { got = Gather(table, x) minus = Neg(got) }>""",
    "in-a-loop": """rows = Loop(trips, flag, table) <body = b (int64 k, bool go, float[2, 3] old)
        => (bool more, float[2, 3] new) { more = Identity(go) new = Gather(old, x) }>""",
}


@pytest.mark.parametrize("site", STATIC_SITES)
def test_a_refusal_at_a_static_site_spoils_no_dynamic_node(fix, scan, model, load_on, site):
    path = model(f"""g (int64[2] x, bool flag, float[B, 2] z) => (float[B, 3] y)
        <int64 trips = {{3}}, float[2, 3] table = {{1, 2, 3, 4, 5, 6}}> {{
        {STATIC_SITES[site]} product = MatMul(z, rows) y = Relu(product) }}""")
    assert fix(path, source="torch").status == 0
    assert scan("fixed.onnx", "--from=torch").status == 0

    def feed(index, batch):
        return {"x": np.array([index, 0]), "flag": np.array(True), "z": np.ones((batch, 2), "f4")}

    wanted = load_on("onnxruntime", path)(feed(1, 3))
    for runtime in ("onnxruntime", "openvino"):
        fixed = load_on(runtime, "fixed.onnx")
        np.testing.assert_array_equal(fixed(feed(1, 3)), wanted, strict=True)
        for batch in (1, 6):
            with pytest.raises(Exception, match="index out of range at"):
                fixed(feed(2, batch))
            np.testing.assert_array_equal(fixed(feed(1, 3)), wanted, strict=True)


@pytest.mark.parametrize("nodes", [SITES["OneHot"], LOOKUP], ids=["one-hot", "embedding"])
def test_a_refusal_that_spoils_the_next_call_fails_the_fix(fix, model, monkeypatch, nodes):
    def with_no_non_zero(site, build, refused):
        refuse_any(site, build, refused)
        checked = build.nodes[-2].input[0]
        del build.nodes[-2:]
        one = build.cast(build("ReduceMax", checked, keepdims=0), np.int64)
        return build("Sub", one, build.constant(1))

    refuse_any = guard.refuse_any
    monkeypatch.setattr(guard, "refuse_any", with_no_non_zero)
    options = ("--assume=x=-1000..1000", "--on=openvino-onnx")
    ran = fix(model(with_dynamic_site(nodes)), *options, source="torch")
    assert ran.status == 1
    assert 'openvino-onnx, site "encode" is wrong for [0, 2] after a refusal' in " ".join(
        ran.out.split()
    )


def test_a_runtime_that_cannot_refuse_fails_the_fix_and_the_scan(fix, scan, model, tmp_path):
    path, fits = model(ONE_HOT), "--assume=x=-1000..1000"
    ran = fix(path, fits, "--on=tinygrad-onnx", source="torch")
    assert (ran.status, (tmp_path / "fixed.onnx").exists()) == (1, False)
    for part in (
        "tinygrad-onnx cannot be made to refuse",
        "off, wrap or clamp",
        "--on onnxruntime",
    ):
        assert part in " ".join(ran.out.split())
    assert fix(path, source="torch").status == 0
    assert scan("fixed.onnx", fits, "--on", "tinygrad-onnx").status == 1


def test_an_input_that_a_runtime_cuts_is_not_called_fixed(fix, model):
    ran = fix(model(ONE_HOT), "--on=openvino-onnx")
    assert (ran.status, "--assume=x=-2147483648..2147483647" in ran.out) == (1, True)


@pytest.mark.parametrize("instead", ["raise", "off"])
@pytest.mark.parametrize(
    ("site", "declared", "fed", "x"),
    [
        ("Gather", "float[3, 3] eye", np.arange(9, dtype=np.float32).reshape(3, 3), [2, 0]),
        ("Equal", "int64[3] classes", np.array([10, -20, 30]), [30, -20]),
        ("ScatterElements", "float[2, 3] fill", np.full((2, 3), 5, np.float32), [2, 0]),
    ],
)
def test_what_a_caller_may_feed_is_still_used(fix, model, run_on, site, declared, fed, x, instead):
    path = model(with_site(SITES[site], f", {declared}"))
    ran = fix(path, f"--instead-of-error={instead}", source="torch")
    assert (ran.status, "FIXED" in ran.out) == (0, True)
    feed = {"x": np.array(x), declared.split()[-1]: fed}
    np.testing.assert_array_equal(
        run_on("onnxruntime", "fixed.onnx", feed), run_on("onnxruntime", path, feed)
    )


@pytest.mark.parametrize("instead", ["raise", "off"])
def test_an_identity_may_have_one_row(fix, model, run_on, instead):
    path = model("""g (int64[N] x, float[N, C] z) => (float[N, C] y) {
        c = Shape<start = 1>(z) square = Concat<axis = 0>(c, c) zeros = ConstantOfShape(square)
        eye = EyeLike(zeros) y = Gather(eye, x) }""")
    assert fix(path, f"--instead-of-error={instead}", source="torch").status == 0
    feed = {"x": np.array([0]), "z": np.zeros((1, 1), np.float32)}
    assert run_on("onnxruntime", "fixed.onnx", feed).tolist() == [[1]]


@pytest.mark.parametrize("opset", [9, 10, 11, 13, 21])
@pytest.mark.parametrize(("axis", "depth"), [(0, "three"), (-1, "three"), (1, "given")])
def test_each_opset_axis_and_kind_of_depth_keeps_its_values(fix, model, run_on, opset, axis, depth):
    text = f"""g (int64[1, 5] x, int64[1] given) => (float[?, ?, ?] y)
        <int64 three = {{3}}, float[2] values = {{-0.5, 7}}> {{
        y = OneHot<axis = {axis}>(x, {depth}, values) }}"""
    assert fix(model(text, opset)).status == 0
    wanted = np.moveaxis(np.where(LABELS[None, :, None] == np.arange(3), 7, -0.5), -1, axis)
    for runtime in ("onnxruntime", "openvino"):
        got = run_on(runtime, "fixed.onnx", {"x": LABELS[None], "given": np.array([3])})
        np.testing.assert_array_equal(got, wanted)
    assert onnx.load("fixed.onnx").opset_import[0].version == opset


@pytest.mark.parametrize(
    ("categories", "wanted"),
    [([0, 1, 2], [1, None, None, None, None]), ([255, 3], [None, None, None, 1, 0])],
)
def test_an_encoder_becomes_operators_that_openvino_has(cli, model, run_on, categories, wanted):
    path = model(f"""g (int64[5] x) => (float[5, ?] y) {{
        y = ai.onnx.ml.OneHotEncoder<cats_int64s = {categories}, zeros = 0>(x) }}""")
    options = ("--on=openvino-onnx", "--instead-of-error=off", "--assume=x=-1000..1000")
    assert cli("fix", path, "--from=onnx", "-o", "fixed.onnx", *options).status == 0
    assert classes(run_on("openvino", "fixed.onnx", {"x": LABELS})) == wanted


def test_a_bad_index_in_a_multi_hot_row_spoils_no_other(fix, model, run_on):
    path = model("""g (int64[1, 3] x) => (float[1, 4] y)
        <float[1, 4] fill = {0, 0, 0, 0}, float[1, 3] ons = {1, 1, 1}> {
        y = ScatterElements<axis = 1>(fill, x, ons) }""")
    assert fix(path, "--instead-of-error=off", source="torch").status == 0
    assert run_on("onnxruntime", "fixed.onnx", {"x": np.array([[0, -1, 2]])}).tolist() == [
        [1, 0, 1, 0]
    ]


def test_a_function_is_mended_for_the_call_that_needs_it(fix, scan, model, run_on):
    path = model("""g (int64[5] x) => (float[3, 5] y, float[5, 4] z)
        <int64 zero = {0}, int64 three = {3}, int64 four = {4}> {
        [raw] y = local.outer<at = 0>(x, three)
        clamped = Clip(x, zero, three)
        [kept] z = local.outer<at = -1>(clamped, four) }
        <domain: "local", opset_import: ["local": 1]>
        outer <at> (i, n) => (hot) { hot = local.encode<on: int = @at>(i, n) }
        <domain: "local", opset_import: ["": 18]>
        encode <on> (i, n) => (hot) {
            values = Constant<value_floats = [0.0, 1.0]>()
            hot = OneHot<axis: int = @on>(i, n, values) }""")
    ran = scan(path, "--from=tensorflow")
    assert ran.sites == [("OneHot", 3, "differs"), ("OneHot", 4, "safe")]
    assert 'function "outer", as "raw" calls it' in ran.out
    assert fix(path).status == 0
    assert scan("fixed.onnx").sites == [("Equal", 3, "safe"), ("OneHot", 4, "safe")]
    assert classes(run_on("onnxruntime", "fixed.onnx", {"x": LABELS}), 0) == [1] + [None] * 4


@pytest.fixture
def with_weights(model):
    proto = onnx.load(path := model(ONE_HOT.replace("y = One", "y = Add(hot, bias) hot = One")))
    proto.graph.node.reverse()
    proto.graph.initializer.append(numpy_helper.from_array(np.ones((5, 3), np.float32), "bias"))
    proto.metadata_props.add(key="author", value="us")
    proto.doc_string = "notes"
    onnx.save(proto, path, save_as_external_data=True, location="weights.bin", size_threshold=60)
    return path


@pytest.mark.parametrize("output", ["fixed.onnx", "elsewhere/fixed.onnx"])
def test_all_but_the_site_is_kept(fix, with_weights, run_on, output):
    assert fix(with_weights, output=output).status == 0
    assert run_on("onnxruntime", output, {"x": LABELS}).sum() == 16
    old, new = (onnx.load(each, load_external_data=False) for each in (with_weights, output))
    assert old.graph.node[-1] == new.graph.node[-1]
    for each in (old, new):
        each.graph.ClearField("node")
    assert old == new


@pytest.mark.parametrize(
    "output",
    [
        *("model.onnx", "link.onnx", "weights.bin", "other/fixed.onnx"),
        *("new/../model.onnx", "new/../weights.bin", "new/../other/fixed.onnx", "new/.."),
    ],
)
def test_nothing_is_written_over(fix, with_weights, tmp_path, output):
    (tmp_path / "link.onnx").symlink_to(with_weights)
    (tmp_path / "other").mkdir()
    (tmp_path / "other/weights.bin").write_text("another model's")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert fix(with_weights, output=output).status == 2
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("no-guard", "cannot be proved safe"),
        ("clamps", "is wrong for [-1,"),
        ("swaps-values-in-this-model", "other outputs than the original"),
    ],
)
def test_a_wrong_rewrite_is_caught_and_leaves_no_file(
    fix, with_weights, tmp_path, monkeypatch, fault, cause
):
    def wrong(meanings, build):
        [site] = meanings
        if fault == "no-guard":
            return [build.replaced]
        if fault == "clamps":
            x, *others = build.replaced.input
            last = build("Min", x, build.constant(2))
            build("OneHot", build("Max", last, build.constant(0)), *others)
            return build.finish()
        nodes = mending.mend(meanings, build)
        if site.indices.name == "x":
            nodes[-1].input[1:] = nodes[-1].input[:0:-1]
        return nodes

    monkeypatch.setattr(rewriting, "mend", wrong)
    ran = fix(with_weights, output="out/fixed.onnx")
    assert (ran.status, cause in ran.out) == (1, True)
    assert list((tmp_path / "out").iterdir()) == []


def test_a_depth_below_one_is_not_called_mended(fix, model):
    ran = fix(model(ONE_HOT.replace("{3}", "{-1}").replace("[5, 3]", "[5, ?]")))
    assert (ran.status, "NOT FIXED" in ran.out, "proved" in ran.out) == (1, True, False)


def test_a_scatter_into_a_fill_of_unknown_rank_is_mended(fix, scan, model):
    path = model("""g (float[1, 4] start, int64[1, 1] x) => (float[1, 4] y)
        <int64 trips = {2}, bool yes = {1}, float[1, 1] ons = {1}> {
        y = Loop(trips, yes, start) <body = b (int64 k, bool go, float[1, 4] total)
            => (bool more, float[1, 4] next) {
            more = Identity(go) shape = Shape(total) fill = ConstantOfShape(shape)
            hot = ScatterElements<axis = 1>(fill, x, ons) next = Add(total, hot) }> }""")
    assert fix(path, source="torch").status == 0
    assert scan("fixed.onnx").sites == [("ScatterElements", None, "safe")]
