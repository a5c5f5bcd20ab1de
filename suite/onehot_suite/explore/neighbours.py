"""Changes one argument of a call, so that a cache or a pool which is keyed on too little shows."""

import math
import random
from collections.abc import Iterator
from typing import Any

import numpy as np
from pydantic import ValidationError

from onehot_suite.explore.calls import Fields, as_case
from onehot_suite.spec import numbers
from onehot_suite.spec.contract import Contract
from onehot_targets.call import dtype_named


def changes_of(contract: Contract) -> list[str]:
    """What a caller can change from one call to the next."""
    signature = contract.signature
    can_change = {
        **dict.fromkeys(("indices", "one-index", "shape", "count", "depth"), True),
        "index_dtype": len(signature.index_dtypes) > 1,
        "axis": "axis" in signature.arguments,
        "dtype": len(signature.dtypes) > 1,
        **dict.fromkeys(("on_value", "off_value"), "values" in signature.arguments),
    }
    return [change for change, can in can_change.items() if can]


def with_neighbour(
    fields: Fields, change: str, contract: Contract, rng: random.Random, *, keep: bool
) -> Fields | None:
    """None if this call cannot change in that way."""
    for changed in _candidates(fields, change, contract, rng):
        if repr(fields | changed) == repr(fields):
            continue
        try:
            as_case(both := fields | {"neighbour": changed | {"keep_results": keep}})
        except ValidationError:  # Another type may not hold the values.
            continue
        return both
    return None


def _candidates(
    fields: Fields, change: str, contract: Contract, rng: random.Random
) -> Iterator[Fields]:
    """Those that a key is most likely to miss come first."""
    signature, shape, indices = contract.signature, fields["shape"], fields["indices"]
    cycle, rank = indices["cycle"], len(shape)
    if change == "indices":
        yield {"indices": indices | {"cycle": [*cycle[1:], cycle[0]]}}
    elif change == "one-index":
        place = math.prod(shape) * 2 // 5
        there = cycle[place // indices.get("repeat", 1) % len(cycle)]
        puts = (indices.get("put", {}) | {place: label} for label in cycle if label != there)
        yield from ({"indices": indices | {"put": put}} for put in puts)
    elif change == "shape":
        yield from ({"shape": rng.sample(shape, rank)} for _ in range(4))
        yield {"shape": [*shape, 1]}
    elif change == "count" and shape:
        axis = rng.randrange(rank)
        sizes = rng.sample([shape[axis] + 1, max(shape[axis] * 3 // 4, 1)], 2)
        yield from ({"shape": [*shape[:axis], size, *shape[axis + 1 :]]} for size in sizes)
    elif change == "depth" and (depth := fields["depth"]):
        fewer = [depth - 1] if depth > 1 and contract.out_of_range.rule != "undefined" else []
        yield {"depth": rng.choice([depth + 1, *fewer])}
    elif change == "axis":
        position = fields.get("axis", -1) % (rank + 1)
        yield from ({"axis": x} for x in rng.sample(range(rank + 1), rank + 1) if x != position)
    elif change in ("index_dtype", "dtype"):
        names = signature.index_dtypes if change == "index_dtype" else signature.dtypes
        others = [name for name in rng.sample(names, len(names)) if name != "string"]
        if rng.random() < 2 / 3:  # The bytes are then as many as before.
            width = dtype_named(fields[change]).itemsize
            twin = fields[change].removeprefix("u") if rng.random() < 1 / 2 else ""
            others.sort(
                key=lambda x: (x.removeprefix("u") != twin, dtype_named(x).itemsize != width)
            )
        yield from ({change: name} for name in others)
    elif change in ("on_value", "off_value"):
        value = fields.get(change, int(change == "on_value"))
        if fields.get("dtype") != "string" and rng.random() < 3 / 4:
            yield {change: _barely_changed(value, dtype_named(fields.get("dtype", "float32")), rng)}
        values = ("other",) if fields.get("dtype") == "string" else (3, 0, 1)
        yield from ({change: other} for other in values if other != value)


def _barely_changed(value: Any, dtype: np.dtype[Any], rng: random.Random) -> Any:
    """In one bit: the lowest, or a sign. So 0.0 becomes -0.0, which is the same as a key."""
    data = numbers.array([value], dtype, "value").view(np.uint8)
    part = dtype.itemsize // 2 if dtype.kind == "c" else dtype.itemsize
    start = rng.randrange(0, dtype.itemsize, part)
    is_sign = dtype.kind != "b" and rng.random() < 2 / 3
    data[start + (part - 1 if is_sign else 0)] ^= 0x80 if is_sign else 1
    with np.errstate(invalid="ignore"):  # An infinity becomes a signalling NaN.
        return numbers.to_json(data.view(dtype)[0])
