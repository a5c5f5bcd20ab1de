"""The calls of a search: the sweep's at random, and the invalid and unusual ones that it lacks."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress

from pydantic import ValidationError

from onehot_suite.explore.calls import Fields, as_case, call_for
from onehot_suite.explore.factors import factors_of
from onehot_suite.explore.neighbours import changes_of, with_neighbour
from onehot_suite.spec.contract import Contract
from onehot_suite.spec.loading.contracts import find_contract
from onehot_targets.operands import Operation

_BAD_DEPTHS = (0, 0, -1, -3, -(2**32) + 3, 2**48 + 3, 2**62, 2**63 - 1)
_SHARE_APART = {"size": 1 / 24, "bad_labels": 1 / 2}


def stream(seed: int, contract: Contract, operations: Sequence[Operation]) -> Iterator[Fields]:
    """An endless series that depends on nothing but the arguments. Half has the first operation."""
    rng, widest = random.Random(seed), find_contract("onehot")
    first, *others = operations
    while True:
        operation = rng.choice(others) if others and rng.random() < 1 / 2 else first
        # No call may crash, even one that the target's own contract leaves out.
        rules = (widest if rng.random() < 1 / 4 else contract).for_operation(operation)
        fields = _draw(rules, operation, rng)
        with suppress(ValidationError):  # Each operation has limits of its own.
            as_case(fields)
            yield fields


def _draw(contract: Contract, operation: Operation, rng: random.Random) -> Fields:
    factors = factors_of(contract)
    row = factors.draw(rng)
    for key, levels in factors.apart.items():
        if levels and rng.random() < _SHARE_APART[key]:
            row[key] = rng.choice(levels)
    fields = call_for(row, contract, rng)
    if operation != "one_hot":
        fields = {"operation": operation, **fields}
    elif rng.random() < 1 / 8:
        change, keep = rng.choice(changes_of(contract)), rng.random() < 1 / 2
        return with_neighbour(fields, change, contract, rng, keep=keep) or fields
    for share, forms in ((1 / 4, _edge_forms), (1 / 4, _open_forms)):
        if rng.random() < share:
            fields |= rng.choice(forms(fields, rng))
    return fields | ({"native": True} if rng.random() < 1 / 6 else {})


def _edge_forms(fields: Fields, rng: random.Random) -> list[Fields]:
    shape, rank = fields["shape"], len(fields["shape"])
    plain = {
        "indices": {"cycle": fields["indices"]["cycle"]},
        "layout": "dense",
        "memory_order": (),
    }
    empty = rng.sample([0, *shape[1:]], max(rank, 1))
    forms: list[Fields] = [plain | {"shape": empty}, plain | {"shape": []}]
    if "operation" not in fields:
        forms += [{"depth": rng.choice(_BAD_DEPTHS)} for _ in range(2)]
        forms.append({"axis": rng.choice([rank + 1, -rank - 2, 256, 2**32])})
    return forms


def _open_forms(fields: Fields, rng: random.Random) -> list[Fields]:
    """The ways to leave a part of this call open until it runs, or to the framework."""
    forms: list[Fields] = [{"dynamic_axes": [axis]} for axis in range(len(fields["shape"]))]
    if "operation" in fields:
        return [*forms, {"table_at": "run"}]
    forms += [{"depth_at": "run"}, {"depth_at": "run", "depth_shape": [1]}]
    return [*forms, {"defaults": True}]
