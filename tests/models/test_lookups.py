"""Lookups, scatters and losses: finding them, their valid inputs, and mending them."""

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from onehot_suite import InputError, fix, scan
from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.findings import findings_of
from onehot_suite.models.fixing.output import pending
from onehot_suite.models.formats.reading import read_model
from onehot_suite.models.source import assumptions
from onehot_suite.models.valid_inputs import valid_inputs
from onehot_suite.report.scan_text import opening
from onehot_suite.spec.loading.contracts import find_contract

ROWS = np.arange(1, 21, dtype=np.float32).reshape(10, 2)
CONSTANTS = f"""<float[10, 2] table = {{{str(ROWS.ravel().tolist())[1:-1]}}}, int64 zero = {{0}},
    int64 one = {{1}}, int64 seven = {{7}}, int64 far = {{1000}}, int64 ignore = {{-7}},
    int64[1] first = {{0}}, int64[1] second = {{1}}, int64[1] last = {{-1}}, int64[1] two = {{2}},
    int64[2] pairs = {{-1, 2}}, int64[1, 6] listed = {{0, 1, 2, 3, 4, 5}}, int64 three = {{3}}>"""


def looked_at(path, *assumed, source="torch"):
    """The findings and the valid ranges, with no runtime."""
    model = read_model(path)
    held = assumptions(model, assumed)
    facts = analyse(model, held)
    findings = findings_of(model, facts, find_contract(source))
    valid = valid_inputs(model, facts, {each.site: each.inputs for each in findings}, held)
    ranges = {**valid.values, **valid.lengths}
    return findings, {tensor.name: each and str(each) for tensor, each in ranges.items()}


LENGTH = "s = Shape(x) n = Gather(s, one)"
EVERY = "-9223372036854775808..9223372036854775807"


@pytest.mark.parametrize(
    ("nodes", "valid"),
    [
        ("i = Identity(x)", {"x": "0..9"}),
        ("a = Reshape(x, last) b = Cast<to = 6>(a) i = Sub(b, b)", {"x": "0"}),
        ("a = Reshape(x, last) b = Sub(a, far) i = Cast<to = 6>(b)", {"x": "1000..1009"}),
        ("i = Sub(far, x)", {"x": "991..1000"}),
        ("a = Div(x, seven) i = Add(a, one)", {"x": "-7..62"}),
        ("c = Equal(x, ignore) i = Where(c, zero, x)", {"x": "-7,0..9"}),
        ("i = Max(x, zero)", {"x": "-9223372036854775808..9"}),
        ("i = Mod(x, seven)", {"x": EVERY}),
        ("i = BitwiseAnd(x, seven)", {"x": EVERY}),
        ("i = BitwiseXor(x, seven)", {"x": None}),
        ("i = Cast<to = 7>(f)", {"f": "0..9"}),
        (f"{LENGTH} i = Range(zero, n, one)", {"x.shape[1]": "0..10"}),
        (f"{LENGTH} r = Range(zero, n, one) i = Add(r, three)", {"x.shape[1]": "0..7"}),
        (
            f"{LENGTH} e = Unsqueeze(n, first) i = Slice(listed, first, e, second)",
            {"x.shape[1]": "0..6"},
        ),
        (
            f"{LENGTH} m = Sub(n, one) down = Neg(one) i = Range(m, down, down)",
            {"x.shape[1]": "0..10"},
        ),
        ("i = CumSum(x, one)", {"x": "0..1", "x.shape[1]": "0..9"}),
        (
            "a = Add(x, other) s = Shape(a) n = Gather(s, one) i = Range(zero, n, one)",
            {"x.shape[1]": "0..10", "other.shape[1]": "0..10"},
        ),
        ("s = Shape(x) i = Gather(pairs, one)", {}),
    ],
)
def test_the_valid_range_is_the_widest_that_is_safe(model, nodes, valid):
    inputs = "int64[B, S] x, int64[B, S] other, float[3] f"
    path = model(f"g ({inputs}) => (y) {CONSTANTS} {{ {nodes} y = Gather(table, i) }}")
    assert looked_at(path)[1] == valid
    if all(valid.values()):
        findings, _ = looked_at(path, *(f"{name}={each}" for name, each in valid.items()))
        assert all(finding.site.is_in_range for finding in findings)


