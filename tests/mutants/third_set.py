"""Thirty one-hot kernels that are each wrong in one way, and a right one for each contract."""

import math
import weakref
from functools import cached_property

import numpy as np

CORRECT = {}
WRONG = {}
WRONG_IN_C = (
    "memset_fill",
    "aligned_lines",
    "short_offsets",
    "overlapped_tail",
    "pair_table",
    "rebiased_halves",
    "run_lengths",
    "kept_fill_block",
    "wide_row_stores",
    "rounded_shares",
)

KIB = 1 << 10
MIB = 1 << 20


# The shared steps, all of them right.


def numbers(indices):
    """The indices as a flat array of native integers, or of float64 cut toward zero."""
    if not indices.dtype.isnative:
        bits = indices.view(f"u{indices.itemsize}").byteswap()
        indices = bits.view(indices.dtype.newbyteorder("="))
    flat = indices.reshape(-1)
    return flat if flat.dtype.kind in "iu" else np.trunc(flat.astype(np.float64))


def decode(indices, depth, wrap=False):
    """The class of each index in a fresh int64 vector, with -1 for an all-off row."""
    flat = numbers(indices)
    valid = (flat >= (-depth if wrap else 0)) & (flat < depth)
    classes = np.where(valid, flat, 0).astype(np.int64)
    if wrap:
        classes[classes < 0] += depth
    classes[~valid] = -1
    return classes


def infer(indices):
    flat = numbers(indices)
    if not flat.size or not np.isfinite(flat).all() or flat.max() < 0:
        raise ValueError("there is nothing to infer the depth from")
    return int(flat.max()) + 1


def require_classes(classes):
    if (classes < 0).any():
        raise IndexError("an index is not a class")


class Call:
    """A checked call, whose output is seen as (outer, depth, inner)."""

    def __init__(self, contract, indices, depth, axis, on_value, off_value, dtype):
        self.contract = contract
        self.indices = indices = np.asarray(indices)
        rank = indices.ndim
        if not (-1 if contract == "tensorflow" else -rank - 1) <= axis <= rank:
            raise ValueError(f"axis {axis} is illegal for rank {rank}")
        self.axis = axis = int(axis) % (rank + 1)
        self.inferred = depth is None or (contract == "torch" and depth == -1)
        self.depth = depth = infer(indices) if self.inferred else int(np.asarray(depth).item())
        if depth < (1 if contract == "torch" else 0):
            raise ValueError(f"depth {depth} is illegal")
        if dtype is None:
            dtype = np.int64 if contract == "torch" else np.float32
        self.values = np.array([off_value, on_value], dtype)
        self.off, self.on, self.dtype = self.values[:1], self.values[1:], self.values.dtype
        self.shape = (*indices.shape[:axis], depth, *indices.shape[axis:])
        self.outer = math.prod(indices.shape[:axis])
        self.inner = math.prod(indices.shape[axis:])
        self.count = indices.size
        self.size = self.count * depth
        self.nbytes = self.size * self.dtype.itemsize
        if self.nbytes >= 1 << 40:
            raise ValueError("the output is too large")

    @cached_property
    def classes(self):
        return decode(self.indices, self.depth, wrap=self.contract == "onnx")

    def blank(self):
        return np.full(self.size, self.off, self.dtype)

    def starts(self):
        """Where class 0 of each index lies in the flat output."""
        slabs = np.arange(self.outer) * (self.depth * self.inner)
        return (slabs[:, None] + np.arange(self.inner)).reshape(-1)

    def hot(self, classes=None):
        """The positions of the on values in the flat output."""
        classes = self.classes if classes is None else classes.reshape(-1)
        return (self.starts() + classes * self.inner)[classes >= 0]

    def scatter(self, classes=None, out=None):
        out = self.blank() if out is None else out
        out[self.hot(classes)] = self.on
        return out

    def select(self, mask):
        return self.values[mask.astype(np.uint8)]

    def table(self):
        """One row for each class, and then the all-off row."""
        return self.select(np.eye(self.depth + 1, self.depth, dtype=bool))


def kernel(contract, register=WRONG):
    """Makes a kernel from a function that computes the elements of a call that has some."""

    def build(body):
        def one_hot(indices, depth, axis, on_value, off_value, dtype):
            with np.errstate(all="ignore"):
                call = Call(contract, indices, depth, axis, on_value, off_value, dtype)
                if not call.size:
                    return np.empty(call.shape, call.dtype)
                out = body(call)
            return out if out.shape == call.shape else out.reshape(call.shape)

        one_hot.__name__ = one_hot.__qualname__ = body.__name__
        one_hot.__doc__ = body.__doc__
        register[body.__name__] = contract
        return one_hot

    return build


