"""Measures how wide an integer a runtime takes exactly through one operator."""

import operator
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from onehot_suite.engine.model_runs import DidNotRun, ModelRunner
from onehot_suite.models.analysis.ranges import NOTHING, Ranges, of_type
from onehot_suite.models.graph import Node

WIDTHS = (8, 11, 23, 24, 31, 52, 53, 63)
"""The bits that the usual types hold, and one fewer where a step on the way may need it."""
_ROWS_PER_BIT, _ROWS_PER_END = 24, 16


def _quotient(x: int, y: int) -> int:
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


_ELEMENTWISE: dict[str, Callable[..., int]] = {
    **{"Add": operator.add, "Sub": operator.sub, "Mul": operator.mul, "Div": _quotient},
    **{"Mod": operator.mod, "Abs": abs, "Neg": operator.neg, "Min": min, "Max": max},
    **{"Equal": operator.eq, "Less": operator.lt, "LessOrEqual": operator.le},
    **{"Greater": operator.gt, "GreaterOrEqual": operator.ge, "Cast": int},
    **{"BitwiseAnd": operator.and_, "BitwiseOr": operator.or_, "BitwiseXor": operator.xor},
    "Pow": lambda x, y: x**y if y >= 0 and y * x.bit_length() <= 128 else 2**64,
    "Clip": lambda x, low, high: min(max(x, low), high),
    "Where": lambda holds, x, y: x if holds else y,
}
REDUCTIONS: dict[str, Callable[..., int]] = {
    **{"ReduceSum": operator.add, "CumSum": operator.add, "ReduceProd": operator.mul},
    **{"ReduceMin": min, "ReduceMax": max},
}


@dataclass(frozen=True)
class Step:
    """An operator on integers. Nodes that are alike share one."""

    operator: str
    types: tuple[np.dtype[Any], ...]
    """Those of its operands, and then that of its result."""
    constants: tuple[int | None, ...]
    """For each operand that is one known number, as a runtime may have a shortcut for it."""
    fmod: bool
    is_dynamic: bool
    opset: int

    @classmethod
    def of(cls, node: Node, opset: int, *, with_constants: bool) -> Self | None:
        name, result = node.operator, node.outputs[0] if node.outputs else None
        if not (result and (name in _ELEMENTWISE or name in REDUCTIONS)):
            return None
        given = node.operands[: 1 if name in REDUCTIONS else 3 if name == "Where" else 2]
        given = given[:1] * 3 if name == "Clip" else given
        types = tuple(x.dtype for x in (*given, result) if x.dtype and x.dtype.kind in "biu")
        if len(types) <= len(given) or types[-2].itemsize == 1:
            return None
        constants = [
            int(x.read().item()) if x.read and x.size == 1 and with_constants else None
            for x in given
        ]
        if name == "Clip":
            constants = [None, int(of_type(types[0]).low) + 1, int(of_type(types[0]).high) - 1]
        if None not in constants or (name in ("Min", "Max") and not given[1:]):
            return None
        fmod, opset = bool(node.attributes.get("fmod")), 11 if name in REDUCTIONS else opset
        return cls(name, types, tuple(constants), fmod, result.size is None, opset)

    def exact_on(self, runner: ModelRunner, path: Path) -> Ranges | None:
        """The operands and results for which it is right. None if it is right for all."""
        rows, results = self._rows
        if not rows:
            return None
        columns = [
            np.array([row[at] for row in rows], self.types[at])
            for at, constant in enumerate(self.constants)
            if constant is None
        ]
        if self.operator in REDUCTIONS:
            columns = [np.array(rows, self.types[0])]
        if (output := runner.run(path, columns)[0]).shape[:1] != (len(rows),):
            raise DidNotRun("its output has another shape")
        gave = output.reshape(len(rows), -1)[:, -1].tolist()
        known = {*self.constants}
        wrong = [
            [result, *(each for each in row if each not in known)]
            for row, result, answer in zip(rows, results, gave, strict=True)
            if answer != result
        ]

        def holds(low: int, high: int) -> bool:
            return not any(low <= min(numbers) and max(numbers) <= high for numbers in wrong)

        low = min((-(2**n) for n in WIDTHS if holds(-(2**n), 2**n - 1)), default=0)
        highs = [2**n - 1 for n in WIDTHS if holds(low, 2**n - 1)]
        return None if not wrong else Ranges.between(low, highs[-1]) if highs else NOTHING

    def write(self, path: Path) -> Path:
        from onnx import helper, numpy_helper

        codes = [helper.np_dtype_to_tensor_dtype(each) for each in self.types]
        shape: list[int | str] = ["rows" if self.is_dynamic else len(self._rows[0])]
        operands = {f"x{at}": each for at, each in enumerate(self.constants)}
        attributes: dict[str, Any] = {"fmod": 1} if self.fmod else {}
        fed = [*shape, 2] if self.operator in REDUCTIONS else shape
        if self.operator == "CumSum":
            operands["axis"], shape = 1, fed
        elif self.operator in REDUCTIONS:
            attributes = {"axes": [1], "keepdims": 0}
        elif self.operator == "Cast":
            attributes = {"to": codes[-1]}
        typed = list(zip(operands.items(), codes, self.types, strict=False))
        graph = helper.make_graph(
            [helper.make_node(self.operator, operands, ["y"], **attributes)],
            "step",
            [helper.make_tensor_value_info(x, code, fed) for (x, n), code, _ in typed if n is None],
            [helper.make_tensor_value_info("y", codes[-1], shape)],
            [
                numpy_helper.from_array(np.array(n, np.int64 if x == "axis" else dtype), x)
                for (x, n), _, dtype in typed
                if n is not None
            ],
        )
        opsets = [helper.make_opsetid("", max(self.opset, 12 if self.operator == "Clip" else 7))]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        path.write_bytes(model.SerializeToString())
        return path

    @cached_property
    def _rows(self) -> tuple[list[tuple[int, ...]], list[int]]:
        """Operands of every size, and near those at which the result changes, with the results."""
        draw = random.Random(0)
        sizes = [n for n in range(1, 64) for _ in range(_ROWS_PER_BIT)]
        numbers = [draw.choice((1, -1)) * draw.getrandbits(n) for n in sizes]
        ends = [end for n in WIDTHS for by in range(4) for end in (by - 2**n, 2**n - 1 - by)]
        numbers += ends * _ROWS_PER_END
        for each in filter(None, self.constants):
            numbers += [x // each * each + draw.randint(-1, 1) for x in (each, *numbers[::2])]
        function = _ELEMENTWISE.get(self.operator) or REDUCTIONS[self.operator]
        constants = self.constants * 2 if self.operator in REDUCTIONS else self.constants
        rows, results, small = [], [], numbers[: 16 * _ROWS_PER_BIT]
        for x in numbers:
            near = x + draw.randint(-1, 1)
            free = [x, draw.choice((near, draw.choice(small), draw.choice(numbers)))]
            free = [draw.randint(0, 1), *free] if self.operator == "Where" else free
            row = tuple(free[at] if n is None else n for at, n in enumerate(constants))
            traps = not constants[-1] and row[-1] % 2**32 in (0, 2**32 - 1)
            if self.operator in ("Div", "Mod") and traps:  # In 32 bits, it divides by 0 or -1.
                continue
            result = int(function(*row))
            result = row[0] - _quotient(*row) * row[1] if self.fmod else result
            types = (*self.types[:-1], self.types[-2])[: len(row)] + self.types[-1:]
            if all(n in of_type(dtype) for n, dtype in zip((*row, result), types, strict=True)):
                rows.append(row)
                results.append(result)
        return rows, results
