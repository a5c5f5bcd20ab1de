"""From what a caller passes to the cases and the targets that it means."""

import math
import numbers
import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from onehot_suite.engine.callables import callable_target
from onehot_suite.engine.corpus import AnyCase, Corpus, load_cases
from onehot_suite.engine.environments.uv import Notify
from onehot_suite.engine.resolving import resolve, with_contract
from onehot_suite.engine.target_run import CORE, DEFAULT_TIMEOUT
from onehot_suite.engine.targets import ChosenTarget, Device
from onehot_suite.engine.worker import CouldNotStart
from onehot_suite.errors import InputError, argument, unknown
from onehot_suite.explore.sweep import may_match, sweep
from onehot_suite.spec.case import SWEEP, Case
from onehot_suite.spec.loading import selection
from onehot_suite.text import counted
from onehot_targets.interface import Arrays
from onehot_targets.loader import is_library
from onehot_targets.operands import Operation

PathLike = str | os.PathLike[str]
Target = str | Callable[..., Any]
"""A name, as on the command line, or the caller's own function."""
Targets = Target | Sequence[Target]
Cases = PathLike | Mapping[str, Any] | Sequence[PathLike | Mapping[str, Any]]
"""Files or folders of cases, and cases as dicts."""

_EXPECTED: dict[str, tuple[Any, str]] = {
    "select": (str | None, 'text, such as "not empty"'),
    "contract": (str | os.PathLike | None, "the name of one contract, or its file"),
    "deviations": (bool, "True or False. A file of deviations goes with the cases"),
    "assume": (Iterable, 'ranges by input, such as {"labels": "0..149"}'),
    "on": (Iterable | None, "the names of runtimes"),
    "timeout": (numbers.Real, "a number of seconds"),
    "seed": (int, "an integer"),
    **dict.fromkeys(("out", "python"), (str | os.PathLike | None, "a path")),
    **dict.fromkeys(("model", "fixed"), (str | os.PathLike, "the path of a file")),
}


@dataclass(frozen=True)
class ChosenCases:
    corpus: Corpus
    cases: list[AnyCase]
    named: bool
    """The caller gave or selected them, so every target takes them all."""
    with_sweep: bool = False
    """The sweep goes with them, as they are the shipped cases of one-hot."""

    def for_targets(self, *targets: ChosenTarget, full: bool = False) -> list[AnyCase]:
        """By default, a slow target takes only the core."""
        whole = full or self.named or not any(target.entry.slow for target in targets)
        return [case for case in self.cases if whole or CORE in case.tags]

    def sweep_for(
        self, target: ChosenTarget, seed: int, select: str | None, *, full: bool = False
    ) -> Sequence[Case]:
        """The whole of it, if `select` may pick any. A framework takes it only when asked."""
        wanted = (select or "").strip()
        is_taken = self.with_sweep and (target.entry.swept or full or SWEEP in wanted.lower())
        if not is_taken or (wanted and not may_match(wanted)):
            return ()
        if target.entry.unadapted and not is_library(target.entry.adapter):
            with suppress(CouldNotStart):  # The run will say so.
                # Only its worker can tell which arguments it takes.
                target.launcher(DEFAULT_TIMEOUT, threading.Event()).start().kill()
        return sweep(target.called_by, seed)


def choose_cases(
    cases: Cases | None,
    select: str | None,
    notify: Notify,
    operation: Operation | None = None,
    *,
    with_sweep: bool = False,
) -> ChosenCases:
    wanted = "a path or a dict of a case's fields"
    given = _listed("cases", cases, lambda x: isinstance(x, str | os.PathLike | Mapping), wanted)
    paths = [Path(each) for each in given if not isinstance(each, Mapping)]
    corpus = load_cases(paths, [each for each in given if isinstance(each, Mapping)])
    if corpus.empty_files and not corpus.cases:
        raise InputError(corpus.notes[-1])
    if operation is not None:
        check_operation(operation)
        corpus.cases = [case for case in corpus.cases if case.operation == operation]
        if not corpus.cases:
            raise InputError(f"{argument('operation')}: no case has the operation {operation}")
    with_sweep = with_sweep and not corpus.files and operation in (None, "one_hot")
    expression = (select or "").strip()
    if with_sweep and expression and may_match(expression):  # It may match no written case.
        chosen = selection.matching(selection.offered(corpus.cases, expression), expression)
    else:
        chosen = selection.select(corpus.cases, select, corpus.files, files=paths)
    for note in corpus.notes:
        notify(note)
    if corpus.workloads:
        notify(f"Not run: {counted(len(corpus.workloads), 'workload')}, which `bench` takes.")
    is_few = operation not in (None, "one_hot")
    return ChosenCases(corpus, chosen, bool(corpus.files or select or is_few), with_sweep)


