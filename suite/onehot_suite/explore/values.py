"""The on and off values of a generated call."""

import math
import random
from typing import Any

import ml_dtypes
import numpy as np

from onehot_suite.spec import numbers
from onehot_targets.call import STRING


def values_for(level: str, dtype: np.dtype[Any], rng: random.Random) -> dict[str, Any]:
    if dtype == STRING:
        texts = rng.sample(["", "on", "off", "a longer text", "größer", "1"], 2)
        return dict(zip(("on_value", "off_value"), texts, strict=True))
    if level == "plain":
        return {}
    if dtype.kind == "b":
        is_on = level in ("other-on", "almost-zero-off")
        is_off_true = rng.random() < 0.5 if level == "extreme" else not is_on
        return {"on_value": is_on, "off_value": is_off_true}
    choices: dict[str, tuple[list[Any], list[Any]]]
    if dtype.kind in "iu":
        info, width = np.iinfo(dtype), dtype.itemsize
        on, off = (int.from_bytes(bytes(range(first, first + width))) for first in (5, 33))
        low_bytes_zero = [1 << 8 * n for n in (1, width // 2, width - 1) if 0 < n < width]
        ends: list[float] = [info.min, info.max, info.max // 2 + 2]
        choices = {
            "other-on": ([on, 5, info.min or info.max], [0]),
            "smoothed": ([on, 1], [off, 2]),
            "negative-off": ([1, on], [-1, -3] if info.min else [info.max, info.max - 2]),
            "almost-zero-off": ([1], [*low_bytes_zero, info.min or info.max // 2 + 1]),
            "extreme": ([*ends, 1], [*ends, 0]),
            "zero-on": ([0], [1, off]),
        }
    else:
        limits = ml_dtypes.finfo(dtype)
        tiny, ends = float(limits.smallest_subnormal), [float(limits.max), float(limits.min)]
        ends += [math.inf, -math.inf, math.nan]
        choices = {
            "other-on": ([0.9, 5.0, -1.0, 1 + float(limits.eps)], [0.0]),
            "smoothed": _smoothed(dtype, rng) if level == "smoothed" else ([], []),
            "negative-off": ([1.0, 0.7], [-1.0, -0.3]),
            "almost-zero-off": ([1.0], [-0.0, -0.0, tiny]),
            "extreme": ([*ends, 1.0, tiny], [*ends, 0.0]),
            "zero-on": ([0.0, 0.0, -0.0], [1.0, -math.inf, -10000.0 if limits.nmant > 7 else -2.0]),
        }
    pair = [rng.choice(each) for each in choices[level]]
    if dtype.kind == "c":  # A part that is left out, or copied from the other, must show.
        parts = [(x, rng.choice(each)) for x, each in zip(pair, choices[level], strict=True)]
        pair = [numbers.to_json(complex(*rng.choice([p, (0, p[0]), (p[0], 0)]))) for p in parts]
    return dict(zip(("on_value", "off_value"), pair, strict=True))


def _smoothed(dtype: np.dtype[Any], rng: random.Random) -> tuple[list[float], list[float]]:
    """If it can be found, a pair for which off + (on - off) is not on."""
    for _ in range(50):
        on, off = round(rng.uniform(0.55, 1), 3), round(rng.uniform(0.01, 0.45), 3)
        if dtype.type(off) + (dtype.type(on) - dtype.type(off)) != dtype.type(on):
            break
    return [on], [off]
