"""Witnesses, the user's example, and the source itself as the judge."""

import os

import numpy as np
import onnxruntime
import pytest

import onehot_suite
from onehot_suite import InputError
from onehot_suite.models.evidence.model_part import part_giving
from onehot_suite.models.formats.reading import read_model
from onehot_suite.models.graph import Model
from onehot_suite.models.made_up import MadeUp

CONSTANTS = """int64 depth = {5}, float[2] values = {0, 1}, int64 zero = {0}, int64 one = {1},
    int64 four = {4}, int64[1] last = {-1}, float[5] w = {1, 2, 4, 8, 16}"""
WEIGHTS = np.array([1, 2, 4, 8, 16], np.float32)


@pytest.fixture
def graph(model):
    def path(nodes, inputs="int64[N] x", outputs="float[] y"):
        return model(f"g ({inputs}) => ({outputs}) <{CONSTANTS}> {{ {nodes} }}")

    return path


def scan(path, source=None, **options):
    return onehot_suite.scan(path, source, on="onnxruntime", **options)


def run(path, feed):
    return onnxruntime.InferenceSession(path).run(None, dict(feed))


def off(x):
    return (x[..., None] == np.arange(5)).astype(np.float32)


def wrapping(x):
    return off(np.where(x < 0, x + 5, x))


MASK = """ok = GreaterOrEqual(b, zero) f = Cast<to = 1>(ok) m = Unsqueeze(f, last)
    h = OneHot(b, depth, values) yb = Mul(h, m)"""


def test_a_witness_is_given_just_where_the_whole_model_shows_the_difference(graph, tmp_path):
    path = graph(
        f"""ya = OneHot(a, depth, values) {MASK}
        column = Gather<axis = 1>(c, one) i = Sub(column, four) yc = OneHot(i, depth, values)
        yd = If(go) <then_branch = t () => (float[] r) {{ r = Identity(w) }},
            else_branch = e () => (float[] s) {{ s = OneHot(d, depth, values) }}>""",
        "int64[N] a, int64[N] b, int64[N, 3] c, int64[N] d, bool go",
        "float[] ya, float[] yb, float[] yc, float[] yd",
    )

    def source(a, b, c, d, go):
        return off(a), off(b), off(c[:, 1] - 4), WEIGHTS if go else off(d)

    (tmp_path / "witness-9.npz").write_bytes(b"of another scan")
    found = scan(path, "tensorflow", out=tmp_path)
    assert [site.status for site in found.sites] == ["differs"] * 4
    assert found.sites[1].witness is None  # The mask hides it.
    assert '"witness": null' in (tmp_path / "scan.json").read_text()
    assert len(list(tmp_path.glob("witness-*"))) == 3
    for at in (0, 2, 3):
        feed = np.load(tmp_path / found.sites[at].witness)
        assert not np.array_equal(run(path, feed)[at], source(**feed)[at])


def test_an_example_is_checked_first_and_is_the_start_of_the_witness(graph, cli, tmp_path):
    path, labels = graph("y = OneHot(x, depth, values)"), np.array([4, 3, 2, 1, 0, 1, 2])
    found = scan(path, "torch", example={"x": labels})
    assert (found.witnesses[found.sites[0].witness]["x"] != labels).sum() == 1
    assert (found.data.example_faults, list(tmp_path.iterdir())) == ([], [path])

    np.savez(tmp_path / "batch.npz", x=np.array([1, -100, 2]))
    ran = cli("scan", path, "--on=onnxruntime", "--assume=x=0..4", "--example=batch.npz")
    assert (ran.status, "safe: 1" in ran.out) == (1, True)
    assert ran.out.startswith("In the example, x holds -100 at [1]")


def test_the_source_overrides_any_contract(graph):
    path = graph(f"ya = OneHot(a, depth, values) {MASK}", "int64[N] a, int64[N] b", "ya, yb")
    assert scan(path, "torch", against=lambda a, b: (wrapping(a), off(b))).ok

    found = scan(path, "onnx", against=lambda a, b: (off(a), off(b)))
    assert [site.status for site in found.sites] == ["differs", "agrees"]
    feed = found.witnesses[found.sites[0].witness]
    assert not np.array_equal(run(path, feed)[0], off(feed["a"]))


