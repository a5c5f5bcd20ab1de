"""Whether an input can change a model's outputs in any other way than through one site."""

from onehot_suite.models.graph import Model, Tensor
from onehot_suite.models.sites import Site


def acts_only_through(site: Site, given: Tensor, model: Model) -> bool:
    graph, changed = model.graphs[0], {given}
    for node in graph.nodes:
        operands = [t for t in node.operands if not (node is site.node and t is site.indices)]
        for body in node.bodies.values():
            operands += [*body.outputs, *(t for inner in body.walk() for t in inner.operands)]
        if node.operator not in ("Shape", "Size") and not changed.isdisjoint(operands):
            changed.update(node.outputs)
    return changed.isdisjoint(graph.outputs)