CACHED = f"""g (int64[1, S] x, float[1, P] past) => (float[S, 2] y) {CONSTANTS} {{ {LENGTH}
    t = Shape(past) p = Gather(t, one) end = Add(p, n) i = Range(p, end, one)
    y = Gather(table, i) }}"""


@pytest.mark.parametrize(("cached", "is_valid"), [(4, True), (5, False)])
def test_the_lengths_of_an_example_must_be_valid_together(model, cached, is_valid):
    example = {"x": np.zeros((1, 6), np.int64), "past": np.zeros((1, cached), np.float32)}
    found = scan(model(CACHED), "torch", on="onnxruntime", example=example)
    assert (found.ok, not found.data.example_faults) == (is_valid, is_valid)
    assert "x.shape[1] and past.shape[1] must add up to at most 10." in opening(found.data)[-1]
    assert "is 0..1 for x.shape[1] and 0..9 for past.shape[1]." in opening(found.data)[-1]


def test_an_assumed_length_leaves_the_rest_to_the_cache(model):
    path = model(CACHED)
    assert looked_at(path)[1] == {"x.shape[1]": "0..10", "past.shape[1]": "0..10"}  # Each alone.
    assert looked_at(path, "x.shape[1]=3")[1]["past.shape[1]"] == "0..7"


COUNTING = """y, rows = Loop({}, , zero) <body = b (int64 trip, bool go, int64 i) =>
    (bool on, int64 next, float[] row) {{ on = Identity(go) next = Add(i, one)
    row = Gather(table, i) }}>"""


@pytest.mark.parametrize(
    ("nodes", "safe"),
    [
        (COUNTING.format("k"), [False]),
        (f"{LENGTH} {COUNTING.format('n')}", [False]),
        (COUNTING.format("three"), []),
        (
            "c = Less(k, one) i = If(c) <then_branch = a () => (int64 p) { p = Identity(far) }, "
            "else_branch = b () => (int64 q) { q = Identity(one) }> y = Gather(table, i)",
            [False],
        ),
        ("u = Unsqueeze(k, first) i = Slice(pairs, u, two) y = Gather(table, i)", [False]),
        ("q = SplitToSequence(table) i = ArgMax(x) y = SequenceAt(q, i)", [False]),
        (
            "u = Unsqueeze(k, first) r = Sub(two, u) w = Concat<axis = 0>(u, r) "
            "i, rest = Split(pairs, w) y = Gather(table, i)",
            [False],
        ),
        (
            "u = Unsqueeze(k, first) w = Concat<axis = 0>(u, u) i = Pad(two, w, far) "
            "y = Gather(table, i)",
            [False],
        ),
        (
            "s = Shape(x) a = ConstantOfShape<value = float[1] {0.5}>(s) c = CumSum(a, one) "
            "i = Cast<to = 7>(c) y = Gather(table, i)",
            [False],
        ),
        (f"{LENGTH} t = local.Unpack(table) i = Range(zero, n, one) y = Gather(t, i)", [False]),
        (f"{LENGTH} i = Unsqueeze(n, first) y = RotaryEmbedding(x, table, table, i)", [False]),
    ],
)
def test_an_input_may_steer_indices_without_giving_them_its_values(model, nodes, safe):
    findings, _ = looked_at(model(f"g (int64[B, S] x, int64 k) => (y) {CONSTANTS} {{ {nodes} }}"))
    assert [finding.site.is_in_range for finding in findings] == safe


def test_a_table_that_is_cut_to_the_length_grows_only_to_its_own_size(model, run_on, tmp_path):
    path = model(f"""g (int64[1, S] x) => (float[S, 2] y) {CONSTANTS} {{ {LENGTH}
        end = Unsqueeze(n, first) cut = Slice(table, first, end, first) i = Range(zero, n, one)
        y = Gather(cut, i) }}""")
    assert looked_at(path)[1] == {"x.shape[1]": "0..10"}
    assert looked_at(path, "x.shape[1]=0..10")[0][0].site.is_in_range
    fixed = tmp_path / "fixed.onnx"
    assert fix(path, fixed, "torch", on="onnxruntime").mended
    assert np.array_equal(run_on("openvino", fixed, {"x": np.zeros((1, 4), int)}), ROWS[:4])
    with pytest.raises(RuntimeError, match="index out of range at"):
        run_on("openvino", fixed, {"x": np.zeros((1, 11), int)})


