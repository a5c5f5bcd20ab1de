"""The errors that reach the user as one message, and the exit statuses."""

import difflib
from collections.abc import Iterable
from enum import IntEnum

_MAX_CHOICES = 50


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


def unknown(kind: str, word: object, choices: Iterable[str]) -> str:
    """A message for a name that is not among `choices`, with the nearest one."""
    names, typed = list(choices), str(word).lower()
    near = [name for name in names if name.startswith(typed)]
    near += difflib.get_close_matches(typed, names)
    listed = ", ".join(names[:_MAX_CHOICES]) + ", and more" * (len(names) > _MAX_CHOICES)
    hint = f'Did you mean "{near[0]}"?' if near else f"Choose from: {listed}."
    return f'unknown {kind} "{word}". {hint}'
