"""`-k`: picks cases by expressions like pytest's, over ids and tags."""

import ast
import re
from collections.abc import Container, Sequence
from pathlib import Path
from typing import TypeVar

from onehot_suite.errors import InputError, argument
from onehot_suite.spec.case import Labelled
from onehot_suite.text import in_words

T = TypeVar("T", bound=Labelled)

HUGE = "huge"
"""The tag of cases that take gigabytes. Shipped ones run only if `-k` has it or their id."""
BY_ID = "id="
"""Before a whole id, it picks that case alone. As a word, an id matches all that hold it."""

_WORD = re.compile(r"[\w:+.\[\]\\/-]+")
_OPERATORS = ("and", "or", "not")


def offered(cases: Sequence[T], wanted: str, own: Container[str] = ()) -> list[T]:
    """`own` has the ids of the user's cases, which run whatever their tags."""
    asked = HUGE in wanted or wanted.startswith(BY_ID)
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
    if chosen := matching(chosen, wanted) if wanted else chosen:
        return chosen
    raise no_match(wanted, noun) if wanted else InputError(f"the files hold no {noun} to run")


def no_match(wanted: str, noun: str = "case") -> InputError:
    asked = argument("select", wanted)
    how = "whole ids" if wanted.startswith(BY_ID) else "ids and tags"
    return InputError(f"no {noun} matches {asked}. It is matched against {how}.")


def matching(cases: Sequence[T], wanted: str) -> list[T]:
    if wanted.startswith(BY_ID):
        named = [case for case in cases if (BY_ID + case.id).strip() == wanted]
        return named or [case for case in cases if case.id == wanted]
    try:
        expression = _parse(wanted)
    except InputError:
        # An id may hold characters that an expression cannot.
        if named := [case for case in cases if case.id == wanted]:
            return named
        raise

    def holds(node: ast.expr, case: T) -> bool:
        if isinstance(node, ast.BoolOp):
            join = all if isinstance(node.op, ast.And) else any
            return join(holds(value, case) for value in node.values)
        if isinstance(node, ast.UnaryOp):
            return not holds(node.operand, case)
        word = wanted[node.col_offset : node.end_col_offset].lower()
        return any(word in name.lower() for name in (case.id, *case.tags))

    return [case for case in cases if case.id == wanted or holds(expression, case)]


def _parse(wanted: str) -> ast.expr:
    """With each word blanked out to a name of its length, the expression is one of Python's."""
    blanked = _WORD.sub(lambda w: w[0] if w[0] in _OPERATORS else "x" * len(w[0]), wanted)
    # Python would take more: its other operators, a call and an empty tuple.
    if stray := re.search(r"[^a-z \t()]|(?<=[x)])\s*\(|\(\s*\)", blanked):
        column = stray.end()
    else:
        try:
            return ast.parse(blanked, mode="eval").body
        except SyntaxError as error:
            column = error.offset or len(wanted) + 1
    raise InputError(
        f"{argument('select', wanted)}: at column {column}: "
        'expected words joined by "and", "or" and "not", with any parentheses in pairs'
    )
