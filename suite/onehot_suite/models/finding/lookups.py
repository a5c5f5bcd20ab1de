"""Lookups, scatters and losses."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from onehot_suite.models.analysis import conditions, dimensions
from onehot_suite.models.analysis.columns import columns
from onehot_suite.models.analysis.facts import ANY_SIZE, Fact, position_in
from onehot_suite.models.analysis.ranges import Ranges, of_type
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.finding import unchecked
from onehot_suite.models.graph import Node, Tensor
from onehot_suite.models.sites import REACH, Site

Finder = Callable[[Node, TensorFacts], list[Site]]


def _site(
    node: Node, facts: TensorFacts, table_at: int, slot: int, axis: int, pattern: str = ""
) -> Site:
    table, indices = node.inputs[table_at], node.inputs[slot]
    if not (table and indices):
        raise ValueError("an input is missing")
    pattern = pattern or node.own_name or node.operator.rpartition(".")[2]
    index, depth = facts(indices), facts.size(table, axis)
    if depth.origins and not index.varies and index.ranges.low >= 0:
        depth = _longest_cut(table, axis, facts) or depth
    return Site(node, pattern, indices, index, depth, axis, table.rank, table, slot)


def _longest_cut(table: Tensor, axis: int, facts: TensorFacts) -> Fact | None:
    """A table such as cache[:length] grows with its positions, but only to the cache's size."""
    while (node := table.producer) and node.operator in ("Cast", "Identity"):
        table = node.operands[0]
    if not (node and node.operator == "Slice" and facts.integers(node, 1) == [0]):
        return None
    whole = facts.size(node.operands[0], axis)
    is_unstepped = not node.input(4) or facts.integers(node, 4) == [1]
    return whole if is_unstepped and not whole.origins else None


def _that_can_leave(*sites: Site) -> list[Site]:
    """Indices that follow from shapes are a site where the table does not grow with them."""
    return [
        site
        for site in sites
        if site.index.varies
        or (site.index.lengths and (site.fixed_depth or (site.table and _is_a_weight(site.table))))
    ]


