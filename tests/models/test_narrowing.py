"""Integers that a runtime cuts or rounds on their way to a site, and what a scan claims."""

import shlex

import numpy as np
import pytest

from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.finding.finding import find_sites
from onehot_suite.models.formats.reading import read_model
from onehot_suite.models.made_up import MadeUp

ON_OPENVINO = ("--from=torch", "--on", "openvino-onnx")


def lookup(nodes, ids="int64", inputs=""):
    """Each row of its table holds its own number."""
    return f"""g ({ids}[N] ids {inputs}) => (float[N] y)
        <float[7] table = {{0, 1, 2, 3, 4, 5, 6}}, {ids} seven = {{7}}, {ids} mask = {{3}},
         {ids} k = {{31}}, int64 large = {{2654435761}}, int64 one = {{1}}>
        {{ {nodes} [look] y = Gather(table, i) }}"""


def said(ran):
    return " ".join(ran.out.split())


def assumed(ran):
    return [f"--assume={name}={ranges}" for name, ranges in ran.scan["to_assume"].items()]


@pytest.mark.parametrize(
    ("ids", "nodes", "index"),
    [
        ("int64", "i = Mod(ids, seven)", lambda x: x % 7),
        ("int32", "i = Mod(ids, seven)", lambda x: x % 7),
        ("int64", "h = Mul(ids, k) i = Mod(h, seven)", lambda x: x * 31 % 7),
        ("int64", "h = Div(ids, seven) i = BitwiseAnd(h, mask)", lambda x: np.fix(x / 7) % 4),
    ],
    ids=["mod", "int32", "product", "quotient"],
)
def test_the_runtime_is_right_for_what_it_says_to_assume(scan, model, run_on, ids, nodes, index):
    path = model(lookup(nodes, ids))
    ran = scan(path, *ON_OPENVINO, "--assume=ids=-2147483648..2147483647")
    assert ran.status == 1
    if "Mod" in nodes:
        witness = dict(np.load(ran.folder / ran.scan["sites"][0]["witness"]))
        wanted = index(witness["ids"].astype(np.int64))
        assert (run_on("openvino", path, witness) != wanted).any()

    valid = Ranges.parse(ran.scan["inputs"][0]["valid"])
    assert valid.high >= 2**18
    ends = np.r_[valid.low : valid.low + 10**4, valid.high - 10**4 : valid.high + 1]
    x = np.r_[ends, np.random.default_rng(0).integers(valid.low, valid.high, 10**5)]
    assert np.array_equal(run_on("openvino", path, {"ids": x.astype(ids)}), index(x))
    [command] = ran.scan["commands"]
    again = scan(path, *ON_OPENVINO, *shlex.split(command))
    assert (again.status, again.scan["inputs"][0]["valid"]) == (0, str(valid))


def test_a_node_that_no_range_helps_is_named(scan, model):
    path = model(lookup("[hash] h = Mul(ids, large) i = Mod(h, seven)"))
    assert scan(path, "--from=torch").status == 0
    ran = scan(path, *ON_OPENVINO, "--assume=ids=0..100")
    assert (ran.status, ran.scan["inputs"][0]["valid"]) == (1, None)
    assert 'what "hash" gives may lie outside that' in said(ran)
    assert not ran.scan.get("commands")


def test_high_bits_that_the_model_drops_itself_are_no_difference(scan, model):
    ran = scan(model(lookup("i = BitwiseAnd(ids, mask)")), *ON_OPENVINO)
    assert ran.sites == [("Gather", 7, "unknown")]


def test_no_witness_takes_an_unseen_index_for_its_input(scan, model):
    path = model("""g (int64[2] ids) => (float[1, 2] y)
        <float[7] weight = {0, 1, 2, 3, 4, 5, 6}, int64 seven = {7}, int64 once = {1}> {
        i = Mod(ids, seven)
        y = Loop(once, "") <body = b (int64 n, bool go) => (bool on, float[2] rows) {
            on = Identity(go) rows = Gather(weight, i) }> }""")
    ran = scan(path, "--from=tensorflow", "--on", "openvino-onnx")
    assert ran.status == 1
    assert "-1 in ids" not in said(ran)
    assert scan(path, "--from=tensorflow", "--on", "openvino-onnx", *assumed(ran)).status == 0


@pytest.mark.parametrize(
    "node",
    [
        'LabelEncoder <keys_strings = ["S", "M"], values_int64s = [0, 1]>',
        'CategoryMapper <cats_strings = ["S", "M"], cats_int64s = [0, 1]>',
    ],
)
def test_made_up_text_is_among_the_keys(model, node):
    read = read_model(
        model(f"g (string[3] size) => (int64[3] y) {{ y = ai.onnx.ml.{node}(size) }}")
    )
    feed = next(MadeUp.of(read, find_sites(read, analyse(read, {})), {}).feeds())
    assert [set(each) for each in feed.values()] == [{"S", "M"}]


def test_what_one_site_does_is_not_said_of_the_model(scan, model):
    path = model("""g (int64[2] ids) => (float[2, 3] hot, float[2] y)
        <int64 depth = {3}, float[2] values = {0, 1}, float[3] table = {1, 2, 3}> {
        [encode] hot = OneHot(ids, depth, values) y = Gather(table, ids) }""")
    text = said(scan(path, "--from=torch"))
    assert 'where site "encode" gets too large an index, torch raises, but onnxruntime' in text
    assert "so the whole model may raise" in text


def test_an_index_is_not_taken_for_the_input_that_it_is_computed_from(scan, model):
    text = said(scan(model(lookup("i = Add(ids, mask)")), "--from=tensorflow"))
    assert '"ids" must be in -3..3. Outside that, where site "look" gets a negative index' in text


def test_what_it_says_to_assume_passes_where_no_range_is_safe(scan, model):
    path = model("g (float[M] table, int64[N] ids) => (float[N] y) { y = Gather(table, ids) }")
    ran = scan(path, "--from=tensorflow")
    assert (ran.status, assumed(ran)) == (1, [f"--assume=ids=0..{2**63 - 1}"])
    assert scan(path, "--from=tensorflow", *assumed(ran)).status == 0
    ran = scan(path, "--from=tensorflow", "--on", "openvino-onnx")  # It never refuses an index.
    assert (ran.status, "--assume" in ran.out) == (1, False)


def test_an_assumption_that_is_not_enough_says_so(scan, model):
    nodes = (
        "h = Mul(other, large) j = Mod(h, seven) [hashed] z = Gather(table, j) i = Identity(ids)"
    )
    ran = scan(model(lookup(nodes, inputs=", int64[N] other")), *ON_OPENVINO)
    assert (assumed(ran), ran.scan["unsettled"]) == (["--assume=ids=0..6"], ["hashed"])
    assert 'No --assume was found that makes "hashed" pass' in said(ran)
    assert "32 bits" not in said(ran)  # The finding at the other site is -1.


def test_a_length_limit_names_each_input_with_that_axis(scan, model):
    nodes = "s = Shape(ids) n = Squeeze(s) zero = Sub(one, one) i = Range(zero, n, one)"
    ran = scan(model(lookup(nodes, inputs=", int64[N] type_ids")), "--from=torch")
    assert '"ids" and type_ids may be at most 7 long on axis 0' in said(ran)
