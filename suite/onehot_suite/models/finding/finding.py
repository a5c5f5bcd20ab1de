"""Goes through the nodes of a model, and asks each kind of site whether it is one."""

from dataclasses import replace

from onehot_suite.models.analysis.facts import Bound
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.finding import lookups, one_hots, unchecked
from onehot_suite.models.graph import Model, Node, Tensor, taking_apart
from onehot_suite.models.sites import Site, unmoved


def find_sites(model: Model, facts: TensorFacts) -> list[Site]:
    sites = []
    for graph in model.graphs:
        for node in graph.walk():
            if node.operator in _FINDERS or unchecked.is_unknown(node.operator):
                with taking_apart(node, model):
                    sites += sites_at(node, facts)
    return sites


def sites_at(node: Node, facts: TensorFacts) -> list[Site]:
    if node.operator not in _FINDERS:
        return unchecked.sites(node, facts)
    sites = _FINDERS[node.operator](node, facts)
    if len(sites) == 1:
        sites = [one_hots.as_one_hot(sites[0], facts)]
    return [_with_inferred_depth(site, facts) for site in sites]


def _with_inferred_depth(site: Site, facts: TensorFacts) -> Site:
    """Every index is below a depth that is the largest of them plus 1."""
    symbol = site.depth.equals
    total = unmoved(symbol).producer if isinstance(symbol, Tensor) else None
    if not total or total.operator != "Add":
        return site
    for largest, step in (total.operands, total.operands[::-1]):
        node = unmoved(largest).producer
        is_largest = (
            node
            and node.operator == "ReduceMax"
            and node.outputs[0].size == 1
            and unmoved(node.operands[0]) is unmoved(site.indices)
        )
        if is_largest and facts(step).ranges.single == 1:
            return replace(site, index=replace(site.index, bound=Bound(symbol)))
    return site


_FINDERS = one_hots.FINDERS | lookups.FINDERS
