"""All that a kernel's fast paths may branch on. The sweep and a search both draw from this."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from onehot_suite.judge.oracle import REFUSED, UNDEFINED, hot_class
from onehot_suite.spec.contract import Contract

Row = dict[str, Any]
"""A level for each factor. One that is a tuple stands for any one of its members."""

KIB, MIB = 2**10, 2**20
SIZES = (range(1, KIB // 2), range(2 * KIB, 32 * KIB), range(64 * KIB, MIB // 2))
"""Of the output, in bytes."""
LARGE_SIZES = (range(MIB, 12 * MIB), range(32 * MIB, 34 * MIB))
_DEPTH_POWERS = ((1,), (2, 3), (4, 5), (6, 7), (8,), (9, 10, 11, 12), (15, 16, 16, 17))
_INNER_POWERS = ((1,), (2, 3), (4, 5), (6, 7), (8, 10, 12), "most", "depth")
_OFFSETS = (-1, 0, 1, "between")
"""From a power of two."""
_INDEX_TYPES = (
    *(("int64",), ("int32",), ("int16",), ("int8",), ("uint8",), ("uint16", "uint32")),
    *(("uint64",), ("float32", "float64"), ("float16", "bfloat16")),
)
_OUTPUT_TYPES = (
    *(("bool",), ("int8", "uint8"), ("int16", "uint16"), ("int32", "uint32"), ("int64", "uint64")),
    *(("float16", "bfloat16"), ("float32",), ("float64",), ("complex64", "complex128")),
    ("string",),
)
_VALUES = ("plain", "other-on", "smoothed", "negative-off", "almost-zero-off", "extreme", "zero-on")
_LAYOUTS = (
    *(("dense",), ("dense", "read-only"), ("cropped",), ("strided", "reversed")),
    *(("transposed",), ("mixed",), ("broadcast", "byte-swapped")),
)
_BAD_LABELS = {"negative": -1, "past": 3, "far": 2**32, "odd-floats": 0.5}
"""Each kind with one that stands for it, at a depth of 3."""
_WEIGHTS: dict[str, dict[Any, float]] = {
    "size": {SIZES[0]: 0.2, SIZES[2]: 4},
    "depth": {(8,): 0.7, _DEPTH_POWERS[-2]: 0.5, _DEPTH_POWERS[-1]: 0.2},
    "depth_offset": {0: 2, "between": 1.5},
    "inferred": {True: 0.3},
    "axis": {"last": 3, "middle": 2},
    "dtype": {("float32",): 2, ("string",): 0.4},
    "values": {"plain": 2.5, "smoothed": 1.5},
    "bad_labels": {"mixed": 6, "none": 3},
    "label_order": {"scattered": 4},
    "layout": {("dense",): 4},
}
"""Fast paths are mostly for many dense labels of a few classes. Any other level weighs 1."""
_TELLING_DEPTHS = {("int8",): (7, 8), ("uint8",): (8,), ("float16", "bfloat16"): (8, 11)}
"""Round the most classes that a narrow index type can count."""


@dataclass(frozen=True)
class Factors:
    usual: dict[str, Sequence[Any]]
    apart: dict[str, Sequence[Any]]
    """Further levels, which are used sparingly: they are slow, or they hide the others' effect."""

    def draw(self, rng: random.Random) -> Row:
        """A row of the usual levels, weighted to where fast paths are commonest."""
        row = {
            key: rng.choices(levels, [_WEIGHTS.get(key, {}).get(x, 1) for x in levels])[0]
            for key, levels in self.usual.items()
        }
        if (powers := _TELLING_DEPTHS.get(row["index_dtype"])) and rng.random() < 1 / 3:
            row["depth"] = powers
        return row


def factors_of(contract: Contract) -> Factors:
    """Only calls that are native to the contract, and for which it has an answer."""
    signature = contract.signature
    fates = {kind: hot_class(label, 3, contract) for kind, label in _BAD_LABELS.items()}
    answered = [kind for kind, fate in fates.items() if fate not in (REFUSED, UNDEFINED)]
    has_axis = "axis" in signature.arguments
    most_axes = 6 if signature.max_rank is None else signature.max_rank
    layouts = {*(name for group in _LAYOUTS for name in group)} - signature.refused_layouts
    usual: dict[str, Sequence[Any]] = {
        "size": SIZES,
        "depth": _DEPTH_POWERS,
        "depth_offset": _OFFSETS,
        "inferred": (False, False, True) if "inferred_depth" in signature.arguments else (False,),
        "inner": _INNER_POWERS,
        "inner_offset": _OFFSETS,
        "rank": _among(((1,), (2,), (3,), (4, 4, 5, 6)), range(most_axes + 1)) or (0,),
        "axis": ("last", "first", "middle") if has_axis else ("last",),
        "axis_from_end": (True, False) if has_axis else (True,),
        "index_dtype": _among(_INDEX_TYPES, signature.index_dtypes),
        "dtype": _among(_OUTPUT_TYPES, signature.dtypes) or (None,),
        "values": _VALUES if "values" in signature.arguments else ("plain",),
        "bad_labels": ("none", *answered, *(["mixed"] if answered[1:] else [])),
        "label_order": ("scattered", "one-bad", "mostly-bad", "runs", "ascending"),
        "layout": _among(_LAYOUTS, layouts),
    }
    refused = [kind for kind, fate in fates.items() if fate == REFUSED]
    return Factors(usual, {"size": LARGE_SIZES, "bad_labels": refused})


def _among(groups: Sequence[tuple[Any, ...]], allowed: Any) -> list[tuple[Any, ...]]:
    return [kept for group in groups if (kept := tuple(x for x in group if x in allowed))]
