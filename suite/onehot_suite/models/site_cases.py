"""The cases that try a site: its own form and types, with indices that may reach it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import ValidationError

from onehot_suite import limits
from onehot_suite.models.analysis.ranges import Ranges, of_type
from onehot_suite.models.graph import Tensor
from onehot_suite.models.sites import Site, unmoved
from onehot_suite.spec import numbers
from onehot_suite.spec.case import Case
from onehot_suite.spec.loading.yaml_file import explain
from onehot_suite.spec.site import FUSED_LOOKUPS, LOSSES, CaseSite
from onehot_targets.call import dtype_named
from onehot_targets.operands import Operation

_SMALL_DEPTH, _LARGEST_DEPTH = 4, 2**20
_FIXED_RANKS = {"EmbedLayerNormalization": 2, "EMBEDDING_LOOKUP": 1}
USUAL_INDICES = (-1, -100, 255, 2**31 - 1, -(2**31), 2**32 + 1)
"""Ignore labels, the ends of 32 bits, and a class in its low 32 bits."""


class CannotTry(Exception):
    """No case can stand for the site, for the reason given."""


@dataclass(frozen=True)
class Trial:
    """A site at one depth. Sites that are alike share one."""

    form: CaseSite
    operation: Operation
    index_dtype: str
    dtype: str | None
    """That of a case which gives the one-hot itself. Without one, its table names its rows."""
    axis: int
    rank: int
    """That of the indices."""
    dynamic_axes: tuple[int, ...]
    other_fields: tuple[tuple[str, Any], ...] = ()
    """Those of a case that say how a OneHot is given its depth, or a lookup its table."""
    depth: int = 1
    outside: tuple[float, ...] = ()
    """The indices to try that are no class."""

    @property
    def last_class(self) -> int:
        return int(min(self.depth - 1, of_type(dtype_named(self.index_dtype)).high))

    @property
    def valid(self) -> tuple[int, ...]:
        ignored = self.form.ignore_index
        is_held = ignored is not None and _holds(self.index_dtype, ignored)
        return (0, ignored, self.last_class) if ignored and is_held else (0, self.last_class)

    def difference_from(self, first: "Trial") -> str:
        """For the names of its cases."""
        if self.dtype != first.dtype:
            return f"/as-{self.dtype}"
        return "" if self is first else f"/at-{self.depth}"

    def case(self, case_id: str, indices: list[float], **labels: str) -> Case:
        """The indices lie along the last axis. At rank 0, only the last is taken."""
        nested: Any = indices if self.rank else indices[-1]
        for _ in range(self.rank - 1):
            nested = [nested]
        fields = {"id": case_id, **labels, "indices": nested, "index_dtype": self.index_dtype}
        fields |= {"operation": self.operation, "depth": self.depth, "site": self.form}
        fields |= {"axis": self.axis, "dtype": self.dtype} if self.dtype else {}
        fields |= {"dynamic_axes": self.dynamic_axes, **dict(self.other_fields)}
        try:
            return Case.model_validate(fields)
        except ValidationError as invalid:
            raise CannotTry(explain(invalid)[1]) from None


def trials_of(site: Site, form: CaseSite | None, operation: Operation) -> list[Trial]:
    if not form:
        raise CannotTry(f"the suite cannot build a test of {site.pattern}")
    index_dtype = np.dtype(np.int64) if site.texts else site.indices.dtype
    lacks_a_type = not site.dtype or (site.pattern == "OneHot" and not site.depth_dtype)
    if not index_dtype or (site.is_one_hot and lacks_a_type):
        raise CannotTry("its values are text, or one of its types is not known")
    trial = Trial(form, operation, index_dtype.name, None, -1, 1, ())
    trial = (_as_one_hot if site.is_one_hot or site.is_scatter else _as_lookup)(site, trial)
    if trial.rank > limits.RANK:
        raise CannotTry(f"its rank is past the limit of {limits.RANK}")
    trials = [
        replace(trial, depth=depth, outside=_indices_to_try(site, depth, index_dtype.name))
        for depth in _depths_to_try(site)
    ]
    trials[-1].case("check", [0, 0, 0])
    is_other_type = site.dtype and not trial.dtype and site.dtype != np.float32
    if is_other_type and site.pattern in ("Gather", "GatherND"):  # Only float32 can name its rows.
        plain = form.model_copy(update={"per_row": False})
        trials.append(replace(trial, form=plain, dtype=str(site.dtype), other_fields=(), depth=2))
    return trials


def _as_one_hot(site: Site, trial: Trial) -> Trial:
    """A scatter is tried as one too, into a fill."""
    axis, rank = site.axis, site.rank
    if site.pattern.startswith("Gather"):
        axis, rank = 0 if axis % 2 else -1, site.node.outputs[0].rank
    elif not site.is_one_hot:
        rank = max(site.width if site.column is not None else rank or 0, axis + 1, -axis, 2)
    rank = (rank or max(axis + 1, -axis, 2)) - 1
    axes = [each for each in range(rank + 1) if each != axis % (rank + 1)]
    dynamic = () if site.is_scatter else _dynamic(site.node.outputs[0], axes)
    dtype, fields = str(site.dtype or "float32"), tuple(_depth_fields(site).items())
    return replace(
        trial, dtype=dtype, axis=axis, rank=rank, dynamic_axes=dynamic, other_fields=fields
    )


def _as_lookup(site: Site, trial: Trial) -> Trial:
    rank, computes = site.indices.rank, trial.form.computes
    if site.pattern in ("GatherND", "GatherElements"):  # Their last axis is added by the case.
        rank = rank and max(rank - 1, 1)
    rank = _FIXED_RANKS.get(site.pattern, 1 if rank is None else rank)
    if computes not in ("embedding", "index") or site.pattern in FUSED_LOOKUPS:
        return replace(trial, rank=max(rank, 1))
    table = site.table and unmoved(site.table, "Cast", "DequantizeLinear")
    fields = () if table and (table.read or not table.dtype) else (("table_at", "run"),)
    dynamic = _dynamic(site.indices, range(rank))
    return replace(trial, rank=rank, dynamic_axes=dynamic, other_fields=fields)


def _dynamic(tensor: Tensor, axes: Iterable[int]) -> tuple[int, ...]:
    return tuple(at for at, axis in enumerate(axes) if not isinstance(tensor.dimension(axis), int))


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
    if site.is_in_range and not site.is_one_hot:  # So that tables of all sizes share a case.
        return [_SMALL_DEPTH]
    wanted = max(min(_SMALL_DEPTH, reaching.high), 2 if site.pattern in LOSSES else 1)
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
    candidates = {*USUAL_INDICES, *ends}
    outside = sorted(
        (i for i in candidates if i in reaching and not 0 <= i < depth and i != site.ignored),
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
