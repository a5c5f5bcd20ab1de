"""`onehot_kernels.torch.one_hot`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch

from onehot_kernels import release_memory
from onehot_kernels.torch import one_hot
from onehot_targets.call import Array, Call, dtype_named
from onehot_targets.interface import Form, InferredShape, Settings, Target, Unsupported, stage


class ForTorch(Target):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.negative: Any = settings.negative.replace("undefined", "off")
        self.out_of_range: Any = settings.out_of_range.replace("undefined", "off")
        self.where = torch.device("cuda" if settings.device == "gpu" else "cpu")
        one_hot(torch.zeros(1, device=self.where), 1)  # A missing GPU fails here.

    def one_hot(self, call: Call) -> Array:
        indices = _to_torch(call.indices).to(self.where)
        with stage("run"):
            if call.defaults:
                rules = {"negative": self.negative, "out_of_range": self.out_of_range}
                return _to_numpy(one_hot(indices, call.depth, **rules))
            return _to_numpy(self._bind(call, indices, None)())

    def infer_shape(self, call: Call) -> InferredShape:
        if call.depth is None:
            raise Unsupported("a meta tensor has no values to infer a depth from")
        with stage("compile"):
            hot = self._bind(call, _to_torch(call.indices).to("meta"), None)()
        return InferredShape(tuple(hot.shape), str(hot.dtype).removeprefix("torch."))

    def forms(self, call: Call) -> Iterator[Form]:
        if self.where.type != "cpu":
            raise Unsupported("on another device it runs torch's own operators")
        release_memory()
        indices, dtype = _to_torch(call.indices), getattr(torch, call.dtype.name)
        yield Form("one_hot", self._bind(call, indices, None), _to_numpy)
        out = torch.empty(call.shape, dtype=dtype)
        yield Form("one_hot(out=)", self._bind(call, indices, out), _to_numpy, "reused")

    def device(self) -> str:
        return torch.cuda.get_device_name() if self.where.type == "cuda" else "cpu"

    def _bind(self, call: Call, indices: torch.Tensor, out: Any) -> Callable[[], torch.Tensor]:
        depth, axis, dtype = call.depth, call.axis, getattr(torch, call.dtype.name)
        on, off = call.on_value.item(), call.off_value.item()
        negative, out_of_range = self.negative, self.out_of_range
        return lambda: one_hot(
            indices,
            depth,
            axis=axis,
            on_value=on,
            off_value=off,
            dtype=dtype,
            negative=negative,
            out_of_range=out_of_range,
            out=out,
        )


def _to_torch(array: Array) -> torch.Tensor:
    """torch and NumPy exchange bfloat16 only as bits."""
    if array.dtype.name == "bfloat16":
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def _to_numpy(tensor: torch.Tensor) -> Array:
    if tensor.dtype == torch.bfloat16:
        return np.asarray(tensor.view(torch.int16).cpu()).view(dtype_named("bfloat16"))
    return np.asarray(tensor.cpu())
