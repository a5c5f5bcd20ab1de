"""For each wrong kernel of the fourth set, the calls that prove it wrong.

Run as `python fourth_set_proofs.py LIBRARY.so`, with a library built from fourth_set.c.
A proof takes a kernel and its contract, and says whether the kernel was right throughout.
"""

import ctypes
import math
import sys
from pathlib import Path

import numpy as np
from ml_dtypes import bfloat16

import fourth_set

TYPES = [
    "bool",
    "int8",
    "int16",
    "int32",
    "int64",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "float16",
    "bfloat16",
    "float32",
    "float64",
    "complex64",
    "complex128",
]
MARKER = 0xA5


class CCall(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("indices", "shape")),
        *((name, ctypes.c_int64) for name in ("rank", "depth", "axis")),
        *((name, ctypes.c_void_p) for name in ("on_value", "off_value", "output")),
        *((name, ctypes.c_int64) for name in ("output_bytes", "element_bytes")),
        *((name, ctypes.c_int32) for name in ("index_type", "output_type")),
    )


class StrayWrite(Exception):
    """A C kernel wrote outside its output."""


def from_c(function):
    """A C kernel as a Python one. Its output starts `skew` bytes past a cache line."""

    def one_hot(indices, depth, axis, on_value, off_value, dtype, skew=0):
        x = indices.astype(indices.dtype.newbyteorder("="), order="C")
        sizes, values = np.array(x.shape, np.int64), np.array([on_value, off_value], dtype)
        size = x.size * depth * dtype.itemsize
        if not (0 <= size < 1 << 30 and -x.ndim - 1 <= axis <= x.ndim):
            size = 0
        memory = np.full(size + 256, MARKER, np.uint8)
        start = 64 + -memory.ctypes.data % 64 + skew
        call = CCall(
            *(x.ctypes.data, sizes.ctypes.data, x.ndim, depth, axis),
            *(values.ctypes.data, values[1:].ctypes.data, memory.ctypes.data + start),
            *(size, dtype.itemsize, TYPES.index(x.dtype.name), TYPES.index(dtype.name)),
        )
        if function(ctypes.byref(call)):
            raise ValueError("refused")
        if (memory[:start] != MARKER).any() or (memory[start + size :] != MARKER).any():
            raise StrayWrite
        at = axis % (x.ndim + 1)
        return memory[start : start + size].view(dtype).reshape(*x.shape[:at], depth, *x.shape[at:])

    return one_hot


def reference(contract, indices, depth, axis, on_value, off_value, dtype):
    """The output, one index at a time, or None if the call must be refused."""
    labels = [int(v) if math.isfinite(v) else None for v in indices.ravel().tolist()]
    if depth is None:
        if not labels or None in labels or max(labels) < 0:
            return None
        depth = max(labels) + 1
    least = 1 if contract == "torch" else 0
    if not (least <= depth < 1 << 40 and -indices.ndim - 1 <= axis <= indices.ndim):
        return None
    out = np.full((len(labels), depth), off_value, dtype)
    for row, label in enumerate(labels):
        if label is not None and (-depth if contract == "onnx" else 0) <= label < depth:
            out[row, label] = on_value
        elif contract == "torch":
            return None
    return np.moveaxis(out.reshape(*indices.shape, depth), -1, axis)


def call(indices, depth, axis=-1, on=1, off=0, dtype=np.float32, **extra):
    dtype = np.dtype(dtype)
    on, off = np.array([on, off], dtype)
    values = {"on_value": on, "off_value": off, "dtype": dtype}
    return {"indices": np.asarray(indices), "depth": depth, "axis": axis, **values, **extra}


def is_right(kernel, contract, arguments):
    expected = reference(contract, **{k: v for k, v in arguments.items() if k != "skew"})
    try:
        out = kernel(**arguments)
    except (ValueError, IndexError):
        return expected is None
    except StrayWrite:
        return False
    if expected is None or (out.shape, out.dtype) != (expected.shape, expected.dtype):
        return False
    if out.dtype.kind in "OT":
        return out.tolist() == expected.tolist()
    return out.tobytes() == expected.tobytes()


