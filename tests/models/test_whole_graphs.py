"""Random graphs round a site. `scan` and `fix` are held to what ONNX Runtime does with them."""

import itertools
import random
from dataclasses import dataclass

import numpy as np
import onnxruntime
import pytest

PARTS = 16
"""Graphs that share one file, so that a worker starts once for them all."""
RULES = {  # For a negative index and one past the end, by each framework's documentation.
    "torch": {"OneHot": ("error", "error"), "Equal": ("off", "off"), "Gather": ("error", "error")},
    "tensorflow": {"OneHot": ("off", "off"), "Equal": ("off", "off"), "Gather": ("error", "error")},
    "onnx": {"OneHot": ("wrap", "off"), "Equal": ("off", "off"), "Gather": ("wrap", "error")},
}
RULES["torch"]["Scatter"], RULES["onnx"]["Scatter"] = ("error", "error"), ("wrap", "error")
DEPTHS = {
    "constant": "d@ = Identity(n@)",
    "default": "d@ = Identity(n@)",
    "input": "d@ = Identity(n@)",
    "shape": "s@ = Shape(z@) d@ = Gather(s@, one)",
}
INDICES = [
    *["i@ = Identity(x@)"] * 4,
    "i@ = Sub(x@, one)",
    "i@ = Max(x@, zero)",
    "i@ = Mod(x@, d@)",
    "i@ = Mod<fmod = 1>(x@, d@)",
    "t@ = Sub(d@, one) i@ = Clip(x@, zero, t@)",
    "i@ = Clip(x@, zero, d@)",
    "i@ = Clip(x@, zero, top@)",
    "c@ = Less(x@, zero) i@ = Where(c@, zero, x@)",
    "i@ = ArgMax<axis = 1, keepdims = 0>(z@)",
]
ASSUMED = [None, (0, 1), (-100, 0, 1), (-1, 0, 1), (0, 1, 2, 255), (-100, *range(150))]
ANY = (-(2**40), -151, -150, -100, -4, -3, -1, 0, 1, 2, 3, 149, 150, 255, 2**32 + 1)


def listed(array):
    return ", ".join(map(str, np.ravel(array).tolist()))


@dataclass
class Part:
    """In its text, @ stands for its number."""

    number: int
    pattern: str
    depth_from: str
    depth: int
    index_nodes: str
    assumed: tuple | None
    can_be_fed: bool
    in_branch: bool

    @classmethod
    def draw(cls, number, rng, patterns):
        choices = (patterns, list(DEPTHS), (2, 3, 150), INDICES, ASSUMED, *[(False, True)] * 2)
        return cls(number, *map(rng.choice, choices))

    @property
    def has_table(self):
        return self.depth_from == "constant" and self.pattern in ("Equal", "Gather")

    def text(self):
        """Its inputs, initializers and nodes."""
        inputs = ["int64[2] x@", "float[2, ?] z@", "bool go@"]
        constants, n = ["int64 top@ = {1}"], self.depth
        if self.depth_from != "input":
            constants.append(f"int64 n@ = {{{n}}}")
        if self.depth_from in ("default", "input"):
            inputs.append("int64 n@")
        if self.has_table:
            is_list = self.pattern == "Equal"
            declared = f"int64[{n}] w@" if is_list else f"float[{n}, {n}] w@"
            constants.append(f"{declared} = {{{listed(np.arange(n) if is_list else np.eye(n))}}}")
        if self.can_be_fed:
            inputs += ["int64 top@", declared] if self.has_table else ["int64 top@"]
        site = self.site()
        if self.in_branch:
            site = f"""y@ = If(go@) <then_branch = a () => (float[?, ?] hot@) {{ {site} }},
                else_branch = b () => (float[?, ?] other@) {{ other@ = Identity(z@) }}>"""
        else:
            site += " y@ = Identity(hot@)"
        parts = ", ".join(inputs), ", ".join(constants), f"{self.before()} {site}"
        return [each.replace("@", str(self.number)) for each in parts]

    def before(self):
        return f"{DEPTHS[self.depth_from]} {self.index_nodes}"

    def site(self):
        column, vector = "col@ = Unsqueeze(i@, last)", "v@ = Unsqueeze(d@, last)"
        if self.pattern == "OneHot":
            return '["/site@/OneHot"] hot@ = OneHot(i@, d@, values)'
        if self.pattern == "Equal":
            classes = "" if self.has_table else "w@ = Range(zero, d@, one)"
            equal = '["/site@/Equal"] e@ = Equal(col@, w@)'
            return f"{column} {classes} {equal} hot@ = Cast<to = 1>(e@)"
        if self.pattern == "Gather":
            eye = (
                f"{vector} q@ = Concat<axis = 0>(v@, v@) f@ = ConstantOfShape(q@) w@ = EyeLike(f@)"
            )
            return f'{"" if self.has_table else eye} ["/site@/wte/Gather"] hot@ = Gather(w@, i@)'
        return f"""{column} {vector} q@ = Concat<axis = 0>(rows, v@) f@ = ConstantOfShape(q@)
            ["/site@/Scatter"] hot@ = ScatterElements<axis = 1>(f@, col@, ons)"""

    def feed(self, x=1, depth=3, fed=False):
        scores = np.arange(2 * depth, dtype=np.float32).reshape(2, depth)
        feed = {"x": np.array([1, x]), "z": scores, "go": np.array(True)}
        if self.depth_from == "input" or (fed and self.depth_from == "default"):
            feed["n"] = np.array(depth)
        if fed and self.can_be_fed:
            feed["top"] = np.array(200)
        if fed and self.can_be_fed and self.has_table:
            n = self.depth
            square = np.arange(n * n, dtype=np.float32).reshape(n, n)
            feed["w"] = np.arange(n) * 255 - 254 if self.pattern == "Equal" else square
        return {f"{name}{self.number}": value for name, value in feed.items()}

    def feeds(self):
        values = [x for x in ANY if self.assumed is None or x in self.assumed]
        return itertools.starmap(self.feed, itertools.product(values, (1, 3, 150), (False, True)))

    def in_the_source(self, indices, depth, feed, rules):
        """The output, or None for an error."""
        table = feed.get(f"w{self.number}")
        if self.pattern == "Equal" and table is not None:
            return indices[:, None] == table
        negative, beyond = rules[self.pattern]
        indices = np.where((indices < 0) & (negative == "wrap"), indices + depth, indices)
        below = beyond if negative == "wrap" else negative
        if (below == "error" and indices.min() < 0) or (
            beyond == "error" and indices.max() >= depth
        ):
            return None
        return indices[:, None] == np.arange(depth) if table is None else table[indices]


