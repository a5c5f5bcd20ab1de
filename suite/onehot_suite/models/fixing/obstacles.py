"""Why a site cannot be mended."""

from onehot_suite.models.sites import Site
from onehot_suite.spec.site import LOSSES

_WHERE, _NEGATIVE_AXES = 9, 11
"""The opsets that brought them."""


def why_not(site: Site, opset: int | None, *, drops: bool = False) -> str | None:
    """With `drops`, some index is to use no row."""
    if not site.is_checked:
        return f"it is not known what {site.node.operator} does with its input"
    if site.counts_positions:
        return "its positions are counted inside the operator. Assume how long the input may be"
    if site.spills:
        return "it flattens several indices into one. Export the model with dynamo=True"
    if site.pattern == "Slice":
        return "it is a slice. Write it as a gather in the source"
    if site.is_range_check:
        return "it is the range check of an earlier fix. Fix the original model"
    if site.overflows:
        return "its classes are counted in too narrow a type. Widen the labels in the source"
    if site.has_text_categories:
        return "its categories are text, which few runtimes can compare"
    if not (site.indices.dtype and (site.dtype or not site.is_one_hot)):
        return "its values are text, or one of its types is not known"
    if drops and not _can_drop(site):
        return "it has no row of zeros to give. Choose --instead-of-error raise or clamp"
    if site.depth.ranges.high < 1:
        return "its depth is below 1. Give the number of classes in the source, and export again"
    if opset and (opset < _WHERE or (opset < _NEGATIVE_AXES and site.rank is None)):
        return f"opset {opset} lacks the operators. Export the model in opset 11 or later"
    return None


def _can_drop(site: Site) -> bool:
    if site.is_one_hot or site.is_scatter or site.pattern in LOSSES:
        return True
    is_quantised = site.dtype and site.dtype.kind in "iu" and site.dtype.itemsize == 1
    has_a_shape = site.rank or site.pattern == "GatherElements"
    return site.pattern.startswith("Gather") and bool(
        site.dtype and has_a_shape and not is_quantised
    )
