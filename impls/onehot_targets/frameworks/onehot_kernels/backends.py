"""The three backends of `onehot_kernels`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from onehot_kernels import cldnn, one_hot, release_memory, set_pool_limit
from onehot_targets.call import Array, Call
from onehot_targets.interface import Form, Settings, Target, stage


class InHouse(Target):
    backend: Any

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.negative: Any = settings.negative.replace("undefined", "off")
        self.out_of_range: Any = settings.out_of_range.replace("undefined", "off")
        one_hot([0], 1, backend=self.backend)  # A missing backend fails here, not on every case.

    def one_hot(self, call: Call) -> Array:
        with stage("run"):
            if call.defaults:
                rules = {"negative": self.negative, "out_of_range": self.out_of_range}
                return one_hot(call.indices, call.depth, backend=self.backend, **rules)
            if call.output_shape is None:
                return self._bind(call, None)()  # type: ignore[no-any-return]
            primitive = cldnn.OneHot(call.indices.shape, call.output_shape, call.axis)
            return primitive(call.indices, backend=self.backend)

    def forms(self, call: Call) -> Iterator[Form]:
        release_memory()  # So that the peak of memory is this workload's own.
        yield Form("one_hot", self._bind(call, None))
        out = np.empty(call.shape, call.dtype)
        yield Form("one_hot(out=)", self._bind(call, out), memory="reused")

    def _bind(self, call: Call, out: Array | None) -> Any:
        indices, depth, axis, dtype = call.indices, call.depth, call.axis, call.dtype
        on, off = call.on_value, call.off_value
        negative, out_of_range, backend = self.negative, self.out_of_range, self.backend
        return lambda: one_hot(
            indices,
            depth,
            axis=axis,
            on_value=on,
            off_value=off,
            dtype=dtype,
            negative=negative,
            out_of_range=out_of_range,
            backend=backend,
            out=out,
        )


class NumPy(InHouse):
    backend = "numpy"


class Cpp(InHouse):
    backend = "cpp"

    def forms(self, call: Call) -> Iterator[Form]:
        yield from super().forms(call)
        run = self._bind(call, None)

        def without_the_pool() -> Any:
            limit = set_pool_limit(0)
            try:
                return run()
            finally:
                set_pool_limit(limit)

        yield Form("with no memory pool", without_the_pool, role="baseline")


class OpenCL(InHouse):
    backend = "opencl"

    def forms(self, call: Call) -> Iterator[Form]:
        from onehot_kernels._opencl.on_device import upload

        yield from super().forms(call)
        roles: dict[str, Any] = {"run": "result", "run_baseline": "baseline", "fill": "ceiling"}
        names = (
            "kernel",
            "with one work-item for each index",
            "the device's own fill",
        )
        for name, (method, role) in zip(names, roles.items()):
            # A buffer of its own for each, or one kernel's output would vouch for the next.
            on_device = upload(
                call.indices, call.depth, call.axis, call.on_value, call.off_value, call.dtype
            )
            yield Form(name, getattr(on_device, method), _reader(on_device), "device", role)

    def device(self) -> str:
        from onehot_kernels._opencl.device import current

        return current().description


def _reader(on_device: Any) -> Callable[[object], Array]:
    return lambda _: on_device.read()
