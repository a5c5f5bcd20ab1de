"""The ways round that `port` prints, run on real targets."""

import pytest

from onehot_suite.report import remedies

AROUND = """
import numpy as np
from dataclasses import replace
from onehot_targets import stage
from onehot_targets.{module} import {adapter} as Plain

class Remedied(Plain):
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
from onehot_targets import torch_onnx

def forward(self, labels):
    depth = self.depth
    {code}
    return hot

torch_onnx._Model.forward = forward
Remedied = torch_onnx.{adapter}
"""
IN_TENSORFLOW = """
import tensorflow as tf
from onehot_targets import tensorflow_eager, tensorflow_onnx

def encoder(call):
    def encode(labels):
        names = dict(tf=tf, labels=labels, depth=call.depth)
        exec({code!r}, names)
        return names["hot"]

    return encode

tensorflow_eager.encoder = encoder
Remedied = tensorflow_onnx.Tf2Onnx
"""


@pytest.fixture
def fates(cli, write, tmp_path):
    """What becomes of the labels -100 and -1 among 150 classes, on each remedied target."""

    def run(sources):
        targets = []
        for number, (source, contract) in enumerate(sources):
            (tmp_path / f"remedied{number}.py").write_text(source)
            targets.append(f"--target=remedied{number}.py:Remedied@{contract}")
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
    ("remedy", "fate"),
    [
        (remedies.ALL_OFF, [[3], [], [127], []]),
        (remedies.FROM_THE_END, [[3], [50], [127], [149]]),
        (remedies.REFUSE, "negative label"),
    ],
    ids=["all-off", "from-the-end", "refuse"],
)
def test_a_remedy_gives_one_answer_where_three_frameworks_gave_three(fates, remedy, fate):
    adapters = [
        ("torch_eager", "Torch", "torch"),
        ("jax_nn", "Jax", "jax"),
        ("onnx_runtime", "OnnxRuntime", "onnx"),
    ]
    sources = [(AROUND.format(module=m, adapter=a, code=remedy.code), c) for m, a, c in adapters]
    assert fates(sources) == [fate] * 3


def test_comparing_with_a_range_survives_every_exporter(fates):
    torch, tensorflow = (remedies.IN_MODEL[name].code for name in ("torch", "tensorflow"))
    sources = [(IN_TORCH.format(code=torch, adapter=a), "torch") for a in ("Legacy", "Dynamo")]
    sources.append((IN_TENSORFLOW.format(code=tensorflow), "tensorflow"))
    assert fates(sources) == [[[3], [], [127], []]] * 3
