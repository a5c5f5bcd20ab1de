"""The sweep: cases that are generated from a seed and a contract."""

import hashlib
import itertools
import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from onehot_suite.engine.target_run import LARGE
from onehot_suite.errors import InputError
from onehot_suite.explore.calls import Fields, as_case, call_for
from onehot_suite.explore.covering import covering_array
from onehot_suite.explore.factors import LARGE_SIZES, MIB, SIZES, Factors, Row, factors_of
from onehot_suite.explore.neighbours import changes_of, with_neighbour
from onehot_suite.spec.case import ONCE, SWEEP, Case, Labelled
from onehot_suite.spec.contract import Contract
from onehot_suite.spec.loading.selection import BY_ID, matching
from onehot_targets.call import dtype_named

STRENGTH = 3
_NEIGHBOUR_SIZES = (LARGE_SIZES[0], range(16 * MIB, 18 * MIB))
_DRAWN_CALLS, _DRAWN_NEIGHBOURS = 1000, 260
"""Beside the covering arrays, for the faults that need more conditions than their strength."""
_SHARE_REPEATED = 1 / 5
_TRIES = 20


def sweep(contract: Contract, seed: int) -> tuple[Case, ...]:
    """The large calls come last. A call's id is made of its fields."""
    return _sweep(contract.model_copy(update={"exports": {}}).model_dump_json(), seed)


@lru_cache(8)
def _sweep(written_contract: str, seed: int) -> tuple[Case, ...]:
    contract = Contract.model_validate_json(written_contract)
    rng = random.Random(seed if seed >= 0 else str(seed))  # It would drop a number's sign.
    factors = factors_of(contract)
    rows = list(rows_of(factors, rng))
    share = min(len(rows) / 1000, 1)  # A narrow contract has fewer places for a fault.
    rows += [factors.draw(rng) for _ in range(int(share * _DRAWN_CALLS))]
    calls = [(row, call_for(row, contract, rng)) for row in rows]
    calls += _neighbours(factors, contract, rng)
    cases = {}
    for row, fields in sorted(calls, key=_like_together):
        folders = [SWEEP, *(["neighbours"] if "neighbour" in fields else [])]
        name = "/".join([*folders, hashlib.sha256(repr(fields).encode()).hexdigest()[:10]])
        tags = [LARGE] if row["size"].start >= MIB else []
        tags += [] if rng.random() < _SHARE_REPEATED else [ONCE]
        cases[name] = as_case(fields, name, *tags)
    return tuple(cases.values())


def _like_together(call: tuple[Row, Fields]) -> tuple[int, ...]:
    """Calls of one width and depth then follow each other, and so meet in a kernel's caches."""
    row, fields = call
    width = dtype_named(fields.get("dtype", "float32")).itemsize
    return max(row["size"].start, MIB // 2), fields["depth"] or 0, width


def may_match(select: str) -> bool:
    """False if `-k` cannot pick any generated case, so that none need be made."""
    folders = (f"{SWEEP}/", f"{SWEEP}/neighbours/")
    if select.startswith(BY_ID):
        return select.removeprefix(BY_ID).startswith(folders)
    for word in re.findall(r"[^\s()]+", select.lower()):
        start = word.rstrip("0123456789abcdef")
        if start != word and any(folder.endswith(start) for folder in folders):
            return True  # It depends on the digits of an id.
    stand_ins = [
        Labelled(id=f"{folder}0", tags=(SWEEP, *tags))
        for folder in folders
        for tags in ((), (LARGE,), (ONCE,), (LARGE, ONCE))
    ]
    with suppress(InputError):  # It is then the id of a written case, or is refused with those.
        return bool(matching(stand_ins, select))
    return False


def rows_of(factors: Factors, rng: random.Random) -> Iterator[Row]:
    """A level that stands apart is held fixed, so the rest need only a weaker array beside it."""
    choices = [[{}, *({key: x} for x in levels)] for key, levels in factors.apart.items()]
    for parts in itertools.product(*choices):
        fixed = {key: level for part in parts for key, level in part.items()}
        rest = {key: levels for key, levels in factors.usual.items() if key not in fixed}
        yield from (row | fixed for row in covering_array(rest, STRENGTH - len(fixed), rng))


def _neighbours(
    factors: Factors, contract: Contract, rng: random.Random
) -> Iterator[tuple[Row, Fields]]:
    usual = factors.usual
    own: dict[str, Sequence[Any]] = {"change": changes_of(contract), "keep": (False, True)}
    path = {"axis": usual["axis"], "values": ("plain", *usual["values"][2:3])}
    rows = list(covering_array(own | path | {"size": usual["size"]}, STRENGTH + 1, rng))
    for size, varied in zip(_NEIGHBOUR_SIZES, (own | path, own), strict=True):
        rows += [row | {"size": size} for row in covering_array(varied, 2, rng)]
    for _ in range(_DRAWN_NEIGHBOURS):
        rows.append({key: rng.choice(its) for key, its in own.items()} | {"size": SIZES[-1]})
    for row in rows:
        for _ in range(_TRIES):
            fields = call_for(factors.draw(rng) | row, contract, rng)
            if both := with_neighbour(fields, row["change"], contract, rng, keep=row["keep"]):
                yield row, both
                break
