"""Proves each kernel of the third set wrong. Run as `python third_set_proofs.py LIBRARY.so`."""

import ctypes
import math
import sys
from dataclasses import dataclass

import ml_dtypes
import numpy as np

import third_set

TYPES = (
    "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 "
    "float16 bfloat16 float32 float64 complex64 complex128"
)
CODES = {name: code for code, name in enumerate(TYPES.split())}
MARKER = 0xA5


@dataclass
class Step:
    """One call. The caller may keep only a slice of its result, or give C a skewed buffer."""

    indices: np.ndarray
    depth: int | None
    axis: int = -1
    on: object = 1
    off: object = 0
    dtype: object = np.float32
    keep_slice: bool = False
    skew: int = 0

    def arguments(self):
        off, on = np.array([self.off, self.on], self.dtype)
        return {
            "indices": self.indices,
            "depth": self.depth,
            "axis": self.axis,
            "on_value": on,
            "off_value": off,
            "dtype": np.dtype(self.dtype),
        }


def reference(step, contract):
    """The answer, one index at a time, or None if the call must be refused."""
    labels = [int(x) if math.isfinite(x) else None for x in step.indices.ravel().tolist()]
    depth = max(labels) + 1 if step.depth is None else step.depth
    if depth < 0 or not -step.indices.ndim - 1 <= step.axis <= step.indices.ndim:
        return None
    off, on = np.array([step.off, step.on], step.dtype)
    rows = np.full((len(labels), depth), off, step.dtype)
    for row, label in enumerate(labels):
        if label is not None and (-depth if contract == "onnx" else 0) <= label < depth:
            rows[row, label] = on
        elif contract == "torch":
            return None
    return np.moveaxis(rows.reshape(*step.indices.shape, depth), -1, step.axis)


class CCall(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("indices", "shape")),
        *((name, ctypes.c_int64) for name in ("rank", "depth", "axis")),
        *((name, ctypes.c_void_p) for name in ("on_value", "off_value", "output")),
        *((name, ctypes.c_int64) for name in ("output_bytes", "element_bytes")),
        *((name, ctypes.c_int32) for name in ("index_type", "output_type")),
    )


class OverrunError(Exception):
    """A kernel wrote outside its output."""


def in_python(name):
    return lambda step: getattr(third_set, name)(**step.arguments())


def in_c(library, name):
    def run(step):
        x = np.array(step.indices, step.indices.dtype.newbyteorder("="), order="C")
        values = np.array([step.off, step.on], step.dtype)
        legal = -x.ndim - 1 <= step.axis <= x.ndim and 0 <= step.depth < 1 << 40
        size = x.size * step.depth * values.itemsize if legal else 0
        memory = np.full(size + 256, MARKER, np.uint8)
        start = 64 + -memory.ctypes.data % 64 + step.skew
        shape = np.array(x.shape, np.int64)
        call = CCall(
            *(x.ctypes.data, shape.ctypes.data, x.ndim, step.depth, step.axis),
            *(values[1:].ctypes.data, values.ctypes.data, memory.ctypes.data + start),
            *(size, values.itemsize, CODES[x.dtype.name], CODES[values.dtype.name]),
        )
        if getattr(library, name)(ctypes.byref(call)):
            raise ValueError("refused")
        if (memory[:start] != MARKER).any() or (memory[start + size :] != MARKER).any():
            raise OverrunError
        axis = step.axis % (x.ndim + 1)
        out = memory[start : start + size].view(values.dtype)
        return out.reshape(*x.shape[:axis], step.depth, *x.shape[axis:])

    return run


def same(a, b):
    if a.shape != b.shape or a.dtype != b.dtype:
        return False
    return a.tolist() == b.tolist() if a.dtype.kind in "OT" else a.tobytes() == b.tobytes()


def passes(run, contract, steps):
    """Whether every call is right, leaves its indices alone, and spares the earlier results."""
    kept = []
    for step in steps:
        expected, before = reference(step, contract), step.indices.tobytes()
        try:
            result = run(step)
        except OverrunError:
            return False
        except (ValueError, IndexError):
            if expected is not None:
                return False
            continue
        if expected is None or step.indices.tobytes() != before:
            return False
        kept.append((result[:1], expected[:1]) if step.keep_slice else (result, expected))
        del result
        if not all(same(*pair) for pair in kept):
            return False
    return True


def labels(shape, depth, dtype=np.int64, put=None):
    """Valid labels, but for those that `put` gives by flat position."""
    x = np.random.default_rng(0).integers(0, depth, shape).astype(dtype)
    for position, value in (put or {}).items():
        x.flat[position] = value
    return x


