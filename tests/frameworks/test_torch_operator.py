"""`onehot_kernels.torch.one_hot`. The cases judge its plain calls, as the target cpp-torch."""

import io
import itertools
from functools import partial

import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader

import onehot_kernels
from onehot_kernels.torch import one_hot
from onehot_kernels.torch._any_device import on_any_device
from onehot_kernels.torch._cpu import on_cpu

LABELS = torch.tensor([[0, 2, 255], [1, 1, 0]])
PLANES = (LABELS[:, None] == torch.arange(3)[:, None]).float()
planes = partial(one_hot, depth=3, axis=1, ignore_index=255, out_of_range="error")


def test_out_is_written_in_place_whatever_its_strides():
    for out in torch.empty(2, 3, 3), torch.empty(3, 3, 2).permute(2, 0, 1), PLANES.bfloat16() + 1:
        address = out.data_ptr()
        assert planes(LABELS, out=out) is out
        assert (out.data_ptr(), out.tolist()) == (address, PLANES.tolist())


def test_autograd_notices_that_out_was_written():
    out, weight = torch.ones(2, 3, 3), torch.ones((), requires_grad=True)
    loss = (out * weight).sum()
    planes(LABELS, out=out)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


@pytest.mark.parametrize(
    "call", [one_hot, lambda x, **k: torch.vmap(partial(one_hot, **k))(x[None])]
)
@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"dtype": np.float32}, TypeError),
        ({"dtype": torch.float8_e5m2}, TypeError),
        ({"dtype": torch.int8, "on_value": 0.5}, ValueError),
        ({"depth": True}, TypeError),
        ({"depth": -1}, ValueError),
        ({"axis": 3}, ValueError),
        ({"negative": "clip"}, ValueError),
        ({"out_of_range": "error"}, IndexError),
        ({"out": torch.empty(1, 2, 3, 3)}, ValueError),
    ],
)
def test_a_wrong_argument_raises_the_same_with_and_without_the_operator(call, arguments, error):
    with pytest.raises(error):
        call(LABELS, **{"depth": 3} | arguments)


@pytest.mark.parametrize("depth", [3, None])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.bool])
def test_opcheck_passes(depth, dtype):
    arguments = (LABELS, depth, 1, 1, 0, dtype, "off", "error", 255, None)
    results = torch.library.opcheck(torch.ops.onehot_kernels.one_hot.default, arguments)
    assert set(results.values()) == {"SUCCESS"}


def test_it_compiles_to_one_graph_with_open_shapes_and_keeps_its_check():
    compiled = torch.compile(lambda x, n: planes(x, depth=n) * 2, fullgraph=True, dynamic=True)
    assert torch.equal(compiled(LABELS, 3), PLANES * 2)
    with torch.compiler.set_stance("fail_on_recompile"):
        assert compiled(LABELS.repeat(2, 2), 5).shape == (4, 5, 6)
        with pytest.raises(IndexError, match="index 7"):
            compiled(LABELS.where(LABELS != 2, 7), 3)


def test_out_and_an_inferred_depth_compile():
    out = torch.empty(2, 3, 3)
    torch.compile(lambda x: planes(x, out=out), fullgraph=True, backend="aot_eager")(LABELS)
    assert torch.equal(out, PLANES)
    inferring = torch.compile(lambda x: planes(x, depth=None), fullgraph=True, backend="aot_eager")
    assert torch.equal(inferring(LABELS), PLANES)


@pytest.mark.parametrize(("mapped", "axis"), itertools.product([0, 1], [0, 1, -1, -2]))
def test_vmap_gives_what_a_loop_does(mapped, axis):
    encode = partial(planes, axis=axis)
    expected = torch.stack([encode(each) for each in LABELS.unbind(mapped)])
    assert torch.equal(torch.vmap(encode, mapped)(LABELS), expected)


def test_an_exported_program_holds_the_operator_and_takes_other_labels():
    class Model(torch.nn.Module):
        def forward(self, labels):
            return planes(labels, on_value=0.5)

    shapes, saved = ({0: torch.export.Dim("batch")},), io.BytesIO()
    program = torch.export.export(Model(), (torch.zeros(5, 3).long(),), dynamic_shapes=shapes)
    assert "onehot_kernels.one_hot" in str(program.graph)
    torch.export.save(program, saved)
    assert torch.equal(torch.export.load(saved).module()(LABELS), PLANES / 2)