def test_a_source_that_raises_where_the_export_clamps_differs(graph):
    path = graph("i = Clip(x, zero, four) y = OneHot(i, depth, values)")
    found = scan(path, against=lambda x: np.eye(5, dtype=np.float32)[x])
    assert (found.ok, found.sites[0].status) == (False, "differs")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (lambda x: off(x) @ WEIGHTS + 1e6 + 50, "the tolerance could hide"),
        (lambda x: wrapping(x) @ WEIGHTS, "quite different"),
        (
            lambda x: os.abort() if x.min() < 0 else off(x) @ WEIGHTS + 1e6,
            "the source gave a crash",
        ),
    ],
)
def test_what_the_comparison_cannot_show_is_not_green(graph, source, cause):
    path = graph("""h = OneHot(x, depth, values) p = MatMul(h, w)
        big = Constant<value_float = 1000000.0>() y = Add(p, big)""")
    found = scan(path, "onnx", against=source, assume={"x": "-1..4"})
    assert (found.ok, found.sites[0].status) == (False, "unknown")
    assert cause in " ".join(found.sites[0].notes + found.data.notes)


def test_an_edge_that_never_reached_its_site_is_not_green(graph):
    path = graph(
        """y = If(go) <then_branch = t () => (float[] r) { r = Identity(w) },
            else_branch = e () => (float[] s) { s = OneHot(x, depth, values) }>""",
        "int64[N] x, bool go",
    )
    example = {"x": [1, 2], "go": True}
    found = scan(path, against=lambda x, go: WEIGHTS if go else off(x), example=example)
    assert (found.ok, found.sites[0].status) == (False, "unknown")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"example": {}}, 'example: it has no value for "x"'),
        ({"example": {"xs": [1, 2]}}, 'Did you mean "x"?'),
        ({"example": {"x": np.zeros(2, np.int32)}}, "takes int64, and was given int32"),
        ({"example": {"x": [0.5, 1]}}, "takes int64, and was given float64"),
        ({"example": {"x": [[1, 2]]}}, "takes the shape [any], and was given [1, 2]"),
        ({"example": [1, 2]}, "expected a dict"),
        ({"against": 3}, "against: expected a function"),
        ({"against": lambda x: 1 / 0, "example": {"x": [1]}}, "the example: ZeroDivisionError"),
        ({"against": lambda x: os.abort()}, "made-up inputs: it was killed by SIGABRT"),
    ],
)
def test_bad_evidence_is_refused_in_the_callers_words(graph, options, cause):
    with pytest.raises(InputError) as refusal:
        scan(graph("y = OneHot(x, depth, values)"), **options)
    assert cause in str(refusal.value)
    assert "--" not in str(refusal.value)


