"""The operations of the source that a site may have come from, each with its rules."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations
from typing import Self

import numpy as np

from onehot_suite.judge import oracle
from onehot_suite.models.graph import Model
from onehot_suite.models.sites import Site, unmoved
from onehot_suite.spec.contract import Contract, Export, NegativeRule, Origin, RangeRule
from onehot_suite.spec.loading.contracts import rules_of_site
from onehot_suite.spec.site import CaseSite
from onehot_suite.text import in_words
from onehot_targets.operands import Operation

NO_PROMISE, AN_ERROR = "no promise", "an error"
_FATES = {
    oracle.OFF: "all off",
    oracle.NAN: "NaN",
    oracle.REFUSED: AN_ERROR,
    oracle.UNDEFINED: NO_PROMISE,
}
NO_RULES = {"negative": NegativeRule(rule="undefined"), "out_of_range": RangeRule(rule="undefined")}
_ANOTHER = "another operation"
_INFREQUENT = (
    "It has infrequent categories, and the file does not say whether the source refuses an "
    'unknown one or counts it among them, as handle_unknown="infrequent_if_exist" does.'
)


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
        self.partly_summed = {
            split.operands[0]
            for node in nodes
            if node.operator == "ReduceSum"
            for part in node.operands[:1]
            if (split := part.producer) and split.operator == "Split" and split.operands
        }
        """So the columns of an encoder's infrequent categories become one."""


@dataclass(frozen=True)
class Candidates:
    form: CaseSite | None
    """That of the site's cases. None if no case can spell its operator."""
    operation: Operation
    """That of its cases, which are judged by the first candidate."""
    rules: dict[str, Contract]
    """By the operation."""
    why_several: str = ""

    @classmethod
    def of(cls, site: Site, model: Model, source: Contract, uses: Uses) -> Self:
        no_rules = {_ANOTHER: source.model_copy(update={**NO_RULES, "ignored_label": None})}
        if not (form := site.form(model.opset)):
            return cls(None, "one_hot", no_rules)
        if form.zeros is not None:
            rules = {"one_hot": rules_of_site(form, "one_hot", source)}
            if not form.zeros and site.node.outputs[0] in uses.partly_summed:
                return cls(form, "one_hot", rules | no_rules, _INFREQUENT)
            return cls(form, "one_hot", rules)
        origins, is_open = _origins(site, form, model, source, uses)
        rules = {str(origin): rules_of_site(form, origin, source) for origin in origins}
        first = origins[0] if origins else form.computes
        if first == "comparison":
            return cls(form.model_copy(update={"zeros": True}), "one_hot", rules)
        return cls(form, first, rules | no_rules if is_open else rules)

    @property
    def operations(self) -> list[str]:
        return [name for name in self.rules if name != _ANOTHER]

    def promises(self, index: float, depth: int) -> list[str]:
        """What each gives for an index, in the words of a result."""
        classes = (oracle.hot_class(index, depth, rules) for rules in self.rules.values())
        return [_FATES.get(hot, f"class {hot}") for hot in classes]

    @property
    def in_common(self) -> Contract:
        """A rule on which they differ is undefined."""
        first, *others = self.rules.values()
        disputed = {
            name: undefined
            for name, undefined in NO_RULES.items()
            if any(getattr(each, name).rule != getattr(first, name).rule for each in others)
        }
        return first.model_copy(update=disputed)

    @property
    def doubt(self) -> str:
        origins = in_words([*self.rules], "or")
        return self.why_several or f"It may have come from {origins}, whose rules differ."

    @property
    def are_alike(self) -> bool:
        return len({(r.negative.rule, r.out_of_range.rule) for r in self.rules.values()}) == 1


def _origins(
    site: Site, form: CaseSite, model: Model, source: Contract, uses: Uses
) -> tuple[list[Origin], bool]:
    """Also says whether it may have come from an operation that the contract does not list."""
    node, pattern = site.node, form.pattern
    listed = {
        origin: export
        for origin, export in source.exports.items()
        if pattern in export.patterns and (origin != "one_hot" or site.is_one_hot)
    }
    marks: list[tuple[str, Callable[[Export], re.Pattern[str] | None]]] = [
        (f"{node.source_operator} {node.source_line}", lambda export: export.calls),
        (f"{node.name} {site.table_name}", lambda export: export.weight_names),
        (node.name, lambda export: export.node_names),
    ]
    is_comparison = pattern == "Equal"
    is_other = bool(node.source_operator) and not is_comparison
    for text, mark_of in marks[: 1 if is_other else None]:
        if known := [o for o, e in listed.items() if (mark := mark_of(e)) and mark.search(text)]:
            return known, False

    def is_possible(origin: Origin, export: Export) -> bool:
        last = export.last_opset.get(pattern)
        if last and not (model.opset and model.opset <= last):
            return False
        is_weighing = origin == "cross_entropy" and pattern in ("OneHot", "Equal", "Gather")
        return not is_weighing or (site.is_one_hot and node.outputs[0] in uses.as_loss_weights)

    origins = [origin for origin, export in listed.items() if is_possible(origin, export)]
    if is_comparison and "one_hot" in origins and node.outputs[0] in uses.as_int64:
        return ["one_hot"], False
    return origins, not origins or (is_other and pattern != "OneHot")
