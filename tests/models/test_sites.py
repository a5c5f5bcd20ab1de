"""Finding sites and proving them safe, in graphs that are written out here."""

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.finding.finding import find_sites
from onehot_suite.models.formats.reading import read_model
from onehot_suite.models.source import assumptions

CONSTANTS = """<int64 zero = {0}, int64 one = {1}, int64 four = {4}, int64 five = {5},
  int64 ignore = {255}, int64[1] last = {-1}, float[2] values = {0, 1},
  int64[5] classes = {0, 1, 2, 3, 4}>"""


def sites(path, *assumed):
    model = read_model(path)
    found = find_sites(model, analyse(model, assumptions(model, assumed)))
    return [
        (site.pattern, site.depth.ranges.integer, site.is_in_range)
        for site in found
        if site.is_one_hot
    ]


@pytest.mark.parametrize(
    ("nodes", "assumed", "is_safe"),
    [
        ("i = Identity(x)", "", False),
        ("i = Identity(x)", "0..4", True),
        ("i = Identity(x)", " 0 .. 4 , 5", False),
        ("i = Clip(x, zero, four)", "", True),
        ("i = Clip(x, zero, five)", "", False),
        ("i = Clip(x, , four)", "", False),
        ("i = Mod(x, five)", "", True),
        ("i = Mod<fmod = 1>(x, five)", "", False),
        ("a = Abs(x) i = Min(a, four)", "", False),  # The smallest int64 stays negative.
        ("a = Abs(x) i = Min(a, four)", "-9..9", True),
        ("a = Cast<to = 2>(x) i = Cast<to = 7>(a)", "256..260", True),
        ("a = Max(x, zero) b = Cast<to = 6>(a) c = Cast<to = 7>(b) i = Min(c, four)", "", False),
        ("c = Equal(x, ignore) i = Where(c, zero, x)", "0..4,255", True),
        ("c = Equal(x, ignore) i = Where(c, x, zero)", "0..4,255", False),
        ("c = Equal(x, ignore) t = Transpose(x) i = Where(c, zero, t)", "0..4,255", False),
        ("c = Less(x, zero) a = Add(x, five) i = Where(c, a, x)", "-5..4", True),
        ("c = Less(x, five) m = Cast<to = 7>(c) i = Mul(x, m)", "0..999", True),
        ("i = Gather(classes, x)", "", True),
        ("i = CumSum(x, zero)", "0..1", True),
        ("i = CumSum(x, zero)", "0..2", False),
        ("i = local.Unknown(x)", "0", False),
    ],
)
def test_safe_is_said_only_where_it_follows(model, nodes, assumed, is_safe):
    text = f"g (int64[3, 3] x) => (float[] y) {CONSTANTS} {{ {nodes} y = OneHot(i, five, values) }}"
    assert sites(model(text), *[f"x={assumed}"] * bool(assumed)) == [("OneHot", 5, is_safe)]


@pytest.mark.parametrize(
    ("nodes", "is_safe"),
    [
        ("i = ArgMax<axis = 1>(logits)", True),
        ("i = ArgMax<axis = 0>(logits)", False),
        ("i = ArgMax<axis = 1>(other)", False),  # Nothing checks that one name is one size.
        ("i = Mod(x, depth)", True),
        ("top = Sub(depth, one) i = Clip(x, zero, top)", True),
        ("i = Clip(x, zero, depth)", False),
    ],
)
def test_a_depth_from_a_shape_is_compared_by_its_dimension(model, nodes, is_safe):
    path = model(f"""g (float[N, C] logits, float[N, C] other, int64[N] x) => (float[] y)
        {CONSTANTS} {{ shape = Shape(logits) depth = Gather(shape, one)
        {nodes} y = OneHot(i, depth, values) }}""")
    assert sites(path) == [("OneHot", None, is_safe)]


def test_a_stale_shape_in_the_file_proves_nothing(model):
    path = model("""g (float[N, C] logits) => (float[] y)
        <int64 five = {5}, float[2] values = {0, 1}, float[1, 5] chances> {
        chances = Softmax(logits) i = ArgMax<axis = 1>(chances) y = OneHot(i, five, values) }""")
    assert sites(path) == [("OneHot", 5, False)]


