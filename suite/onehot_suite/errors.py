"""The errors that reach the user as one message, and the exit statuses."""

import difflib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum

_MAX_CHOICES = 50
_FLAGS = {"select": "-k", "source": "--from"}
_FLAG_PREFIX = ContextVar("flag_prefix", default="")


class Status(IntEnum):
    OK = 0
    UNEXPECTED = 1
    BAD_INPUT = 2
    COULD_NOT_START = 3
    SUITE_FAULT = 4
    INTERRUPTED = 130
    BROKEN_PIPE = 141


class InputError(Exception):
    """Bad usage or a bad file. The message names the place, the cause and the way out."""


def argument(name: str, value: object = None) -> str:
    """As the caller writes it: `on_value=3` in Python, and `--on-value 3` in a command."""
    value = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not (prefix := _FLAG_PREFIX.get()):
        return name if value is None else f"{name}={value!r}"
    flag = _FLAGS.get(name, prefix + name.replace("_", "-"))
    if value is None:
        return flag
    return f'{flag} "{value}"' if name == "select" else f"{flag} {value}"


@contextmanager
def in_flags(prefix: str = "--") -> Iterator[None]:
    """The caller is a command line, so messages name its flags."""
    earlier = _FLAG_PREFIX.set(prefix)
    try:
        yield
    finally:
        _FLAG_PREFIX.reset(earlier)


def unknown(kind: str, word: object, choices: Iterable[str]) -> str:
    """A message for a name that is not among `choices`, with the nearest one."""
    names, typed = list(choices), str(word).lower()
    near = [name for name in names if name.startswith(typed)]
    near += difflib.get_close_matches(typed, names)
    listed = ", ".join(names[:_MAX_CHOICES]) + (", and more" if len(names) > _MAX_CHOICES else "")
    hint = f'Did you mean "{near[0]}"?' if near else f"Choose from: {listed}."
    return f'unknown {kind} "{word}". {hint}'
