"""PyTorch's one-hot under `torch.compile` and `torch.vmap`."""

from collections.abc import Callable, Iterator

import torch
from torch._dynamo.utils import counters
from torch.nn.functional import one_hot

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.torch.eager import Torch, num_classes
from onehot_targets.frameworks.torch.timed_forms import compiled_forms
from onehot_targets.interface import Built, Form, Refusal, Settings, Target, Unsupported, stage


def _encoder(call: Call) -> Callable[..., torch.Tensor]:
    """It takes the indices, and then the depth if that comes at run time."""
    depth = num_classes(call)
    return one_hot if call.depth_at == "run" else lambda x: one_hot(x, depth)


def _mapped(call: Call) -> Callable[..., torch.Tensor]:
    if call.indices.ndim == 0:
        raise Unsupported("a scalar has no dimension to map over")
    if call.depth is None:
        raise Unsupported("each mapped call would infer a depth of its own")
    mapped: Callable[..., torch.Tensor] = torch.vmap(_encoder(call), (0, None)[: len(call.inputs)])
    return mapped


def _depth_argument(call: Call) -> list[int]:
    return [num_classes(call)] if call.depth_at == "run" else []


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
        compiled = torch.compile(lambda *x: function(*x), fullgraph=whole, dynamic=self.dynamic)

        def run(each: Call) -> Array:
            try:
                hot: Array = compiled(self.place(each), *_depth_argument(each)).numpy(force=True)
            except torch._dynamo.exc.TorchDynamoException as error:
                raise Refusal("compile", error) from error
            except Exception as error:
                raise Refusal("run", error) from error
            if whole and not counters["stats"]["unique_graphs"]:
                raise RuntimeError("torch.compile built no graph: the call fell back to eager mode")
            return hot

        return run

    def function(self, call: Call) -> Callable[..., torch.Tensor]:
        return _encoder(call)

    def forms(self, call: Call) -> Iterator[Form]:
        return compiled_forms(call, self.place(call))


class CompiledDynamic(Compiled):
    dynamic = True
    forms = Target.forms


class CompiledVmap(Compiled):
    forms = Target.forms

    def function(self, call: Call) -> Callable[..., torch.Tensor]:
        return _mapped(call)


class Vmap(Torch):
    """Mapped over the first dimension of the indices."""

    pipeline = Target.pipeline
    forms = Target.forms

    def one_hot(self, call: Call) -> Array:
        with stage("run"):
            hot: Array = _mapped(call)(self.place(call), *_depth_argument(call)).numpy(force=True)
            return hot