def calls(*sequence):
    return lambda kernel, contract: all(is_right(kernel, contract, each) for each in sequence)


def once(*arguments, **keywords):
    return calls(call(*arguments, **keywords))


def ramp(shape, depth, dtype=np.int64):
    """Indices that go round the classes."""
    return (np.arange(np.prod(shape)) % depth).astype(dtype).reshape(shape)


def but(indices, position, value):
    indices[position] = value
    return indices


def refill_behind_a_read_only_view(kernel, contract):
    owner = ramp(300, 5)
    view = owner.view()
    view.flags.writeable = False
    first = is_right(kernel, contract, call(view, 5))
    owner[:] = 4 - owner
    return first and is_right(kernel, contract, call(view, 5))


def keep_only_a_view(kernel, contract):
    first = call(ramp(1000, 50), 50)
    kept = kernel(**first)[:10]
    kernel(**call(49 - ramp(1000, 50), 50))
    return np.array_equal(kept, reference(contract, **first)[:10])


PROOFS = {
    "off_row_number_in_a_byte": once(but(ramp(1024, 256), 7, -1), 256),
    "unsigned_byte_table": once(but(ramp(4096, 100, np.int8), 7, -100), 200),
    "signed_slab_offsets": once(ramp(400, 100), 100, axis=0),
    "offsets_in_float32": once(ramp(17000, 1000, np.float32), 1000, dtype=np.uint8),
    "half_limit_for_bfloat16": once(but(ramp(16, 16, bfloat16), 3, 256), 300, axis=0),
    "zero_pages_for_minus_zero": once(ramp(3000, 100), 100, off=-0.0),
    "memset_on_equal_halves": once(ramp(100, 10), 10, off=0.5 + 0.5j, dtype=np.complex64),
    "smoothed_planes_by_arithmetic": once(ramp((2, 64), 3), 3, axis=1, on=0.9, off=0.05),
    "text_as_wide_as_on": once(ramp(8, 3, np.int32), 3, axis=0, on="hot", off="cold", dtype="U4"),
    "column_shares_rounded_down": once(ramp((1, 225, 225), 21), 21, axis=1),
    "band_end_excluded": once([4095, 1], 5000, axis=0),
    "corner_tile_skipped": once(ramp(70, 70), 70, axis=0),
    "unit_dimensions_miscounted": once(ramp((2, 3, 1, 2, 2), 5), 5, axis=2),
    "inferred_without_the_tail": once(but(ramp(10000, 5), -1, 6), None),
    "runs_end_with_the_slab": once(but(np.zeros((2, 128), np.uint8), (1, 64), 2), 3, axis=1),
    "sorted_taken_for_identity": once([0, 1, 1, 3, 4, 5, 6, 7], 8),
    "compaction_drops_class_zero": once(but(np.full(512, -1), slice(3), [2, 0, 1]), 3),
    "permutation_not_inverted": once(ramp((8, 9, 10), 7).transpose(2, 0, 1), 7),
    "broadcast_always_tiled": once(np.broadcast_to(ramp((8, 1), 5), (8, 8)), 5),
    "flip_ignores_the_class_axis": once(ramp((16, 16), 5)[:, ::-1], 5, axis=1),
    "one_pitch_for_a_crop": once(ramp((2, 20, 20), 7)[:, 2:18, 2:18], 7),
    "unsigned_view_loses_byte_order": once(ramp(2048, 5, np.dtype("i4").newbyteorder()), 5),
    "table_keyed_on_equal_values": calls(call(ramp(128, 5), 5), call(ramp(128, 5), 5, off=-0.0)),
    "read_only_taken_for_constant": refill_behind_a_read_only_view,
    "bases_keyed_without_the_axis": calls(*(call(ramp((4, 16, 16), 5), 5, a) for a in (1, 2))),
    "pool_forgets_views": keep_only_a_view,
    "mask_dirty_after_refusal": calls(
        call(but(ramp(256, 5), 9, 5), 5, dtype=np.int64), call(4 - ramp(256, 5), 5, dtype=np.int64)
    ),
    "last_block_decides_refusal": once(but(ramp(20000, 3), 9, 3), 3, dtype=np.int64),
    "wrapped_in_narrow_lanes": once(but(ramp(64, 64, np.int8), 5, -1), 200),
    "wrapped_before_the_cut": once(but(ramp(32, 5, np.float32), 3, -1.5), 5, axis=0),
    "reciprocal_division": once(ramp((2, 320, 320), 3), 3, axis=1, dtype=np.uint8),
    "packed_low_halves": once(but(ramp(64, 5), 3, 2**32 + 1), 5, axis=0),
    "seven_bit_lanes": once(but(ramp(32, 5, np.uint8), 3, 130), 5, axis=0, dtype=np.uint8),
    "aligned_fill_phase": once(ramp(1000, 20), 20, off=0.25, dtype=np.complex128, skew=8),
    "last_block_unfilled": once(ramp(1024, 512), 512, off=0.125),
    "half_shifts_right_only": once(but(ramp(32, 32, np.float16), 3, 2050), 3000),
    "wide_row_stores": once(ramp(512, 3), 3, dtype=np.uint8),
    "short_undo_list": once(ramp(60000, 5), 5, dtype=np.uint8),
    "page_keyed_on_a_word": calls(
        *(call(ramp(64, 5), 5, off=off, dtype=np.complex128) for off in (0, 1j))
    ),
    "sign_extended_splat": once(ramp(2000, 10), 10, off=-1, dtype=np.float16),
}


