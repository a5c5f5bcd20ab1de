"""One-hot kernels that are each wrong in one way, and the right ones that they are built on.

An output is seen as (outer, depth, inner). Each kernel is a fast path: it gives the output, or
None to leave the call to the general path.
"""

import functools
import math
import weakref

import numpy as np

CORRECT = {}
WRONG = {}
WRONG_IN_C = (
    "reciprocal_division",
    "packed_low_halves",
    "seven_bit_lanes",
    "aligned_fill_phase",
    "last_block_unfilled",
    "half_shifts_right_only",
    "wide_row_stores",
    "short_undo_list",
    "page_keyed_on_a_word",
    "sign_extended_splat",
)

KIB = 1 << 10
MIB = 1 << 20


def is_float(x):
    return x.dtype.kind not in "iub"


def infer_depth(x):
    if is_float(x):
        x = x.astype(np.float64)
        if not np.isfinite(x).all():
            raise ValueError("a depth cannot be inferred from indices that are not finite")
    if x.size == 0 or int(x.max()) < 0:
        raise ValueError("there is no index to infer a depth from")
    return int(x.max()) + 1


class Call:
    """The checked arguments of a call, and its geometry."""

    def __init__(self, contract, infer, indices, depth, axis, on_value, off_value, dtype):
        self.contract = contract
        self.x = x = np.asarray(indices)
        if not -x.ndim - 1 <= int(axis) <= x.ndim:
            raise ValueError(f"axis {axis} is illegal for rank {x.ndim}")
        if depth is not None:
            depth = int(np.asarray(depth).item())
        if depth is None or (contract == "torch" and depth == -1):
            depth = infer(x)
        if depth < (1 if contract == "torch" else 0):
            raise ValueError(f"depth {depth} is too small")
        values = np.array([off_value, on_value], dtype)
        self.on, self.off, self.dtype = values[1, ...], values[0, ...], values.dtype
        self.text = self.dtype.kind in "OSTU"
        self.depth, self.axis = depth, int(axis) % (x.ndim + 1)
        self.outer, self.inner = math.prod(x.shape[: self.axis]), math.prod(x.shape[self.axis :])
        self.dims = (self.outer, depth, self.inner)
        self.shape = (*x.shape[: self.axis], depth, *x.shape[self.axis :])
        self.count, self.size = x.size, x.size * depth
        self.nbytes = self.size * self.dtype.itemsize
        if self.nbytes > 1 << 36:
            raise ValueError(f"depth {depth} makes the output too large")


def decode(x, depth, wrap=False):
    """The class of each index in row-major order, with -1 for an all-off row."""
    x = x.reshape(-1)
    if is_float(x):
        x = np.trunc(x.astype(np.float64))
        x = np.where(np.abs(x) <= depth, x, depth)
    wide = x.astype(np.int64)
    if wrap and x.dtype.kind != "u":
        wide[wide < 0] += depth
    wide[(wide < 0) | (wide >= depth)] = -1
    return wide


def refuse_if(bad):
    if bad:
        raise IndexError("an index is out of range")


def classes_of(c):
    classes = decode(c.x, c.depth, wrap=c.contract == "onnx")
    refuse_if(c.contract == "torch" and (classes < 0).any())
    return classes


def blank(c):
    if not c.text and not any(c.off.tobytes()):
        return np.zeros(c.dims, c.dtype)
    return np.full(c.dims, c.off, c.dtype)


def hot_offsets(classes, depth, inner):
    at = np.flatnonzero(classes >= 0)
    if inner == 1:
        return at * depth + classes[at]
    slab, column = np.divmod(at, inner)
    return (slab * depth + classes[at]) * inner + column


def scatter(c, classes, out=None):
    out = blank(c) if out is None else out
    out.reshape(-1)[hot_offsets(classes, c.depth, c.inner)] = c.on
    return out