@pytest.mark.parametrize(
    ("declared", "put", "take"),
    [
        ("seq(float[1, 5])", "SequenceConstruct(logits)", "SequenceAt(held, zero)"),
        ("optional(float[1, 5])", "Optional(logits)", "OptionalGetElement(held)"),
    ],
)
def test_nor_does_a_stale_shape_inside_another_type(model, declared, put, take):
    path = model(f"""g (float[N, C] logits) => (float[] y)
        <int64 zero = {{0}}, int64 five = {{5}}, float[2] values = {{0, 1}}, {declared} held> {{
        held = {put} chances = {take} i = ArgMax<axis = 1>(chances)
        y = OneHot(i, five, values) }}""")
    assert sites(path) == [("OneHot", 5, False)]


def test_the_classes_are_still_known_after_a_resize_to_a_computed_size(model):
    path = model("""g (float[1, 5, 4, 4] logits, float[1, 3, H, W] image) => (float[] y)
        <int64 five = {5}, float[2] values = {0, 1}, int64[2] front = {1, 5}> {
        back = Shape<start = 2>(image) size = Concat<axis = 0>(front, back)
        large = Resize(logits, , , size) chances = Softmax<axis = 1>(large)
        i = ArgMax<axis = 1>(chances) y = OneHot(i, five, values) }""")
    assert sites(path) == [("OneHot", 5, True)]


def test_a_constant_that_a_caller_may_override_proves_nothing(model):
    path = model(f"""g (int64[3] x, int64 four) => (float[] y) {CONSTANTS} {{
        i = Clip(x, zero, four) y = OneHot(i, five, values) }}""")
    assert sites(path) == [("OneHot", 5, False)]


@pytest.mark.parametrize(
    ("nodes", "found"),
    [
        ("c = Unsqueeze(x, last) y = Equal(c, classes)", "Equal"),
        ("c = Unsqueeze(x, last) y = Equal(classes, c)", "Equal"),
        ("r = Range(zero, five, one) c = Unsqueeze(r, last) y = Equal(x, c)", "Equal"),
        ("y = Equal(x, classes)", None),  # Place by place.
        ("c = Unsqueeze(classes, last) y = Equal(c, classes)", None),  # It builds an identity.
        ("c = Unsqueeze(classes, last) e = Equal(c, classes) y = Gather(e, x)", "Gather"),
        ("c = Unsqueeze(classes, last) e = Less(c, classes) y = Gather(e, x)", None),
        (
            "s = Constant<value_ints = [5, 5]>() z = ConstantOfShape(s) "
            "e = EyeLike(z) y = Gather(e, x)",
            "Gather",
        ),
    ],
)
def test_a_comparison_or_a_gather_is_a_site_only_in_the_form_of_one(model, nodes, found):
    path = model(f"g (int64[5] x) => (y) {CONSTANTS} {{ {nodes} }}")
    assert sites(path) == [(found, 5, False)] * bool(found)


@pytest.mark.parametrize(
    ("step", "is_safe"),
    [
        ("n = Identity(i)", True),
        ("n = Add(i, one)", False),
        ("a = Add(i, one) n = Mod(a, five)", True),
    ],
)
def test_what_a_loop_carries_must_hold_in_every_iteration(model, step, is_safe):
    path = model(f"""g (int64 trips, int64[2] x) => (int64[2] end, float[] y) {CONSTANTS} {{
        end, y = Loop(trips, , x) <body = b (int64 k, bool go, int64[2] i)
            => (bool more, int64[2] n, float[] hot) {{
            more = Identity(go) {step} hot = OneHot(i, five, values) }}> }}""")
    assert sites(path, "x=0") == [("OneHot", 5, is_safe)]


def test_a_scans_body_sees_the_values_of_what_it_scans(model):
    path = model(f"""g (int64[7, 2] x) => (float[] y) {CONSTANTS} {{
        y = Scan(x) <num_scan_inputs = 1, body = b (int64[2] row) => (float[] hot) {{
            hot = OneHot(row, five, values) }}> }}""")
    assert [sites(path, f"x=0..{n}") for n in (4, 5)] == [[("OneHot", 5, s)] for s in (True, False)]


def test_nodes_out_of_order_hide_no_site(model):
    path = model(f"""g (int64[3] x) => (bool[] y) {CONSTANTS} {{
        y = Equal(c, r) c = Unsqueeze(x, last) r = Range(zero, five, one) }}""")
    assert sites(path) == [("Equal", 5, False)]