@pytest.mark.filterwarnings("ignore")
def test_a_trace_does_not_freeze_the_output():
    traced = torch.jit.trace(lambda x: planes(x), torch.zeros_like(LABELS))
    assert torch.equal(traced(LABELS), PLANES)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_it_runs_in_forked_dataloader_workers():
    labels = torch.arange(200_000).view(4, -1) % 10
    expected = one_hot(labels, 10)
    collate = partial(one_hot, depth=10, threads=2)
    loader = DataLoader(labels, None, num_workers=1, collate_fn=collate, timeout=60)
    assert torch.equal(torch.stack(list(loader)), expected)


def test_a_meta_tensor_stays_on_its_device():
    hot = planes(LABELS.to("meta"), dtype=torch.int8)
    assert (hot.device.type, hot.shape, hot.dtype) == ("meta", PLANES.shape, torch.int8)


def outcome(function, *arguments):
    try:
        hot = function(*arguments)
    except (IndexError, ValueError, TypeError) as error:
        return type(error), str(error)
    return hot.dtype, hot.shape, hot.flatten().view(torch.uint8).tolist()


@pytest.mark.parametrize(
    "indices",
    [
        LABELS,
        LABELS.T.to(torch.uint8),
        torch.tensor([[-1, -3, 2, -100]], dtype=torch.int8),
        torch.tensor([[1, 2**64 - 1]], dtype=torch.uint64),
        torch.tensor([[-0.5, 1.5, -1.5, 255]], dtype=torch.bfloat16),
        torch.tensor([[1, torch.nan, -torch.inf, -1e30]]),
        torch.tensor([[True]]),
        torch.zeros(0, 2, dtype=torch.int32),
    ],
    ids=lambda indices: str(indices.dtype),
)
def test_torchs_operators_give_what_the_cpp_backend_does(indices):
    for depth, axis, dtype, negative, out_of_range, ignored in itertools.product(
        [3, 0, None],
        [0, 2],
        [torch.bfloat16, torch.uint16, torch.complex128],
        ["off", "wrap", "error"],
        ["off", "error"],
        [None, 255, -1],
    ):
        arguments = (indices, depth, axis, 5, 2, dtype, negative, out_of_range, ignored, None)
        assert outcome(on_any_device, *arguments) == outcome(on_cpu, *arguments), arguments


@pytest.mark.parametrize("backend", ["cpp", "numpy"])
def test_the_plain_function_works_inside_a_compiled_one(backend):
    def doubled(labels):
        return torch.from_numpy(onehot_kernels.one_hot(labels + 0, 3, axis=1, backend=backend)) * 2

    assert torch.equal(torch.compile(doubled, backend="aot_eager")(LABELS), PLANES * 2)


def test_the_plain_function_takes_bfloat16_tensors():
    assert onehot_kernels.one_hot(LABELS.bfloat16(), 3, axis=1).tolist() == PLANES.tolist()


def test_the_plain_function_takes_a_list_inside_a_compiled_one():
    def shifted(x):
        return x + torch.from_numpy(onehot_kernels.one_hot([0, 1], 3))

    assert torch.compile(shifted, backend="aot_eager")(LABELS).tolist() == [[1, 2, 255], [1, 2, 0]]


def whole_graph(function):
    return torch.compile(function, fullgraph=True, dynamic=True, backend="aot_eager")


def test_arguments_may_be_computed_in_the_graph():
    def smoothed(x, logits, rate):
        n = logits.shape[1]
        return one_hot(x, n, on_value=1 - rate, off_value=rate / n, ignore_index=n)

    compiled = whole_graph(smoothed)
    for depth, rate in (2, 0.1), (5, 0.2):
        arguments = LABELS, torch.zeros(7, depth), rate
        assert torch.equal(compiled(*arguments), smoothed(*arguments))
    assert whole_graph(lambda x: one_hot(x, x.max() + 1))(LABELS).shape == (2, 3, 256)


def test_a_graph_keeps_the_check_of_a_result_that_is_not_used():
    with pytest.raises(IndexError):
        whole_graph(lambda x: (one_hot(x, 2, out_of_range="error"), x + 1)[1])(LABELS)


def test_the_callers_tensors_can_still_be_resized():
    labels, out = LABELS.clone(), torch.empty(2, 3, 3)
    planes(labels, out=out)
    assert labels.resize_(100).shape == out.resize_(100).shape


def test_the_operator_itself_takes_an_axis_from_the_end():
    def call(x):
        rules = "off", "off", None, None
        return torch.ops.onehot_kernels.one_hot(x, 5, -1, 1, 0, torch.float32, *rules)

    assert {
        hot.shape for hot in (call(LABELS), call(LABELS.to("meta")), torch.vmap(call)(LABELS))
    } == {(2, 3, 5)}


def test_a_value_may_be_a_tensor():
    on = torch.tensor(0.5, dtype=torch.bfloat16, requires_grad=True)
    assert torch.equal(planes(LABELS, on_value=on), PLANES / 2)
