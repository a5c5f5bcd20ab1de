"""Keeps a case's indices, so that they are built once and not once for each target."""

import threading
import weakref
from collections.abc import Callable

from onehot_targets.call import Array


class KeptArrays:
    """Each lives as long as its owner. Cases are taken in turn, so none is dropped for another."""

    def __init__(self, most_bytes: int) -> None:
        self._room = most_bytes
        self._arrays: dict[int, Array] = {}
        self._lock = threading.RLock()  # A collection may call `_drop` at any moment.

    def get(self, owner: object, build: Callable[[], Array]) -> Array:
        """The result is the caller's to change."""
        if (kept := self._arrays.get(id(owner))) is not None:
            return kept.copy()
        built = build()
        with self._lock:
            if built.nbytes <= self._room and id(owner) not in self._arrays:
                self._room -= built.nbytes
                self._arrays[id(owner)] = built.copy()
                weakref.finalize(owner, self._drop, id(owner))
        return built

    def _drop(self, key: int) -> None:
        with self._lock:
            freed = self._arrays.pop(key).nbytes
            self._room += freed
