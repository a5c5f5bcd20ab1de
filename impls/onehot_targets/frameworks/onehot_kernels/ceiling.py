"""What the memory allows: reading the indices and filling the output, with no one-hot at all."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from onehot_kernels import _ceiling, release_memory
from onehot_targets.call import Array, Call
from onehot_targets.interface import Form, Target


class Ceiling(Target):
    """The fastest of its forms is the ceiling."""

    def forms(self, call: Call) -> Iterator[Form]:
        return fill_forms(call, one_thread_too=True)


def fill_forms(call: Call, *, one_thread_too: bool) -> Iterator[Form]:
    # The fill is of the off value's kind, as some processors write zeros faster.
    byte = int(any(call.off_value.tobytes()))

    def fills(out: Array | None) -> dict[str, Callable[[], Array]]:
        return _ceiling.fills(call.indices, call.shape, call.dtype, out, None, byte)

    names = [name for name in fills(None) if one_thread_too or not name.endswith("/1")]
    # No form inherits the memory of another, so that each has a peak of its own.
    for name in names:
        release_memory()
        yield Form(name, fills(None)[name], role="ceiling")
    for name in names:
        fill = fills(np.empty(call.shape, call.dtype))[name]
        yield Form(name, fill, memory="reused", role="ceiling")
