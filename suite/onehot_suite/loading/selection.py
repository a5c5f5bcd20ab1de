"""`-k`: picks cases by pytest's own expressions, over ids and tags."""

from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any, TypeVar

from onehot_suite.errors import InputError, argument
from onehot_suite.schema.case import Labelled
from onehot_suite.text import in_words

T = TypeVar("T", bound=Labelled)

HUGE = "huge"
"""The tag of cases that take gigabytes. Shipped ones run only if `-k` has it or their id."""


def offered(cases: Sequence[T], wanted: str, own: Container[str] = ()) -> list[T]:
    """`own` has the ids of the user's cases, which run whatever their tags."""
    asked = HUGE in wanted
    return [c for c in cases if HUGE not in c.tags or asked or c.id == wanted or c.id in own]


def select(
    cases: Sequence[T],
    expression: str | None,
    own: Container[str] = (),
    noun: str = "case",
    files: Sequence[Path] = (),
) -> list[T]:
    if not cases:
        named = in_words(map(str, files)) or "the files"
        raise InputError(f'{named}: there is no {noun} here. List each under "{noun}s:".')
    wanted = (expression or "").strip()
    chosen = offered(cases, wanted, own)
    if chosen := _matching(chosen, wanted) if wanted else chosen:
        return chosen
    if wanted:
        asked = argument("select", wanted)
        raise InputError(f"no {noun} matches {asked}. It is matched against ids and tags.")
    raise InputError(f"the files hold no {noun} to run")


def _matching(cases: list[T], wanted: str) -> list[T]:
    from _pytest.mark.expression import Expression  # A fifth of a second, so only when needed.

    try:
        expression = Expression.compile(wanted)
    except SyntaxError as error:
        # An id may hold characters that an expression cannot, and `rerun:` must still work.
        if named := [case for case in cases if case.id == wanted]:
            return named
        raise InputError(
            f"{argument('select', wanted)}: at column {error.offset}: {error.msg}"
        ) from None

    def matches(case: T) -> bool:
        def has(word: str, /, **_: Any) -> bool:
            return any(word.lower() in name.lower() for name in (case.id, *case.tags))

        return expression.evaluate(has)

    return [case for case in cases if case.id == wanted or matches(case)]
