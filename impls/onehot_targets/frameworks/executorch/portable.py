"""PyTorch's one-hot, exported to ExecuTorch and run by its portable kernels."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import torch
from executorch.exir import to_edge
from executorch.runtime import Runtime

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.torch.module import Wrapped, example, module
from onehot_targets.frameworks.torch.operations import SPELLINGS
from onehot_targets.frameworks.torch.timed_forms import Encode, converted_scatter
from onehot_targets.interface import Built, Compiling, Exporter, Form, stage


class ExecuTorch(Compiling, Exporter):
    operations = tuple(SPELLINGS)

    def export(self, call: Call) -> bytes:
        with stage("convert"):
            # Made afresh, or it would keep the strides of 0 that NumPy gives an empty array.
            fresh = tuple(each.new_zeros(each.shape) for each in example(call))
        return _export(module(call), fresh)

    def build(self, call: Call) -> Built:
        execute = _load(self.exported(call))

        def run(each: Call) -> Array:
            with stage("run"):
                hot: Array = execute(*map(torch.from_numpy, each.inputs)).numpy()
                return hot

        return run

    def forms(self, call: Call) -> Iterator[Form]:
        indices = torch.from_numpy(call.indices)

        def convert(encode: Encode) -> Encode:
            return _load(_export(Wrapped(encode), (indices,)), clone=False)

        # `F.one_hot` is exported as a comparison, which is 5 to 25 times slower here.
        form = converted_scatter(call, indices, convert)
        yield replace(form, run=lambda: form.run().clone())  # As its runtime does by default.
        yield replace(form, name=f"{form.name}, into its own buffer", memory="reused")


def _export(model: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> bytes:
    with stage("convert"):
        return bytes(to_edge(torch.export.export(model, inputs)).to_executorch().buffer)


def _load(model: bytes, *, clone: bool = True) -> Callable[..., torch.Tensor]:
    with stage("load"):
        program = Runtime.get().load_program(model)
        method = program.load_method("forward")
    execute = method.execute if clone else partial(method._method, clone_outputs=False)
    # The method dies with its program.
    return lambda *inputs, _owner=program: execute(list(inputs))[0]