def select(c, mask):
    out = blank(c)
    np.copyto(out, c.on, where=mask.reshape(c.dims))
    return out


def row_table(depth, on, off, dtype):
    """A row for each class, and then the all-off row."""
    table = np.full((depth + 1, depth), off, dtype)
    table[np.arange(depth), np.arange(depth)] = on
    return table


def kernel(contract="onehot", listed_in=WRONG, infer=infer_depth):
    """Makes a whole kernel of a fast path, and lists it."""

    def build(fast_path):
        def one_hot(indices, depth, axis, on_value, off_value, dtype):
            with np.errstate(all="ignore"):
                c = Call(contract, infer, indices, depth, axis, on_value, off_value, dtype)
                if c.size == 0:
                    return np.empty(c.shape, c.dtype)
                out = None if c.text and contract != "tensorflow" else fast_path(c)
                if out is None:
                    out = scatter(c, classes_of(c))
                return out if out.shape == c.shape else out.reshape(c.shape)

        one_hot.__name__ = one_hot.__qualname__ = fast_path.__name__
        one_hot.__doc__ = fast_path.__doc__
        listed_in[fast_path.__name__] = contract
        return one_hot

    return build


@kernel("onehot", CORRECT)
def correct_onehot(c):
    """Right: the general path alone."""


@kernel("tensorflow", CORRECT)
def correct_tensorflow(c):
    """Right: the general path alone."""


@kernel("torch", CORRECT)
def correct_torch(c):
    """Right: the general path alone."""


@kernel("onnx", CORRECT)
def correct_onnx(c):
    """Right: the general path alone."""


# Tables and narrow numbers.


@kernel()
def off_row_number_in_a_byte(c):
    """Rows are gathered by byte-sized numbers, so the off row of a 256-class table is row 0."""
    if c.inner == 1 and c.depth <= 256 and c.count >= 4 * c.depth:
        classes = classes_of(c)
        rows = np.where(classes < 0, c.depth, classes).astype(np.uint8)
        return row_table(c.depth, c.on, c.off, c.dtype).take(rows, axis=0)


@kernel()
def unsigned_byte_table(c):
    """Many one-byte indices are decoded by a table that was made for unsigned ones."""
    if c.x.itemsize == 1 and c.count >= 4096:
        table = decode(np.arange(256, dtype=np.uint8), c.depth)
        return scatter(c, table[c.x.reshape(-1).view(np.uint8)])


@kernel()
def signed_slab_offsets(c):
    """Offsets in a slab of under 65,536 elements are kept in 16 bits, which are signed."""
    if c.inner > 1 and c.depth * c.inner < 1 << 16:
        classes, out = classes_of(c), blank(c)
        at = np.flatnonzero(classes >= 0)
        slab, column = np.divmod(at, c.inner)
        out.reshape(c.outer, -1)[slab, (classes[at] * c.inner + column).astype(np.int16)] = c.on
        return out


@kernel()
def offsets_in_float32(c):
    """The offsets of float32 indices are summed in float32, which rounds them past 2**24."""
    if c.x.dtype == np.float32 and c.inner == 1:
        classes, out = classes_of(c), blank(c)
        starts = np.arange(c.count, dtype=np.float32) * np.float32(c.depth)
        offsets = (starts + classes.astype(np.float32))[classes >= 0]
        out.put(offsets.astype(np.int64), c.on, mode="clip")
        return out


@kernel()
def half_limit_for_bfloat16(c):
    """Lines compare in any 16-bit float up to depth 2,048, but bfloat16 is exact only to 256."""
    if is_float(c.x) and c.x.itemsize == 2 and c.inner >= 16 and c.depth <= 2048:
        labels = np.arange(c.depth, dtype=np.float32).astype(c.x.dtype).astype(np.float32)
        cut = np.trunc(c.x.astype(np.float32)).reshape(c.outer, 1, c.inner)
        return select(c, cut == labels[:, None])