@kernel("onehot", CORRECT)
def correct_onehot(c):
    """Right."""
    return c.scatter()


@kernel("tensorflow", CORRECT)
def correct_tensorflow(c):
    """Right."""
    return c.scatter()


@kernel("onnx", CORRECT)
def correct_onnx(c):
    """Right."""
    return c.scatter()


@kernel("torch", CORRECT)
def correct_torch(c):
    """Right."""
    require_classes(c.classes)
    return c.scatter()


# Tables and narrow types.


@kernel("onehot")
def bit_rows(c):
    """Byte rows are unpacked from a word, whose spare bit for all-off is bit 0 at depth 64."""
    if c.inner > 1 or c.depth > 64 or c.dtype.itemsize > 1 or c.count < 64:
        return c.scatter()
    bit = np.where(c.classes < 0, c.depth, c.classes).astype(np.uint64)
    words = (np.uint64(1) << (bit & np.uint64(63))).astype("<u8")
    bits = np.unpackbits(words.view(np.uint8).reshape(-1, 8), axis=1, bitorder="little")
    return c.select(bits[:, : c.depth])


@kernel("onehot")
def byte_table(c):
    """Many byte indices use a table of 256 rows, which takes a negative int8 as unsigned."""
    if c.indices.itemsize > 1 or c.inner > 1 or c.count < 1024 or c.depth > 256:
        return c.scatter()
    return c.select(np.eye(256, c.depth, dtype=bool))[c.indices.reshape(-1).view(np.uint8)]


@kernel("onehot")
def halfword_table(c):
    """Many 16-bit indices are decoded by a table of bit patterns that ignores the byte order."""
    if c.indices.itemsize != 2 or c.count < 16384:
        return c.scatter()
    patterns = np.arange(65536, dtype=np.uint16).view(c.indices.dtype.newbyteorder("="))
    return c.scatter(decode(patterns, c.depth)[c.indices.view(np.uint16)])


@kernel("tensorflow")
def narrow_planes(c):
    """Long planes of few classes are compared in int16, so wide indices alias a class."""
    if c.inner < 256 or c.depth > 32 or c.indices.dtype.kind != "i":
        return c.scatter()
    narrow = c.indices.astype(np.int16, order="C").reshape(c.outer, 1, c.inner)
    return c.select(narrow == np.arange(c.depth, dtype=np.int16)[:, None])


@kernel("onehot")
def half_bound(c):
    """Half-width floats are bounded in their own type, where the depth may round down."""
    if c.indices.itemsize != 2 or c.indices.dtype.kind in "iu":
        return c.scatter()
    bound = float(np.array(float(c.depth)).astype(c.indices.dtype.newbyteorder("=")))
    return c.scatter(np.where(c.classes < bound, c.classes, -1))


@kernel("onehot")
def single_precision(c):
    """Many float64 indices are narrowed to float32, which rounds some up to the next class."""
    if c.indices.dtype != np.float64 or c.count < 256 or c.depth > 1 << 24:
        return c.scatter()
    return c.scatter(decode(c.indices.astype(np.float32), c.depth))


@kernel("onehot")
def float_offsets(c):
    """Row offsets are added to float32 indices in float32, which is inexact past 2**24."""
    if c.indices.dtype != np.float32 or c.inner > 1:
        return c.scatter()
    offsets = c.starts().astype(np.float32) + c.classes.astype(np.float32)
    out = c.blank()
    out.put(offsets[c.classes >= 0].astype(np.int64), c.on, mode="clip")
    return out


@kernel("onehot")
def inferred_from_bytes(c):
    """The depth of a byte image is inferred from a histogram that lacks the bin for 255."""
    if c.inferred and c.indices.dtype == np.uint8 and c.count >= 1024:
        seen = np.bincount(c.indices.reshape(-1))[: np.iinfo(np.uint8).max]
        depth = int(np.flatnonzero(seen).max(initial=0)) + 1
        c.depth, c.size = depth, c.count * depth
        c.shape = (*c.shape[: c.axis], depth, *c.shape[c.axis + 1 :])
    return c.scatter()


# Values.


@kernel("onehot")
def zero_pages(c):
    """A large output starts as zero pages if the off value equals 0, as -0.0 does."""
    if c.nbytes >= 4 * MIB and c.off[0] == 0:
        return c.scatter(out=np.zeros(c.size, c.dtype))
    return c.scatter()


