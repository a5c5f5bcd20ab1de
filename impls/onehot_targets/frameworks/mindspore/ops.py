"""`mindspore.ops.one_hot` and the other operations, run eagerly."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import mindspore
import numpy as np
from mindspore import Tensor, ops

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.mindspore.operations import SPELLINGS
from onehot_targets.interface import Form, Settings, Target, stage
from onehot_targets.operations import bound


def _arguments(call: Call) -> tuple[Any, ...]:
    if call.defaults:
        return Tensor(call.indices), call.depth
    on, off = Tensor(np.array(call.on_value)), Tensor(np.array(call.off_value))
    return Tensor(call.indices), call.depth, on, off, call.axis


class MindSpore(Target):
    operations = tuple(SPELLINGS)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        with suppress(SystemError):  # Under NumPy 2, the first reshape of a process raises.
            ops.reshape(Tensor([0]), (-1,))

    def one_hot(self, call: Call) -> Array:
        with stage("run"):
            if call.operation != "one_hot":
                function = bound(call, SPELLINGS[call.operation], Tensor)
                return np.asarray(function(*map(Tensor, call.inputs)).asnumpy())
            return np.asarray(ops.one_hot(*_arguments(call)).asnumpy())

    def forms(self, call: Call) -> Iterator[Form]:
        arguments = _arguments(call)
        # Or each call is handed from thread to thread, which can take milliseconds on few cores.
        mindspore.runtime.launch_blocking()
        # On the CPU, `asnumpy` does not copy.
        yield Form("ops.one_hot", lambda: ops.one_hot(*arguments).asnumpy())
