"""Turns the location of an adapter, a function or a C symbol into a running target."""

from __future__ import annotations

import importlib
import importlib.util
import pickle
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from onehot_targets.call import Array
from onehot_targets.interface import Route, Settings, Target
from onehot_targets.user.function import as_target
from onehot_targets.user.library import UserLibrary


def is_library(location: str) -> bool:
    return re.search(r"\.(so(\.\d+)*|dylib)$", location.rpartition(":")[0]) is not None


def load(
    location: str, settings: Settings, runtime: str | None = None, pickled: Array | None = None
) -> Target:
    """`runtime` is the location of the adapter that runs an exporter's models.

    `pickled` has the bytes of a caller's own function, whose location is then just a name.
    """
    if is_library(location):
        place, _, symbol = location.rpartition(":")
        return UserLibrary(settings, str(Path(place).resolve()), symbol)
    sys.path.append(str(Path.cwd()))  # Last, so that no file there shadows a framework.
    found = find(location) if pickled is None else _unpickle(pickled)
    if runtime:
        return Route(found(), find(runtime)(settings))
    if isinstance(found, type) and issubclass(found, Target):
        return found(settings)
    if not callable(found):
        raise TypeError(f"{location} is neither a function nor a Target class")
    return as_target(found, settings)


def _unpickle(pickled: Array) -> Any:
    sys.path[:], function = pickle.loads(pickled.tobytes())  # It imports as its caller does.
    return pickle.loads(function)


def find(location: str) -> Any:
    place, _, name = location.rpartition(":")
    module = _import_file(Path(place)) if place.endswith(".py") else importlib.import_module(place)
    return getattr(module, name)


def _import_file(path: Path) -> ModuleType:
    sys.path.append(str(path.resolve().parent))
    spec = importlib.util.spec_from_file_location("onehot_user_kernel", path)
    assert spec is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # Cached bytecode would hide an edit that kept the file's size and its second.
    exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))
    return module
