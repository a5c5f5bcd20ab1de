"""Operators that may take indices, and of which it is not known what they do with them."""

import re
from functools import cache

from onehot_suite.models.analysis.facts import ANY_SIZE, Fact
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.graph import Node, Tensor
from onehot_suite.models.sites import REACH, Site, unmoved

_INDICES_AT = {
    **dict.fromkeys(("MaxUnpool", "ReverseSequence", "SequenceAt", "SequenceErase"), 1),
    **dict.fromkeys(("RoiAlign", "SequenceInsert", "TensorScatter"), 2),
}
"""Of the operators that a format defines, those whose indices no finder follows."""
_BY_KEY = re.compile(r"ai\.onnx\.ml\.(LabelEncoder|CategoryMapper)|tflite\.HASHTABLE_(FIND|LOOKUP)")
_OPAQUE_IN_TFLITE = re.compile(
    r"tflite\.(CUSTOM.*|UNKNOWN|SPARSE_TO_DENSE|SEGMENT_SUM|EMBEDDING_LOOKUP_SPARSE"
    r"|DYNAMIC_UPDATE_SLICE|STABLEHLO_(GATHER|SCATTER|DYNAMIC_.*|COMPOSITE|CUSTOM_CALL|WHILE))"
)
_WITHOUT_INDICES = re.compile(
    r"[^.]+|tflite\..*|ai\.onnx\.ml\..*|com\.microsoft\.(QLinear.*|QGemm|MatMulInteger.*"
    r"|(Q|MultiHead)?Attention|(Deq|Q)uantizeLinear|Range|ExpandDims|Trilu|MurmurHash3)"
)
"""The rest of what a format defines, and those of ONNX Runtime that take numbers or a mask."""


@cache
def is_unknown(operator: str) -> bool:
    takes_indices = _BY_KEY.fullmatch(operator) or _OPAQUE_IN_TFLITE.fullmatch(operator)
    return bool(
        operator in _INDICES_AT or takes_indices or not _WITHOUT_INDICES.fullmatch(operator)
    )


def sites(node: Node, facts: TensorFacts) -> list[Site]:
    slots = (
        [_INDICES_AT[node.operator]] if node.operator in _INDICES_AT else range(len(node.inputs))
    )
    return [
        site(node, slot, facts)
        for slot in slots
        if (tensor := node.input(slot)) and _may_hold_indices(tensor, node, facts)
    ]


def site(node: Node, slot: int, facts: TensorFacts) -> Site:
    indices = node.inputs[slot]
    assert indices
    pattern = node.operator.rpartition(".")[2]
    return Site(node, pattern, indices, facts(indices), Fact(ANY_SIZE), slot=slot, is_checked=False)


def _may_hold_indices(tensor: Tensor, node: Node, facts: TensorFacts) -> bool:
    is_key = tensor.is_text and _BY_KEY.fullmatch(node.operator)
    if tensor.read or not (is_key or _may_be_integers(tensor)):
        return False
    fact, source = facts(tensor), unmoved(tensor).producer
    if tensor.dtype and tensor.dtype.itemsize <= 2:  # Unless it is an input, it is quantised.
        return fact.varies and not any(origin.producer for origin in fact.origins)
    if node.operator == "SequenceAt":  # By a loop's counter, as exporters go through a list.
        return any(origin.producer or origin.shape is not None for origin in fact.origins)
    return fact.varies and not (source and source.operator == "MaxPool")


def _may_be_integers(tensor: Tensor, reach: int = REACH) -> bool:
    """What an operator of another domain gives has no type, unless the file declares one."""
    if tensor.dtype or tensor.is_text or not (tensor.producer and reach):
        return bool(tensor.dtype and tensor.dtype.kind in "iu")
    return all(_may_be_integers(each, reach // 2) for each in tensor.producer.operands)
