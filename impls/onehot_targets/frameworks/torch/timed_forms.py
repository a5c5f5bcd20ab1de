"""The ways in which people get a one-hot from PyTorch, for the benchmark to pick the fastest."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn.functional import one_hot

from onehot_targets.call import Call
from onehot_targets.interface import Form, OutputMemory

Encode = Callable[[torch.Tensor], torch.Tensor]


@dataclass(frozen=True)
class _Recipes:
    call: Call
    indices: torch.Tensor

    @property
    def dtype(self) -> torch.dtype:
        return getattr(torch, self.call.dtype.name)

    @property
    def depth(self) -> int:
        return self.call.shape[self.call.position]

    @property
    def has_ignored(self) -> bool:
        return bool(self.call.indices.min() < 0 or self.call.indices.max() >= self.depth)

    @property
    def values(self) -> torch.Tensor:
        pair = [self.call.on_value.item(), self.call.off_value.item()]
        return torch.tensor(pair, dtype=self.dtype, device=self.indices.device)

    def form(
        self, name: str, encode: Encode, steps: list[str], memory: OutputMemory = "fresh"
    ) -> Form:
        indices = self.indices

        def on_gpu() -> torch.Tensor:
            hot = encode(indices)
            torch.cuda.synchronize()
            return hot

        run = on_gpu if indices.is_cuda else lambda: encode(indices)
        memory = "device" if indices.is_cuda else memory
        return Form(name, run, lambda hot: hot.numpy(force=True), memory, extra_steps=tuple(steps))

    def functional(self) -> tuple[Encode, list[str]]:
        depth, position, dtype, (on, off) = self.depth, self.call.position, self.dtype, self.values
        plain, dense = self.call.has_plain_values, torch.contiguous_format
        needed = {
            "widen indices": self.indices.dtype != torch.int64,
            "move axis": position != self.indices.ndim,
            "cast" if plain else "select values": dtype != torch.int64 or not plain,
        }
        steps = [step for step, is_needed in needed.items() if is_needed]
        if not steps:
            return lambda x: one_hot(x, depth), steps

        def encode(x: torch.Tensor) -> torch.Tensor:
            hot = one_hot(x.long(), depth).movedim(-1, position)
            hot = hot.to(dtype, memory_format=dense) if plain else torch.where(hot == 1, on, off)
            return hot.contiguous()

        return encode, steps

    def scatter(self, out: torch.Tensor | None) -> tuple[Encode, list[str]]:
        shape, position, depth, (on, off) = (
            self.call.shape,
            self.call.position,
            self.depth,
            self.values,
        )
        on_value, off_value, ignored = on.item(), off.item(), self.has_ignored
        plain, where = self.call.has_plain_values, {"dtype": self.dtype, "device": on.device}

        def encode(x: torch.Tensor) -> torch.Tensor:
            if out is None:
                hot = (
                    torch.zeros(shape, **where) if plain else torch.full(shape, off_value, **where)
                )
            else:
                hot = out.zero_() if plain else out.fill_(off_value)
            places = x.long().unsqueeze(position)
            if not ignored:
                return hot.scatter_(position, places, on_value)
            inside = places.clamp(0, depth - 1)
            return hot.scatter_(position, inside, torch.where(inside == places, on, off))

        steps = ["widen indices"] if self.indices.dtype != torch.int64 else []
        return encode, [*steps, "mask"] if ignored else steps

    def compare(self, out: torch.Tensor | None) -> tuple[Encode, list[str]]:
        shape, position, dtype, (on, off) = (
            self.call.shape,
            self.call.position,
            self.dtype,
            self.values,
        )
        counts = self.depth - 1 <= torch.iinfo(self.indices.dtype).max
        classes = torch.arange(self.depth, device=on.device).to(
            self.indices.dtype if counts else torch.int64
        )
        classes = classes.view(-1, *[1] * (self.indices.ndim - position))
        plain = self.call.has_plain_values

        def encode(x: torch.Tensor) -> torch.Tensor:
            x = x.unsqueeze(position)
            if not plain:
                return torch.where(x == classes, on, off, out=out)
            if torch.compiler.is_compiling():
                return (x == classes).to(dtype)
            return torch.eq(x, classes, out=on.new_empty(shape) if out is None else out)

        return encode, []


def eager_forms(call: Call, indices: torch.Tensor) -> Iterator[Form]:
    recipes = _Recipes(call, indices)
    if not recipes.has_ignored:
        yield recipes.form("F.one_hot", *recipes.functional())
    idioms: dict[str, Any] = {"zeros and scatter": recipes.scatter}
    if indices.is_cuda or recipes.depth <= 64:  # Past that, a CPU's scatter is always far ahead.
        idioms["compare with arange"] = recipes.compare
    for name, idiom in idioms.items():
        yield recipes.form(name, *idiom(None))
        out = recipes.values.new_empty(call.shape)
        encode, steps = idiom(out)
        yield recipes.form(f"{name}, in place", encode, steps, "reused")


def compiled_forms(call: Call, indices: torch.Tensor) -> Iterator[Form]:
    torch.compiler.reset()  # Past its limit of recompilations, dynamo would run eagerly.
    recipes = _Recipes(call, indices)
    idioms = {"zeros and scatter": recipes.scatter(None)}
    if not recipes.has_ignored:
        idioms["F.one_hot"] = recipes.functional()
    if indices.is_cuda:  # On a CPU, one of the others is always ahead.
        idioms["compare with arange"] = recipes.compare(None)
    for name, (encode, steps) in idioms.items():
        yield recipes.form(name, torch.compile(encode, fullgraph=True, dynamic=False), steps)


def converted_scatter(
    call: Call, indices: torch.Tensor, convert: Callable[[Encode], Encode]
) -> Form:
    recipes = _Recipes(call, indices)
    encode, steps = recipes.scatter(None)
    return recipes.form("zeros and scatter", convert(encode), steps)