def check_operation(operation: Operation) -> None:
    if operation not in get_args(Operation):
        cause = unknown("operation", operation, get_args(Operation))
        raise InputError(f"{argument('operation')}: {cause}")


def choose_targets(
    targets: Targets | None,
    notify: Notify,
    *,
    contract: PathLike | None = None,
    contract_of_functions: str = "",
    arrays: Arrays = "numpy",
    device: Device = "cpu",
    python: PathLike | None = None,
) -> list[ChosenTarget]:
    """Call it once the rest of the input is checked, as an install can take minutes."""
    wanted = "a name or a function"
    given = _listed("targets", targets, lambda x: isinstance(x, str) or callable(x), wanted)
    for name, value, choices in (("arrays", arrays, Arrays), ("device", device, Device)):
        if value not in get_args(choices):
            raise InputError(f"{argument(name)}: {unknown('value', value, get_args(choices))}")
    if contract and not given:
        raise InputError(f"{argument('contract')}: name the targets that it judges")
    rules = os.fspath(contract or "")
    named = [with_contract(each, rules) if isinstance(each, str) else each for each in given]

    functions: dict[int, ChosenTarget] = {}
    for each in named:
        if callable(each) and id(each) not in functions:
            if python:
                raise InputError(
                    f"{argument('python', python)}: a callable runs only in the Python that made "
                    'it. Put it in a file, and name it as "file.py:function".'
                )
            its_rules = rules or contract_of_functions
            functions[id(each)] = callable_target(each, its_rules, device, functions.values())
    names = [each for each in named if isinstance(each, str)]
    found = []
    if names or not given:
        found = resolve(names, device, Path(python) if python else None, notify)
    by_name = {target.name: target for target in found}
    ordered = [by_name[each] if isinstance(each, str) else functions[id(each)] for each in named]
    return _given(arrays, list(dict.fromkeys(ordered)) or found)


def check_arguments(given: Mapping[str, Any]) -> None:
    """Takes all those of a public function. The cases and the targets are checked when chosen."""
    for name, (kind, wanted) in _EXPECTED.items():
        if name in given and not isinstance(given[name], kind):
            raise InputError(f"{name}: got {type(given[name]).__name__}, and expected {wanted}")
    if not 0 < (timeout := given["timeout"]) < math.inf:
        raise InputError(f"{argument('timeout', timeout)}: expected a positive number of seconds")


def _listed(name: str, given: Any, is_one: Callable[[object], bool], wanted: str) -> list[Any]:
    """An empty list is refused, or a filter that left nothing would run the default."""
    if given is None:
        return []
    # The keys of {"torch": my_function} must not be taken for the targets.
    is_list = isinstance(given, Iterable) and not (is_one(given) or isinstance(given, Mapping))
    items = list(given) if is_list else [given]
    if not items:
        raise InputError(f"{name}: the list is empty. Leave it out to get the default.")
    for item in items:
        if not is_one(item):
            raise InputError(f"{name}: expected {wanted}, got {type(item).__name__}")
    return items


def _given(arrays: Arrays, targets: list[ChosenTarget]) -> list[ChosenTarget]:
    if arrays == "numpy":
        return targets
    functions = [t for t in targets if t.entry.unadapted and not is_library(t.entry.adapter)]
    if not functions:
        raise InputError(f"{argument('arrays', arrays)}: no target is a Python function of yours")
    if arrays not in functions[0].environment.versions([arrays]):
        raise InputError(f"{argument('arrays', arrays)}: {arrays} is not installed")
    return [replace(t, arrays=arrays) if t in functions else t for t in targets]
