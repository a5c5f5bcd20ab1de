"""A user's Python function as a target."""

from __future__ import annotations

import importlib
import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from onehot_targets.call import Array, Call
from onehot_targets.interface import Misuse, Settings, Target, stage
from onehot_targets.operands import OPERAND_NAMES

_KEYWORDS = ("indices", "depth", "axis", "on_value", "off_value", "dtype")
ARRAYS = {"indices", "on_value", "off_value", "operand"}
"""The arguments that a framework takes as tensors."""


class UserFunction(Target):
    """It gets NumPy's arrays. A framework's `tensors.TensorFunction` gives it that one's."""

    operations = tuple(OPERAND_NAMES)

    def __init__(self, settings: Settings, function: Callable[..., Any]) -> None:
        super().__init__(settings)
        self.function = function
        self.is_short = _is_short(_described(function))
        """It takes just the indices and the depth, under any names."""

    def one_hot(self, call: Call) -> Array:
        with self.arguments(call) as arguments, stage("run"):
            if call.operation != "one_hot":
                return self.finished(self.function(*self._in_its_order(call, arguments)))
            if self.is_short:
                return self.finished(self.function(arguments["indices"], arguments["depth"]))
            return self.finished(self.function(**arguments))

    @contextmanager
    def arguments(self, call: Call) -> Iterator[dict[str, Any]]:
        """By keyword, each in the type that the call has."""
        arguments = {name: getattr(call, name) for name in _KEYWORDS}
        if call.operation == "one_hot":
            yield arguments
        else:
            operand = call.operand
            yield arguments | {"operand": operand}
            if operand.tobytes() != call.operand.tobytes():
                raise Misuse("changed-input", f"changed its {OPERAND_NAMES[call.operation]}")

    def _in_its_order(self, call: Call, arguments: dict[str, Any]) -> list[Any]:
        """The indices come first, unless its first parameter is named for the other array."""
        name, arrays = OPERAND_NAMES[call.operation], [arguments["indices"], arguments["operand"]]
        if _parameters(_described(self.function))[:1] == [name]:
            arrays.reverse()
        return [*arrays, call.depth] if name == "updates" else arrays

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


def _is_short(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function)
    except (TypeError, ValueError):  # A compiled function has it at the top of its docstring.
        text = inspect.getdoc(function) or ""
        return bool(re.match(r"[\w.]+\(", text)) and "on_value" not in text
    return _takes(function, 0, 0) and not _takes(function, **dict.fromkeys(_KEYWORDS))


def _described(function: Callable[..., Any]) -> Callable[..., Any]:
    """A module of torch takes any arguments, and passes them on to its `forward`."""
    takes_anything = _takes(function, *range(len(_KEYWORDS) + 1))
    return getattr(function, "forward", function) if takes_anything else function


def _parameters(function: Callable[..., Any]) -> list[str]:
    try:
        return list(inspect.signature(function).parameters)
    except ValueError:
        return []


def _takes(function: Callable[..., Any], /, *arguments: object, **keywords: object) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except (TypeError, ValueError):  # The second is for a compiled function with no signature.
        return False
    return True
