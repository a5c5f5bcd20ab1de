"""Turns a row of levels into the fields of a case."""

import math
import random
from typing import Any

from onehot_suite.explore.factors import Row
from onehot_suite.explore.labels import labels_for
from onehot_suite.explore.shapes import near, shape_for
from onehot_suite.explore.values import values_for
from onehot_suite.spec.case import SWEEP, Case
from onehot_suite.spec.contract import Contract, Signature
from onehot_targets.call import STRING, AxisLayout, dtype_named, name_of, stored_shape

Fields = dict[str, Any]
"""Those of a case, with a `shape`, an `index_dtype`, and a `cycle` for its indices."""

_MOST_TEXTS = 2**12


def as_case(fields: Fields, case_id: str = "search", *tags: str) -> Case:
    return Case.model_validate({"id": case_id, "tags": (SWEEP, *tags), **fields})


def call_for(levels: Row, contract: Contract, rng: random.Random) -> Fields:
    row = {key: rng.choice(x) if isinstance(x, tuple) else x for key, x in levels.items()}
    signature, index_type = contract.signature, dtype_named(row["index_dtype"])
    default = row["index_dtype"] if signature.default_dtype == "index" else signature.default_dtype
    dtype = dtype_named(row["dtype"] or default)
    if dtype == STRING:  # Text is handled element by element.
        most = _MOST_TEXTS * dtype.itemsize
        row |= {
            "depth": min(row["depth"], 8),
            "size": min(row["size"], range(most // 2, most), key=len),
        }
    depth = near(2 ** row["depth"], row["depth_offset"], rng)
    rank = row["rank"]
    middle = rng.randint(1, rank - 1) if rank > 1 else 0
    position = {"last": rank, "first": 0, "middle": middle}[row["axis"]]
    shape = shape_for(row, position, depth, dtype.itemsize, rng)

    indices = labels_for(row, math.prod(shape), depth, contract, rng)
    fields: Fields = {"indices": indices, "shape": shape, "index_dtype": index_type.name}
    fields["depth"] = None if row["inferred"] else depth
    from_end = row["axis_from_end"] and (signature.axis_counts_from_end or position == rank)
    if (axis := position - rank - 1 if from_end else position) != -1:
        fields["axis"] = axis
    values = values_for(row["values"], dtype, rng)
    if row["dtype"] or (values and default != "float32"):  # Values alone mean float32 in a case.
        fields["dtype"] = name_of(dtype)
    fields |= values
    return fields | _layout(row["layout"], fields, signature, rng)


def _layout(level: str, fields: Fields, signature: Signature, rng: random.Random) -> Fields:
    shape, axes = fields["shape"], range(len(fields["shape"]))
    long_axes = [axis for axis in axes if shape[axis] > 1]
    if level == "broadcast" and long_axes:
        repeated = sorted(rng.sample(long_axes, rng.randint(1, max(len(long_axes) - 1, 1))))
        indices = {key: x for key, x in fields["indices"].items() if key != "put"}
        if put := fields["indices"].get("put"):
            indices["put"] = {-1: put.popitem()[1]}
        return {"layout": level, "indices": indices | {"same_along": repeated}}
    if level == "read-only" or (level == "byte-swapped" and fields["index_dtype"] != "bfloat16"):
        return {"layout": level}
    kinds: list[AxisLayout] = ["cropped", "strided", "reversed"]
    kinds = [k for k in kinds if level in (k, "mixed") and k not in signature.refused_layouts]
    layouts: list[AxisLayout] = ["dense"] * len(shape)
    for axis in rng.sample(axes, rng.randint(1, len(shape))) if kinds and shape else ():
        layouts[axis] = rng.choice(kinds)
        if math.prod(stored_shape(shape, layouts)) > max(2 * math.prod(shape), 2**16):
            layouts[axis] = "dense"
    order = rng.sample(axes, len(shape)) if level in ("transposed", "mixed") else list(axes)
    if level == "transposed" and (order == list(axes) or order[0] % 2):
        order = list(axes)[::-1]  # Column-major is the one that kernels look for.
    if order != list(axes):
        return {"layout": layouts, "memory_order": order}
    return {"layout": layouts} if set(layouts) - {"dense"} else {}