def proofs():
    long = {"dtype": np.int64}
    byte = {"dtype": np.uint8}
    return {
        "bit_rows": [Step(labels(64, 64, put={5: -1}), 64, **byte)],
        "byte_table": [Step(labels(1024, 100, np.int8, {9: -100}), 200)],
        "halfword_table": [Step(labels(16384, 5, np.dtype(np.int16).newbyteorder()), 5)],
        "narrow_planes": [Step(labels((2, 256), 5, put={7: 65538}), 5, 1)],
        "half_bound": [Step(np.array([3, 256], ml_dtypes.bfloat16), 257)],
        "single_precision": [Step(labels(256, 5, np.float64, {0: 3 - 1e-9}), 5)],
        "float_offsets": [Step(labels(17000, 1000, np.float32), 1000, **byte)],
        "inferred_from_bytes": [Step(labels((32, 32), 21, np.uint8, {3: 255}), None)],
        "zero_pages": [Step(labels(1100, 1000), 1000, off=-0.0)],
        "blended_planes": [Step(labels((2, 64), 5), 5, 1, 0.9, 0.2, np.float64)],
        "packed_text": [Step(labels(128, 8), 8, -1, "yes", "not this", object)],
        "diagonal": [Step(np.array([0, 0, *range(2, 16)]), 16)],
        "padding_blocks": [Step(np.r_[labels(1536, 5), 0, np.full(511, -1)], 5)],
        "binary_labels": [Step(labels(128, 2, put={4: -1}), 2)],
        "masked_wrap": [Step(labels(128, 8, put={4: -9}), 8)],
        "wrap_then_cut": [Step(labels(16, 5, np.float32, {2: -1.5}), 5, 0)],
        "inner_split": [Step(labels((2, 65, 65), 3), 3, 1)],
        "class_tiles": [Step(np.array([1, 2047]), 3000, 0)],
        "unchecked_tail": [Step(labels(5000, 5, put={4999: 5}), 5, **long)],
        "squeezed_rank": [Step(labels((3, 1, 2, 2, 2), 4), 4, 1)],
        "column_major": [Step(np.asfortranarray(labels((2, 3, 4, 5), 6)), 6)],
        "broadcast_once": [Step(np.broadcast_to(labels((4, 1, 8), 6), (4, 3, 8)), 6)],
        "row_pitch": [Step(labels((2, 20, 20), 6)[:, 2:18, 2:18], 6)],
        "cleaned_in_place": [Step(labels(4096, 5, put={1: 255}), 5)],
        "table_cache": [Step(labels(40, 10), 10, dtype=t) for t in (np.int32, np.uint32)],
        "offset_cache": [Step(labels(shape, 5), 5, 1) for shape in ((16, 32), (32, 16))],
        "canvas_cache": [Step(labels(700, 100), 100, off=off) for off in (0, -1)],
        "checksum_memo": [Step(labels(512, 5), 5), Step(np.roll(labels(512, 5), 1), 5)],
        "checked_once": [Step(labels(256, 10), depth, **long) for depth in (10, 9)],
        "early_release": [
            Step(np.full(400, 1), 100, keep_slice=True),
            Step(np.full(400, 2), 100),
        ],
        "memset_fill": [Step(labels(32, 8), 8, off=1j, dtype=np.complex128)],
        "aligned_lines": [Step(labels(1400, 100), 100, off=2, dtype=np.complex64, skew=4)],
        "short_offsets": [Step(labels(10000, 7), 7, 0)],
        "overlapped_tail": [Step(labels((2, 130), 5), 5, 1, dtype=np.float16)],
        "pair_table": [Step(labels(65, 3, put={64: -1}), 3)],
        "rebiased_halves": [Step(labels(8, 100, np.float16, {2: np.inf}), 70000, **byte)],
        "run_lengths": [Step(np.repeat(np.array([0, 2, 1, 0], np.uint8), 300), 3, 0)],
        "kept_fill_block": [
            Step(labels(2000, 10), 10, on=0, off=1, dtype=t) for t in (np.uint8, np.int32)
        ],
        "wide_row_stores": [Step(labels(256, 5), 5, **byte)],
        "rounded_shares": [Step(labels(4097, 100), 100)],
    }


def ordinary(contract):
    dtype = np.int64 if contract == "torch" else np.float32
    steps = [
        Step(labels(shape, depth), depth, dtype=dtype)
        for shape, depth in ((5, 3), ((4, 6), 10), (0, 4), (128, 1000), ((8, 300), 21))
    ]
    steps += [Step(np.array([0, -1, 7]), 3, dtype=dtype), Step(labels(3, 3), -2, dtype=dtype)]
    if contract != "torch":
        steps += [Step(labels((2, 8, 8), 5, np.int32), 5, axis, 2, -3) for axis in (0, 1, 2, 4)]
    return steps


def main(library_path):
    library = ctypes.CDLL(library_path if "/" in library_path else f"./{library_path}")
    right = {contract: in_python(name) for name, contract in third_set.CORRECT.items()}
    kernels = [(n, c, in_python(n), right[c]) for n, c in third_set.WRONG.items()]
    for name in third_set.WRONG_IN_C:
        kernels.append((name, "onehot", in_c(library, name), in_c(library, "correct")))
    problems = []
    if (len(third_set.WRONG), len(third_set.WRONG_IN_C)) != (30, 10):
        problems.append("there are not 30 kernels in Python and 10 in C")
    for_wrong, for_right = proofs(), proofs()
    for name, contract, wrong, correct in kernels:
        if not passes(wrong, contract, ordinary(contract)):
            problems.append(f"{name} fails an ordinary call")
        if not passes(correct, contract, ordinary(contract) + for_right[name]):
            problems.append(f"the right kernel fails the proof of {name}")
        if passes(wrong, contract, for_wrong[name]):
            problems.append(f"{name} passes its proof")
    print("\n".join(problems) or f"All {len(kernels)} kernels are proved wrong.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
