"""The nodes for each form of site. None is ever given an index out of range, so `scan` can prove
the result safe, and no runtime has a say in what such an index means."""

from collections.abc import Mapping

import numpy as np
import onnx

from onehot_suite.models.fixing.builder import Builder
from onehot_suite.models.fixing.guard import Guard, refuse_any
from onehot_suite.models.fixing.lookups import WHERE_TYPES, mend_lookups
from onehot_suite.models.fixing.meaning import Meaning
from onehot_suite.models.sites import Site
from onehot_suite.spec.numbers import is_float

_RANGE = 11
"""The opset that brought it."""


def mend(meanings: Mapping[Site, Meaning], build: Builder) -> list[onnx.NodeProto]:
    """For the sites of one node."""
    inputs, (site, meaning) = list(build.replaced.input), next(iter(meanings.items()))
    if site.table:
        mend_lookups(meanings, build)
    elif site.pattern == "Equal":
        mend_equal = _match_fed_classes if site.can_be_fed else _guard_comparison
        mend_equal(site, meaning, build, *(inputs[::-1] if site.slot else inputs))
    elif site.pattern == "OneHotEncoder":
        build.cast(_match_categories(site, meaning, build, *inputs), np.float32)
    else:
        indices, depth, values = inputs
        hot = _compare(site, meaning, build, indices, _scalar_depth(site, build, depth))
        _select(site, build, hot, values)
    return build.finish()


def _position(site: Site) -> int:
    return site.axis % site.rank if site.rank else site.axis


def _guard_comparison(
    site: Site, meaning: Meaning, build: Builder, indices: str, classes: str
) -> None:
    dtype, known = site.indices.dtype, site.depth.ranges.integer
    assert dtype
    depth = build.constant(known) if known else build.size(classes, site.axis)
    guard = Guard.of(site, meaning, build, indices, depth)
    valid = guard.valid
    if is_float(dtype):  # A fraction equals no class.
        valid = build("And", valid, build("Equal", build("Floor", indices), indices))
    classes = classes if dtype == np.int64 else build.cast(classes, np.int64)
    build("And", build.site("Equal", guard.inside(build), classes), valid)


def _match_fed_classes(
    site: Site, meaning: Meaning, build: Builder, indices: str, classes: str
) -> None:
    """By their difference, as a comparison with the default would still be taken for a range."""
    assert site.indices.dtype
    wide = np.float64 if is_float(site.indices.dtype) else np.int64
    difference = build("Sub", build.cast(indices, wide), build.cast(classes, wide))
    _refuse_unmatched(
        site, meaning, build, build.site("Equal", difference, build.constant(0, wide))
    )


def _refuse_unmatched(site: Site, meaning: Meaning, build: Builder, hot: str) -> str:
    """Where the classes are no range, an index that is none of them can only be refused, or off."""
    if meaning.beyond != "raise":
        return hot
    matches = build.along("ReduceSum", build.cast(hot, np.int32), _position(site))
    zero = refuse_any(site, build, build("Less", matches, build.constant(1, np.int32)))
    return build("And", hot, build("Less", zero, build.constant(1)))


def _compare(site: Site, meaning: Meaning, build: Builder, indices: str, depth: str) -> str:
    """Where the output is on."""
    position, known = _position(site), site.depth.ranges.integer
    guard = Guard.of(site, meaning, build, indices, depth)
    inside = guard.inside(build)
    later_axes = site.rank - 1 - position if site.rank else -1 - position
    if later_axes < 0 or not (known or build.opset >= _RANGE):
        # There is no way to lay out a range, but with these types OneHot loads everywhere.
        plain = build.constant([0, 1], np.float32)
        hot = build.cast(build.site("OneHot", inside, depth, plain, axis=position), np.bool_)
    else:
        classes = _classes(build, known, depth, later_axes)
        hot = build.site("Equal", build.along("Unsqueeze", inside, position), classes)
    return build("And", hot, build.along("Unsqueeze", guard.valid, position))


def _classes(build: Builder, known: int | None, depth: str, later_axes: int) -> str:
    shape = [-1, *[1] * later_axes]
    if known and (known <= 2**16 or build.opset < _RANGE):
        return build.constant(np.arange(known).reshape(shape))
    classes = build("Range", build.constant(0), depth, build.constant(1))
    return build("Reshape", classes, build.constant(shape)) if later_axes else classes


def _select(site: Site, build: Builder, hot: str, values: str) -> None:
    """`values` is [off, on]. They are picked and never computed, so that each keeps its bits."""
    if str(site.node.outputs[0].dtype) in WHERE_TYPES:
        build("Where", hot, *(build("Gather", values, build.constant(at)) for at in (1, 0)))
    else:
        build("Gather", values, build.cast(hot, np.int64))


def _scalar_depth(site: Site, build: Builder, depth: str) -> str:
    given = site.node.operands[1]
    depth = depth if given.dtype == np.int64 else build.cast(depth, np.int64)
    if given.shape == (1,):
        return build.along("Squeeze", depth, 0)
    return depth if given.shape == () else build("Reshape", depth, build.constant([]))


def _match_categories(site: Site, meaning: Meaning, build: Builder, indices: str) -> str:
    if not site.has_own_categories:
        return _compare(site, meaning, build, indices, build.constant(len(site.categories)))
    column = build.along("Unsqueeze", build.cast(indices, np.int64), _position(site))
    hot = build.site("Equal", column, build.constant(site.categories))
    return _refuse_unmatched(site, meaning, build, hot)
