"""The operations of the source that a site may have come from, each with its rules."""

import re
from dataclasses import dataclass
from itertools import permutations
from typing import Self

import numpy as np

from onehot_suite.judge import oracle
from onehot_suite.models.graph import Model
from onehot_suite.models.sites import Site, unmoved
from onehot_suite.spec.contract import Contract, NegativeRule, OperatorRules, RangeRule
from onehot_suite.spec.loading.contracts import rules_at
from onehot_suite.spec.site import CaseSite

NO_PROMISE, AN_ERROR = "no promise", "an error"
_FATES = {oracle.OFF: "all off", oracle.REFUSED: AN_ERROR, oracle.UNDEFINED: NO_PROMISE}
_NO_RULES = OperatorRules(
    negative=NegativeRule(rule="undefined"), out_of_range=RangeRule(rule="undefined")
)
_UNEQUAL = "Such an index equals no class."
_COMPARISON = OperatorRules(
    negative=NegativeRule(rule="off", basis=_UNEQUAL),
    out_of_range=RangeRule(rule="off", basis=_UNEQUAL),
)
_NAMED_ONE_HOT, _CALLS_ONE_HOT = re.compile(r"one_hot(_\d+)?$"), re.compile(r"one_hot\(")


class Uses:
    """What a model does with its tensors, where that tells of their origin."""

    def __init__(self, model: Model) -> None:
        nodes = [node for graph in model.graphs for node in graph.walk()]
        self.as_int64 = {
            tensor
            for node in nodes
            if node.operator == "Cast" and node.outputs[0].dtype == np.int64
            for tensor in node.operands
        }
        """torch's one-hot is a comparison and this cast."""
        self.as_loss_weights = {
            unmoved(weight, "Cast")
            for node in nodes
            if node.operator == "Mul"
            for weight, other in permutations(node.operands, 2)
            if (scores := unmoved(other, "Cast").producer)
            and scores.operator in ("Exp", "LogSoftmax")
        }


@dataclass(frozen=True)
class Candidates:
    form: CaseSite
    """That of the site's cases, which are judged by the first candidate."""
    rules: dict[str, Contract]
    """By the operation, in words."""

    @classmethod
    def of(cls, site: Site, model: Model, source: Contract, uses: Uses) -> Self:
        opset = max(model.opset, 7) if model.opset else None
        zeros = bool(site.node.attributes.get("zeros", not site.is_range_check))
        by_hand = _is_by_hand(site, model, source)
        form = CaseSite(pattern=site.pattern, opset=opset, by_hand=by_hand, zeros=zeros)
        first = rules_at(form, source)
        others = {} if by_hand or not zeros else _others(site, model, source, uses)
        return cls(form, {"a one-hot": first} | {k: first.ruled_by(v) for k, v in others.items()})

    def promises(self, index: float, depth: int) -> list[str]:
        """What each gives for an index, in the words of a result."""
        classes = (oracle.hot_class(index, depth, rules) for rules in self.rules.values())
        return [_FATES.get(hot, f"class {hot}") for hot in classes]

    @property
    def in_common(self) -> Contract:
        """A rule on which they differ is undefined."""
        first, *others = self.rules.values()
        disputed = {
            name: getattr(_NO_RULES, name)
            for name in ("negative", "out_of_range")
            if any(getattr(each, name).rule != getattr(first, name).rule for each in others)
        }
        return first.model_copy(update=disputed)

    @property
    def doubt(self) -> str:
        return f"It may have come from {' or '.join(self.rules)}, whose rules differ."

    @property
    def are_alike(self) -> bool:
        return len({(r.negative.rule, r.out_of_range.rule) for r in self.rules.values()}) == 1


def _is_by_hand(site: Site, model: Model, source: Contract) -> bool:
    """Whether the file shows that the source used this very operator."""
    rules = source.operators.get(site.pattern)
    names = rules.node_names if rules else None
    # TFLite has a one-hot of its own, so its converter has no need of another form.
    return bool(names and (model.format == "tflite" or names.search(site.node.name)))


def _others(site: Site, model: Model, source: Contract, uses: Uses) -> dict[str, OperatorRules]:
    """The candidates besides the first, unless the file shows that it is a one-hot."""
    node, loss, pattern = site.node, source.cross_entropy, site.pattern
    if loss and loss.node_names and loss.node_names.search(node.name):
        return {"a cross-entropy": loss}
    if _NAMED_ONE_HOT.search(node.name) or _CALLS_ONE_HOT.search(node.source_line):
        return {}
    if pattern == "Equal" and node.outputs[0] in uses.as_int64:
        return {}
    others: dict[str, OperatorRules] = {}
    rules = source.operators.get(pattern) or (_COMPARISON if pattern == "Equal" else _NO_RULES)
    is_first = pattern in source.operators and not rules.node_names
    if not (is_first or pattern in ("OneHot", "OneHotEncoder")):
        others["a comparison" if pattern == "Equal" else "indexing"] = rules
    may_be_loss = node.outputs[0] in uses.as_loss_weights
    if loss and may_be_loss and model.opset and model.opset <= loss.exported_as.get(pattern, 0):
        others["a cross-entropy"] = loss
    return others
