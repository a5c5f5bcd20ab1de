"""The workarounds that `port` prints, run on real targets."""

import pytest

from onehot_suite.report import workarounds
from onehot_suite.spec.loading.manifests import manifests

AROUND = """
import numpy as np
from dataclasses import replace
from onehot_targets import stage
from onehot_targets.frameworks.{module} import {adapter} as Plain

class WorkedAround(Plain):
    def one_hot(self, call):
        def one_hot(labels, depth):
            return Plain.one_hot(self, replace(call, indices=labels, depth=depth))

        names = dict(np=np, one_hot=one_hot, labels=call.indices, depth=call.depth)
        with stage("run"):
            exec({code!r}, names)
        return names["hot"]
"""
IN_TORCH = """
import torch
from onehot_targets.frameworks.torch import module, to_onnx

def forward(self, labels):
    depth = self.depth
    {code}
    return hot

module.OneHot.forward = forward
exporter = to_onnx.{adapter}()
"""
IN_TENSORFLOW = """
import tensorflow as tf
from onehot_targets.frameworks.tensorflow import eager, to_onnx

def encoder(call):
    def encode(labels):
        names = dict(tf=tf, labels=labels, depth=call.depth)
        exec({code!r}, names)
        return names["hot"]

    return encode

eager.encoder = encoder
exporter = to_onnx.Tf2Onnx()
"""
ROUTE = """
from onehot_targets.frameworks.onnxruntime.session import OnnxRuntime
from onehot_targets.interface import Route

class WorkedAround(Route):
    def __init__(self, settings):
        super().__init__(exporter, OnnxRuntime(settings))
"""


@pytest.fixture
def fates(cli, write, tmp_path):
    """What becomes of the labels -100 and -1 among 150 classes, on each of these targets."""

    def run(sources):
        targets = []
        for number, (source, contract) in enumerate(sources):
            (tmp_path / f"worked_around{number}.py").write_text(source)
            targets.append(f"--target=worked_around{number}.py:WorkedAround@{contract}")
        case = {"id": "a", "indices": [3, -100, 127, -1], "index_dtype": "int8", "depth": 150}
        ran = cli("run", write(case), *targets)
        outcomes = [result["outcome"] for result in ran.file["results"]]
        return [
            [[i for i, on in enumerate(row) if on] for row in outcome["values"]]
            if outcome["kind"] == "value"
            else outcome["message"]
            for outcome in outcomes
        ]

    return run


@pytest.mark.parametrize(
    ("workaround", "fate"),
    [
        (workarounds.ALL_OFF, [[3], [], [127], []]),
        (workarounds.FROM_THE_END, [[3], [50], [127], [149]]),
        (workarounds.REFUSE, "negative label"),
    ],
    ids=["all-off", "from-the-end", "refuse"],
)
def test_a_workaround_gives_one_answer_where_three_frameworks_gave_three(fates, workaround, fate):
    adapters = [
        ("torch.eager", "Torch", "torch"),
        ("jax.nn", "Jax", "jax"),
        ("onnxruntime.session", "OnnxRuntime", "onnx"),
    ]
    sources = [
        (AROUND.format(module=m, adapter=a, code=workaround.code), c) for m, a, c in adapters
    ]
    assert fates(sources) == [fate] * 3


def test_comparing_with_a_range_survives_every_exporter(fates):
    torch, tensorflow = (manifests()[name].all_off_in_model for name in ("torch", "tensorflow"))
    sources = [(IN_TORCH.format(code=torch, adapter=a), "torch") for a in ("Legacy", "Dynamo")]
    sources.append((IN_TENSORFLOW.format(code=tensorflow), "tensorflow"))
    routes = [(source + ROUTE, contract) for source, contract in sources]
    assert fates(routes) == [[[3], [], [127], []]] * 3
