"""A caller's own function as a target. It is pickled here, and runs in a worker like any other."""

import functools
import inspect
import itertools
import pickle
import site
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterable, Sequence
from types import ModuleType
from typing import Any

import cloudpickle

from onehot_suite.engine.registry import known_entries, user_entry
from onehot_suite.engine.resolving import contract_for, with_contract
from onehot_suite.engine.targets import ChosenTarget, Device
from onehot_suite.errors import InputError
from onehot_suite.text import numbered, one_line

_INSTALLED = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
_REGISTERING = threading.Lock()
"""cloudpickle has one list, for all threads, of the modules that it sends by value."""


def callable_target(
    function: Callable[..., Any], contract: str, device: Device, others: Iterable[ChosenTarget]
) -> ChosenTarget:
    inner: Any = function
    while isinstance(inner, functools.partial):
        inner = inner.func
    stem = one_line(str(getattr(inner, "__name__", type(inner).__name__)))
    # Under a framework's name, it would be excused by that framework's deviations.
    taken = {*known_entries(), *(other.entry.name for other in others)}
    name = next(each for each in numbered(stem, "#") if each not in taken)
    try:
        pickled = _pickled(function, getattr(inner, "__module__", ""))
    except Exception as error:
        raise cannot_send(name, f"{type(error).__name__}: {error}") from None
    entry = user_entry(name, name, pickled=pickle.dumps((sys.path, pickled)))
    rules = contract_for(entry, contract)
    return ChosenTarget(
        with_contract(name, contract), entry, rules, device, named_contract=contract
    )


def cannot_send(name: str, cause: str) -> InputError:
    return InputError(
        f'target "{name}" cannot be sent to the process that runs it: {cause}\n'
        "Make what cannot be pickled inside the function, or put the function in a file and name "
        'it as "file.py:function".'
    )


def _pickled(function: object, home: str) -> bytes:
    """The worker imports what it can. The function's own module goes as it now is in memory."""
    files = {name: _file_of(module) for name, module in sys.modules.copy().items()}
    local = {name: file for name, file in files.items() if file and not file.startswith(_INSTALLED)}
    local.pop("__main__", None)  # It always goes by value.
    hidden = [name for name, file in local.items() if _found_at(name) != file]
    if home not in local or home in hidden:
        return _dumps(function, hidden)
    try:
        return _dumps(function, [home, *hidden])
    except Exception:  # It holds a lock or a C library, say, which an import makes anew.
        return _dumps(function, hidden)


def _dumps(function: object, by_value: Sequence[str]) -> bytes:
    with _REGISTERING:
        registered = cloudpickle.list_registry_pickle_by_value()
        modules = [sys.modules[name] for name in by_value if name not in registered]
        try:
            for module in modules:
                cloudpickle.register_pickle_by_value(module)
            return bytes(cloudpickle.dumps(function))
        finally:
            for name in cloudpickle.list_registry_pickle_by_value() - registered:
                cloudpickle.unregister_pickle_by_value(sys.modules[name])


def _file_of(module: object) -> str:
    """Empty for an alias. It wakes no lazy module."""
    name, file = (inspect.getattr_static(module, key, "") for key in ("__name__", "__file__"))
    is_itself = issubclass(type(module), ModuleType) and sys.modules.get(str(name)) is module
    return file if is_itself and isinstance(file, str) else ""


def _found_at(name: str) -> str | None:
    """The file that a new process with this one's `sys.path` would import."""
    spec, folders = None, None
    for prefix in itertools.accumulate(name.split("."), "{}.{}".format):
        try:
            specs = (finder.find_spec(prefix, folders) for finder in sys.meta_path)
            spec = next(filter(None, specs))
        except (StopIteration, ImportError, AttributeError, KeyError):
            return None
        folders = list(spec.submodule_search_locations or ())
    return spec.origin if spec else None