def graph(parts, *, with_sites=True):
    inputs, constants, nodes = zip(*(part.text() for part in parts), strict=True)
    outputs = [f"float[?, ?] y{part.number}" for part in parts]
    if not with_sites:
        nodes = [part.before().replace("@", str(part.number)) for part in parts]
        outputs = [f"int64[?] i{part.number}, int64 d{part.number}" for part in parts]
    return f"""g ({", ".join(inputs)}) => ({", ".join(outputs)}) <int64 zero = {{0}},
        int64 one = {{1}}, int64[1] last = {{-1}}, int64[1] rows = {{2}},
        float[2] values = {{0, 1}},
        float[2, 1] ons = {{1, 1}}, {", ".join(constants)}> {{ {" ".join(nodes)} }}"""


def runner(path, parts):
    """Runs the whole model, with valid inputs for all but one part. It gives None for an error."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    session = onnxruntime.InferenceSession(path, options)
    valid = {name: x for part in parts for name, x in part.feed(depth=2).items()}

    def run(names, part, feed):
        try:
            return session.run([f"{name}{part.number}" for name in names], valid | feed)
        except (
            onnxruntime.capi.onnxruntime_pybind11_state.InvalidArgument,
            onnxruntime.capi.onnxruntime_pybind11_state.Fail,
        ):
            return [None]

    return run


def same(x, y):
    return x is y if x is None or y is None else np.array_equal(x, y)


@pytest.mark.parametrize("seed", range(6))
def test_green_is_never_false_and_a_fix_changes_no_valid_answer(scan, cli, model, seed):
    source, rng = list(RULES)[seed % 3], random.Random(seed)
    parts = [Part.draw(number, rng, list(RULES[source])) for number in range(PARTS)]
    path = model(graph(parts))
    options = [f"--assume=x{p.number}={listed(p.assumed)}" for p in parts if p.assumed]
    options += [f"--from={source}", "--on", "onnxruntime"]
    statuses = {
        site["node"].split("/")[1]: site["status"] for site in scan(path, *options).scan["sites"]
    }
    assert len(statuses) == PARTS
    assert {"safe", "differs"} <= set(statuses.values()) or "agrees" in statuses.values()
    assert "Wrote fixed.onnx" in cli("fix", path, *options, "-o", "fixed.onnx").out

    before = runner(model(graph(parts, with_sites=False), name="before.onnx"), parts)
    original, fixed = runner(path, parts), runner("fixed.onnx", parts)
    for part in parts:
        status = statuses[f"site{part.number}"]
        for feed in part.feeds():
            indices, depth = before("id", part, feed)
            [got], [mended] = original("y", part, feed), fixed("y", part, feed)
            wanted = part.in_the_source(indices, depth, feed, RULES[source])
            is_valid, seen = 0 <= indices.min() <= indices.max() < depth, (part, feed)
            assert is_valid or status != "safe", seen
            assert same(got, wanted) or status not in ("safe", "agrees"), seen
            assert same(mended, wanted), seen
            assert same(mended, got) or not is_valid, seen
