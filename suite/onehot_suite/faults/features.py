"""What can be said of a call, in the phrases by which failures are grouped."""

import math

from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.schema.call_properties import PROPERTIES, whole_indices
from onehot_suite.schema.numbers import is_float
from onehot_targets.call import Call, name_of

# The others describe the faults of one framework, and would fit a group only by chance.
_PROPERTIES = (
    *("illegal-axis", "inner-axis", "scalar", "empty", "inferred-depth", "no-classes"),
    *("negative-index", "wrapping-index", "index-below-minus-depth", "index-past-depth"),
    *("index-past-32-bits", "fraction-of-a-class", "classes-collide", "inverted-values"),
    *("run-time-depth", "depth-vector", "dynamic-shape", "default-values"),
    *("minus-zero-value", "infinite-value", "nan-value", "subnormal-value", "value-past-32-bits"),
)
_BOUNDS = (1, 2, 4, 8, 16, 32, 64, 128, 256, 1024, 4096, 2**14, 2**16, 2**20, 2**21, 2**24, 2**31)
_VECTOR_WIDTHS = (2, 4, 8, 16)


def features(prepared: PreparedCase) -> list[str]:
    """The plainest come first, as the first of two that fit equally is the one that is shown."""
    call, layout = prepared.expectation.call, prepared.adapted.sent.layout
    phrases = [
        "the call is invalid" if prepared.expectation.kind == "error" else "the call is valid"
    ]
    phrases += _types(call)
    phrases += [_phrase(name) for name in _PROPERTIES if PROPERTIES[name](prepared.adapted.sent)]
    if layout != "dense":
        phrases += [f"the indices are {layout}", "the layout is not dense"]
    phrases += [phrase for phrase, holds in _facts(call).items() if holds]
    for quantity, amount in _amounts(call).items():
        phrases += [f"{quantity} is above {bound:,}" for bound in _BOUNDS[::-1] if amount > bound]
        phrases += [f"{quantity} is at most {bound:,}" for bound in _BOUNDS if amount <= bound]
        for width in _VECTOR_WIDTHS if quantity not in ("the rank", "the largest index") else ():
            phrases.append(f"{quantity} is {'not ' * bool(amount % width)}a multiple of {width}")
    return phrases


def _phrase(name: str) -> str:
    sentence = str(PROPERTIES[name].__doc__).removesuffix(".")
    return sentence[0].lower() + sentence[1:]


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


def _facts(call: Call) -> dict[str, bool]:
    indices, depth = whole_indices(call), call.depth or 0
    return {
        "the axis is the last": call.has_legal_axis and call.position == call.indices.ndim,
        "the axis is the first": call.has_legal_axis and call.position == 0,
        "the axis is below -1": call.axis < -1,
        "the axis is not negative": call.axis >= 0,
        "on and off are not 1 and 0": not call.has_plain_values,
        "off is not 0": any(call.off_value.tobytes()),
        "on is not 1": call.on_value.item() != 1,
        "an index equals the depth": depth in indices,
        "an index is the last class": depth - 1 in indices,
        "an index is 0": 0 in indices,
        "the depth is negative": depth < 0,
    }


def _amounts(call: Call) -> dict[str, int]:
    depth, count = call.depth or 0, call.indices.size
    after = call.indices.shape[call.position :] if call.has_legal_axis else ()
    return {
        "the depth": depth,
        "the number of indices": count,
        "the rank": call.indices.ndim,
        "the largest index": max(whole_indices(call), default=0),
        "the output's size in bytes": depth * count * call.dtype.itemsize,
        "the product of the dimensions after the axis": math.prod(after),
    }