def test_integers_of_no_declared_type_are_not_passed_over(model):
    path = model(f"""g (int64[3] x, float[3] f) => (y, z) {CONSTANTS} {{
        i = com.microsoft.ExpandDims(x, one) y = local.Lookup(table, i)
        h = com.microsoft.ExpandDims(f, one) z = local.Other(table, h) }}""")
    proto = onnx.load(path)
    proto.opset_import.add(domain="com.microsoft", version=1)
    onnx.save(proto, path)
    assert [finding.site.pattern for finding in looked_at(path)[0]] == ["Lookup"]


def test_a_squeezed_slice_is_a_lookup(model):
    path = model(f"""g (int64[1] x) => (y) {CONSTANTS} {{ end = Add(x, one)
        row = Slice(table, x, end, second) y = Squeeze(row, second) }}""")
    [finding], valid = looked_at(path)
    assert (finding.site.pattern, finding.status, valid) == ("Slice", "unknown", {"x": "0..1"})


def test_a_flattened_coordinate_must_keep_to_its_own_axis(model, tmp_path):
    path = model(f"""g (int64[2] j, int64[2] i, float[10, 3] z) => (float[2, 1] y) {CONSTANTS} {{
        m = Mul(i, three) a = Add(j, m) f = Flatten<axis = 2>(z) y = Gather(f, a) }}""")
    assert looked_at(path)[1] == {"j": "0..2", "i": "0..9"}
    assert not looked_at(path, "i=0", "j=0..3")[0][0].site.is_in_range
    assert fix(path, tmp_path / "fixed.onnx", "torch", on="onnxruntime").left


def test_an_index_that_no_input_gives_is_no_difference(model):
    path = model(f"""g (int64[1, S] x) => (float[S, 2] y, float[S, 2] z, float[S, 2] w) {CONSTANTS}
        {{ {LENGTH} r = Range(zero, n, one) m = Sub(n, one) i = Sub(m, r) y = Gather(table, i)
        j = Sign(r) z = Gather(table, j) k = Sub(r, one) w = Gather(table, k) }}""")
    found = scan(path, "tensorflow", on="onnxruntime")
    assert [site.status for site in found.sites] == ["unknown", "unknown", "differs"]


def test_a_table_of_open_size_has_no_valid_range_until_that_is_assumed(model):
    path = model("g (int64[3] x, float[N, 2] rows) => (y) { y = Gather(rows, x) }")
    assert looked_at(path)[1] == {"x": None}
    assert looked_at(path, "rows.shape[0]=50..60")[1] == {"x": "0..49"}


