"""A model that calls `onehot_kernels.torch.one_hot`, exported, against the same in eager mode."""

import io
import itertools
from functools import cache, partial

import pytest
import torch

from onehot_kernels.torch import one_hot
from onehot_suite import scan

onnxruntime = pytest.importorskip("onnxruntime")
openvino = pytest.importorskip("openvino")
pytest.importorskip("onnxscript")

pytestmark = pytest.mark.filterwarnings("ignore")

EXPORTERS = ["torchscript", "dynamo"]
REFUSED = "refused"
# The batch changes round the refusals, as OpenVINO may keep the sizes of a call that failed.
LABELS = [[0], [3, 1], [2], [0, 1, 2], [-1], [2, 1, 0], [], [-3], [-4], [255, 1], [2**31 - 1]]
FLOATS = [[x] for x in (0.5, -0.5, -1.5, 2.9, 3, 255.5, 1e30, -1e30, torch.nan, -torch.inf)]
RULES = [
    {"negative": negative, "out_of_range": out_of_range}
    for negative, out_of_range in itertools.product(["off", "wrap", "error"], ["off", "error"])
]
strict = partial(one_hot, depth=3, negative="error", out_of_range="error", ignore_index=255)


class Model(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, labels):
        return self.function(labels)


def export(exporter, function, example):
    model, names = Model(function).eval(), {"input_names": ["labels"]}
    if exporter == "torchscript":
        file, axes = io.BytesIO(), {"labels": {0: "batch"}}
        torch.onnx.export(model, (example,), file, dynamo=False, dynamic_axes=axes, **names)
        return file.getvalue()
    shapes = {"dynamic_shapes": ({0: torch.export.Dim.DYNAMIC},)}
    if exporter == "program":
        model, shapes = torch.export.export(model, (example,), **shapes), {}
    program = torch.onnx.export(model, (example,), verbose=False, **shapes, **names)
    return program.model_proto.SerializeToString()


@cache
def core():
    return openvino.Core()


def runtimes(file):
    session = onnxruntime.InferenceSession(file)
    exact = {"INFERENCE_PRECISION_HINT": "f32"}
    compiled = core().compile_model(core().read_model(file), "CPU", exact)
    return {
        "onnxruntime": lambda labels: session.run(None, {"labels": labels.numpy()}),
        "openvino": lambda labels: compiled(labels.numpy()).to_tuple(),
    }


def outcome(function, labels, refusal):
    try:
        outputs = [torch.as_tensor(each) for each in function(labels)]
    except refusal:
        return REFUSED
    return [(each.dtype, each.shape, each.tolist()) for each in outputs]


def check(exporter, function, batches, index_type=torch.int64):
    """`function` gives a list of tensors, as one export of many calls is quicker than many."""
    batches = [torch.tensor(batch, dtype=index_type) for batch in batches]
    example = torch.ones(2, *batches[0].shape[1:], dtype=index_type)
    refusals = RuntimeError, onnxruntime.capi.onnxruntime_pybind11_state.InvalidArgument
    for name, run in runtimes(export(exporter, function, example)).items():
        for labels in batches:
            expected = outcome(function, labels, (IndexError, ValueError))
            assert outcome(run, labels, refusals) == expected, (name, labels)


@pytest.mark.parametrize("exporter", EXPORTERS)
@pytest.mark.parametrize("rules", RULES, ids=lambda rules: "-".join(rules.values()))
def test_each_rule_holds_for_valid_ignored_and_bad_labels(exporter, rules):
    check(exporter, lambda x: [one_hot(x, 3, **rules, ignore_index=255)], LABELS)


@pytest.mark.parametrize("rules", RULES, ids=lambda rules: "-".join(rules.values()))
@pytest.mark.parametrize("ignored", [None, 2, -1])
def test_each_rule_holds_for_floats_and_for_an_ignored_class(rules, ignored):
    def encode(x):
        return [one_hot(x, 3, **rules, ignore_index=ignored)]

    check("torchscript", encode, LABELS + FLOATS, torch.float32)


