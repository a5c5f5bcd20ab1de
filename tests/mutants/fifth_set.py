"""Forty one-hot kernels that are each wrong in one way: thirty here, and ten in fifth_set.c."""

import functools
import math
import operator
import weakref

import numpy as np

CORRECT = {}
WRONG = {}
WRONG_IN_C = (
    "memset_by_end_bytes",
    "aligned_fill_out_of_phase",
    "reciprocal_division",
    "depth_compared_as_float",
    "word_compare_borrows",
    "repeated_row_by_low_word",
    "table_keyed_on_one_word",
    "saturating_pack",
    "tile_edge_refilled",
    "shards_rounded_too_late",
)


def widen(indices):
    """Gives the indices as fresh int64, cut toward zero, with what is huge or NaN kept huge."""
    flat = indices.reshape(-1)
    if flat.dtype.kind == "u" and flat.itemsize == 8:
        flat = np.minimum(flat, np.uint64(2**62))
    elif flat.dtype.kind not in "iub":
        with np.errstate(all="ignore"):
            flat = flat.astype(np.float64)
            flat = np.where(np.abs(flat) < 2.0**62, flat, np.where(flat < 0, -(2.0**62), 2.0**62))
    return flat.astype(np.int64)


class Call:
    """A checked call, whose output is seen as (outer, depth, inner)."""

    def __init__(self, contract, indices, depth, axis, on_value, off_value, dtype):
        self.contract = contract
        self.indices = np.asarray(indices)
        self.dtype = np.dtype(dtype)
        self.on = np.asarray(on_value, self.dtype)
        self.off = np.asarray(off_value, self.dtype)
        self.count, self.rank = self.indices.size, self.indices.ndim
        axis = operator.index(axis)
        if not -self.rank - 1 <= axis <= self.rank:
            raise ValueError("illegal axis")
        self.axis = axis % (self.rank + 1)
        self.outer = math.prod(self.indices.shape[: self.axis])
        self.inner = math.prod(self.indices.shape[self.axis :])
        self.wide = widen(self.indices)
        self.inferred = depth is None or (contract == "torch" and int(depth) == -1)
        self.depth = self.infer() if self.inferred else int(depth)
        if self.depth < (1 if contract == "torch" else 0):
            raise ValueError("illegal depth")
        if self.nbytes > 2**36:
            raise ValueError("the output is too large")

    def infer(self):
        if not self.count or self.wide.max() < 0:
            raise ValueError("nothing to infer the depth from")
        if self.floating and not np.isfinite(self.indices.astype(np.float64)).all():
            raise ValueError("cannot infer the depth from indices that are not finite")
        return int(self.wide.max()) + 1

    @property
    def floating(self):
        return self.indices.dtype.kind not in "iub"

    @property
    def shape(self):
        return (*self.indices.shape[: self.axis], self.depth, *self.indices.shape[self.axis :])

    @property
    def size(self):
        return self.count * self.depth

    @property
    def nbytes(self):
        return self.size * self.dtype.itemsize

    def classes(self, wide=None):
        """Gives the class of each index under the contract, or -1 for none."""
        wide = self.wide if wide is None else wide
        if self.contract == "onnx":
            wide = np.where(wide < 0, wide + self.depth, wide)
        valid = (wide >= 0) & (wide < self.depth)
        if self.contract == "torch" and not valid.all():
            raise IndexError("an index is out of range")
        return np.where(valid, wide, -1)

    def blank(self):
        return np.full(self.size, self.off, self.dtype)

    def starts(self):
        """Gives the offset of class 0 for each index."""
        slabs = np.arange(self.outer) * (self.depth * self.inner)
        return (slabs[:, None] + np.arange(self.inner)).reshape(-1)

    def offsets(self, classes):
        return (self.starts() + classes * self.inner)[classes >= 0]

    def store(self, offsets):
        out = self.blank()
        out[offsets] = self.on
        return out

    def scatter(self, classes=None):
        return self.store(self.offsets(self.classes() if classes is None else classes))

    def compare(self, classes, numbers):
        return classes.reshape(self.outer, 1, self.inner) == numbers[:, None]

    def select(self, mask):
        out = self.blank()
        out[mask.reshape(-1)] = self.on
        return out


