"""A user's Python function as a target."""

from __future__ import annotations

import importlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from onehot_targets.call import Array, Call
from onehot_targets.interface import Settings, Target, stage

_KEYWORDS = ("indices", "depth", "axis", "on_value", "off_value", "dtype")


class UserFunction(Target):
    """It gets NumPy's arrays. A framework's `tensors.TensorFunction` gives it that one's."""

    def __init__(self, settings: Settings, function: Callable[..., Any]) -> None:
        super().__init__(settings)
        self.function = function
        described = _described(function)
        self.is_short = not _takes(described, **dict.fromkeys(_KEYWORDS)) and _takes(
            described, 0, 0
        )
        """It takes just the indices and the depth, under any names."""

    def one_hot(self, call: Call) -> Array:
        with self.arguments(call) as arguments, stage("run"):
            if self.is_short:
                return self.finished(self.function(arguments["indices"], arguments["depth"]))
            return self.finished(self.function(**arguments))

    @contextmanager
    def arguments(self, call: Call) -> Iterator[dict[str, Any]]:
        """By keyword, each in the type that the call has."""
        yield {name: getattr(call, name) for name in _KEYWORDS}

    def finished(self, result: Any) -> Array:
        """The result, once it is computed and NumPy can read it."""
        output: Array = result
        return output


def as_target(function: Callable[..., Any], settings: Settings) -> UserFunction:
    if settings.arrays == "numpy":
        return UserFunction(settings, function)
    tensors = importlib.import_module(f"onehot_targets.frameworks.{settings.arrays}.tensors")
    target: UserFunction = tensors.TensorFunction(settings, function)
    return target


def natively_ordered(indices: Array) -> Array:
    """No framework's tensor has the other byte order."""
    return indices.astype(indices.dtype.newbyteorder("="), copy=False)


def _described(function: Callable[..., Any]) -> Callable[..., Any]:
    """A module of torch takes any arguments, and passes them on to its `forward`."""
    takes_anything = _takes(function, *range(len(_KEYWORDS) + 1))
    return getattr(function, "forward", function) if takes_anything else function


def _takes(function: Callable[..., Any], /, *arguments: object, **keywords: object) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except (TypeError, ValueError):  # The second is for a compiled function with no signature.
        return False
    return True
