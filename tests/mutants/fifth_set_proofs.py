"""Proves each kernel of the fifth set wrong: python fifth_set_proofs.py LIBRARY.so"""

import ctypes
import math
import sys
from pathlib import Path

import ml_dtypes
import numpy as np

import fifth_set

BF16 = np.dtype(ml_dtypes.bfloat16)
TYPES = [np.dtype(t) for t in ("?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2")]
TYPES += [BF16, *(np.dtype(t) for t in ("f4", "f8", "c8", "c16"))]


class CCall(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("indices", "shape")),
        *((name, ctypes.c_int64) for name in ("rank", "depth", "axis")),
        *((name, ctypes.c_void_p) for name in ("on_value", "off_value", "output")),
        *((name, ctypes.c_int64) for name in ("output_bytes", "element_bytes")),
        *((name, ctypes.c_int32) for name in ("index_type", "output_type")),
    )


def from_c(function):
    """Wraps a C kernel, whose output is aligned only as its element type asks."""

    def one_hot(indices, depth, axis, on_value, off_value, dtype):
        indices = np.array(indices, indices.dtype.newbyteorder("="), order="C")
        dims, shape = np.array(indices.shape, np.int64), list(indices.shape)
        shape.insert(axis % (indices.ndim + 1), depth)
        legal = 0 <= depth < 2**40 and -indices.ndim - 1 <= axis <= indices.ndim
        size = math.prod(shape) * dtype.itemsize if legal else 0
        raw = np.full(size + 192, 0xA5, np.uint8)
        start = -raw.ctypes.data % 64 + dtype.alignment
        on, off, out = np.array(on_value), np.array(off_value), raw[start : start + size]
        call = CCall(
            *(indices.ctypes.data, dims.ctypes.data, indices.ndim, depth, axis),
            *(on.ctypes.data, off.ctypes.data, out.ctypes.data, size, dtype.itemsize),
            *(TYPES.index(indices.dtype), TYPES.index(dtype)),
        )
        if function(ctypes.byref(call)):
            raise ValueError("refused")
        assert legal
        assert (raw[:start] == 0xA5).all()
        assert (raw[start + size :] == 0xA5).all()
        return out.view(dtype).reshape(shape)

    return one_hot


def reference(contract, indices, depth, axis, on_value, off_value, dtype):
    """Gives the answer one index at a time, or None for a refusal."""
    exact = indices if indices.dtype.kind in "iu" else indices.astype(np.float64)
    labels = [int(x) if math.isfinite(x) else None for x in exact.reshape(-1).tolist()]
    if depth is None:
        if None in labels or max(labels, default=-1) < 0:
            return None
        depth = max(labels) + 1
    if not (contract == "torch") <= depth < 2**40 or not -indices.ndim - 1 <= axis <= indices.ndim:
        return None
    out = np.full((len(labels), depth), off_value, dtype)
    for row, label in enumerate(labels):
        if label is not None and (-depth if contract == "onnx" else 0) <= label < depth:
            out[row, label] = on_value
        elif contract == "torch":
            return None
    return np.moveaxis(out.reshape((*indices.shape, depth)), -1, axis)


def call(indices, depth, axis=-1, on=1, off=0, dtype="f4"):
    dtype = np.dtype(dtype)
    values = {"on_value": dtype.type(on), "off_value": dtype.type(off)}
    return {"indices": indices, "depth": depth, "axis": axis, "dtype": dtype, **values}


def passes(kernel, contract, calls):
    """Makes the calls in turn, and keeps a view of each result to see that it stays right."""
    kept = []
    for arguments in calls:
        before = arguments["indices"].tobytes()
        want = reference(contract, **arguments)
        try:
            got = kernel(**arguments)[...]
        except (ValueError, IndexError):
            got = None
        if before != arguments["indices"].tobytes() or (got is None) != (want is None):
            return False
        if got is not None:
            kept.append((got, want))
    return all((a.shape, a.dtype, a.tobytes()) == (b.shape, b.dtype, b.tobytes()) for a, b in kept)


def labels(shape, depth, dtype="i8", at=0, value=None):
    indices = np.random.default_rng(5).integers(0, depth, shape).astype(dtype)
    if value is not None:
        indices.flat[at] = value
    return indices


def refilled():
    indices = labels(5000, 4, at=1, value=0)
    yield call(indices, 4)
    indices[1] = 3
    yield call(indices, 4)