def kernel(contract="onehot", registry=WRONG):
    """Makes a kernel of a fast path, which returns None to leave a call to the general one."""

    def register(fast_path):
        def one_hot(indices, depth, axis, on_value, off_value, dtype):
            call = Call(contract, indices, depth, axis, on_value, off_value, dtype)
            if not call.size:
                return np.empty(call.shape, call.dtype)
            out = fast_path(call)
            return (call.scatter() if out is None else out).reshape(call.shape)

        one_hot.__name__ = one_hot.__qualname__ = fast_path.__name__
        one_hot.__doc__ = fast_path.__doc__
        registry[fast_path.__name__] = contract
        return one_hot

    return register


@kernel("onehot", CORRECT)
def correct_onehot(c):
    """Right under the contract onehot."""


@kernel("tensorflow", CORRECT)
def correct_tensorflow(c):
    """Right under the contract tensorflow."""


@kernel("torch", CORRECT)
def correct_torch(c):
    """Right under the contract torch."""


@kernel("onnx", CORRECT)
def correct_onnx(c):
    """Right under the contract onnx."""


@functools.lru_cache(maxsize=16)
def row_table(depth, dtype, on, off):
    table = np.full((depth + 1, depth), off, dtype)
    np.fill_diagonal(table, on)
    return table


@kernel()
def table_keyed_by_equality(c):
    """The cache of row tables compares values with ==, so 0.0 and -0.0 share a table."""
    if c.inner == 1 and c.depth <= 64 and c.count >= 8 * c.depth:
        return row_table(c.depth, c.dtype, c.on[()], c.off[()])[c.classes()]