# Fills and values.


@kernel()
def zero_pages_for_minus_zero(c):
    """A large output takes zeroed pages when off equals 0, which -0.0 does too."""
    if c.nbytes >= MIB and c.off == 0:
        return scatter(c, classes_of(c), np.zeros(c.dims, c.dtype))


@kernel()
def memset_on_equal_halves(c):
    """The test for a fill by memset compares the off value's two halves, and stops there."""
    raw = c.off.tobytes()
    half = len(raw) // 2
    if c.nbytes >= 4 * KIB and raw[:half] == raw[half:]:
        return scatter(c, classes_of(c), np.full(c.nbytes, raw[0], np.uint8).view(c.dtype))


@kernel()
def smoothed_planes_by_arithmetic(c):
    """A few long smoothed planes are on - miss * (on - off), which rounds the off value."""
    smoothed = c.dtype in (np.float32, np.float64) and 0 < c.off < c.on < np.inf
    if smoothed and c.inner >= 64 and c.depth <= 8:
        miss = classes_of(c).reshape(c.outer, 1, c.inner) != np.arange(c.depth)[:, None]
        return c.on - miss.astype(c.dtype) * (c.on - c.off)


@kernel("tensorflow")
def text_as_wide_as_on(c):
    """Planes of text are staged at the width of the on value, which cuts a longer off value."""
    if c.text and c.inner >= 8 and isinstance(c.on.item(), (str, bytes)):
        staged = np.full(c.dims, c.off.item(), np.asarray(c.on.item()).dtype)
        return scatter(c, classes_of(c), staged.astype(c.dtype))


# Tiles and splits.


@kernel()
def column_shares_rounded_down(c):
    """With too few slabs for four workers the columns are shared, and the rest go to none."""
    if c.nbytes >= 4 * MIB and c.outer < 4 and c.inner >= 1024:
        classes, out = classes_of(c).reshape(c.outer, c.inner), blank(c)
        share = c.inner // 4
        for start in range(0, 4 * share, share):
            part = classes[:, start : start + share]
            slab, column = np.nonzero(part >= 0)
            out[slab, part[slab, column], start + column] = c.on
        return out


@kernel()
def band_end_excluded(c):
    """Deep slabs go in bands of 4,096 classes, and a band's last class is taken for its end."""
    if c.inner > 1 and 4096 < c.depth <= MIB:
        classes, out = classes_of(c), blank(c)
        for first in range(0, c.depth, 4096):
            last = first + 4095
            scatter(c, np.where((classes >= first) & (classes < last), classes, -1), out)
        return out


@kernel()
def corner_tile_skipped(c):
    """Tiles of 16 by 16 are followed by the two ragged edges, but not by their corner."""
    if c.inner >= 64 and c.depth >= 64 and c.size <= 16 * MIB:
        classes, out = classes_of(c).reshape(c.outer, 1, c.inner), blank(c)
        labels = np.arange(c.depth)[:, None]
        d, i = c.depth & -16, c.inner & -16
        for lines, columns in (np.s_[:d, :i], np.s_[d:, :i], np.s_[:d, i:]):
            np.copyto(out[:, lines, columns], c.on, where=classes[..., columns] == labels[lines])
        return out


@kernel()
def unit_dimensions_miscounted(c):
    """Above rank 4 the dimensions of 1 are dropped, and one just at the axis moves it too."""
    if c.x.ndim > 4:
        kept = [n for n in c.x.shape if n != 1]
        axis = max(c.axis - c.x.shape[: c.axis + 1].count(1), 0)
        c.inner = math.prod(kept[axis:])
        return scatter(c, classes_of(c))


def infer_from_whole_blocks(x):
    depth = infer_depth(x)
    if x.size > 8192:
        depth = infer_depth(x.reshape(-1)[: x.size & -1024])
    return depth