@kernel("onehot")
def blended_planes(c):
    """Smoothed float planes are off + mask * (on - off), which need not round back to on."""
    floats = c.dtype in (np.float32, np.float64)
    if not floats or c.inner < 64 or c.depth > 64 or not 0 < c.off[0] < c.on[0] <= 1:
        return c.scatter()
    mask = c.classes.reshape(c.outer, 1, c.inner) == np.arange(c.depth)[:, None]
    return c.off + mask * (c.on - c.off)


@kernel("tensorflow")
def packed_text(c):
    """Much text is built at the width of the on value, which cuts a longer off value short."""
    if c.dtype.kind not in "OSTU" or c.size < 1024:
        return c.scatter()
    off, on = c.values.tolist()
    packed = np.full(c.size, off, np.array(on).dtype)
    return c.scatter(out=packed.astype(c.dtype))


# Shortcuts chosen by what the indices hold.


@kernel("onehot")
def diagonal(c):
    """Sorted labels that span their own count are taken for a range, though some may repeat."""
    k = c.classes
    in_order = c.inner == 1 and c.count >= 16 and k[0] >= 0 and (k[1:] >= k[:-1]).all()
    if not in_order or k[-1] - k[0] != c.count - 1:
        return c.scatter()
    out = c.blank()
    out[k[0] :: c.depth + 1][: c.count] = c.on
    return out


