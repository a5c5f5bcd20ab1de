"""`jax.nn.one_hot`, run eagerly, under `jax.jit`, and under that over `jax.vmap`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import jax
import jax.experimental
import jax.numpy as jnp
import numpy as np

from onehot_targets.addresses import array_at
from onehot_targets.call import Array, Call
from onehot_targets.frameworks.jax.operations import SPELLINGS
from onehot_targets.interface import (
    Built,
    Form,
    InferredShape,
    OutputMemory,
    Settings,
    Target,
    Unsupported,
    stage,
)
from onehot_targets.operations import bound

enable_x64 = (jax if hasattr(jax, "enable_x64") else jax.experimental).enable_x64  # Moved in 0.8.


def _encoder(call: Call) -> Callable[..., Any]:
    """It takes `_inputs`."""
    if call.operation != "one_hot":
        function = bound(call, SPELLINGS[call.operation], jnp.asarray)
        return lambda *inputs: function(*map(jnp.asarray, inputs))  # Or NumPy would index them.
    depth, others = call.depth, {} if call.defaults else {"axis": call.axis, "dtype": call.dtype}
    return lambda indices: jax.nn.one_hot(indices, depth, **others)


def _inputs(call: Call) -> list[Array]:
    """A depth is a plain number to JAX, whenever it comes."""
    return [call.indices] if call.operation == "one_hot" else call.inputs


@cache
def _dispatch_inline() -> None:
    """Or each call is handed to another thread, which a caller that waits gains nothing from."""
    from jax.extend.backend import clear_backends

    jax.config.update("jax_cpu_enable_async_dispatch", False)
    clear_backends()  # A backend reads the option when it starts.


class Jax(Target):
    operations = tuple(SPELLINGS)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        if settings.device == "cpu":
            jax.config.update("jax_platforms", "cpu")
        jax.devices(settings.device)  # A missing GPU fails here, not on every case.

    def one_hot(self, call: Call) -> Array:
        with stage("run"):
            hot = _encoder(call)(*_inputs(call))
            return np.asarray(hot.block_until_ready())  # A failed allocation aborts without it.

    def infer_shape(self, call: Call) -> InferredShape:
        with stage("compile"):
            output = jax.eval_shape(_encoder(call), call.indices)
        return InferredShape(output.shape, output.dtype.name)

    def forms(self, call: Call) -> Iterator[Form]:
        _dispatch_inline()
        wide = max(call.indices.itemsize, call.dtype.itemsize) == 8
        with enable_x64(wide):  # Otherwise JAX would time a narrower call than its peers.
            indices = jax.device_put(call.indices).block_until_ready()
            encode, steps = _encoder(call), ["64-bit mode"] if wide else []
            if not call.has_plain_values:
                marks, on, off = encode, jnp.asarray(call.on_value), jnp.asarray(call.off_value)
                encode = lambda x: jnp.where(marks(x), on, off)  # noqa: E731
                steps.append("select values")
            memory: OutputMemory = "device" if self.settings.device == "gpu" else "fresh"
            forms = list(self.forms_of(encode, indices, memory))
        return (replace(form, extra_steps=tuple(steps)) for form in forms)

    def forms_of(self, encode: Any, indices: Any, memory: OutputMemory) -> Iterator[Form]:
        wide = jax.dtypes.canonicalize_dtype(np.int64) == np.int64

        def run() -> Any:
            with enable_x64(wide):
                return encode(indices).block_until_ready()

        yield Form("nn.one_hot", run, memory=memory)

    def device(self) -> str:
        return str(jax.devices()[0].device_kind)


class Jit(Jax):
    def one_hot(self, call: Call) -> Array:
        with stage("compile"):
            compiled = jax.jit(self.function(call)).lower(*_inputs(call)).compile()
        with stage("run"):
            return np.asarray(compiled(*_inputs(call)).block_until_ready())

    def build(self, call: Call) -> Built:
        jitted = jax.jit(self.function(call))

        def run(each: Call) -> Array:
            with stage("run"):
                return np.asarray(jitted(*_inputs(each)).block_until_ready())

        return run

    def function(self, call: Call) -> Callable[..., Any]:
        return _encoder(call)

    def forms_of(self, encode: Any, indices: Any, memory: OutputMemory) -> Iterator[Form]:
        compiled = jax.jit(encode).lower(indices).compile()
        yield Form("jit", lambda: compiled(indices).block_until_ready(), memory=memory)
        if memory == "fresh":
            yield _into_donated_buffer(encode, indices)


def _into_donated_buffer(encode: Any, indices: Any) -> Form:
    """Each call gives up the last one's output, and XLA writes over it."""
    out = jnp.zeros_like(jax.eval_shape(encode, indices))
    jitted = jax.jit(lambda x, _: encode(x), donate_argnums=1, keep_unused=True)
    compiled = jitted.lower(indices, out).compile()

    def run() -> None:
        nonlocal out
        out = compiled(indices, out).block_until_ready()

    def fetch(_: None) -> Array:
        # JAX would not reuse a buffer while one of its own views of it is alive.
        return array_at(out.unsafe_buffer_pointer(), out.shape, out.dtype)

    return Form("jit, into a donated buffer", run, fetch, "reused")


class JitVmap(Jit):
    """Mapped over the first dimension of the indices."""

    forms = Target.forms

    def function(self, call: Call) -> Callable[..., Any]:
        if call.indices.ndim == 0:
            raise Unsupported("a scalar has no dimension to map over")
        if not call.has_legal_axis:
            raise Unsupported("a mapped call has other axes than the whole")
        if call.operation == "index_add":
            raise Unsupported("each mapped call would add to a table of its own")
        inner = call if call.axis == -1 else replace(call, axis=max(call.position - 1, 0))
        axes = [0 if batched else None for batched in call.batched]
        mapped: Callable[..., Any] = jax.vmap(_encoder(inner), axes, int(call.position == 0))
        return mapped
