"""The cases that try a site: its own form and types, with indices that may reach it."""

import math
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from onehot_suite import limits
from onehot_suite.models.analysis.ranges import Ranges, of_type
from onehot_suite.models.sites import Site
from onehot_suite.spec import numbers
from onehot_suite.spec.case import Case
from onehot_suite.spec.loading.yaml_file import explain
from onehot_suite.spec.site import CaseSite
from onehot_targets.call import dtype_named

_SMALL_DEPTH, _LARGEST_DEPTH = 4, 2**20
_USUAL_INDICES = (-1, -100, 255, 2**31 - 1, -(2**31), 2**32 + 1)
"""Ignore labels, the ends of 32 bits, and a class in its low 32 bits."""


class CannotTry(Exception):
    """No case can stand for the site, for the reason given."""


@dataclass(frozen=True)
class Trial:
    """A site at one depth. Sites that are alike share one."""

    form: CaseSite
    index_dtype: str
    dtype: str
    axis: int
    rank: int
    """That of the indices."""
    dynamic_axes: tuple[int, ...]
    depth_fields: tuple[tuple[str, Any], ...]
    """Those of a case that say how a OneHot is given its depth."""
    depth: int = 1
    outside: tuple[float, ...] = ()
    """The indices to try that are no class."""

    @property
    def last_class(self) -> int:
        return int(min(self.depth - 1, of_type(dtype_named(self.index_dtype)).high))

    def case(self, case_id: str, indices: list[float], **labels: str) -> Case:
        """The indices lie along the last axis. At rank 0, only the last is taken."""
        nested: Any = indices if self.rank else indices[-1]
        for _ in range(self.rank - 1):
            nested = [nested]
        fields = {"id": case_id, **labels, "indices": nested, "index_dtype": self.index_dtype}
        fields |= {"depth": self.depth, "axis": self.axis, "dtype": self.dtype, "site": self.form}
        fields |= {"dynamic_axes": self.dynamic_axes, **dict(self.depth_fields)}
        try:
            return Case.model_validate(fields)
        except ValidationError as invalid:
            raise CannotTry(explain(invalid)[1]) from None


def trials_of(site: Site, form: CaseSite) -> list[Trial]:
    index_dtype, dtype = site.indices.dtype, site.node.outputs[0].dtype
    if site.has_text_categories:
        raise CannotTry("its categories are text, and the indices of a case are numbers")
    if not (index_dtype and dtype) or (site.pattern == "OneHot" and not site.depth_dtype):
        raise CannotTry("its values are text, or one of its types is not known")
    least_rank = max(site.axis + 1, -site.axis, 2)
    rank = (site.rank or least_rank) - 1
    if rank > limits.RANK:
        raise CannotTry(f"its rank is past the limit of {limits.RANK}")
    shape = site.axis, rank, _dynamic_axes(site, rank)
    trial = Trial(form, index_dtype.name, dtype.name, *shape, tuple(_depth_fields(site).items()))
    trials = [
        replace(trial, depth=depth, outside=_indices_to_try(site, depth, index_dtype.name))
        for depth in _depths_to_try(site)
    ]
    trials[-1].case("check", [0])
    return trials


def _dynamic_axes(site: Site, rank: int) -> tuple[int, ...]:
    if site.pattern.startswith("Scatter"):  # Its case has a constant fill.
        return ()
    output = site.node.outputs[0]
    axes = [axis for axis in range(rank + 1) if axis != site.axis % (rank + 1)]
    return tuple(at for at, axis in enumerate(axes) if not isinstance(output.dimension(axis), int))


def _depth_fields(site: Site) -> dict[str, Any]:
    if not site.depth_dtype:
        return {}
    return {
        "depth_dtype": site.depth_dtype.name,
        "depth_at": "run" if site.depth.ranges.single is None else "build",
        "depth_shape": (1,) if site.node.operands[1].shape == (1,) else (),
    }


def _depths_to_try(site: Site) -> list[int]:
    """Of those that it may have: one that an index may pass, and any at which more can go wrong."""
    depths, reaching = site.depth.ranges.from_(1), site.index.ranges
    if not depths:
        raise CannotTry("its depth is below 1")
    wanted = max(min(_SMALL_DEPTH, reaching.high), 1)
    small = depths.up_to(wanted).high if depths.up_to(wanted) else depths.low
    large = []
    if not site.is_in_range and (negative := reaching.up_to(-1)).spans:
        large.append(-negative.high)  # Only from here up can it count from the end.
    if site.pattern == "OneHot" and site.indices.dtype and site.indices.dtype.itemsize == 1:
        large.append(2**8 + 1)  # The type of the indices cannot count the classes.
    deeper = {depths.from_(least).low for least in large if small < least <= depths.high}
    if max(deeper, default=0) > _LARGEST_DEPTH:
        raise CannotTry(f"only a depth past the limit of {_LARGEST_DEPTH:,} shows what it does")
    return sorted(map(int, {small, *deeper}))


def _indices_to_try(site: Site, depth: int, index_dtype: str) -> tuple[float, ...]:
    if site.is_in_range:
        return ()
    reaching, symbol = site.index.ranges, site.depth.equals
    if site.has_own_categories:
        return (depth,)  # Its case has the categories 0 to depth - 1.
    if symbol is not None and site.index.is_below(symbol):
        reaching = reaching.up_to(depth - 1)
    if symbol is not None and site.index.is_from_zero(symbol):
        reaching = reaching.from_(0)
    whole = reaching & Ranges.between(-(2**63), 2**64)
    regions = (whole.up_to(-depth - 1), whole.from_(-depth).up_to(-1), whole.from_(depth))
    ends = (end for region in regions if region for end in (region.low, region.high))
    candidates = {*_USUAL_INDICES, *ends}
    outside = sorted(
        (each for each in candidates if each in reaching and not 0 <= each < depth),
        key=lambda index: (abs(index), index),
    )
    fraction = max(reaching.low, 0) + 0.5
    outside += [each for each in (fraction, math.nan) if each in reaching]
    return tuple(index for index in outside if _holds(index_dtype, index))


def _holds(index_dtype: str, index: float) -> bool:
    try:
        numbers.scalar(index, dtype_named(index_dtype))
    except (ValueError, TypeError):
        return False
    return True
