"""`Tensor.one_hot`, and the other operations."""

from tinygrad import Tensor

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.tinygrad.operations import SPELLINGS
from onehot_targets.interface import Target, Unsupported, stage
from onehot_targets.operations import bound

_MAX_EMULATED, _PAST_ANY_MEMORY = 2**17, 2**44


def check_size(call: Call) -> None:
    if _MAX_EMULATED < call.indices.size * (call.depth or 0) < _PAST_ANY_MEMORY:
        raise Unsupported(f"its emulator takes too long for over {_MAX_EMULATED:,} elements")


class Tinygrad(Target):
    operations = tuple(SPELLINGS)

    def one_hot(self, call: Call) -> Array:
        check_size(call)
        with stage("run"):
            if call.operation != "one_hot":
                function = bound(call, SPELLINGS[call.operation], Tensor)
                result: Array = function(*map(Tensor, call.inputs)).numpy()
                return result
            hot: Array = Tensor(call.indices).one_hot(call.depth).numpy()
            return hot
