"""A user's function that is written for PyTorch's tensors."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch

from onehot_targets.call import Array, Call
from onehot_targets.user.function import ARRAYS, UserFunction, natively_ordered


class TensorFunction(UserFunction):
    @contextmanager
    def arguments(self, call: Call) -> Iterator[dict[str, Any]]:
        with super().arguments(call) as arguments:
            for name in ARRAYS & arguments.keys():
                arguments[name] = self._tensor(np.asarray(arguments[name]))
            yield arguments | {"dtype": arguments["on_value"].dtype}

    def finished(self, result: Any) -> Array:
        return super().finished(result.detach().cpu() if torch.is_tensor(result) else result)

    def device(self) -> str:
        return torch.cuda.get_device_name() if self.settings.device == "gpu" else "cpu"

    def _tensor(self, array: Array) -> torch.Tensor:
        """Over the same memory where torch allows, so that its strides and any change show."""
        array = natively_ordered(array)
        if any(stride < 0 for stride in array.strides):
            array = array.copy()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # torch has no read-only tensors, and says so.
            if array.dtype.name == "bfloat16":
                tensor = torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
            else:
                tensor = torch.from_numpy(array)
        return tensor.cuda() if self.settings.device == "gpu" else tensor