def test_a_long_chain_overflows_no_stack(tmp_path):
    nodes = [helper.make_node("Identity", [f"t{n}"], [f"t{n + 1}"]) for n in range(5000)]
    nodes.append(helper.make_node("OneHot", ["t5000", "depth", "values"], ["y"]))
    constants = {"depth": np.array(5), "values": np.array([0, 1], np.float32)}
    x, y = helper.make_tensor_value_info("t0", 7, [3]), helper.make_tensor_value_info("y", 1, None)
    initializers = [numpy_helper.from_array(value, name) for name, value in constants.items()]
    onnx.save(
        helper.make_model(helper.make_graph(nodes, "g", [x], [y], initializers)), tmp_path / "m"
    )
    assert sites(tmp_path / "m", "t0=0..4") == [("OneHot", 5, True)]


@pytest.mark.parametrize(
    ("inputs", "nodes", "assumed", "is_safe"),
    [
        ("float[N, 3] x", "r = Reshape(x, last) i = ArgMax(r)", "", False),
        ("float[N] x, int64[1] s", "r = Reshape(x, s) i = ArgMax(r)", "s=0..4", False),  # 0 copies.
        ("float[N] x, int64[1] s", "r = Reshape(x, s) i = ArgMax(r)", "s=1..4", True),
        ("float[N] values", "i = ArgMax(values)", "", False),  # It has a default, of size 2.
        ("float[N, 5] x", "i = Multinomial(x)", "", True),
        (
            "int64[3] x",
            "a = Cast<to = 1>(x) h = Constant<value_float = 4.5>() e = Equal(a, h) "
            "w = Where(e, a, a) i = Cast<to = 7>(w)",
            "x=0..5",
            False,
        ),
        (
            "int64[3] x",
            "m = Equal(x, ignore) n = NonZero(m) t = Transpose(n) i = ScatterND(x, t, zero)",
            "x=0..4,255",
            True,
        ),
    ],
)
def test_sizes_and_masks_prove_no_more_than_they_say(model, inputs, nodes, assumed, is_safe):
    text = f"g ({inputs}) => (float[] y) {CONSTANTS} {{ {nodes} y = OneHot(i, five, values) }}"
    assert sites(model(text), *filter(None, [assumed])) == [("OneHot", 5, is_safe)]


def test_a_depth_that_changes_in_a_loop_bounds_no_earlier_index(model):
    path = model("""g (int64[2] depths, int64[1] x) => (int64[1] end, float[] y)
        <int64[1] start = {0}, float[2] values = {0, 1}> {
        end, y = Scan(start, depths) <num_scan_inputs = 1,
            body = b (int64[1] i, int64 n) => (int64[1] next, float[] hot) {
                hot = OneHot(i, n, values) next = Mod(x, n) }> }""")
    assert sites(path) == [("OneHot", None, False)]


def test_a_depth_of_the_largest_index_plus_one_leaves_only_negative_ones(model):
    path = model(f"""g (int64[3] x) => (float[] y) {CONSTANTS} {{
        top = ReduceMax<keepdims = 0>(x) depth = Add(top, one) y = OneHot(x, depth, values) }}""")
    assert [sites(path, f"x={low}..9")[0][2] for low in (0, -1)] == [True, False]


def test_the_largest_of_a_dynamic_batch_is_bounded_only_if_it_cannot_be_empty(model):
    def is_in_range(data):
        path = model(f"""g (int64[N] x, int64[1] more) => (float[] y) {CONSTANTS} {{
            both = Concat<axis = 0>(x, more) top = ReduceMax({data})
            two = Add(one, one) y = OneHot(top, two, values) }}""")
        return sites(path, "x=0..1", "more=0..1")[0][2]

    assert (is_in_range("both"), is_in_range("x")) == (True, False)


def test_an_accuracy_over_a_dynamic_batch_is_no_site(model):
    path = model(f"""g (int64[N] x, float[N] w) => (bool[] y) {CONSTANTS} {{
        s = Shape(w) n = Gather(s, zero) r = Range(zero, n, one) y = Equal(x, r) }}""")
    assert sites(path) == []


def test_an_input_with_a_default_is_still_an_input(model):
    path = model("""g (int64[2] x) => (float[] y) <int64[2] x = {0, 1},
        float[2, 2] e = {1, 0, 0, 1}> { y = Gather(e, x) }""")
    assert [sites(path), sites(path, "x=0..1")] == [[("Gather", 2, s)] for s in (False, True)]
