"""PyTorch's one-hot under `torch.compile`, `torch.vmap` and `make_fx`."""

from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch._dynamo.utils import counters
from torch.fx.experimental.proxy_tensor import make_fx

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.torch.eager import Torch
from onehot_targets.frameworks.torch.module import example, module
from onehot_targets.frameworks.torch.operations import SPELLINGS
from onehot_targets.frameworks.torch.timed_forms import compiled_forms
from onehot_targets.interface import Built, Form, Refusal, Settings, Target, Unsupported, stage


def _mapped(call: Call, function: Callable[..., torch.Tensor]) -> Callable[..., torch.Tensor]:
    if call.indices.ndim == 0:
        raise Unsupported("a scalar has no dimension to map over")
    if call.depth is None:
        raise Unsupported("each mapped call would infer a depth of its own")
    if call.operation == "index_add":
        raise Unsupported("each mapped call would add to a table of its own")
    dimensions = tuple(0 if batched else None for batched in call.batched)
    mapped: Callable[..., torch.Tensor] = torch.vmap(function, dimensions)
    return mapped


class Compiled(Torch):
    """Inductor, with `fullgraph` so that a graph break is an error and not a quiet eager run.

    An inferred depth makes the shape depend on the data, and there a break is what torch intends.
    """

    pipeline = Target.pipeline
    dynamic = False

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        # The compiler takes long to start, and one that cannot should fail here, not on every case.
        torch.compile(lambda x: x + 1, fullgraph=True)(torch.zeros(2, device=self.where))

    def one_hot(self, call: Call) -> Array:
        hot: Array = self.build(call)(call)
        return hot

    def build(self, call: Call) -> Built:
        function, whole = self.function(call), call.depth is not None
        torch.compiler.reset()  # Past its limit of recompilations, dynamo would run eagerly.
        counters.clear()
        how: dict[str, Any] = {"fullgraph": whole, "dynamic": self.dynamic}
        if self.dynamic and call.operation != "one_hot":
            # A cached kernel has threads or not by the size of some earlier call, and that shows.
            how["options"] = {"fx_graph_cache": False}
        compiled = torch.compile(lambda *x: function(*x), **how)

        def run(each: Call) -> Array:
            try:
                hot: Array = compiled(*self.arguments(each)).numpy(force=True)
            except torch._dynamo.exc.TorchDynamoException as error:
                raise Refusal("compile", error) from error
            except Exception as error:
                raise Refusal("run", error) from error
            if whole and not counters["stats"]["unique_graphs"]:
                raise RuntimeError("torch.compile built no graph: the call fell back to eager mode")
            return hot

        return run

    def forms(self, call: Call) -> Iterator[Form]:
        return compiled_forms(call, self.tensor(call.indices))


class CompiledDynamic(Compiled):
    dynamic = True
    forms = Target.forms


class CompiledVmap(Compiled):
    forms = Target.forms

    def function(self, call: Call) -> Callable[..., torch.Tensor]:
        return _mapped(call, super().function(call))


class Vmap(Torch):
    """Mapped over the first dimension of the indices."""

    pipeline = Target.pipeline
    forms = Target.forms

    def function(self, call: Call) -> Callable[..., torch.Tensor]:
        return _mapped(call, super().function(call))


class Traced(Target):
    """The graph that `make_fx` records in its default mode, on valid labels."""

    operations = tuple(SPELLINGS)

    def one_hot(self, call: Call) -> Array:
        with stage("convert"):
            graph = make_fx(module(call))(*example(call))
        with stage("run"):
            hot: Array = graph(*map(torch.from_numpy, call.inputs)).numpy(force=True)
            return hot
