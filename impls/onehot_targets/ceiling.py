"""What the memory allows: reading the indices and filling the output, with no one-hot at all."""

from collections.abc import Iterator

import numpy as np

from onehot_kernels import _ceiling, release_memory
from onehot_targets.interface import Array, Call, Form, Regime, Target


class Ceiling(Target):
    """The fastest of its forms is the ceiling."""

    def forms(self, call: Call) -> Iterator[Form]:
        release_memory()
        outputs: dict[Regime, Array | None] = {
            "fresh": None,
            "reused": np.empty(call.shape, call.dtype),
        }
        # The fill is of the off value's kind, as some processors write zeros faster.
        byte = int(any(call.off_value.tobytes()))
        for regime, out in outputs.items():
            fills = _ceiling.fills(call.indices, call.shape, call.dtype, out, None, byte)
            for name, fill in fills.items():
                yield Form(name, fill, regime=regime, role="ceiling")
