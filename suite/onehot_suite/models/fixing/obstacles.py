"""Why a site cannot be mended."""

from onehot_suite.models.sites import Site

_WHERE, _NEGATIVE_AXES = 9, 11
"""The opsets that brought them."""


def why_not(site: Site, opset: int | None) -> str | None:
    if site.is_range_check:
        return "it is the range check of an earlier fix. Fix the original model"
    if site.overflows:
        return "its classes are counted in too narrow a type. Widen the labels in the source"
    if site.has_text_categories:
        return "its categories are text, which few runtimes can compare"
    if not (site.indices.dtype and site.node.outputs[0].dtype):
        return "its values are text, or one of its types is not known"
    if site.depth.ranges.high < 1:
        return "its depth is below 1. Give the number of classes in the source, and export again"
    if opset and (opset < _WHERE or (opset < _NEGATIVE_AXES and site.rank is None)):
        return f"opset {opset} lacks the operators. Export the model in opset 11 or later"
    return None