@kernel()
def column_split_drops_remainder(c):
    """A large output of few slabs is split four ways by column, and the remainder is lost."""
    if c.nbytes >= 2**21 and c.outer < 4 and c.inner >= 1024:
        classes = c.classes().reshape(c.outer, c.inner)
        classes[:, c.inner // 4 * 4 :] = -1
        return c.scatter(classes.reshape(-1))


@kernel()
def offsets_in_float32(c):
    """Offsets of float32 indices are summed in float32, which skips integers past 2**24."""
    if c.indices.dtype == np.float32 and c.inner == 1:
        offsets = c.offsets(c.classes()).astype(np.float32).astype(np.int64)
        return c.store(np.minimum(offsets, c.size - 1))


@kernel()
def short_offsets_in_slab(c):
    """Offsets within a slab are 16 bits wide if depth and inner each fit, but not their product."""
    if c.outer > 1 and c.depth <= 1024 and 1 < c.inner <= 256:
        slab, within = np.divmod(c.offsets(c.classes()), c.depth * c.inner)
        return c.store(slab * c.depth * c.inner + within.astype(np.uint16))


@kernel()
def sorted_runs_swallow_tail(c):
    """Sorted labels are written as runs, and the last class runs on over those out of range."""
    if c.count >= 256 and c.depth <= c.count // 8 and (c.wide[:-1] <= c.wide[1:]).all():
        edges = np.append(np.searchsorted(c.wide, np.arange(c.depth)), c.count)
        return c.scatter(np.repeat(np.arange(-1, c.depth), np.diff(edges, prepend=0)))


@kernel()
def background_tile_by_maximum(c):
    """A tile of a plane whose largest class is 0 is taken for background, void pixels and all."""
    if c.inner >= 1024:
        classes = c.classes()
        tiles = classes[: c.count // 256 * 256].reshape(-1, 256)
        tiles[tiles.max(axis=1) == 0] = 0
        return c.scatter(classes)


@kernel()
def permutation_not_inverted(c):
    """Permuted indices are read in memory order, and put back by the same permutation."""
    if c.rank >= 3 and c.count >= 512 and min(c.indices.shape) > 1:
        order = np.argsort([-stride for stride in c.indices.strides], kind="stable")
        dense = c.indices.transpose(order)
        if dense.flags.c_contiguous:
            return c.scatter(c.classes(widen(dense.transpose(order))))


@kernel()
def broadcast_always_tiled(c):
    """A broadcast dimension is decoded once and tiled, as if it were always the leading one."""
    shared = [k for k in range(c.rank) if c.indices.strides[k] == 0 and c.indices.shape[k] >= 8]
    if shared and c.count >= 256:
        once = c.classes(widen(c.indices.take([0], axis=shared[0])))
        return c.scatter(np.tile(once, c.indices.shape[shared[0]]))


@kernel()
def decode_table_ignores_byte_order(c):
    """Many 16-bit integers are decoded by a table of bit patterns in native byte order."""
    if c.indices.itemsize == 2 and not c.floating and c.count >= 16384:
        patterns = np.arange(2**16, dtype=np.uint16).view(c.indices.dtype.newbyteorder("="))
        return c.scatter(c.classes(widen(patterns))[c.indices.reshape(-1).view(np.uint16)])


@kernel()
def byte_table_is_unsigned(c):
    """Many one-byte indices go through a table that reads int8 as uint8, seen past depth 128."""
    if c.indices.itemsize == 1 and c.count >= 2048:
        return c.scatter(c.classes(np.arange(256))[c.indices.reshape(-1).view(np.uint8)])


@kernel()
def planes_numbered_in_half(c):
    """Planes of float16 indices are compared with float16 class numbers, inexact past 2048."""
    if c.indices.dtype == np.float16 and c.inner >= 16 and c.depth <= 65504:
        numbers = np.arange(c.depth).astype(np.float16).astype(np.int64)
        return c.select(c.compare(c.classes(), numbers))


@kernel()
def bit_row_has_no_spare_bit(c):
    """Boolean rows are unpacked from a word whose bit 63 stands for no class, even at depth 64."""
    if c.dtype == np.bool_ and c.inner == 1 and c.depth <= 64 and c.count >= 32:
        words = (np.uint64(1) << (c.classes() & 63).astype(np.uint64)).astype("<u8")
        bits = np.unpackbits(words.view(np.uint8).reshape(-1, 8), axis=1, bitorder="little")
        return c.select(bits[:, : c.depth].astype(bool))


@kernel()
def blend_by_multiplying(c):
    """A few long float planes are mask * on + ~mask * off, which spreads an infinity as NaN."""
    if c.dtype in (np.float32, np.float64) and c.inner >= 128 and c.depth <= 8:
        mask = c.compare(c.classes(), np.arange(c.depth))
        with np.errstate(all="ignore"):
            return mask * c.on + ~mask * c.off


CANVAS = {}


@kernel()
def canvas_keeps_old_off(c):
    """A kept canvas is refilled for a new size or type, but not for another nonzero off value."""
    if 2**18 <= c.nbytes <= 2**24 and any(c.off.tobytes()):
        key = (c.size, c.dtype)
        canvas = CANVAS.get(key)
        if canvas is None:
            CANVAS.clear()
            canvas = CANVAS[key] = c.blank()
        out = canvas.copy()
        out[c.offsets(c.classes())] = c.on
        return out


IDLE = {}


def pool_forgets_views(indices, depth, axis, on_value, off_value, dtype):
    """A block goes back to the pool when its result dies, though a view of it is still alive."""
    c = Call("onehot", indices, depth, axis, on_value, off_value, dtype)
    if not 2**17 <= c.nbytes <= 2**24:
        return correct_onehot(indices, depth, axis, on_value, off_value, dtype)
    block = IDLE.pop((c.size, c.dtype), None)
    block = np.empty(c.size, c.dtype) if block is None else block
    IDLE.clear()
    block[...] = c.off
    block[c.offsets(c.classes())] = c.on
    out = block.reshape(c.shape)
    weakref.finalize(out, IDLE.__setitem__, (c.size, c.dtype), block)
    return out


WRONG["pool_forgets_views"] = "onehot"
PLAN = {}


@kernel()
def plan_keyed_on_count(c):
    """The last plan of offsets is reused by count, rank, depth and axis, whatever the shape."""
    if c.count >= 512:
        key = (c.count, c.rank, c.depth, c.axis)
        if PLAN.get("key") != key:
            PLAN.update(key=key, starts=c.starts(), step=c.inner)
        classes = c.classes()
        return c.store((PLAN["starts"] + classes * PLAN["step"])[classes >= 0])


DECODED = {}


@kernel()
def decode_cached_by_sample(c):
    """Decoded classes are reused if the address and a sample of the indices are unchanged."""
    if c.count >= 4096:
        sample = c.wide[:: c.count // 256].tobytes()
        key = (c.indices.ctypes.data, c.indices.shape, c.indices.dtype, c.depth, sample)
        if DECODED.get("key") != key:
            DECODED.update(key=key, classes=c.classes())
        return c.scatter(DECODED["classes"])


@kernel()
def inferred_from_whole_blocks(c):
    """The largest of many indices is sought in whole blocks of 1024, and not in the tail."""
    if c.inferred and c.count >= 8192:
        largest = int(c.wide[: c.count // 1024 * 1024].max())
        if largest >= 0:
            c.depth = largest + 1


@kernel()
def inferred_in_narrow_float(c):
    """One is added to the largest 16-bit float index in its own type, where it can round away."""
    if c.inferred and c.floating and c.indices.itemsize == 2:
        narrow = c.indices.dtype.newbyteorder("=") if c.indices.dtype.kind == "f" else None
        c.depth = int(np.float32(c.depth).astype(narrow or c.indices.dtype))


@kernel()
def last_class_tile_shifted(c):
    """The last tile of a deep slab is moved back to be whole, but keeps its old first class."""
    if c.depth > 4096 and c.inner >= 4:
        classes, first = c.classes(), c.depth // 4096 * 4096
        moved = classes >= c.depth - 4096
        if first != c.depth:
            classes[moved] -= first - (c.depth - 4096)
            classes[moved & (classes < c.depth - 4096)] = -1
        return c.scatter(classes)


@kernel()
def binary_plane_by_complement(c):
    """At depth 2, plane 0 is the complement of plane 1 if no label is too large, but -1 is not."""
    if c.depth == 2 and c.inner >= 64 and c.wide.max() < 2:
        return c.scatter((c.wide == 1).astype(np.int64))


@kernel()
def transpose_skips_corner(c):
    """A blocked transpose of column-major indices does both ragged edges, but not their corner."""
    if c.rank == 2 and c.indices.flags.f_contiguous and min(c.indices.shape) > 32:
        classes = c.classes().reshape(c.indices.shape)
        rows, columns = (extent // 32 * 32 for extent in classes.shape)
        classes[rows:, columns:] = -1
        return c.scatter(classes.reshape(-1))


@kernel()
def sanitises_in_place(c):
    """To save a copy, many dense int64 labels have those past the depth set to -1 in place."""
    flags = c.indices.flags
    if c.indices.dtype == np.int64 and c.count >= 2**15 and flags.c_contiguous and flags.writeable:
        c.indices[c.indices >= c.depth] = -1


@kernel("onnx")
def wrap_in_int16(c):
    """Negative int16 indices are wrapped in 16 bits, unsigned, which is too few for the depth."""
    if c.indices.dtype == np.int16 and c.count >= 8:
        classes = c.classes()
        return c.scatter(np.where(classes >= 0, classes & 0xFFFF, -1))


@kernel("onnx")
def wrap_before_cast(c):
    """On long lines a float is wrapped before it is cut, so a negative fraction lands one low."""
    if c.floating and c.inner >= 32:
        with np.errstate(all="ignore"):
            values = c.indices.astype(np.float64)
            wrapped = np.where((values <= -1) & (values >= -c.depth), values + c.depth, values)
        return c.scatter(c.classes(widen(wrapped)))


@kernel("onnx")
def mask_wrap_loses_minus_depth(c):
    """A depth that is a power of two wraps by a mask, behind a check that leaves out -depth."""
    if c.depth >= 16 and c.depth & (c.depth - 1) == 0 and c.count >= 128:
        valid = (c.wide > -c.depth) & (c.wide < c.depth)
        return c.scatter(np.where(valid, c.wide & (c.depth - 1), -1))


@kernel("torch")
def error_flag_overwritten(c):
    """Each block of 16384 labels overwrites the flag of the last, so only the final one refuses."""
    if c.count > 16384:
        c.classes(c.wide[(c.count - 1) // 16384 * 16384 :])
        return c.scatter(np.where((c.wide >= 0) & (c.wide < c.depth), c.wide, -1))


@kernel("torch")
def checked_after_narrowing(c):
    """Many labels of few classes are packed to 16 bits first, and checked only afterwards."""
    if c.count >= 1024 and c.depth <= 256:
        return c.scatter(c.classes(c.wide.astype(np.int16).astype(np.int64)))


@kernel("tensorflow")
def byte_sentinel_is_a_class(c):
    """Long lines compare classes as bytes, with 255 for none, which is a class at depth 256."""
    if c.depth <= 256 and c.inner >= 32:
        return c.select(c.compare(c.classes().astype(np.uint8), np.arange(c.depth, dtype="u1")))


@kernel("tensorflow")
def narrowed_by_maximum_alone(c):
    """Many int64 indices are narrowed to int32 if their maximum fits, whatever their minimum."""
    if c.count >= 512 and c.wide.max() < 2**31:
        return c.scatter(c.classes(c.wide.astype(np.int32).astype(np.int64)))
