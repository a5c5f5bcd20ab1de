"""TFLite's operators as those of ONNX that give the same values."""

from collections.abc import Iterator
from typing import Any

import tflite

from onehot_suite.models.graph import Node, Tensor

_SAME_INPUTS = {
    **{"ABS": "Abs", "NEG": "Neg", "RELU": "Relu", "FLOOR": "Floor", "CEIL": "Ceil"},
    **{"ROUND": "Round", "CAST": "Cast", "MINIMUM": "Min", "MAXIMUM": "Max", "FLOOR_MOD": "Mod"},
    **{"EQUAL": "Equal", "LESS": "Less", "LESS_EQUAL": "LessOrEqual", "GREATER": "Greater"},
    **{"GREATER_EQUAL": "GreaterOrEqual", "LOGICAL_AND": "And", "LOGICAL_OR": "Or"},
    **{"LOGICAL_NOT": "Not", "SELECT_V2": "Where", "ARG_MAX": "ArgMax", "ARG_MIN": "ArgMin"},
    **{"TOPK_V2": "TopK", "SHAPE": "Shape", "RANGE": "Range", "RESHAPE": "Reshape"},
    **{"SQUEEZE": "Squeeze", "EXPAND_DIMS": "Unsqueeze", "TRANSPOSE": "Transpose", "TILE": "Tile"},
    **{"BROADCAST_TO": "Expand", "GATHER_ND": "GatherND", "PAD": "Pad"},
    **{"PADV2": "Pad", "SUM": "ReduceSum", "UNIQUE": "Unique", "IF": "If"},
    **{"REDUCE_MAX": "ReduceMax", "REDUCE_MIN": "ReduceMin"},
}
_OTHER_INPUTS = {
    "FILL": ("Expand", (1, 0)),
    "SLICE": ("Slice", (0,)),
    "REVERSE_V2": ("Slice", (0,)),
    "RESIZE_NEAREST_NEIGHBOR": ("Resize", (0,)),
    "ZEROS_LIKE": ("ConstantOfShape", ()),
}
_WITH_ACTIVATION = {
    "ADD": ("Add", tflite.AddOptions),
    "SUB": ("Sub", tflite.SubOptions),
    "MUL": ("Mul", tflite.MulOptions),
    "DIV": ("Div", tflite.DivOptions),
    "CONCATENATION": ("Concat", tflite.ConcatenationOptions),
}
_CLIPS = {
    tflite.ActivationFunctionType.RELU: {"min": 0},
    tflite.ActivationFunctionType.RELU6: {"min": 0, "max": 6},
    tflite.ActivationFunctionType.RELU_N1_TO_1: {"min": -1, "max": 1},
}


def options(operator: Any, kind: Any) -> Any:
    """None where the file leaves them all at their defaults."""
    if (table := operator.BuiltinOptions()) is None:
        return None
    found = kind()
    found.Init(table.Bytes, table.Pos)
    return found


def translate(
    code: str, operator: Any, inputs: list[Tensor | None], outputs: list[Tensor]
) -> Iterator[Node]:
    """The last node gives the outputs. It is named for the first, as TFLite names no node."""
    name, first = outputs[0].name if outputs else code, inputs[0] if inputs else None

    def node(kind: str, given: list[Tensor | None] = inputs, **attributes: Any) -> Node:
        return Node(kind, name, given, outputs, attributes)

    def inner(kind: str, given: list[Tensor | None], **attributes: Any) -> Node:
        between = Tensor(name, outputs[0].dtype, outputs[0].shape)
        return Node(kind, name, given, [between], attributes)

    if code in _SAME_INPUTS:
        yield node(_SAME_INPUTS[code])
    elif code in _OTHER_INPUTS:
        kind, order = _OTHER_INPUTS[code]
        yield node(kind, [inputs[at] for at in order])
    elif code in _WITH_ACTIVATION:
        kind, options_kind = _WITH_ACTIVATION[code]
        given = options(operator, options_kind)
        attributes = {"axis": given.Axis()} if given and kind == "Concat" else {}
        if not (activation := given and given.FusedActivationFunction()):
            yield node(kind, **attributes)
        else:
            yield (plain := inner(kind, inputs, **attributes))
            clip = _CLIPS.get(activation)
            yield node("Clip" if clip else f"tflite.{code}", [*plain.outputs], **clip or {})
    elif code == "ONE_HOT":
        given = options(operator, tflite.OneHotOptions)
        yield node("OneHot", axis=given.Axis() if given else 0)
    elif code == "GATHER":
        given = options(operator, tflite.GatherOptions)
        kind = "GatherElements" if given and given.BatchDims() else "Gather"
        yield node(kind, axis=given.Axis() if given else 0)
    elif code == "EMBEDDING_LOOKUP":
        yield Node("Gather", name, inputs[::-1], outputs, own_name=code)
    elif code == "PACK":
        given = options(operator, tflite.PackOptions)
        yield node("Concat", axis=given.Axis() if given else 0, stacks=True)
    elif code == "UNPACK":
        given = options(operator, tflite.UnpackOptions)
        yield node("Split", axis=given.Axis() if given else 0)
    elif code in ("SPLIT", "SPLIT_V"):
        yield node("Split", [inputs[code == "SPLIT"]], axis=None)
    elif code == "CUMSUM":
        given = options(operator, tflite.CumsumOptions)
        yield node("CumSum", exclusive=given and given.Exclusive())
    elif code == "WHERE":
        places = inner("NonZero", inputs)
        places.outputs[0].shape = outputs[0].shape and outputs[0].shape[::-1]
        yield places
        yield node("Transpose", [*places.outputs])
    elif code == "SCATTER_ND":
        yield (zeros := inner("ConstantOfShape", inputs[2:]))
        yield node("ScatterND", [*zeros.outputs, *inputs[:2]], reduction=b"add")
    elif code == "NOT_EQUAL":
        yield (equal := inner("Equal", inputs))
        yield node("Not", [*equal.outputs])
    elif code == "STRIDED_SLICE":
        given, starts = options(operator, tflite.StridedSliceOptions), inputs[1]
        if given and given.ShrinkAxisMask() and starts and not starts.read:  # As in table[i].
            unknown: dict[str, Any] = (
                {"axes": []} if given.EllipsisMask() or given.NewAxisMask() else {}
            )
            row = inner("Slice", [first, starts], **unknown)
            row.outputs[0].shape = None
            yield row
            yield node("Squeeze", [*row.outputs])
        else:
            yield node("Slice", [first], **_plain_slice(inputs, given))
    elif code == "SELECT" and first and first.rank in (0, outputs[0].rank):  # Or it picks rows.
        yield node("Where")
    elif code == "FLOOR_DIV" and first and first.dtype and first.dtype.kind in "iu":
        yield node("Div")
    else:
        yield node(f"tflite.{code}")


def _plain_slice(inputs: list[Tensor | None], given: Any) -> dict[str, list[int]]:
    """The ends of a slice of a vector, which is how a dimension is taken from a shape."""
    data, *arguments = inputs
    numbers = [each.read().tolist() for each in arguments if each and each.read]
    if not (data and data.rank == 1 and len(numbers) == 3 and numbers[2] == [1] and given):
        return {}
    if given.EllipsisMask() or given.NewAxisMask() or given.Offset():
        return {}
    start, no_end = 0 if given.BeginMask() else numbers[0][0], 2**31
    if given.ShrinkAxisMask():
        return {"starts": [start], "ends": [start + 1 or no_end]}
    return {"starts": [start], "ends": [no_end if given.EndMask() else numbers[1][0]]}