class Trap:
    def __reduce__(self):
        return os.mkdir, ("unpickled",)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--example=objects.npz", "never unpickled"),
        ("--example=source.py", "not an .npz file"),
        ("--example=absent.npz", "No such file"),
        ("--against=source.py", "file.py:function"),
        ("--against=source.py:absent", "there is no function absent"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(graph, cli, tmp_path, option, cause):
    np.savez(tmp_path / "objects.npz", x=np.array([Trap()]))
    (tmp_path / "source.py").write_text("def model(x): return x")
    ran = cli("scan", graph("y = OneHot(x, depth, values)"), option)
    assert (ran.status, cause in ran.err) == (2, True)
    assert not (tmp_path / "unpickled").exists()


@pytest.mark.parametrize(("cache", "total"), [("past_key", "total"), ("k", '"past + seq"')])
def test_made_up_inputs_suit_a_decoder_with_a_cache(model, cache, total):
    path = model(f"""g (int64[batch, seq] input_ids, int64[batch, {total}] attention_mask,
        int64[batch, seq] position_ids, float[batch, 2, past, 4] {cache}) => (float[] y)
        {{ y = Relu({cache}) }}""")
    for feed in MadeUp.of(read_model(path), [], {}).feeds():
        ids, mask, _, cache = feed.values()
        assert mask.shape == (len(ids), cache.shape[2] + ids.shape[1])
        assert mask.all()


def test_a_report_begins_with_the_inputs_and_fits_a_screen(model, cli):
    ids = ["input_ids", *(f"feature_{n}" for n in range(11))]
    table = ", ".join(map(str, range(8)))
    path = model(f"""g ({", ".join(f"int64[N, L] {x}" for x in ids)}) => (float[] y)
        <float[4, 2] t = {{{table}}}> {{
        {" ".join(f"node_embedding_{n} = Gather(t, {x})" for n, x in enumerate(ids))}
        y = Sum({", ".join(f"node_embedding_{n}" for n in range(len(ids)))}) }}""")
    ran = cli("scan", path.name, "--from=torch", "--on=onnxruntime")
    first, to_do, sites, _ = ran.out.split("\n\n")
    assert " ".join(first.split()).endswith(
        "must be in 0..3. Below that, torch raises, but onnxruntime silently takes another row. "
        "Above it, torch and onnxruntime raise."
    )
    assert sites.count("DIFFERS") == 1
    assert "and 11 more like it" in sites
    assert len(ran.out.splitlines()) <= 24
    assert max(map(len, f"{first}\n{sites}".splitlines())) <= 100
    assume = to_do.splitlines()[1].split()
    assert cli("scan", path, "--from=torch", "--on=onnxruntime", *assume).status == 0


def test_a_witness_may_be_too_long_or_too_wide(graph, run_on, tmp_path):
    path = graph(
        """s = Shape(x) n = Gather(s, one) r = Range(zero, n, one) positions = Gather(w, r)
        three = Sub(four, one) i = Mod(hashed, three) rows = Gather(w, i)
        y = Concat<axis = 0>(positions, rows)""",
        "float[B, L] x, int64[1] hashed",
    )
    found = onehot_suite.scan(path, "torch", on="openvino-onnx")
    too_long, too_wide = (found.witnesses[site.witness] for site in found.sites)
    assert len(run_on("openvino", path, too_long)) > len(WEIGHTS) + 1
    assert run_on("openvino", path, too_wide)[-1] != WEIGHTS[too_wide["hashed"][0] % 3]


def test_each_column_of_text_is_made_up_and_probed_in_its_own_categories(graph):
    path = graph(
        """a = Gather<axis = 1>(x, zero) b = Gather<axis = 1>(x, one)
        y = ai.onnx.ml.OneHotEncoder<cats_strings = ["red", "blue"], zeros = 0>(a)
        z = ai.onnx.ml.OneHotEncoder<cats_strings = ["s", "m"], zeros = 1>(b)""",
        "string[N, 2] x",
        "float[] y, float[] z",
    )

    def source(x):
        columns = enumerate((["red", "blue"], ["s", "m"]))
        return [np.eye(2)[[known.index(each) for each in x[:, at]]] for at, known in columns]

    found = scan(path, against=source)
    assert [site.status for site in found.sites] == ["agrees", "differs"]
    assert run(path, found.witnesses[found.sites[1].witness])[1].sum(1).min() == 0


def test_a_huge_model_is_run_only_if_the_user_gives_an_example(graph, monkeypatch):
    monkeypatch.setattr(Model, "size", 2**32)
    path = graph("y = OneHot(x, depth, values)")
    found = scan(path, "torch")
    assert (found.sites[0].status, found.witnesses) == ("differs", {})
    assert "4.3 GB" in found.data.notes[0]
    assert scan(path, "torch", example={"x": [1]}).witnesses


@pytest.mark.parametrize(
    ("nodes", "is_run"),
    [
        ("y = Neg(t0)", True),
        ("y = RandomUniformLike(t0)", False),
        (" ".join(f"t{n + 1} = Neg(t{n})" for n in range(300)) + " y = Neg(t300)", False),
    ],
    ids=["short", "random", "long"],
)
def test_the_nodes_before_a_site_are_run_only_if_that_is_quick_and_repeats(graph, nodes, is_run):
    read = read_model(graph(nodes, "float[2] t0"))
    assert bool(part_giving(read.graphs[0].outputs[0], read)) == is_run
