"""TVM's own `relax.op.one_hot`, and the other operations."""

from collections.abc import Iterator
from typing import Any

import tvm
from tvm import relax

from onehot_targets.call import Call
from onehot_targets.frameworks.tvm import machine
from onehot_targets.frameworks.tvm.operations import SPELLINGS
from onehot_targets.frameworks.tvm.timed_forms import timed_forms
from onehot_targets.interface import Built, Compiling, Form, stage
from onehot_targets.operations import bound


class Tvm(Compiling):
    operations = tuple(SPELLINGS)

    def build(self, call: Call) -> Built:
        compiled = machine.compiled(_module(call))
        return lambda each: machine.run(compiled, each.inputs)[0]

    def forms(self, call: Call) -> Iterator[Form]:
        return timed_forms(_module(call), call)


def _module(call: Call) -> Any:
    with stage("convert"):
        sizes = [tvm.tirx.Var(f"size{axis}", "int64") for axis in range(call.indices.ndim)]
        inputs = []
        for (name, array), declared in zip(call.named_inputs.items(), call.declared_shapes):
            shape = [sizes[axis] if n is None else n for axis, n in enumerate(declared)]
            inputs.append(relax.Var(name, relax.TensorType(shape, array.dtype.name)))
        builder = relax.BlockBuilder()
        with builder.function("main", inputs):
            builder.emit_func_output(builder.emit(_expression(call, inputs)))
        return builder.get()


def _expression(call: Call, inputs: list[Any]) -> Any:
    if call.operation != "one_hot":
        return bound(call, SPELLINGS[call.operation], relax.const)(*inputs)
    off, on = (tvm.tirx.const(value, call.dtype.name) for value in call.values.tolist())
    return relax.op.one_hot(inputs[0], on, off, call.depth, call.axis)