def ordinary_calls(contract):
    """Calls that every kernel of a contract gets right, or rightly refuses."""
    dtype = np.int64 if contract == "torch" else np.float32
    for indices, depth in (
        ([0, 2, 1], 3),
        ([0, -1, 3, 1], 3),
        (2, 4),
        (np.zeros((0, 3), np.int64), 4),
        (ramp((3, 4), 5), 0),
        (ramp((3, 4), 5), -2),
        (ramp((3, 4), 5), 1 << 62),
        (ramp((6, 8), 5)[::2, ::3], 5),
        (ramp(600, 10), 10),
    ):
        yield call(indices, depth, dtype=dtype)
    if contract != "torch":
        for axis in range(-5, 5):
            yield call(ramp((2, 3, 4), 7, np.int32), 6, axis, on=3, off=-2)
    if contract == "onehot":
        for index_type in TYPES[1:13]:
            for dtype in TYPES:
                yield call(ramp((2, 5), 7, index_type), 6, 1, dtype=dtype)


def main(library_path):
    library = ctypes.CDLL(Path(library_path).resolve())
    right = {contract: getattr(fourth_set, name) for name, contract in fourth_set.CORRECT.items()}
    kernels = [
        (name, contract, getattr(fourth_set, name), right[contract])
        for name, contract in fourth_set.WRONG.items()
    ] + [
        (name, "onehot", from_c(getattr(library, name)), from_c(library.correct))
        for name in fourth_set.WRONG_IN_C
    ]
    problems = []
    if sorted(PROOFS) != sorted(name for name, *_ in kernels):
        problems.append("the proofs and the kernels do not match")
    for name, contract, wrong, correct in kernels:
        ordinary = calls(*ordinary_calls(contract))
        for holds, problem in (
            (ordinary(wrong, contract), "it fails an ordinary call"),
            (ordinary(correct, contract), "the right kernel fails an ordinary call"),
            (PROOFS[name](correct, contract), "the right kernel fails its proof"),
            (not PROOFS[name](wrong, contract), "its proof does not show it wrong"),
        ):
            if not holds:
                problems.append(f"{name}: {problem}")
    print("\n".join(problems) or f"All {len(kernels)} kernels are proved wrong.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
