"""The nodes for a lookup, a scatter or a loss. It stays as it is, behind a guard on its indices."""

from collections.abc import Mapping

import numpy as np

from onehot_suite.models.fixing.builder import Builder
from onehot_suite.models.fixing.guard import Guard
from onehot_suite.models.fixing.meaning import Meaning
from onehot_suite.models.sites import Site
from onehot_suite.spec.numbers import is_float
from onehot_suite.spec.site import LOSSES

WHERE_TYPES = ("float16", "float32", "float64", "int32", "int64")
"""Those for which every runtime has a Where."""
_NEW_IGNORED = -100


def mend_lookups(meanings: Mapping[Site, Meaning], build: Builder) -> None:
    """For the sites of one node."""
    inputs, first = list(build.replaced.input), next(iter(meanings))
    if first.pattern in LOSSES:
        _guard_loss(first, meanings[first], build, inputs)
        return
    given, guarded, masks, widened = list(inputs), dict[int, str](), [], []
    for site, meaning in meanings.items():
        at, column = site.node.inputs.index(site.table), site.column or 0
        indices = site.uncut.name if site.uncut else given[site.slot]
        indices = build.slice(indices, -1, column, column + 1) if site.width > 1 else indices
        if meaning.drops and site.is_scatter:
            inputs[at], inside = _with_a_spare_class(site, meaning, build, inputs[at], indices)
            widened.append(_table_axis(site))
        else:
            guard = Guard.of(site, meaning, build, indices, _depth(site, build, given[at]))
            inside = guard.inside(build)
            masks += [guard.valid] if meaning.drops else []
        if "." in site.node.operator and site.indices.dtype != np.int64:  # It may take no other.
            inside = build.cast(inside, site.indices.dtype)
        inputs[site.slot] = guarded[column] = inside
    if first.width > 1:
        parts = [
            guarded.get(at) or build.slice(given[first.slot], -1, at, at + 1)
            for at in range(first.width)
        ]
        inputs[first.slot] = build("Concat", *parts, axis=-1)
    output = build.again(inputs)
    for axis in widened:
        output = build.slice(output, axis, 0, -1)
    for valid in masks:
        output = _masked(first, build, output, valid, given[0])


def _table_axis(site: Site) -> int:
    return site.axis % site.rank if site.rank else site.axis


def _depth(site: Site, build: Builder, table: str) -> str:
    return build.constant(site.fixed_depth) if site.fixed_depth else build.size(table, site.axis)


def _with_a_spare_class(
    site: Site, meaning: Meaning, build: Builder, data: str, indices: str
) -> tuple[str, str]:
    """A row may take several indices, so the bad ones cannot be masked. They get a class of their
    own, which is later cut off. Gives the wider data, and the indices."""
    axis = _table_axis(site)
    wider = build("Concat", data, build.slice(data, axis, 0, 1), axis=axis)
    width = build.size(wider, axis)
    guard = Guard.of(site, meaning, build, indices, build("Sub", width, build.constant(1)), width)
    spare = build("Sub", width, build("Add", guard.zero, build.constant(1)))
    return wider, build("Where", guard.valid, guard.index, spare)


def _guard_loss(site: Site, meaning: Meaning, build: Builder, inputs: list[str]) -> None:
    """A label that is to count for nothing becomes the ignored one."""
    labels, counts = inputs[1], []
    if site.ignored is not None:
        labels = labels if site.indices.dtype == np.int64 else build.cast(labels, np.int64)
        counts.append(build("Not", build("Equal", labels, build.constant(site.ignored))))
        labels = build("Where", counts[0], labels, build.constant(0))
    guard = Guard.of(site, meaning, build, labels, _depth(site, build, inputs[0]))
    inputs[1] = guard.inside(build)
    counts += [guard.valid] if meaning.drops else []
    ignored = _NEW_IGNORED if site.ignored is None else site.ignored
    if counts:
        kept = build("And", *counts) if len(counts) > 1 else counts[0]
        inputs[1] = build("Where", kept, inputs[1], build.constant(ignored))
    is_new = counts and site.ignored is None
    build.again(inputs, **({"ignore_index": ignored} if is_new else {}))


def _masked(site: Site, build: Builder, rows: str, valid: str, table: str) -> str:
    """The rows still come from the table, which a caller may feed."""
    dtype, rank = site.dtype, site.rank
    assert dtype
    if site.pattern == "GatherND":
        assert rank
        later = rank - site.node.attributes.get("batch_dims", 0) - site.width
        valid = build.along("Squeeze", valid, _axis_after(site, 0)) if not later else valid
        new_axes = [_axis_after(site, 1)] * (later - 1)
    elif site.pattern == "GatherElements":
        new_axes = []
    else:
        assert rank
        new_axes = [_axis_after(site, 1)] * (rank - 1 - _table_axis(site))
    for axis in new_axes:
        valid = build.along("Unsqueeze", valid, axis)
    off = _off_diagonal(site, build, table) if site.is_one_hot else build.constant(0, dtype)
    if dtype.name in WHERE_TYPES:
        return build("Where", valid, rows, off)
    wide = np.float32 if is_float(dtype) else np.int64
    return build.cast(build("Where", valid, build.cast(rows, wide), build.cast(off, wide)), dtype)


def _axis_after(site: Site, added: int) -> int:
    """The last axis of the indices, or the one after it. Old opsets count only from the front."""
    return -1 if site.indices.rank is None else site.indices.rank - 1 + added


def _off_diagonal(site: Site, build: Builder, table: str) -> str:
    given = site.node.operands[0]
    if given.read:
        return build.constant(given.read()[0, 1], given.dtype)
    first_row = build("Gather", table, build.constant(0))
    padded = build("Concat", first_row, build.constant([0], given.dtype), axis=0)  # For eye(1).
    return build("Gather", padded, build.constant(1))
