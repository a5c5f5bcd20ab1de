"""From what a caller passes to the cases and the targets that it means."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from onehot_suite.engine.callables import callable_target
from onehot_suite.engine.corpus import AnyCase, Corpus, load_cases
from onehot_suite.engine.environments.uv import Notify
from onehot_suite.engine.resolving import resolve, with_contract
from onehot_suite.engine.target_run import CORE
from onehot_suite.engine.targets import ChosenTarget, Device
from onehot_suite.errors import InputError, argument, unknown
from onehot_suite.spec.loading import selection
from onehot_suite.text import counted
from onehot_targets.interface import Arrays
from onehot_targets.loader import is_library

PathLike = str | os.PathLike[str]
Target = str | Callable[..., Any]
"""A name, as on the command line, or the caller's own function."""
Targets = Target | Sequence[Target]
Cases = PathLike | Mapping[str, Any] | Sequence[PathLike | Mapping[str, Any]]
"""Files or folders of cases, and cases as dicts."""


@dataclass(frozen=True)
class ChosenCases:
    corpus: Corpus
    cases: list[AnyCase]
    named: bool
    """The caller gave or selected them, so every target takes them all."""

    def for_targets(self, *targets: ChosenTarget, full: bool = False) -> list[AnyCase]:
        """By default, a slow target takes only the core."""
        whole = full or self.named or not any(target.entry.slow for target in targets)
        return [case for case in self.cases if whole or CORE in case.tags]


def choose_cases(cases: Cases | None, select: str | None, notify: Notify) -> ChosenCases:
    wanted = "a path or a dict of a case's fields"
    given = _listed("cases", cases, lambda x: isinstance(x, str | os.PathLike | Mapping), wanted)
    if not isinstance(select, str | None):
        raise InputError(f'{argument("select", select)}: expected text, such as "not empty"')
    paths = [Path(each) for each in given if not isinstance(each, Mapping)]
    corpus = load_cases(paths, [each for each in given if isinstance(each, Mapping)])
    if corpus.empty_files and not corpus.cases:
        raise InputError(corpus.notes[-1])
    chosen = selection.select(corpus.cases, select, corpus.files, files=paths)
    for note in corpus.notes:
        notify(note)
    if corpus.workloads:
        notify(f"Not run: {counted(len(corpus.workloads), 'workload')}, which `bench` takes.")
    return ChosenCases(corpus, chosen, named=bool(corpus.files or select))


def choose_targets(
    targets: Targets | None,
    notify: Notify,
    *,
    contract: PathLike | None = None,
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
    if contract is not None and not (isinstance(contract, str | os.PathLike) and given):
        raise InputError(
            f"{argument('contract')}: name one contract, and the targets that it judges"
        )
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
            functions[id(each)] = callable_target(each, rules, device, functions.values())
    names = [each for each in named if isinstance(each, str)]
    found = []
    if names or not given:
        found = resolve(names, device, Path(python) if python else None, notify)
    by_name = {target.name: target for target in found}
    ordered = [by_name[each] if isinstance(each, str) else functions[id(each)] for each in named]
    return _given(arrays, list(dict.fromkeys(ordered)) or found)


def check_timeout(timeout: float) -> float:
    if not (isinstance(timeout, int | float) and 0 < timeout < math.inf):
        raise InputError(f"{argument('timeout', timeout)}: expected a positive number of seconds")
    return timeout


def _listed(name: str, given: object, is_one: Callable[[object], bool], wanted: str) -> list[Any]:
    """An empty list is refused, or a filter that left nothing would run the default."""
    if given is None:
        return []
    items = list(given) if isinstance(given, Iterable) and not is_one(given) else [given]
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
