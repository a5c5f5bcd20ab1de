"""The gradient that `onehot_kernels.torch.one_hot` gives to its on and off values."""

import io
from functools import partial

import pytest
import torch

from onehot_kernels.torch import one_hot
from onehot_kernels.torch._custom_op import custom_op

LABELS = torch.tensor([[0, -1, 255], [1, 7, 0]])
CLASSES = torch.tensor([[0, 2, -1], [1, -1, 0]])
IS_ON = CLASSES[:, None] == torch.arange(3)[:, None]
WEIGHTS = torch.arange(18.0).view(2, 3, 3)
ON_GRADIENT, OFF_GRADIENT = WEIGHTS[IS_ON].sum(), WEIGHTS[~IS_ON].sum()
planes = partial(one_hot, depth=3, axis=1, negative="wrap", ignore_index=255)


def learnt(value, dtype=torch.float32):
    return torch.tensor(value, dtype=dtype, requires_grad=True)


def loss(on, off, labels=LABELS):
    return (planes(labels, on_value=on, off_value=off) * WEIGHTS).sum()


def gradients(function):
    on, off = learnt(0.75), learnt(0.125)
    return torch.autograd.grad(function(on, off), (on, off))


def test_each_value_gets_the_sum_over_its_elements():
    assert gradients(loss) == (ON_GRADIENT, OFF_GRADIENT)


@pytest.mark.parametrize("name", ["on_value", "off_value"])
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float64, torch.complex64])
def test_one_learnt_value_gives_the_output_that_numbers_do(name, dtype):
    numbers = {"on_value": 0.9, "off_value": -0.3, "dtype": dtype}
    hot = planes(LABELS, **numbers | {name: learnt([numbers[name]], torch.float64)})
    assert (hot.requires_grad, hot.is_contiguous(), hot.dtype) == (True, True, dtype)
    assert torch.equal(hot, planes(LABELS, **numbers))


@pytest.mark.filterwarnings("ignore:.*torch.jit.script")
@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
@pytest.mark.parametrize(
    "rules", [{"axis": 0}, {"axis": -2, "negative": "off"}, {"axis": 2, "depth": None}]
)
def test_gradcheck_passes_in_both_modes_and_to_the_second_order(rules, dtype):
    def squared(on, off):
        return planes(LABELS, on_value=on, off_value=off, dtype=dtype, **rules) ** 2

    values = learnt(0.9, dtype), learnt(0.1, dtype)
    assert torch.autograd.gradcheck(squared, values, check_forward_ad=True, fast_mode=True)
    assert torch.autograd.gradgradcheck(squared, values, fast_mode=True)


def test_a_float16_output_does_not_overflow_the_gradient_of_a_float32_value():
    off = learnt(0.0)
    hot = one_hot(torch.zeros(1000, dtype=torch.int64), 101, off_value=off, dtype=torch.float16)
    hot.backward(torch.ones_like(hot))
    assert off.grad == 100_000


def test_a_compiled_function_gives_the_gradient():
    compiled = torch.compile(loss, fullgraph=True, dynamic=True, backend="aot_eager")
    assert gradients(compiled) == (ON_GRADIENT, OFF_GRADIENT)
    on = learnt(0.5)
    assert torch.autograd.grad(compiled(on, 0.25), on) == (ON_GRADIENT,)


@pytest.mark.filterwarnings("ignore:.*torch.jit.script")
@pytest.mark.parametrize("transform", [torch.func.grad, torch.func.jacrev, torch.func.jacfwd])
def test_a_transform_gives_the_gradient(transform):
    found = transform(loss, (0, 1))(torch.tensor(0.75), torch.tensor(0.125))
    assert found == (ON_GRADIENT, OFF_GRADIENT)


def test_vmap_gives_each_example_its_gradient():
    ons, labels = learnt([0.5, 0.75]), torch.stack([LABELS, torch.full_like(LABELS, 255)])
    expected = [ON_GRADIENT, 0]
    inside = torch.vmap(torch.func.grad(loss), (0, None, 0))(ons, 0.0, labels)
    [outside] = torch.autograd.grad(torch.vmap(loss, (0, None, 0))(ons, 0.0, labels).sum(), ons)
    assert inside.tolist() == outside.tolist() == expected


@pytest.mark.parametrize("strict", [False, True])
def test_a_program_that_was_exported_without_gradients_gives_them(strict):
    class Model(torch.nn.Module):
        def forward(self, on, off, labels):
            return loss(on, off, labels)

    examples, saved = (torch.ones(()), torch.zeros(()), torch.zeros_like(LABELS)), io.BytesIO()
    torch.export.save(torch.export.export(Model(), examples, strict=strict), saved)
    module = torch.export.load(saved).module()
    assert gradients(lambda on, off: module(on, off, LABELS)) == (ON_GRADIENT, OFF_GRADIENT)


def test_the_code_for_other_devices_gives_the_gradient():
    # Under a transform the call goes through the operator, and so to the kernel that it has.
    with custom_op.set_kernel_enabled("cpu", False), torch.profiler.profile() as profile:
        found = torch.func.grad(loss, (0, 1))(torch.tensor(0.75), torch.tensor(0.125))
    assert "aten::scatter_" in {event.name for event in profile.events()}
    assert found == (ON_GRADIENT, OFF_GRADIENT)


def test_a_value_goes_to_the_device_of_the_indices():
    hot = planes(LABELS.to("meta"), on_value=learnt([0.5]))
    assert (hot.device.type, hot.shape, hot.requires_grad) == ("meta", IS_ON.shape, True)


def test_a_learnt_value_keeps_the_checks():
    with pytest.raises(IndexError, match="index 7"):
        planes(LABELS, on_value=learnt(0.5), out_of_range="error")
    with pytest.raises(ValueError, match="off_value"):
        planes(LABELS, on_value=learnt(0.5), off_value=1j)


@pytest.mark.parametrize("name", ["on_value", "off_value"])
@pytest.mark.parametrize(
    ("value_type", "arguments"),
    [
        (torch.float32, {"out": torch.empty(2, 3, 3)}),
        (torch.float32, {"dtype": torch.int64}),
        (torch.float32, {"dtype": torch.bool}),
        (torch.complex64, {"dtype": torch.float32}),
    ],
)
def test_a_call_that_would_lose_the_gradient_is_refused(name, value_type, arguments):
    call = partial(planes, LABELS, **arguments)
    with pytest.raises(RuntimeError, match=rf"pass {name}\.detach"):
        call(**{name: learnt(1, value_type)})
    with torch.no_grad():
        assert call(**{name: learnt(1, value_type)}).tolist() == call(**{name: 1}).tolist()


def test_a_graph_fills_out_from_a_tensor_that_needs_no_gradient():
    def fill(on, out):
        return planes(LABELS, on_value=on, out=out)

    out = torch.empty(2, 3, 3)
    torch.compile(fill, fullgraph=True, backend="aot_eager")(torch.tensor(0.5), out)
    assert torch.equal(out, IS_ON / 2)
