"""`paddle.nn.functional.one_hot` and the other operations, run eagerly."""

from collections.abc import Iterator

import paddle
from paddle.nn.functional import one_hot

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.paddle.operations import SPELLINGS
from onehot_targets.interface import Form, Target, Unsupported, stage
from onehot_targets.operations import bound


class Paddle(Target):
    operations = tuple(SPELLINGS)

    def one_hot(self, call: Call) -> Array:
        if call.operation != "one_hot":
            with stage("run"):
                function = bound(call, SPELLINGS[call.operation], paddle.to_tensor)
                result: Array = function(*map(paddle.to_tensor, call.inputs)).numpy()
                return result
        depth = -1 if call.depth is None else call.depth
        with stage("run"):
            given = paddle.to_tensor(call.depth_tensor) if call.depth_at == "run" else depth
            hot: Array = one_hot(paddle.to_tensor(call.indices), given).numpy()
            return hot

    def forms(self, call: Call) -> Iterator[Form]:
        is_native = call.dtype.name == "float32" and call.position == call.indices.ndim
        if not (is_native and call.has_plain_values):
            raise Unsupported("it has only float32 ones and zeros, on the last axis")
        indices = paddle.to_tensor(call.indices)
        yield Form("one_hot", lambda: one_hot(indices, call.depth), fetch=lambda hot: hot.numpy())
