"""What the memory allows: reading the indices and filling the output, with no one-hot at all."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from onehot_kernels import _ceiling, release_memory
from onehot_targets.call import Array, Call
from onehot_targets.interface import Form, OutputMemory, Target

_STORES = {
    "vector": "vector stores",
    "streaming": "non-temporal stores",
    "two_stripes": "vector stores in two stripes",
    "four_stripes": "vector stores in four stripes",
    "string": "rep stosb",
}


class Ceiling(Target):
    """The fastest of its forms is the ceiling."""

    def forms(self, call: Call) -> Iterator[Form]:
        # The fill is of the off value's kind, as some processors write zeros faster.
        byte = int(any(call.off_value.tobytes()))
        buffers: dict[OutputMemory, Array | None]
        buffers = {"fresh": None, "reused": np.empty(call.shape, call.dtype)}
        release_memory()  # Only here: a pool that is emptied later makes the first turn a cold one.
        for memory, out in buffers.items():
            fills = _ceiling.fills(call.indices, call.shape, call.dtype, out, None, byte)
            for name, fill in fills.items():
                yield Form(_in_words(name), fill, memory=memory, role="ceiling")


def _in_words(name: str) -> str:
    way, threads = name.split("/")
    team = "one thread" if threads == "1" else f"{threads} threads"
    return f"a fill by {_STORES.get(way, way)} on {team}"
