"""The indices of a generated call: a cycle of prime length, dense in edge and bad values."""

import math
import random
from functools import cache
from typing import Any

import ml_dtypes
import numpy as np

from onehot_suite.explore.factors import Row
from onehot_suite.judge.oracle import REFUSED, UNDEFINED, hot_class
from onehot_suite.spec import numbers
from onehot_suite.spec.contract import Contract
from onehot_targets.call import dtype_named

_CYCLES = (13, 17, 19, 23, 29, 37, 43, 53, 61)
_LONGEST_ASCENT = 300
_RUNS = (2, 8, 37, 64, 1000)


def labels_for(
    row: Row, count: int, depth: int, contract: Contract, rng: random.Random
) -> dict[str, Any]:
    """The fields of a generator."""
    dtype, kind = dtype_named(row["index_dtype"]), row["bad_labels"]
    last = min(depth - 1, _ends(dtype)[1])
    power = 2 ** max(int(last).bit_length() - 1, 0)
    edges = [last, last - 1, last * (1 - 2**-7), 0, 1, power, power - 1]
    drawn = [rng.randint(0, int(last)) for _ in range(12)]
    classes = [i for i in _held([*map(int, edges), *drawn], dtype) if 0 <= i < depth]

    pools = _bad_labels(classes, depth, dtype)
    if kind != "none" and not _held(pools.get(kind, []), dtype):  # Its type has none of that kind.
        kind = "mixed"
    kinds = [each for each in pools if rng.random() < 3 / 4] if kind == "mixed" else [kind]
    pool = _held([label for each in kinds for label in pools.get(each, ())], dtype)
    fates = [(label, hot_class(label, depth, contract)) for label in pool]
    # One that is refused would hide what becomes of the others.
    is_refused = kind != "mixed" and fates and fates[0][1] == REFUSED
    barred = (UNDEFINED,) if is_refused else (UNDEFINED, REFUSED)
    pool = [label for label, fate in fates if fate not in barred]
    if row["inferred"]:
        pool = [label for label in pool if -math.inf < label < depth]
    bad = rng.sample(pool, min(len(pool), 45 if kind == "mixed" else rng.choice((1, 3, 16))))

    scattered = [] if row["label_order"] == "one-bad" else (bad * 3)[: max(len(bad), 3)]
    length = rng.choice([n for n in _CYCLES if n >= len(scattered) + 10][:3])
    if row["label_order"] == "mostly-bad" and bad:  # As a batch that is mostly padding.
        length, padding = _CYCLES[-1], rng.choice([bad, bad[:1]])
        scattered = [*dict.fromkeys([*_held([0], dtype), classes[0]]), *padding * length]
    cycle = rng.sample([*scattered, *classes * length][:length], length)
    if count < length:  # The last class and a bad label must not fall off the end.
        cycle = rng.sample([*scattered[:1], classes[0], *cycle][:count], count)
    if row["label_order"] == "ascending" and not row["inferred"]:
        return _ascending(
            count, _held([*range(min(int(last) + 1, _LONGEST_ASCENT))], dtype), bad, rng
        )
    generator: dict[str, Any] = {"cycle": cycle}
    if row["label_order"] == "runs" and count > 1:
        generator["repeat"] = rng.choice([count, *(run for run in _RUNS if run < count)])
    places = [0, count - 1, count - 1, rng.randrange(count), rng.randrange(count)]
    if row["label_order"] == "one-bad" and bad:
        generator["put"] = {rng.choice(places): bad[0]}
    elif row["inferred"]:  # The class that sets the depth stands in one place only.
        generator["cycle"] = [type(label)(0) if label == classes[0] else label for label in cycle]
        generator["put"] = {rng.choice(places): classes[0]}
    return generator


def _ascending(
    count: int, classes: list[float], bad: list[float], rng: random.Random
) -> dict[str, Any]:
    """Sorted labels, or every class in turn, perhaps with one that is out of line."""
    cycle = classes[:count]
    generator: dict[str, Any] = {"cycle": cycle}
    if rng.random() < 1 / 2 and count > len(cycle):
        generator["repeat"] = math.ceil(count / len(cycle))
    if rng.random() < 3 / 4:
        place = rng.randrange(count)
        before = cycle[(place - 1) // generator.get("repeat", 1) % len(cycle)]
        generator["put"] = {place: rng.choice([before, *bad[:1]])}
    return generator


def _bad_labels(classes: list[float], depth: int, dtype: np.dtype[Any]) -> dict[str, list[float]]:
    """By kind. Many of them are one of the classes to a kernel that is wrong."""
    label = int(classes[-1])
    aliases = [label + sign * 2**bits for bits in (8, 16, 31, 32, 62, 63) for sign in (1, -1)]
    floats: list[float] = []
    if numbers.is_float(dtype):
        below = 1 - float(ml_dtypes.finfo(dtype).epsneg)
        floats = [0.5, label + 0.75, (label + 1) * below, depth * below, -below, -0.0, -1.5]
        floats += [depth + 0.5, math.nan, math.inf, -math.inf]
    return {
        "negative": [-1, -1, -2, -100, -depth, -depth - 1, label - depth],
        "past": [depth, depth, depth + 1, 2 * depth, depth + label, max(depth, 255)],
        "far": [i for i in (*aliases, *_ends(dtype)) if not -depth <= i < depth],
        "odd-floats": floats,
    }


@cache
def _ends(dtype: np.dtype[Any]) -> tuple[float, float]:
    if numbers.is_float(dtype):
        return float(ml_dtypes.finfo(dtype).min), float(ml_dtypes.finfo(dtype).max)
    return np.iinfo(dtype).min, np.iinfo(dtype).max


def _held(labels: list[float], dtype: np.dtype[Any]) -> list[float]:
    """Those that the type holds, rounded to it."""
    low, high = _ends(dtype)
    kept = [i for i in labels if low <= i <= high or not math.isfinite(i)]
    return [float(dtype.type(float(i))) for i in kept] if numbers.is_float(dtype) else kept