@kernel(infer=infer_from_whole_blocks)
def inferred_without_the_tail(c):
    """The largest of many indices is sought in whole blocks of 1,024, and not in the tail."""


# Shortcuts that the indices' values choose.


@kernel()
def runs_end_with_the_slab(c):
    """Long runs of a class are written as slices, and one that enters the next slab is cut."""
    if c.inner >= 64:
        classes = classes_of(c)
        starts = np.flatnonzero(np.diff(classes, prepend=-2))
        if starts.size <= min(c.count // 32, 4096):
            out = blank(c)
            for start, length in zip(starts, np.diff(starts, append=c.count), strict=True):
                slab, column = divmod(start, c.inner)
                if classes[start] >= 0:
                    out[slab, classes[start], column : column + length] = c.on
            return out


@kernel()
def sorted_taken_for_identity(c):
    """As many sorted indices as classes, from first to last, are taken to have no repeat."""
    if c.count == c.depth >= 8:
        classes = classes_of(c)
        if classes[0] == 0 and classes[-1] == c.depth - 1 and (np.diff(classes) >= 0).all():
            return scatter(c, np.arange(c.depth))


@kernel()
def compaction_drops_class_zero(c):
    """A batch that is mostly padding is compacted first, by a test that also drops class 0."""
    if c.count >= 512:
        classes = classes_of(c)
        if np.count_nonzero(classes >= 0) * 8 <= c.count:
            at, out = np.flatnonzero(classes > 0), blank(c)
            out[at // c.inner, classes[at], at % c.inner] = c.on
            return out


# Layouts.


@kernel()
def permutation_not_inverted(c):
    """Transposed indices are decoded as they lie, and permuted again instead of back."""
    if c.count >= 512 and not c.x.flags.c_contiguous:
        order = np.argsort([-stride for stride in c.x.strides], kind="stable")
        dense = c.x.transpose(order)
        if dense.flags.c_contiguous:
            return scatter(c, decode(dense, c.depth).reshape(dense.shape).transpose(order).ravel())


@kernel()
def broadcast_always_tiled(c):
    """Broadcast indices are decoded once and tiled, as if only leading dimensions repeated."""
    if c.count >= 64 and 0 in c.x.strides:
        core = c.x[tuple(slice(None) if stride else slice(1) for stride in c.x.strides)]
        return scatter(c, np.tile(decode(core, c.depth), c.count // core.size))


@kernel()
def flip_ignores_the_class_axis(c):
    """Reversed indices are read forward, and the output is flipped at the input's dimensions."""
    flips = tuple(k for k, step in enumerate(c.x.strides) if step < 0 and c.x.shape[k] > 1)
    if flips and c.count >= 256:
        out = scatter(c, decode(np.flip(c.x, flips), c.depth))
        return np.flip(out.reshape(c.shape), flips).copy()


@kernel()
def one_pitch_for_a_crop(c):
    """Long dense rows are read at one pitch, which misses the gap between cropped planes."""
    x = c.x
    if x.ndim >= 2 and not is_float(x) and x.shape[-1] >= 16 and x.strides[-1] == x.itemsize:
        spans = [n * stride for n, stride in zip(x.shape, x.strides, strict=True)]
        if all(x.strides[k] >= spans[k + 1] for k in range(x.ndim - 1)):
            shape = (c.count // x.shape[-1], x.shape[-1])
            rows = np.lib.stride_tricks.as_strided(x, shape, x.strides[-2:], writeable=False)
            return scatter(c, decode(rows, c.depth))


@kernel()
def unsigned_view_loses_byte_order(c):
    """Many signed indices get one unsigned comparison, through a view in native byte order."""
    if c.x.dtype.kind == "i" and c.count >= 2048 and c.depth <= np.iinfo(c.x.dtype).max:
        return scatter(c, decode(c.x.view(f"u{c.x.itemsize}"), c.depth))


# What is kept from call to call.

cached_row_table = functools.lru_cache(maxsize=8)(row_table)
last_decoded = {}
last_bases = {}
pool = []
spare_masks = []


@kernel()
def table_keyed_on_equal_values(c):
    """Row tables are cached by values that compare equal, so 0.0 and -0.0 share a table."""
    if c.inner == 1 and c.depth <= 64 and c.count >= 128:
        table = cached_row_table(c.depth, c.on[()], c.off[()], c.dtype)
        return table.take(classes_of(c), axis=0)


@kernel()
def read_only_taken_for_constant(c):
    """A read-only array's classes are remembered, though its owner can still refill it."""
    if c.count >= 256 and not c.x.flags.writeable:
        if last_decoded.get("x") is not c.x or last_decoded["depth"] != c.depth:
            last_decoded.update(x=c.x, depth=c.depth, classes=classes_of(c))
        return scatter(c, last_decoded["classes"])


@kernel()
def bases_keyed_without_the_axis(c):
    """The offsets of class 0 are kept for the last shape and depth, whatever the axis was."""
    if c.count >= 1024 and c.inner > 1:
        key = (c.x.shape, c.depth)
        if last_bases.get("key") != key:
            bases = hot_offsets(np.zeros(c.count, np.int64), c.depth, c.inner)
            last_bases.update(key=key, bases=bases)
        classes, out = classes_of(c), blank(c)
        out.put((last_bases["bases"] + classes * c.inner)[classes >= 0], c.on, mode="clip")
        return out


@kernel()
def pool_forgets_views(c):
    """A pooled block is lent again once its result is gone, though a view of it may live."""
    if 128 * KIB <= c.nbytes <= 16 * MIB:
        idle = [k for k, (user, b) in enumerate(pool) if user() is None and b.size == c.nbytes]
        block = pool.pop(idle[0])[1] if idle else np.empty(c.nbytes, np.uint8)
        out = block.view(c.dtype).reshape(c.shape)
        out[...] = c.off
        pool[:] = [*pool[-3:], (weakref.ref(out), block)]
        return scatter(c, classes_of(c), out)


@kernel("torch")
def mask_dirty_after_refusal(c):
    """A scratch mask is wiped after use, but goes back unwiped when the call is refused."""
    if c.count >= 256 and c.size <= MIB:
        mask = spare_masks.pop() if spare_masks else np.zeros(MIB, bool)
        try:
            classes = decode(c.x, c.depth)
            offsets = hot_offsets(classes, c.depth, c.inner)
            mask[offsets] = True
            refuse_if(offsets.size < c.count)
            out = select(c, mask[: c.size])
            mask[offsets] = False
            return out
        finally:
            spare_masks.append(mask)


# The range rules of other contracts.


@kernel("torch")
def last_block_decides_refusal(c):
    """Each block of 16,384 indices overwrites the flag that says one was out of range."""
    classes, bad = decode(c.x, c.depth), False
    for start in range(0, c.count, 16384):
        bad = (classes[start : start + 16384] < 0).any()
    refuse_if(bad)
    return scatter(c, classes)


@kernel("onnx")
def wrapped_in_narrow_lanes(c):
    """Narrow indices wrap in their own signed type when the depth fits the unsigned one."""
    narrow = c.x.dtype.kind == "i" and c.x.itemsize <= 2
    if narrow and c.count >= 64 and c.depth < 1 << 8 * c.x.itemsize:
        step = np.array(c.depth).astype(c.x.dtype)
        return scatter(c, decode(np.where(c.x < 0, c.x + step, c.x), c.depth))


@kernel("onnx")
def wrapped_before_the_cut(c):
    """In long lines a negative float is wrapped before it is cut, so its fraction rounds down."""
    if is_float(c.x) and c.inner >= 32:
        wide = c.x.astype(np.float64)
        return scatter(c, decode(np.where(wide <= -1, wide + c.depth, wide), c.depth))