@pytest.mark.parametrize(
    ("nodes", "safe"),
    [
        ("i = ArgMax<axis = 1>(z) y = GatherElements<axis = 1>(z, i)", [True]),
        ("i = ArgMax<axis = 0>(z) y = GatherElements<axis = 1>(z, i)", [False]),
        ("v, i = TopK(z, two) y = ScatterElements<axis = 1>(z, i, v)", [True]),
        ("n = NonZero(z) i = Transpose(n) y = GatherND(z, i)", [True, True]),
        ("n = NonZero(z) i = Transpose(n) t = Transpose(z) y = GatherND(t, i)", [False, False]),
        ("n = NonZero(z) i = Gather(n, zero) y = Gather(z, i)", [True]),
        ("n = NonZero(z) i = Gather(n, one) y = Gather(z, i)", [False]),
        (
            "n = NonZero(z) t = Transpose(n) r, c = Split<axis = 1, num_outputs = 2>(t) "
            "y = Gather<axis = 1>(z, c)",
            [True],
        ),
        (  # As in a mixture of experts, whose tokens are counted in two ways.
            "flat = Reshape(h, pairs) n = NonZero(flat) i = Gather(n, zero) s = Shape(h) "
            "b = Gather(s, first) l = Gather(s, second) count = Mul(b, l) "
            "rows = ConstantOfShape(count) y = Gather(rows, i)",
            [True],
        ),
        ("i = ArgMax<axis = 1>(x) a = Add(x, other) y = GatherElements<axis = 1>(a, i)", [True]),
        ("i = ArgMax<axis = 1>(x) y = GatherElements<axis = 1>(other, i)", [False]),
        (
            "a = Less(x, seven) b = Greater(x, zero) m = And(a, b) n = NonZero(m) "
            "t = Transpose(n) i = GatherND(x, t) y = Gather(table, i)",
            [True, True, True],
        ),
        ("s = Shape(z) n = Gather(s, zero) i = Sub(n, one) y = Gather(z, i)", []),
        *(
            (
                f"n = NonZero(z) r = Gather(n, zero) c = Gather(n, {column}) s = Shape(z) "
                "w = Gather(s, second) m = Mul(r, w) i = Add(c, m) f = Flatten<axis = 2>(z) "
                "y = Gather(f, i)",
                [column == "one"],
            )
            for column in ("one", "zero")
        ),
        ("y = Gather(z, last)", []),
        ("s = Shape(z) c = Unsqueeze(two, last) i = Expand(c, s) y = Gather(i, zero)", []),
        ("u = Unsqueeze(pairs, first) y = Gather(u, zero) w = Gather<axis = 1>(u, zero)", []),
        ("s = Shape(z) i = Expand(pairs, s) y = Gather(i, zero)", []),
    ],
)
def test_indices_that_are_valid_by_construction_are_safe(model, nodes, safe):
    inputs = "float[N, C] z, float[B, L, 2] h, int64[B, S] x, int64[B, S] other"
    findings, _ = looked_at(model(f"g ({inputs}) => (y) {CONSTANTS} {{ {nodes} }}"))
    assert [finding.site.is_in_range for finding in findings] == safe


@pytest.mark.parametrize(
    ("name", "weight", "call", "operations"),
    [
        ("/encoder/words/Gather", "encoder.words.weight_quantized", "", ["embedding"]),
        ("/tables.3_1/Gather", "tables.3.weight", "", ["embedding"]),
        ("/embeddings/Gather", "embeddings.cache", "", ["index", "embedding"]),
        ("/Gather", "words.weight", "", ["index", "embedding"]),
        ("n", "w", "embedding", ["embedding"]),
        ("/words/Gather", "words.weight", "index", ["index"]),
    ],
)
def test_the_operation_is_told_by_what_the_exporter_left(model, name, weight, call, operations):
    proto = onnx.load(path := model("g (int64[3] x) => (y) { y = Gather(w, x) }"))
    [node] = proto.graph.node
    node.name, node.input[0] = name, weight
    proto.graph.initializer.append(numpy_helper.from_array(ROWS, weight))
    if call:
        target = f"%n : call_function[target=torch.ops.aten.{call}.default](args = (%w, %x))"
        node.metadata_props.add(key="pkg.torch.onnx.fx_node", value=target)
    onnx.save(proto, path)
    assert looked_at(path)[0][0].record.operations == operations


def test_an_unknown_operator_that_takes_an_inputs_integers_is_never_green(model):
    path = model(f"""g (int64[3] x, float[3] f) => (y, z) {CONSTANTS} {{ a = Add(x, one)
        y = local.Lookup(table, a) s = Shape(x) z = local.Other(f, s, one) }}""")
    found = scan(path, "torch", on="onnxruntime", assume={"x": "0"})
    assert [(s.pattern, s.status, s.checked) for s in found.sites] == [("Lookup", "unknown", False)]
    assert (found.ok, found.data.inputs[0].valid) == (False, None)