@pytest.mark.parametrize("exporter", EXPORTERS)
def test_axes_values_and_types_are_kept(exporter):
    def encode(x):
        types = torch.int8, torch.int64, torch.float16
        return [
            *(one_hot(x, 3, axis=axis, negative="wrap") for axis in (0, -2)),
            *(one_hot(x, 3, on_value=100, off_value=2, dtype=dtype) for dtype in types),
            *(one_hot(x.to(dtype), 300) for dtype in (torch.uint8, torch.float16)),
            one_hot(x, 3, on_value=0.9, off_value=-torch.inf),
            one_hot(x, 3, on_value=False, off_value=True, dtype=torch.bool),
            one_hot(x[0, 0], 3, dtype=torch.bool),
        ]

    check(exporter, encode, [[[0, 2]], [[1, 200], [3, 0], [2, 2]]])


@pytest.mark.parametrize("exporter", EXPORTERS)
def test_arguments_may_be_computed_in_the_model(exporter):
    def encode(x):
        n, rate = x.shape[0], x.float().min() / 8
        return [
            one_hot(x, n, on_value=1 / n, off_value=rate, ignore_index=n, out_of_range="error"),
            one_hot(x, x[0], dtype=torch.int32),
        ]

    check(exporter, encode, [[1], [1, 2], [1, 3], [2, 1, 0, 4], [-1, 0], [3, 3, 1]])


@pytest.mark.parametrize("exporter", EXPORTERS)
def test_the_depth_is_inferred_from_each_batch(exporter):
    check(exporter, lambda x: [one_hot(x, ignore_index=255)], [*LABELS[:-1], [255]])


def test_an_exported_program_that_holds_the_operator_can_be_exported():
    check("program", lambda x: [strict(x, axis=0, on_value=0.5)], LABELS)


def test_dynamo_exports_out_as_a_copy():
    check("dynamo", lambda x: [strict(x, out=x.new_empty(x.shape[0], 3))], LABELS)


@pytest.mark.parametrize("exporter", EXPORTERS)
def test_onnx_runtime_keeps_all_64_bits(exporter):
    def encode(x):
        values = {torch.float64: 0.1, torch.int64: 2**62 + 1}
        return [strict(x, on_value=on, dtype=dtype) for dtype, on in values.items()]

    labels = torch.tensor([0, 1])
    run = runtimes(export(exporter, encode, labels))["onnxruntime"]
    assert outcome(run, labels, ()) == outcome(encode, labels, ())
    with pytest.raises(Exception, match="out of data bounds"):
        run(torch.tensor([2**32 + 1]))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"dtype": torch.complex64}, ValueError, "cannot be exported to ONNX"),
        ({"out": torch.empty(2, 3)}, ValueError, "cannot be exported to ONNX"),
        ({"depth": 0}, ValueError, "cannot be exported to ONNX"),
        ({"ignore_index": 2**40}, ValueError, "cannot be exported to ONNX"),
        ({"dtype": torch.int8, "on_value": torch.tensor(3)}, ValueError, "cannot be exported"),
        ({"dtype": torch.int8, "on_value": 300}, ValueError, "cannot hold"),
        ({"depth": torch.tensor(3.0)}, TypeError, "must be an integer"),
        ({"negative": "clip"}, ValueError, "must be one of"),
        ({"depth": 1}, IndexError, "example input"),
    ],
)
def test_a_call_that_cannot_be_exported_says_why(arguments, error, message):
    with pytest.raises(error, match=message):
        export("torchscript", partial(strict, **arguments), torch.tensor([0.0, 1.0]))


def test_dynamos_other_ways_to_capture_a_model_do_not_hide_the_reason():
    with pytest.raises(torch.onnx.OnnxExporterError, match="cannot be exported to ONNX"):
        export("dynamo", partial(strict, dtype=torch.complex64), torch.tensor([0, 1]))


@pytest.mark.parametrize("exporter", EXPORTERS)
def test_scan_finds_the_export_safe(exporter, tmp_path):
    file = tmp_path / "model.onnx"
    example = torch.tensor([0, 1], dtype=torch.int32)
    file.write_bytes(export(exporter, partial(strict, negative="wrap"), example))
    found = scan(file, on=["onnxruntime", "openvino-onnx"])
    assert [site.status for site in found.sites] == ["safe"]


def test_scan_knows_that_an_inferred_depth_is_no_larger_than_the_labels(tmp_path):
    file = tmp_path / "model.onnx"
    file.write_bytes(export("torchscript", one_hot, torch.tensor([0, 1])))
    assert scan(file, on=["openvino-onnx"], assume={"labels": "-100..1000"}).ok
