"""What can be said of a call, in the phrases by which failures are grouped."""

import math

from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.spec.call_properties import DETAILS, EDGE_CASES, Measures
from onehot_suite.spec.numbers import is_float
from onehot_targets.call import Call, name_of

_BOUNDS = tuple(2**power for power in (*range(9), 10, 12, 14, 16, 18, *range(20, 26), 31))
_VECTOR_WIDTHS = (2, 4, 8, 16)


def features(prepared: PreparedCase) -> list[str]:
    """The plainest come first, as the first of two that fit equally is the one that is shown."""
    sent, plain = Measures(prepared.adapted.sent), Measures(prepared.expectation.call)
    phrases = [
        "the call is invalid" if prepared.expectation.kind == "error" else "the call is valid"
    ]
    phrases += [f"the operation is {sent.call.operation}", *_types(plain.call)]
    phrases += [phrase for phrase, holds in EDGE_CASES.values() if holds(sent)]
    if sent.call.layout != "dense":
        phrases += [f"the indices are {layout}" for layout in sent.call.layouts]
        phrases.append("the layout is not dense")
    phrases += [phrase for phrase, holds in DETAILS.values() if holds(plain)]
    for quantity, amount in _amounts(plain).items():
        phrases += [f"{quantity} is above {bound:,}" for bound in _BOUNDS[::-1] if amount > bound]
        phrases += [f"{quantity} is at most {bound:,}" for bound in _BOUNDS if amount <= bound]
        for width in _VECTOR_WIDTHS if quantity not in ("the rank", "the largest index") else ():
            phrases.append(f"{quantity} is {'not ' if amount % width else ''}a multiple of {width}")
    return phrases


def _types(call: Call) -> list[str]:
    index, output = call.indices.dtype, call.dtype
    family = "floats" if is_float(index) else "unsigned" if index.kind == "u" else "signed"
    return [
        f"the indices are {index.name}",
        f"the output is {name_of(output)}",
        f"the indices are {family}",
        f"an index has {index.itemsize * 8} bits",
        f"an output element has {output.itemsize * 8} bits",
        f"an output element has {'more than' if output.itemsize > 2 else 'at most'} 16 bits",
        f"an output element has {'more than' if output.itemsize > 4 else 'at most'} 32 bits",
        f"the output is {'' if is_float(output) else 'not '}a float",
    ]


def _amounts(measures: Measures) -> dict[str, int]:
    call = measures.call
    depth, count = call.depth or 0, call.indices.size
    after = call.indices.shape[call.position :] if call.has_legal_axis else ()
    return {
        "the depth": depth,
        "the number of indices": count,
        "the rank": call.indices.ndim,
        "the largest index": max(measures.indices, default=0),
        "the output's size in bytes": depth * count * call.dtype.itemsize,
        "the product of the dimensions after the axis": math.prod(after),
    }