def _is_a_weight(table: Tensor, reach: int = REACH) -> bool:
    """Its size may not be known, as behind an operator of another domain, but it cannot grow."""
    if not (node := table.producer):
        return bool(table.read)
    return (
        bool(reach) and not node.bodies and all(_is_a_weight(x, reach // 2) for x in node.operands)
    )


def _along(attribute: str, pattern: str = "") -> Finder:
    return lambda node, facts: _that_can_leave(
        _site(node, facts, 0, 1, node.attributes.get(attribute, 0), pattern)
    )


def _gather(node: Node, facts: TensorFacts) -> list[Site]:
    return [replace(site, spills=_spills(site, facts)) for site in _along("axis")(node, facts)]


def _spills(site: Site, facts: TensorFacts) -> bool:
    """torch's legacy exporter writes x[i, j] as one lookup, at j + i * columns."""
    flatten, index = site.table and site.table.producer, site.indices
    if not flatten or flatten.operator != "Flatten" or site.axis:
        return False
    sizes = [facts.size(flatten.operands[0], at) for at in range(flatten.attributes.get("axis", 1))]
    for at in range(1, len(sizes)):
        if not (total := index.producer) or total.operator != "Add":
            break
        index = min(total.operands, key=lambda x: bool(x.producer and x.producer.operator == "Mul"))
        if not facts(index).indexes(dimensions.product(sizes[at:])):
            return True
    return False


def _squeezed_slice(node: Node, facts: TensorFacts) -> list[Site]:
    """TensorFlow writes table[i] as a slice of one row, and then drops that axis."""
    cut = node.operands[0].producer
    if not (cut and cut.operator == "Slice" and (starts := cut.input(1)) and facts(starts).varies):
        return []
    table, items = cut.operands[0], facts.items(starts) or ()
    axes = facts.integers(cut, 3, "axes")
    axes = list(range(len(items))) if axes is None and not cut.input(3) else axes
    site = Site(node, "Slice", starts, facts(starts), Fact(ANY_SIZE))
    if not (items and axes and len(axes) == len(items)):
        return [site]
    return [
        replace(site, index=index, depth=facts.size(table, axis), column=at, width=len(items))
        for at, (index, axis) in enumerate(zip(items, axes, strict=True))
        if index.varies
    ]


def _by_coordinates(node: Node, facts: TensorFacts) -> list[Site]:
    first, indices = node.attributes.get("batch_dims", 0), node.operands[1]
    if not facts(indices).origins:
        return []
    if (found := columns(indices, facts)) is None:
        return [unchecked.site(node, 1, facts)] if facts(indices).varies else []
    sites = (
        replace(_site(node, facts, 0, 1, first + at), index=index, column=at, width=len(found))
        for at, index in enumerate(found)
    )
    return _that_can_leave(*sites)


def _loss(node: Node, facts: TensorFacts) -> list[Site]:
    site, ignored = _site(node, facts, 0, 1, 1), node.attributes.get("ignore_index")
    if ignored is None:
        return _that_can_leave(site)
    index, choice = site.index, site.indices.producer
    if choice and choice.operator == "Where" and facts(choice.operands[2]).ranges.single == ignored:
        kept = conditions.chosen(choice.operands[0], True, choice.operands[1], facts)
        index = replace(kept, origins=index.origins)
    if not 0 <= ignored < site.depth.ranges.low:
        index = replace(index, ranges=index.ranges.without(Ranges.between(ignored, ignored)))
    return _that_can_leave(replace(site, index=index, ignored=ignored))


def _embed_layer_normalization(node: Node, facts: TensorFacts) -> list[Site]:
    """It adds up a word, a segment and a position. Unless it is given positions, it counts them."""
    tables = {0: 2, 1: 4} if node.operator.startswith("com.microsoft.Q") else {0: 2, 1: 4, 8: 3}
    sites = [_site(node, facts, at, slot, 0) for slot, at in tables.items() if node.input(slot)]
    sites = [_with_uncut(site, facts) for site in sites]
    if not any(site.slot == 8 for site in sites):
        site = _site(node, facts, 3, 0, 0)
        length = facts.size(site.indices, 1)
        index = replace(position_in(length, site.indices), origins=length.origins)
        counted = replace(site, index=index, slot=8, counts_positions=True)
        sites += [counted] if length.origins or not counted.is_in_range else []
    return [site for site in sites if site.counts_positions or _that_can_leave(site)]


def _with_uncut(site: Site, facts: TensorFacts) -> Site:
    """For an operator that takes only int32, so that the cast before it is not the source's."""
    cast = site.indices.producer
    if not cast or cast.operator != "Cast" or cast.place != site.node.place:
        return site
    wide = cast.operands[0]
    is_cut = wide.dtype == np.int64 and not facts(wide).ranges <= of_type(site.indices.dtype)
    return replace(site, uncut=wide) if is_cut else site


def _rotary_embedding(table_at: int, slot: int) -> Finder:
    def find(node: Node, facts: TensorFacts) -> list[Site]:
        if not (positions := node.input(slot)):
            return []
        if positions.rank != 2 or positions.size == 1:  # It may be the first position alone.
            return [unchecked.site(node, slot, facts)] if facts(positions).origins else []
        return _that_can_leave(_site(node, facts, table_at, slot, 0))

    return find


def _segments(node: Node, facts: TensorFacts) -> list[Site]:
    _, ids, count = node.operands
    pattern = node.operator.rpartition(".")[2]
    return _that_can_leave(Site(node, pattern, ids, facts(ids), facts(count).values()))


def _last_axis(node: Node, facts: TensorFacts) -> list[Site]:
    return _that_can_leave(_site(node, facts, 0, 1, -1))


FINDERS: dict[str, Finder] = {
    "Gather": _gather,
    "GatherElements": _along("axis"),
    "Squeeze": _squeezed_slice,
    **dict.fromkeys(("Scatter", "ScatterElements"), _along("axis", "ScatterElements")),
    **dict.fromkeys(("GatherND", "ScatterND"), _by_coordinates),
    **dict.fromkeys(("SoftmaxCrossEntropyLoss", "NegativeLogLikelihoodLoss"), _loss),
    "RotaryEmbedding": _rotary_embedding(1, 3),
    "ai.onnx.ml.ArrayFeatureExtractor": _last_axis,
    "com.microsoft.GatherBlockQuantized": _along("gather_axis"),
    "com.microsoft.EmbedLayerNormalization": _embed_layer_normalization,
    "com.microsoft.QEmbedLayerNormalization": _embed_layer_normalization,
    "com.microsoft.RotaryEmbedding": _rotary_embedding(2, 1),
    **{f"tflite.UNSORTED_SEGMENT_{way}": _segments for way in ("SUM", "MAX", "MIN", "PROD")},
}
