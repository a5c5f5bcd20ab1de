"""Hypothesis strategies for calls, valid and invalid, weighted to the boundaries."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any, get_args

import ml_dtypes
import numpy as np
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from onehot_suite.spec import numbers
from onehot_suite.spec.case import Case
from onehot_targets.call import Layout, dtype_named

Fields = dict[str, Any]

_MAX_ELEMENTS = 2**19
_BATCH = 100
_MAX_ALIKE = 2
_SIZES = (1, 2, 3, 1, 2, 3, 0, 4, 5, 7, 8, 9, 16, 17, 33, 65, 257)
_EDGE_DEPTHS = (16, 17, 33, 64, 127, 128, 129, 150, 255, 256, 257, 300, 2049, 32769, 65536, 65540)
_UNCOUNTABLE_DEPTHS = {
    **dict.fromkeys(("int8", "uint8", "bfloat16"), (257, 300, 513)),
    **dict.fromkeys(("int16", "uint16"), (65537, 65540)),
    "float16": (2050, 4099),
}
_BAD_DEPTHS = (0, 0, -1, -3, -(2**32) + 3, 2**48 + 3, 2**62, 2**63 - 1)
_LAYOUTS = tuple(layout for layout in get_args(Layout) if layout != "dense")


def _sometimes(draw: st.DrawFn, one_in: int) -> bool:
    return draw(st.sampled_from(range(one_in))) == one_in - 1


def _odd_indices(dtype: np.dtype[Any], depth: int) -> list[float]:
    near = [-1, -2, -100, 255, depth, depth + 1, 2 * depth, -depth, -depth - 1, 1 - depth]
    aliases = [sign * 2**bits + 1 for bits in (8, 16, 31, 32, 62, 63) for sign in (1, -1)]
    if not numbers.is_float(dtype):
        info = np.iinfo(dtype)
        return [i for i in (*near, *aliases, info.min, info.max) if info.min <= i <= info.max]
    largest = float(ml_dtypes.finfo(dtype).max)
    fractions = [0.5, 1.5, -0.5, -0.0, -1.5, depth - 0.25, depth + 0.5, largest, -largest]
    finite = [float(i) for i in (*fractions, *near, *aliases) if abs(i) <= largest]
    return [*finite, math.nan, math.inf, -math.inf]


def _values(dtype: np.dtype[Any]) -> st.SearchStrategy[Any]:
    if dtype.kind == "b":
        return st.booleans()
    if dtype.kind in "iu":
        info = np.iinfo(dtype)
        edges = (0, 1, 5, -1, 258, 2**24 + 1, 2**32 + 1, 2**53 + 1, info.min, info.max)
        return st.sampled_from([edge for edge in edges if info.min <= edge <= info.max])
    limits = ml_dtypes.finfo(dtype)
    ends = [float(x) for x in (limits.max, limits.min, limits.smallest_subnormal, 1 + limits.eps)]
    parts = st.sampled_from([0.0, 1.0, 5.0, -1.0, 0.1, -0.0, *ends, math.inf, -math.inf, math.nan])
    return st.builds(complex, parts, parts).map(numbers.to_json) if dtype.kind == "c" else parts


@st.composite
def _indices(draw: st.DrawFn, dtype: np.dtype[Any], depth: int, count: int) -> list[float]:
    # Before ml_dtypes 0.7, int() of a bfloat16 overflows at 64 bits.
    limit = float(ml_dtypes.finfo(dtype).max) if numbers.is_float(dtype) else np.iinfo(dtype).max
    last = min(depth - 1, int(limit))
    valid = st.one_of(st.integers(0, last), st.sampled_from([0, last]))
    # A short pattern, repeated, gives long inputs for few draws.
    pattern = draw(st.lists(valid, min_size=1, max_size=7))
    indices: list[float] = list(itertools.islice(itertools.cycle(pattern), count))
    for _ in range(draw(st.sampled_from([0, 1, 0, 1, 3])) if count else 0):
        indices[draw(st.integers(0, count - 1))] = draw(st.sampled_from(_odd_indices(dtype, depth)))
    return [float(dtype.type(i)) for i in indices] if numbers.is_float(dtype) else indices


@st.composite
def call_fields(draw: st.DrawFn) -> Fields:
    """The fields of a case, with flat indices beside their shape."""
    index_type = draw(st.sampled_from(("int64", "int32", "uint8", "int8", *numbers.INDEX_TYPES)))
    depths = [st.integers(1, 10), st.sampled_from(_EDGE_DEPTHS)]
    if index_type in _UNCOUNTABLE_DEPTHS:
        depths.append(st.sampled_from(_UNCOUNTABLE_DEPTHS[index_type]))
    depth = draw(st.one_of(depths))
    shape: list[int] = []
    for _ in range(draw(st.sampled_from([1, 1, 1, 2, 2, 3, 0, 4, 6]))):
        size = draw(st.sampled_from(_SIZES))
        count = math.prod(filter(None, shape)) * size
        shape.append(size if count <= 2048 and count * depth <= _MAX_ELEMENTS else 1)
    indices = draw(_indices(dtype_named(index_type), depth, math.prod(shape)))
    fields: Fields = {"indices": indices, "shape": shape, "index_dtype": index_type, "depth": depth}

    largest = max((i for i in indices if math.isfinite(i)), default=0)
    if _sometimes(draw, 16):
        fields["depth"] = draw(st.sampled_from(_BAD_DEPTHS))
    elif _sometimes(draw, 12) and largest * len(indices) <= _MAX_ELEMENTS:
        fields["depth"] = None
    if _sometimes(draw, 2):
        rank = len(shape)
        fields["axis"] = draw(st.integers(-rank - 1, rank))
        if _sometimes(draw, 8):
            fields["axis"] = draw(st.sampled_from([rank + 1, -rank - 2, 256, 2**32]))
    if _sometimes(draw, 2):
        fields["dtype"] = draw(st.sampled_from(("float32", "int64", *numbers.OUTPUT_TYPES)))
        for key in ("on_value", "off_value"):
            if _sometimes(draw, 2):
                fields[key] = draw(_values(dtype_named(fields["dtype"])))
    if _sometimes(draw, 6):
        fields |= _laid_out(fields, draw(st.sampled_from(_LAYOUTS)))
    if _sometimes(draw, 6):
        fields["native"] = True
    if _sometimes(draw, 4):
        fields |= draw(st.sampled_from(_other_forms(fields)))
    return fields


def _other_forms(fields: Fields) -> list[Fields]:
    """The ways to leave a part of this call open until it runs, or to the framework."""
    forms: list[Fields] = [{"dynamic_axes": [axis]} for axis in range(len(fields["shape"]))]
    if fields["depth"] is not None:
        forms += [{"depth_at": "run"}, {"depth_at": "run", "depth_shape": [1]}]
    if not fields.keys() & {"axis", "dtype"}:
        forms.append({"defaults": True})
    return forms or [{}]


def _laid_out(fields: Fields, layout: str) -> Fields:
    if layout == "broadcast":
        return {"indices": fields["indices"] * 2, "shape": [2, *fields["shape"]], "layout": layout}
    impossible = layout == "byte-swapped" and fields["index_dtype"] == "bfloat16"
    return {} if impossible else {"layout": layout}


def as_case(fields: Fields, case_id: str = "search") -> Case:
    return Case.model_validate({"id": case_id, **fields})


def stream(first_seed: int) -> Iterator[Fields]:
    """An endless series that depends on nothing but the seed."""
    for batch in itertools.count():
        yield from _batch(f"{first_seed}/{batch}")


def _batch(its_seed: str) -> list[Fields]:
    drawn: list[Fields] = []
    alike = Counter[tuple[str, int | None]]()

    @seed(its_seed)
    @settings(
        settings.get_profile("default"),
        max_examples=_BATCH,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(call_fields())
    def collect(fields: Fields) -> None:
        # Hypothesis follows each call with near copies, and a call can cost a compilation.
        kind = fields["index_dtype"], fields["depth"]
        alike[kind] += 1
        if alike[kind] <= _MAX_ALIKE:
            drawn.append(fields)

    collect()
    return drawn