NO_CLASS = (-1, -100, 10, -11)
FORMS = {  # Each takes `x`, of two indices, at depth 10. It is judged as from torch.
    "embedding": ('["/table/Gather"] y@ = Gather(table.weight, x@)', "differs"),
    "either": ("y@ = Gather(table, x@)", "unknown"),
    "quantised": (
        '["/bytes/Gather"] q@ = Gather(bytes.weight, x@) y@ = DequantizeLinear(q@, scale)',
        "differs",
    ),
    "index": ('c@ = Unsqueeze(x@, last) ["node_index"] y@ = GatherND(table, c@)', "agrees"),
    "coordinates": (
        "c@ = Unsqueeze(x@, last) p@ = Concat<axis = 1>(rows, c@) y@ = GatherND(scores, p@)",
        "agrees",
    ),
    "gather": ("c@ = Unsqueeze(x@, last) y@ = GatherElements<axis = 1>(scores, c@)", "differs"),
    "scatter": (
        "c@ = Unsqueeze(x@, last) u@ = Cast<to = 1>(c@) "
        'y@ = ScatterElements<axis = 1, reduction = "add">(scores, c@, u@)',
        "differs",
    ),
    "loss": (
        'y@ = SoftmaxCrossEntropyLoss<reduction = "none", ignore_index = -100>(scores, x@)',
        "differs",
    ),
    "nll": ('y@ = NegativeLogLikelihoodLoss<reduction = "none">(scores, x@)', "differs"),
}


def together(path, forms):
    """One model with an input and an output for each form, so that they share a scan."""
    nodes = " ".join(FORMS[name][0].replace("@", f"_{name}") for name in forms)
    inputs = ", ".join(f"int64[2] x_{name}" for name in forms)
    outputs = ", ".join(f"float[] y_{name}" for name in forms)
    text = f"g (float[2, 10] scores, {inputs}) => ({outputs}) {CONSTANTS} {{ {nodes} }}"
    header = '<ir_version: 8, opset_import: ["": 18]>'
    proto = onnx.parser.parse_model(header + text.replace(".weight", "_weight"))
    weights = {"table.weight": ROWS, "bytes.weight": ROWS.astype(np.uint8)}
    weights |= {"scale": np.float32(0.5), "rows": np.array([[0], [1]])}
    proto.graph.initializer.extend(numpy_helper.from_array(v, k) for k, v in weights.items())
    for node in proto.graph.node:
        node.input[0] = node.input[0].replace("_weight", ".weight")
    onnx.save(proto, path)
    return path


