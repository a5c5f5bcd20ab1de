"""The model as it was written, which the user gives as a function. It runs in a worker."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from onehot_suite.engine.callables import callable_target
from onehot_suite.engine.environments.interpreter import environment_of
from onehot_suite.engine.model_runs import ModelRunner
from onehot_suite.engine.resolving import parse_target
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.engine.worker import CouldNotStart
from onehot_suite.errors import InputError, argument
from onehot_suite.models.evidence.answers import Asker
from onehot_suite.models.evidence.probing import Prober
from onehot_suite.models.graph import Model
from onehot_suite.models.made_up import CannotMakeUp
from onehot_suite.text import counted, in_words, one_line
from onehot_targets.loader import is_library


def source_function(given: object, python: Path | None) -> ChosenTarget:
    """From a callable, or from its location, which `python` then runs."""
    if callable(given):
        try:
            return callable_target(given, "", "cpu", ())
        except InputError as error:
            raise InputError(
                f"{argument('against')}: {str(error).removeprefix('target ')}"
            ) from None
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{argument('against')}: expected a function, got {type(given).__name__}")
    location = os.fspath(given)
    place, (file, _, function) = argument("against", location), location.rpartition(":")
    if not (file and function.isidentifier()) or is_library(location):
        raise InputError(f"{place}: name a Python function, as in path/to/file.py:function")
    if file.endswith(".py") and not Path(file).is_file():
        raise InputError(f"{place}: there is no file {file}")
    return replace(parse_target(location)[0], environment=environment_of(python))


def asking(
    runner: ModelRunner, model: Model, probers: Iterable[Prober], *, is_given: bool
) -> Asker:
    """With the first valid inputs that the function takes. `is_given` if they are the user's."""
    place, size, failures = f"{argument('against')}: {one_line(runner.name)}", model.size, []
    give_one = f"Give valid inputs with {argument('example')}."
    try:
        for prober in probers:
            source = Asker(lambda inputs: runner.call(inputs, size), prober)
            if (answer := source(None)).is_result:
                given, wanted = len(answer.outputs), len(model.graphs[0].outputs)
                if 0 < given <= wanted:
                    return source
                cause = f"returns {counted(given, 'array')}, and the model has"
                raise InputError(f"{place} {cause} {counted(wanted, 'output')}")
            failures.append(one_line(answer.message))
            if answer.kind != "an error":
                break
    except CouldNotStart as error:
        function = runner.name.rpartition(":")[2]
        is_missing = str(error).rstrip().endswith(f"has no attribute '{function}'")
        cause = f"there is no function {function}" if is_missing else str(error)
        raise InputError(f"{place} could not be loaded: {cause}") from None
    except CannotMakeUp as reason:
        raise InputError(f"{place} cannot be called, as {reason}. {give_one}") from None
    names = in_words(one_line(tensor.name) for tensor in model.graphs[0].inputs)
    raise InputError(
        f"{place} fails on {'the example' if is_given else 'made-up inputs'}: {failures[0]}\n"
        f"It is called with NumPy arrays for {names}, in that order, and must return an array or "
        f"a sequence of them.{'' if is_given else f' {give_one}'}"
    )
