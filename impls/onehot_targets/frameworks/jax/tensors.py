"""A user's function that is written for JAX's arrays."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import jax
import numpy as np

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.jax.nn import enable_x64
from onehot_targets.user.function import UserFunction, natively_ordered


class TensorFunction(UserFunction):
    @contextmanager
    def arguments(self, call: Call) -> Iterator[dict[str, Any]]:
        """A call with a 64-bit type is made in 64-bit mode, as JAX would narrow it otherwise."""
        given: tuple[str, ...]
        given = ("indices",) if self.is_short else ("indices", "on_value", "off_value")
        given = given if call.operation == "one_hot" else ("indices", "operand")
        with super().arguments(call) as arguments:
            arrays = {name: natively_ordered(np.array(arguments[name])) for name in given}
            wide = any(jax.dtypes.canonicalize_dtype(x.dtype) != x.dtype for x in arrays.values())
            with enable_x64(True) if wide else nullcontext():
                yield arguments | jax.device_put(arrays, jax.devices(self.settings.device)[0])

    def finished(self, result: Any) -> Array:
        return super().finished(jax.block_until_ready(result))

    def device(self) -> str:
        return str(jax.devices(self.settings.device)[0].device_kind)