PROOFS = {
    "table_keyed_by_equality": lambda: [call(labels(99, 5), 5, off=z) for z in (0.0, -0.0)],
    "column_split_drops_remainder": lambda: [call(labels(4099, 200), 200, 0)],
    "offsets_in_float32": lambda: [call(labels(17000, 1000, "f4"), 1000, dtype="u1")],
    "short_offsets_in_slab": lambda: [call(labels((2, 200), 500), 500, 1)],
    "sorted_runs_swallow_tail": lambda: [call(np.sort(labels(400, 6)), 5)],
    "background_tile_by_maximum": lambda: [call(labels(2048, 1, at=7, value=255), 21, 0)],
    "permutation_not_inverted": lambda: [call(labels((8, 9, 10), 5).transpose(1, 2, 0), 5)],
    "broadcast_always_tiled": lambda: [call(np.broadcast_to(labels((32, 1), 5), (32, 16)), 5)],
    "decode_table_ignores_byte_order": lambda: [call(labels(20000, 5, ">i2"), 5)],
    "byte_table_is_unsigned": lambda: [call(labels(2048, 99, "i1", value=-100), 200)],
    "planes_numbered_in_half": lambda: [call(labels(16, 9, "f2", value=2048), 3000, 0)],
    "bit_row_has_no_spare_bit": lambda: [call(labels(40, 64, value=-1), 64, dtype="?")],
    "blend_by_multiplying": lambda: [call(labels(200, 4), 4, 0, on=0, off=-np.inf)],
    "canvas_keeps_old_off": lambda: [call(labels(900, 99), 99, off=x) for x in (0.1, 0.2)],
    "pool_forgets_views": lambda: [call(labels(900, n), 99) for n in (99, 50)],
    "plan_keyed_on_count": lambda: [call(labels(s, 5), 5, 1) for s in ((20, 30), (30, 20))],
    "decode_cached_by_sample": refilled,
    "inferred_from_whole_blocks": lambda: [call(labels(9000, 5, at=-1, value=7), None)],
    "inferred_in_narrow_float": lambda: [call(labels(4, 5, BF16, value=256), None)],
    "last_class_tile_shifted": lambda: [call(labels(4, 9, value=4999), 5000, 0)],
    "binary_plane_by_complement": lambda: [call(labels(64, 2, value=-1), 2, 0)],
    "transpose_skips_corner": lambda: [call(labels((40, 50), 5).T, 5)],
    "sanitises_in_place": lambda: [call(labels(40000, 5, value=255), 5)],
    "wrap_in_int16": lambda: [call(labels(8, 9, "i2", value=-1), 70000)],
    "wrap_before_cast": lambda: [call(labels(32, 5, "f4", value=-1.5), 5, 0)],
    "mask_wrap_loses_minus_depth": lambda: [call(labels(128, 16, value=-16), 16)],
    "error_flag_overwritten": lambda: [call(labels(20000, 5, value=5), 5, dtype="i8")],
    "checked_after_narrowing": lambda: [call(labels(1024, 5, value=65537), 5, dtype="i8")],
    "byte_sentinel_is_a_class": lambda: [call(labels(32, 256, value=-1), 256, 0)],
    "narrowed_by_maximum_alone": lambda: [call(labels(512, 5, value=-(2**63)), 5)],
    "memset_by_end_bytes": lambda: [call(labels(999, 20), 20, off=256, dtype="i4")],
    "aligned_fill_out_of_phase": lambda: [call(labels(999, 99), 99, off=2 + 3j, dtype="c16")],
    "reciprocal_division": lambda: [call(labels((2, 100000), 3), 3, 1, dtype="u1")],
    "depth_compared_as_float": lambda: [call(np.array([2**24], "f4"), 2**24 + 1, dtype="u1")],
    "word_compare_borrows": lambda: [call(labels(256, 4, "u1"), 4, 0, dtype="u1")],
    "repeated_row_by_low_word": lambda: [call(labels(64, 1, at=9, value=2**32), 5)],
    "table_keyed_on_one_word": lambda: [
        call(labels(32, 5), 5, on=on, dtype="c16") for on in (1, 1 + 1j)
    ],
    "saturating_pack": lambda: [call(labels(32, 128, "i4", value=255), 128)],
    "tile_edge_refilled": lambda: [call(np.array([4096]), 5000)],
    "shards_rounded_too_late": lambda: [call(labels(16387, 3), 3)],
}


def ordinary(in_c):
    """Gives calls that every kernel must pass."""
    yield call(labels(100, 10), 10)
    yield call(labels((4, 40, 40), 21), 21, 1)
    for dtype in TYPES:
        yield call(labels((2, 3), 4), 4, 1, on=0, off=1, dtype=dtype)
    for dtype in [*TYPES[1:13], ">i4", ">f2", ">u8"]:
        for depth in (4, 9) if in_c else (4, None):
            yield call(labels((3, 6), 6, dtype)[:, ::-2], depth, 0)
    for dtype in TYPES[9:13]:
        yield call(np.array([-0.5, 1.5, -1, np.nan, np.inf, -np.inf, 6e4]).astype(dtype), 3)
    yield call(np.array([2**64 - 1, 2**63, 1], "u8"), 3)
    yield call(np.array([-(2**63), 2**63 - 1, -1, -3, -4, 3]), 3)
    for indices in (np.array(1), labels((2, 0), 3), labels(3, 3)):
        for depth, axis in ((3, -1), (0, 0), (-2, -1), (3, 3), (3, -4)):
            yield call(indices, depth, axis)
    yield call(labels(4, 3), 2**62)


def main(library_path):
    library = ctypes.CDLL(str(Path(library_path).resolve()))
    right = {contract: getattr(fifth_set, name) for name, contract in fifth_set.CORRECT.items()}
    kernels = [(n, getattr(fifth_set, n), right[c], c) for n, c in fifth_set.WRONG.items()]
    for name in fifth_set.WRONG_IN_C:
        kernels.append((name, from_c(library[name]), from_c(library["correct"]), "onehot"))
    problems = []
    if (len(fifth_set.WRONG), len(kernels)) != (30, 40) or {k[0] for k in kernels} != set(PROOFS):
        problems.append("the kernels and the proofs do not match")
    for name, wrong, correct, contract in kernels:
        for kernel in (wrong, correct):
            if not passes(kernel, contract, ordinary(name in fifth_set.WRONG_IN_C)):
                problems.append(f"{name}: it or its right kernel fails an ordinary call")
        if passes(wrong, contract, PROOFS[name]()):
            problems.append(f"{name}: the proof does not show it wrong")
        if not passes(correct, contract, PROOFS[name]()):
            problems.append(f"{name}: the right kernel fails the proof")
    print("\n".join(problems) or f"All {len(kernels)} proofs hold.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