@kernel("onehot")
def padding_blocks(c):
    """A padded batch skips whole blocks with no positive label, so class 0 in them is lost."""
    if c.count < 2048 or c.classes.min() >= 0:
        return c.scatter()
    blocks = c.classes[: c.count // 512 * 512].reshape(-1, 512)
    blocks[blocks.max(axis=1) <= 0] = -1
    return c.scatter()


@kernel("tensorflow")
def binary_labels(c):
    """Two columns are a mask and its complement, behind a check of the upper bound alone."""
    if c.depth != 2 or c.inner > 1 or c.count < 128 or not numbers(c.indices).max() < 2:
        return c.scatter()
    second = c.classes == 1
    return c.select(np.stack([~second, second], axis=1))


@kernel("onnx")
def masked_wrap(c):
    """A power-of-two depth wraps many indices by a mask, even those below minus the depth."""
    if c.depth & (c.depth - 1) or c.depth < 8 or c.count < 128 or c.indices.dtype.kind != "i":
        return c.scatter()
    flat = numbers(c.indices).astype(np.int64)
    return c.scatter(np.where(flat < c.depth, flat & (c.depth - 1), -1))


@kernel("onnx")
def wrap_then_cut(c):
    """The path for planes wraps a float before it cuts it, which moves a negative fraction."""
    if c.inner < 16 or c.indices.dtype.kind != "f":
        return c.scatter()
    wide = c.indices.astype(np.float64)
    return c.scatter(decode(np.where(wide <= -1, wide + c.depth, wide), c.depth))


# Splits and tiles.


@kernel("onehot")
def inner_split(c):
    """With too few slabs for four workers, the columns are shared and the remainder dropped."""
    if not 1 < c.outer < 4 or c.inner < 4096:
        return c.scatter()
    classes, share = c.classes.reshape(c.outer, c.inner), c.inner // 4
    done = np.full_like(classes, -1)
    for worker in range(4):
        columns = slice(worker * share, (worker + 1) * share)
        done[:, columns] = classes[:, columns]
    return c.scatter(done)


@kernel("onehot")
def class_tiles(c):
    """Deep slabs are tiled by class, and a whole tile's last class is taken for its end."""
    if c.inner == 1 or c.depth <= 2048:
        return c.scatter()
    tile_last = c.classes // 2048 * 2048 + 2047
    return c.scatter(np.where(c.classes < np.minimum(tile_last, c.depth), c.classes, -1))


@kernel("torch")
def unchecked_tail(c):
    """A long input is checked in whole blocks, so a bad label after the last one is accepted."""
    require_classes(c.classes[: c.count // 4096 * 4096] if c.count >= 4096 else c.classes)
    return c.scatter()


@kernel("onehot")
def squeezed_rank(c):
    """Above rank 4 unit dimensions are dropped, and one just after the axis moves it too."""
    shape = c.indices.shape
    if len(shape) > 4:
        kept = [n for n in shape if n != 1]
        axis = max(c.axis - shape[: c.axis + 1].count(1), 0)
        c.outer, c.inner = math.prod(kept[:axis]), math.prod(kept[axis:])
    return c.scatter()


# Layouts.


@kernel("onehot")
def column_major(c):
    """Column-major indices are put back by swapping the end axes, enough only up to rank 3."""
    x = c.indices
    if x.flags.c_contiguous or not x.flags.f_contiguous or c.count < 64:
        return c.scatter()
    return c.scatter(decode(x.T, c.depth).reshape(x.T.shape).swapaxes(0, -1))


@kernel("onehot")
def broadcast_once(c):
    """A broadcast axis is decoded once, and a middle one is then expanded as if it led."""
    x = c.indices
    repeated = [k for k in range(x.ndim) if x.strides[k] == 0 and x.shape[k] > 1]
    if not repeated or c.count < 64:
        return c.scatter()
    k = repeated[0]
    once = decode(x[(slice(None),) * k + (slice(1),)], c.depth)
    return c.scatter((np.repeat if k == x.ndim - 1 else np.tile)(once, x.shape[k]))


@kernel("onehot")
def row_pitch(c):
    """Cropped images with dense rows are read at one pitch, ignoring the gap between images."""
    x = c.indices
    if x.ndim != 3 or x.shape[2] < 16 or x.strides[2] != x.itemsize:
        return c.scatter()
    (images, rows, width), (image, pitch, step) = x.shape, x.strides
    if pitch < width * step or image < rows * pitch or image % pitch:
        return c.scatter()
    bits = x.view(f"u{step}")
    lines = np.lib.stride_tricks.as_strided(bits, (images * rows, width), (pitch, step))
    return c.scatter(decode(lines.view(x.dtype), c.depth))


@kernel("onehot")
def cleaned_in_place(c):
    """Many dense int64 indices are not copied, so marking those past the depth changes them."""
    x = c.indices
    if x.dtype != np.int64 or c.count < 4096 or not x.flags.carray:
        return c.scatter()
    flat = x.reshape(-1)
    flat[flat >= c.depth] = -1
    return c.scatter(np.maximum(flat, -1))


# Caches and pools.

_tables, _starts, _canvas, _decoded, _checked = {}, {}, {}, {}, {}
_idle = []


def remember(cache, key, make, limit=8):
    if key not in cache:
        if len(cache) >= limit:
            del cache[next(iter(cache))]
        cache[key] = make()
    return cache[key]


@kernel("onehot")
def table_cache(c):
    """Row tables are kept by the width and bits of the values, but not by their type."""
    if c.inner > 1 or not 8 <= c.depth <= 128 or c.count < 4 * c.depth:
        return c.scatter()
    return remember(_tables, (c.depth, c.values.tobytes()), c.table)[c.classes]


@kernel("onehot")
def offset_cache(c):
    """Offsets for a middle axis are kept by count, depth and axis, but not by the inner size."""
    if c.outer == 1 or c.inner == 1 or c.count < 256:
        return c.scatter()
    starts = remember(_starts, (c.count, c.depth, c.axis), c.starts)
    out = c.blank()
    out.put((starts + c.classes * c.inner)[c.classes >= 0], c.on, mode="clip")
    return out


@kernel("onehot")
def canvas_cache(c):
    """A filled canvas of middling size is kept by shape, type and on value, but not off value."""
    if not 256 * KIB <= c.nbytes <= 16 * MIB:
        return c.scatter()
    canvas = remember(_canvas, (c.shape, c.dtype, c.on.tobytes()), c.blank, limit=2)
    return c.scatter(out=canvas.copy())


@kernel("onehot")
def checksum_memo(c):
    """Classes are kept by the sum and the xor of the indices, which a shuffle leaves alone."""
    if c.indices.dtype.kind not in "iu" or c.count < 512:
        return c.scatter()
    words = numbers(c.indices).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    sums = int(words.sum()), int(np.bitwise_xor.reduce(words))
    key = (c.indices.shape, c.indices.dtype, c.depth, sums)
    return c.scatter(remember(_decoded, key, lambda: c.classes, limit=1))


@kernel("torch")
def checked_once(c):
    """Labels that passed the range check are not checked again, even for a smaller depth."""
    if c.count < 256:
        require_classes(c.classes)
    else:
        remember(_checked, c.indices.tobytes(), lambda: require_classes(c.classes), limit=2)
    return c.scatter()


def _release(block):
    _idle[:] = [*_idle[-1:], block]


@kernel("onehot")
def early_release(c):
    """A pooled block is given back when its array dies, though a slice of it may live on."""
    if not 128 * KIB <= c.nbytes <= 64 * MIB:
        return c.scatter()
    fits = [k for k, block in enumerate(_idle) if block.size == c.nbytes]
    block = _idle.pop(fits[-1]) if fits else np.empty(c.nbytes, np.uint8)
    flat = block.view(c.dtype)
    flat[:] = c.off
    out = c.scatter(out=flat).reshape(c.shape)
    weakref.finalize(out, _release, block)
    return out