def outputs_of(path):
    """A function from a form and an index to its output, or None for an error."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(path, options)
    feed = {each.name: np.array([3, 3]) for each in session.get_inputs()}
    feed["scores"] = ROWS.reshape(2, 10)

    def run(name, index):
        try:
            return session.run([f"y_{name}"], feed | {f"x_{name}": np.array([3, index])})[
                0
            ].tolist()
        except onnxruntime.capi.onnxruntime_pybind11_state.InvalidArgument as error:
            return None if "index out of range at" in str(error) else str(error)

    return run


def test_each_form_is_judged_and_then_mended_by_its_own_operation(tmp_path, cli):
    path, fixed = together(tmp_path / "m.onnx", FORMS), tmp_path / "fixed.onnx"
    found = scan(path, "torch", on="onnxruntime", out=tmp_path / "out")
    assert {each.name[2:]: (each.status, each.valid) for each in found.data.inputs} == {
        name: (status, "-100,0..9" if name == "loss" else "0..9")
        for name, (_, status) in FORMS.items()
    }
    ran = cli("run", found.folder / "scan-cases.yaml", "--target=onnxruntime@torch")
    wrong = {t.case for site in found.sites for t in site.tried if t.differs_on}
    assert {case for case, verdict in ran.verdicts.items() if verdict == "fail"} == wrong

    assert fix(path, fixed, "torch", on="onnxruntime").ok
    before, after = outputs_of(path), outputs_of(fixed)
    for name in FORMS:
        kept = {"index": [-1], "coordinates": [-1], "loss": [-100]}.get(name, [])
        for index in (0, 9, *NO_CLASS):
            is_valid = index in (0, 9, *kept)
            assert after(name, index) == (before(name, index) if is_valid else None), (name, index)


@pytest.mark.parametrize("instead", ["off", "clamp"])
def test_in_place_of_an_error_an_index_uses_no_row_or_the_nearest(tmp_path, instead):
    path, fixed = together(tmp_path / "m.onnx", FORMS), tmp_path / "fixed.onnx"
    done = fix(path, fixed, "torch", on="onnxruntime", instead_of_error=instead)
    assert [node for node, _ in done.left] == (["/bytes/Gather"] if instead == "off" else [])
    before, after = outputs_of(path), outputs_of(fixed)
    for name in FORMS.keys() - {"quantised", "scatter"}:
        wanted = before(name, 9)
        if instead == "off":
            wanted[1] = (0 * np.array(wanted[1])).tolist()
        assert after(name, 10) == wanted, name
    added = np.array(after("scatter", 10)) - ROWS.reshape(2, 10)
    assert added[1].tolist() == [0] * 9 + [10 if instead == "clamp" else 0]


def test_fused_and_quantised_lookups_are_tried_as_they_are(tmp_path):
    node, path = helper.make_node, tmp_path / "m.onnx"
    tables = ["words", "places", "kinds", "scale", "scale"]
    nodes = [
        node("EmbedLayerNormalization", ["ids", "cut", *tables], ["y", "m"], "/words/Gather"),
        node(
            "GatherBlockQuantized",
            ["packed", "more", "scales"],
            ["z"],
            "/wte/Gather",
            block_size=16,
        ),
    ]
    for each in nodes:
        each.domain = "com.microsoft"
    nodes.insert(0, node("Cast", ["types"], ["cut"], to=6))
    sizes = {"words": (10, 4), "places": (6, 4), "kinds": (2, 4), "scale": (4,), "scales": (7, 1)}
    weights = [numpy_helper.from_array(np.ones(s, np.float32), name) for name, s in sizes.items()]
    weights.append(numpy_helper.from_array(np.ones((7, 8), np.uint8), "packed"))
    types = {"ids": 6, "types": 7, "more": 6}
    inputs = [helper.make_tensor_value_info(name, kind, [1, "S"]) for name, kind in types.items()]
    outputs = [helper.make_tensor_value_info(name, 1, [1, "S", None]) for name in "yz"]
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
    graph = helper.make_graph(nodes, "g", inputs, outputs, weights)
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)
    found = scan(path, "torch", on="onnxruntime").data
    assert [(each.name, each.valid, each.status) for each in (*found.inputs, *found.lengths)] == [
        ("ids", "0..9", "agrees"),  # Unlike a Gather, it refuses -1.
        ("types", "0..1", "unknown"),  # The cast makes 2^32 + 1 a valid index.
        ("more", "0..6", "differs"),
        ("ids.shape[1]", "0..6", "agrees"),
    ]
    assert fix(path, tmp_path / "fixed.onnx", "torch", on="onnxruntime").ok


def test_a_length_that_a_runtime_lets_pass_differs_until_it_is_assumed(model):
    path = model(f"""g (int64[1, S] x) => (float[S, 2] y) {CONSTANTS} {{ {LENGTH}
        i = Range(zero, n, one) y = Gather(table, i) }}""")
    found = scan(path, "torch", on="openvino-onnx").data
    assert ([each.longest for each in found.lengths], found.sites[0].status) == ([10], "differs")
    assert scan(path, "torch", on="openvino-onnx", assume=found.to_assume).ok
    with pytest.raises(InputError, match=r"x\.shape\[1\]"):
        scan(path, assume={"x.shape[0]": "1"})


@pytest.mark.parametrize(("zeros", "promised"), [(0, "an error"), (1, "all off")])
def test_text_categories_are_judged_by_handle_unknown(model, zeros, promised):
    text = f"""g (string[2] x) => (float[2, 2] y) {{
        y = ai.onnx.ml.OneHotEncoder<cats_strings = ["red", "green"], zeros = {zeros}>(x) }}"""
    [site] = scan(model(text, producer="skl2onnx"), on="onnxruntime").sites
    assert (site.status, site.categories) == ("agrees", ["red", "green"])
    assert [(t.promised, t.gave["onnxruntime"]) for t in site.tried] == [(promised, promised)]


def test_an_encoder_with_infrequent_categories_may_take_an_unknown_one_for_them(model):
    text = """g (string[2] x) => (float[2, 2] y) <int64[2] parts = {1, 2}, int64[1] last = {-1}> {
        hot = ai.onnx.ml.OneHotEncoder<cats_strings = ["a", "b", "c"], zeros = 0>(x)
        usual, rare = Split<axis = -1>(hot, parts) any = ReduceSum(rare, last)
        y = Concat<axis = -1>(usual, any) }"""
    [site] = scan(model(text, producer="skl2onnx"), on="onnxruntime").sites
    assert (site.status, "infrequent_if_exist" in site.notes[0]) == ("unknown", True)


def test_a_functions_default_may_not_lead_out_of_the_folder(model):
    proto = onnx.load(
        path := model("""g () => (y) { y = local.F() } <domain: "local",
        opset_import: ["": 18]> F <t: tensor = int64 {1}> () => (y) {
        y = Constant<value: tensor = @t>() }""")
    )
    tensor = proto.functions[0].attribute_proto[0].t
    tensor.data_location = tensor.EXTERNAL
    tensor.external_data.add(key="location", value=f"../{path.parent.name}/{path.name}")
    path.write_bytes(proto.SerializeToString())
    with pytest.raises(InputError, match="leads out"):
        read_model(path)


def test_two_fixes_of_one_output_do_not_share_a_file(tmp_path):
    output = tmp_path / "fixed.onnx"
    with pending(output, b"1", output, set()) as first, pending(output, b"2", output, set()):
        assert first.read_bytes() == b"1"


def test_a_model_is_opened_by_its_link_in_a_hugging_face_cache(model, tmp_path):
    blobs, snapshot = tmp_path / "repo/blobs", tmp_path / "repo/snapshots/main"
    proto = onnx.load(model("g (int64[3] x) => (y) { y = Gather(w, x) }"))
    proto.graph.initializer.append(numpy_helper.from_array(ROWS, "w"))
    for folder in (blobs, snapshot):
        folder.mkdir(parents=True)
    onnx.save(proto, blobs / "1", save_as_external_data=True, location="data", size_threshold=0)
    (blobs / "data").rename(blobs / "2")
    (snapshot / "model.onnx").symlink_to("../../blobs/1")
    (snapshot / "data").symlink_to("../../blobs/2")
    assert looked_at(snapshot / "model.onnx")[1] == {"x": "0..9"}
    (shared := tmp_path / "blobs/ab").mkdir(parents=True)
    (blobs / "2").symlink_to((blobs / "2").rename(shared / "2"))
    assert read_model(snapshot / "model.onnx").data_files == {"data"}
    outside = (shared / "2").rename(tmp_path / "2")
    for link in (blobs / "2", snapshot / "data"):
        link.unlink()
        link.symlink_to(outside)
        with pytest.raises(InputError, match="leads out"):
            read_model(snapshot / "model.onnx")


def test_minilm_differs_until_its_ids_are_assumed_or_checked(cli, run_on, tmp_path):
    hub = pytest.importorskip("huggingface_hub")
    try:
        path = hub.hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
    except Exception as error:
        pytest.skip(f"MiniLM cannot be downloaded: {error}")
    found = scan(path, "torch", on="onnxruntime")
    assert [(each.name, each.valid, each.status) for each in found.data.inputs] == [
        ("input_ids", "0..30521", "differs"),
        ("token_type_ids", "0..1", "differs"),
    ]
    assert [(each.name, each.longest) for each in found.data.lengths] == [
        ("input_ids.shape[1]", 512)
    ]
    assert scan(path, "torch", on="onnxruntime", assume=found.data.to_assume).ok

    fixed = tmp_path / "fixed.onnx"
    assert fix(path, fixed, "torch", on="onnxruntime").ok
    ids = np.array([[101, 7592, 30521, 102]])
    feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    assert (
        run_on("onnxruntime", fixed, feed).tobytes() == run_on("onnxruntime", path, feed).tobytes()
    )
    for ids[0, 1] in (-1, 30522):
        with pytest.raises(Exception, match="index out of range at"):
            run_on("onnxruntime", fixed, feed)
