"""One correct one-hot kernel, and mutants that are each wrong in one realistic way.

A model wrote them without seeing the suite's cases, so they measure what those cases catch.
"""

import functools
import math

import numpy as np

import reference as ref
from reference import NO_CLASS, Grid, Kernel, is_float

KIB, MIB = 2**10, 2**20
MUTANTS = []

correct = Kernel()


def mutant(step, *, remembers=False):
    """Turn a faulty step into a whole kernel, and register it.

    A step that `remembers` first gets a dict that lasts from call to call.
    """

    def register(fault):
        kernel = Kernel(**{step: functools.partial(fault, {}) if remembers else fault})

        def run(indices, depth, axis, on_value, off_value, dtype):
            return kernel(indices, depth, axis, on_value, off_value, dtype)

        run.__name__ = run.__qualname__ = fault.__name__
        run.__doc__ = fault.__doc__
        MUTANTS.append(fault.__name__)
        return run

    return register


# Range rules


@mutant("classify")
def negatives_wrap(numbers, depth):
    """Counts a negative index from the end."""
    return ref.classify(np.where(numbers < 0, numbers + depth, numbers), depth)


@mutant("classify")
def negatives_clamp_to_zero(numbers, depth):
    """Gives a negative index class 0."""
    return ref.classify(np.maximum(numbers, 0), depth)


@mutant("classify")
def large_indices_clamp(numbers, depth):
    """Gives an index from depth up the last class."""
    return ref.classify(np.minimum(numbers, depth - 1), depth)


@mutant("classify")
def upper_bound_is_inclusive(numbers, depth):
    """Accepts an index equal to depth, whose store lands in the next slab."""
    return ref.classify(numbers, depth + 1)


@mutant("classify")
def only_minus_one_is_padding(numbers, depth):
    """Tests for -1 in place of any negative, so the others store into an earlier slab."""
    return np.where(numbers < depth, numbers, NO_CLASS)


@mutant("classify")
def power_of_two_depth_masks(numbers, depth):
    """Replaces the range check with a mask when depth is a power of two."""
    return ref.classify(numbers, depth) if depth & (depth - 1) else numbers & (depth - 1)


@mutant("classify")
def depth_two_tests_for_nonzero(numbers, depth):
    """Takes any index but 0 for class 1 in a fast path for binary labels."""
    return (numbers != 0).astype(np.int64) if depth == 2 else ref.classify(numbers, depth)


@mutant("classify")
def depth_one_is_always_on(numbers, depth):
    """Folds a one-hot of depth 1 to a constant."""
    return ref.classify(numbers * (depth != 1), depth)


@mutant("classify")
def bit_mask_shift_wraps(numbers, depth):
    """Builds a row of up to 64 classes as 1 << index, and the processor takes the count mod 64."""
    return ref.classify(np.where((numbers >= 0) & (depth <= 64), numbers % 64, numbers), depth)


@mutant("classify")
def scalar_tail_wraps_negatives(numbers, depth):
    """Wraps negative indices only in the remainder after whole vectors of 8."""
    if numbers.size > 8:
        tail = numbers[numbers.size // 8 * 8 :]
        tail[tail < 0] += depth
    return ref.classify(numbers, depth)


@mutant("classify")
def large_batch_gather_clamps(numbers, depth):
    """Copies rows from a table from 4096 indices up, with a gather that clamps."""
    if numbers.size >= 4096 and depth <= 256:
        return np.clip(numbers, 0, depth - 1)
    return ref.classify(numbers, depth)


# Integer narrowing and signedness


@mutant("decode")
def indices_narrowed_to_int32(flat):
    """Keeps only the low 32 bits of an integer index."""
    return ref.decode(flat if is_float(flat.dtype) else flat.astype(np.int32))


@mutant("decode")
def uint8_read_as_signed(flat):
    """Sign-extends uint8 indices."""
    return ref.decode(flat.view(np.int8) if flat.dtype == np.uint8 else flat)


@mutant("decode")
def uint16_read_as_signed(flat):
    """Sign-extends uint16 indices."""
    return ref.decode(flat.view(np.int16) if flat.dtype == np.uint16 else flat)


@mutant("decode")
def int8_read_as_unsigned(flat):
    """Zero-extends int8 indices, so -1 is class 255."""
    return ref.decode(flat.view(np.uint8) if flat.dtype == np.int8 else flat)


@mutant("decode")
def int16_read_as_unsigned(flat):
    """Zero-extends int16 indices, so -32768 is class 32768."""
    return ref.decode(flat.view(np.uint16) if flat.dtype == np.int16 else flat)


@mutant("decode")
def byte_255_is_ignored(flat):
    """Reserves 255 in uint8 indices for "no class"."""
    numbers = ref.decode(flat)
    return np.where(numbers == 255, NO_CLASS, numbers) if flat.dtype == np.uint8 else numbers


@mutant("classify")
def small_depth_compares_low_bytes(numbers, depth):
    """Truncates indices to bytes before the range check when depth is at most 128."""
    return ref.classify(numbers.astype(np.int8).astype(int) if depth <= 128 else numbers, depth)


@mutant("classify")
def medium_depth_compares_low_words(numbers, depth):
    """Truncates indices to 16 bits before the range check when depth needs more than a byte."""
    return ref.classify(numbers & 0xFFFF if 256 < depth < 2**15 else numbers, depth)


@mutant("classify")
def byte_sentinel_is_a_class(numbers, depth):
    """Packs classes into bytes up to depth 256, where "no class" collides with class 255."""
    classes = ref.classify(numbers, depth)
    return ref.classify(classes & 0xFF, depth) if depth <= 256 else classes


@mutant("classify")
def classes_stored_in_uint16(numbers, depth):
    """Keeps checked classes in 16 bits."""
    classes = ref.classify(numbers, depth)
    return np.where(classes == NO_CLASS, NO_CLASS, classes & 0xFFFF)


@mutant("decode")
def indices_pass_through_float32(flat):
    """Rounds integer indices above 2^24 by holding them in float32."""
    return ref.decode(flat if is_float(flat.dtype) else flat.astype(np.float32))


@mutant("classify")
def range_checked_after_scaling(numbers, depth):
    """Checks the byte offset 4 * index, which overflows for huge indices."""
    return ref.classify(numbers * 4 // 4, depth)


# Float indices


def _decode_floats(flat, change):
    return ref.decode(change(flat.astype(np.float64)) if is_float(flat.dtype) else flat)


@mutant("decode")
def floats_round_to_nearest(flat):
    """Rounds float indices in place of cutting them."""
    return _decode_floats(flat, np.rint)


@mutant("decode")
def floats_round_down(flat):
    """Floors float indices, so -0.5 has no class."""
    return _decode_floats(flat, np.floor)


@mutant("decode")
def fractions_match_nothing(flat):
    """Compares float indices with the classes without cutting them."""
    return _decode_floats(flat, lambda x: np.where(x == np.trunc(x), x, NO_CLASS))


@mutant("decode")
def nan_is_class_zero(flat):
    """Converts NaN to 0, as ARM and GPUs do."""
    return _decode_floats(flat, lambda x: np.where(np.isnan(x), 0, x))


@mutant("decode")
def negative_zero_is_negative(flat):
    """Orders floats by their bits, which puts -0.0 below 0."""
    return _decode_floats(flat, lambda x: np.where((x == 0) & np.signbit(x), NO_CLASS, x))


@mutant("decode")
def floats_nudged_before_the_cut(flat):
    """Adds an epsilon, so a float just under an integer reaches it."""
    return _decode_floats(flat, lambda x: x + 1e-6)


@mutant("decode")
def large_floats_wrap_at_32_bits(flat):
    """Converts float indices to int64 and keeps the low half."""
    return _decode_floats(flat, lambda x: np.fmod(x, 2.0**32))


@mutant("decode")
def float64_narrowed_to_float32(flat):
    """Rounds float64 indices to float32 before cutting them."""
    return ref.decode(flat.astype(np.float32) if flat.dtype == np.float64 else flat)


@mutant("decode")
def bfloat16_read_as_float16(flat):
    """Tells the 16-bit float types apart only by their size."""
    return ref.decode(flat.view(np.float16) if flat.dtype.name == "bfloat16" else flat)


@mutant("decode")
def float16_cut_to_int16(flat):
    """Converts float16 indices to the integer of their own width."""
    numbers = ref.decode(flat)
    return np.where(numbers < 2**15, numbers, NO_CLASS) if flat.dtype == np.float16 else numbers


@mutant("decode")
def vector_body_rounds_floats(flat):
    """Uses the rounding conversion in whole vectors of 16, and the cutting one in the tail."""
    body = flat.size // 16 * 16
    return np.concatenate([_decode_floats(flat[:body], np.rint), ref.decode(flat[body:])])


# Strides


@mutant("load")
def column_major_read_in_memory_order(indices):
    """Takes any dense array for a row-major one."""
    return indices.ravel("A")


@mutant("load")
def negative_strides_lose_their_sign(indices):
    """Walks a reversed axis forward."""
    return np.flip(indices, [k for k, step in enumerate(indices.strides) if step < 0]).ravel()


@mutant("load")
def last_stride_taken_for_one(indices):
    """Honours the strides between rows, and assumes that each row is dense."""
    if indices.ndim == 0 or indices.size == 0 or indices.strides[-1] <= indices.itemsize:
        return ref.load(indices)
    strides = (*indices.strides[:-1], indices.itemsize)
    return np.lib.stride_tricks.as_strided(indices, strides=strides).ravel()


@mutant("load")
def needs_writable_indices(indices):
    """Asks for a writable buffer, as a Cython memoryview without `const` does."""
    if not indices.flags.writeable:
        raise ValueError("buffer source array is read-only")
    return ref.load(indices)


# Axes, ranks and shapes


@mutant("resolve_axis")
def negative_axis_counts_from_input_rank(axis, rank):
    """Adds the input's rank to a negative axis other than -1."""
    resolved = ref.resolve_axis(axis, rank)
    return max(resolved - 1, 0) if axis < -1 else resolved


@mutant("resolve_axis")
def lowest_axis_refused(axis, rank):
    """Refuses axis -(rank + 1)."""
    if axis == -rank - 1 != -1:
        raise ValueError("illegal axis")
    return ref.resolve_axis(axis, rank)


@mutant("resolve_axis")
def axis_past_the_end_accepted(axis, rank):
    """Takes axis rank + 1 for the last."""
    return ref.resolve_axis(-1 if axis == rank + 1 else axis, rank)


@mutant("resolve_axis")
def axis_before_the_start_accepted(axis, rank):
    """Checks only the upper bound of the axis, and wraps the rest."""
    return ref.resolve_axis(axis % (rank + 1) if axis < 0 else axis, rank)


@mutant("resolve_axis")
def scalar_skips_the_axis_check(axis, rank):
    """Ignores the axis of a scalar index."""
    return ref.resolve_axis(axis, rank) if rank else 0


@mutant("resolve_axis")
def rank_limited_to_eight(axis, rank):
    """Keeps the output shape in an array of 8."""
    if rank >= 8:
        raise IndexError("too many dimensions")
    return ref.resolve_axis(axis, rank)


@mutant("output_shape")
def scalar_becomes_a_vector(shape, depth, axis):
    """Treats a scalar index as one of shape (1,)."""
    return ref.output_shape(shape, depth, axis) if shape else (1, depth)


@mutant("output_shape")
def trailing_unit_axis_dropped(shape, depth, axis):
    """Takes a column of labels for a vector, as Keras does."""
    if axis == len(shape) > 1 and shape[-1] == 1:
        return (*shape[:-1], depth)
    return ref.output_shape(shape, depth, axis)


@mutant("output_shape")
def empty_indices_lose_their_shape(shape, depth, axis):
    """Returns early with shape (0, depth) for any empty indices."""
    return (0, depth) if 0 in shape else ref.output_shape(shape, depth, axis)


@mutant("plan")
def middle_axis_written_as_last(shape, depth, axis):
    """Has loops for the first and last axes only, and reshapes for the rest."""
    return ref.plan(shape, depth, len(shape) if axis else 0)


@mutant("plan")
def inner_is_only_the_next_extent(shape, depth, axis):
    """Takes the extent after the axis for the product of all that follow."""
    outer, _, inner = ref.plan(shape, depth, axis)
    extent = math.prod(shape[axis : axis + 1])
    return Grid(outer * inner // max(extent, 1), depth, extent)


@mutant("plan")
def unit_batch_taken_for_first_axis(shape, depth, axis):
    """Takes the path for axis 0 whenever the first extent is 1 and the axis is not last."""
    return ref.plan(shape, depth, 0 if axis < len(shape) and shape[0] == 1 else axis)


@mutant("locate")
def square_slab_not_transposed(classes, grid):
    """Skips the transpose that moves the axis when it would not change the shape."""
    if grid.inner == grid.depth:
        grid = Grid(grid.outer * grid.inner, grid.depth, 1)
    return ref.locate(classes, grid)


# Depth


@mutant("check_depth")
def depth_zero_refused(depth):
    """Demands a positive depth."""
    if depth <= 0:
        raise ValueError("depth must be positive")
    return depth


@mutant("check_depth")
def negative_depth_is_zero(depth):
    """Returns an empty output for a negative depth, as arange(depth) does."""
    return max(depth, 0)


@mutant("check_depth")
def depth_loses_its_high_half(depth):
    """Keeps the low 32 bits of depth."""
    low = ref.check_depth(depth) % 2**32
    return low if low <= 2**16 else depth  # Spares the gigabytes that a larger remainder takes.


@mutant("infer_depth")
def inferred_depth_counts_distinct_indices(flat):
    """Infers the number of classes that occur."""
    return min(ref.infer_depth(flat), np.unique(ref.decode(flat)).size)


@mutant("infer_depth")
def inferred_depth_rounds_up(flat):
    """Takes the ceiling of the largest float index."""
    depth = ref.infer_depth(flat)
    return depth + int(flat.astype(np.float64).max() > depth - 1)


@mutant("infer_depth")
def inferred_depth_overflows_index_type(flat):
    """Adds 1 to the largest index in the indices' own type."""
    depth = ref.infer_depth(flat)
    return depth if is_float(flat.dtype) else int(flat.max() + flat.dtype.type(1))


@mutant("infer_depth")
def inferred_depth_rounds_in_index_type(flat):
    """Adds 1 to the largest float index in its own type, where the sum may round."""
    depth = ref.infer_depth(flat)
    return int(flat.dtype.type(float(depth))) if is_float(flat.dtype) else depth


@mutant("infer_depth")
def inference_accepts_empty_indices(flat):
    """Infers depth 0 from no indices."""
    return ref.infer_depth(flat) if flat.size else 0


@mutant("infer_depth")
def inference_starts_from_zero(flat):
    """Starts the running maximum at 0, so indices that are all negative give depth 1."""
    return ref.infer_depth(np.append(flat, np.zeros(min(flat.size, 1), flat.dtype)))


@mutant("infer_depth")
def inference_skips_nan(flat):
    """Finds the maximum with `>`, which passes over NaN."""
    return ref.infer_depth(flat[~np.isnan(flat)])


@mutant("infer_depth")
def inference_misses_minus_infinity(flat):
    """Checks only that the maximum is finite."""
    return ref.infer_depth(flat[flat.astype(np.float64) != -np.inf])


@mutant("infer_depth")
def inference_skips_vector_tail(flat):
    """Reduces whole vectors of 16 and forgets the remainder."""
    return ref.infer_depth(flat[: flat.size // 16 * 16 or None])


@mutant("infer_depth")
def inference_reads_one_block(flat):
    """Never combines the maxima of blocks of 1024 indices."""
    return ref.infer_depth(flat[:1024])


# On and off values


def _through(narrow, *values):
    return [value.astype(narrow).astype(value.dtype) for value in values]


@mutant("scatter")
def on_value_added_to_off(out, offsets, on):
    """Scatters by adding on - off, which rounds."""
    if on.dtype != bool:
        on = out[offsets] + (on - out[offsets])
    ref.scatter(out, offsets, on)


@mutant("convert")
def values_blended_by_multiplying(on, off):
    """Computes mask * on + (1 - mask) * off, which spreads NaN and infinity."""
    zero = np.zeros_like(on)
    return on + zero * off, zero * on + off


@mutant("convert")
def zero_off_multiplies_the_mask(on, off):
    """Computes mask * on when off is 0, which gives -0.0 for a negative on value."""
    return on, (on * off if off == 0 else off)


@mutant("convert")
def integers_pass_through_float64(on, off):
    """Carries integer values in doubles."""
    return _through(np.float64, on, off) if on.dtype.kind in "iu" else (on, off)


@mutant("convert")
def integers_pass_through_int32(on, off):
    """Carries integer values in 32 bits."""
    return _through(np.int32, on, off) if on.dtype.kind in "iu" else (on, off)


@mutant("convert")
def uint64_values_saturate(on, off):
    """Carries uint64 values in a saturating int64."""
    if on.dtype == np.uint64:
        return [np.minimum(value, np.uint64(ref.INT64.max)) for value in (on, off)]
    return on, off


@mutant("convert")
def doubles_pass_through_float32(on, off):
    """Carries float64 values in float32."""
    return _through(np.float32, on, off) if on.dtype == np.float64 else (on, off)


@mutant("convert")
def bfloat16_passes_through_float16(on, off):
    """Carries bfloat16 values in float16, which has less range."""
    if on.dtype.name == "bfloat16":
        halves = [value.astype(np.float32).astype(np.float16) for value in (on, off)]
        return [half.astype(np.float32).astype(on.dtype) for half in halves]
    return on, off


@mutant("convert")
def imaginary_part_dropped(on, off):
    """Carries complex values as real ones."""
    return on.real.astype(on.dtype), off.real.astype(off.dtype)


@mutant("convert")
def subnormal_values_flushed(on, off):
    """Flushes subnormal values to zero."""
    if on.dtype.kind != "f":
        return on, off
    tiny = np.finfo(on.dtype).tiny
    return [value * np.zeros_like(value) if abs(value) < tiny else value for value in (on, off)]


@mutant("convert")
def zero_on_value_taken_for_unset(on, off):
    """Defaults with `on_value or 1`."""
    return on or np.ones_like(on), off


@mutant("convert")
def boolean_output_is_the_mask(on, off):
    """Returns the comparison itself for a boolean output."""
    return (np.True_, np.False_) if on.dtype == bool else (on, off)


@mutant("convert")
def equal_values_only_fill(on, off):
    """Skips the scatter when on == off, which also holds for 0.0 and -0.0."""
    return (off if on == off else on), off


@mutant("scatter")
def scatter_takes_the_maximum(out, offsets, on):
    """Scatters with an atomic maximum, which assumes that on is above off."""
    ref.scatter(out, offsets[~(out[offsets] > on)], on)


@mutant("fill")
def negative_zero_filled_by_memset(grid, off):
    """Clears the output when off == 0, which also holds for -0.0."""
    return ref.fill(grid, np.zeros_like(off) if off == 0 else off)


@mutant("fill")
def wide_fill_repeats_four_bytes(grid, off):
    """Broadcasts only the low 32 bits of the off value in outputs from 4 KiB."""
    if grid.size * off.itemsize >= 4 * KIB and off.itemsize > 4:
        off = np.frombuffer(off.tobytes()[:4] * (off.itemsize // 4), off.dtype)[0]
    return ref.fill(grid, off)


@mutant("fill")
def large_output_assumes_zero_off(grid, off):
    """Takes zeroed pages for outputs from 4 MiB and never fills them."""
    return ref.fill(grid, np.zeros_like(off) if grid.size * off.itemsize >= 4 * MIB else off)


# Vector tails, unrolling, tiles and threads


def _skip(classes, grid, positions):
    classes[positions] = NO_CLASS
    return ref.locate(classes, grid)


def _tail(count, width):
    """Return what whole blocks leave over. Under one block, a plain loop does everything."""
    return slice(count // width * width or count, None)


@mutant("locate")
def unrolled_loop_drops_remainder(classes, grid):
    """Handles indices four at a time and forgets the rest."""
    return _skip(classes, grid, _tail(classes.size, 4))


@mutant("locate")
def last_work_group_not_launched(classes, grid):
    """Rounds the number of work-groups of 256 down."""
    return _skip(classes, grid, _tail(classes.size, 256))


@mutant("locate")
def full_last_block_is_empty(classes, grid):
    """Takes count % 1024 for the length of the last block, even when that is 0."""
    return _skip(classes, grid, slice(-1024, None) if classes.size % 1024 == 0 else slice(0))


@mutant("locate")
def grid_limited_to_65535_rows(classes, grid):
    """Launches one block for each slab, up to a GPU's limit, with no loop for the rest."""
    return _skip(classes, grid, slice(65535 * grid.inner, None))


@mutant("locate")
def one_thread_for_each_class(classes, grid):
    """Covers a row with one block of at most 1024 threads."""
    return _skip(classes, grid, classes >= 1024)


@mutant("locate")
def thread_split_drops_remainder(classes, grid):
    """Gives each of 4 threads count // 4 indices in outputs from 2^18 elements."""
    return _skip(classes, grid, _tail(classes.size, 4) if grid.size >= 2**18 else slice(0))


@mutant("locate")
def thread_split_assumes_whole_slabs(classes, grid):
    """Starts the second of 2 threads at column 0, though its share begins inside a slab."""
    if grid.size >= 2**18:
        middle = classes.size // 2
        late = middle % grid.inner
        classes[middle - late : classes.size - late] = classes[middle:].copy()
    return ref.locate(classes, grid)


@mutant("locate")
def later_blocks_reread_the_first(classes, grid):
    """Decodes 4096 indices at a time and never advances the source."""
    return ref.locate(np.resize(classes[:4096], classes.size), grid)


@mutant("locate")
def packing_interleaves_lanes(classes, grid):
    """Packs 16 classes with AVX2 on an inner axis, and omits the permute across lanes."""
    if grid.inner >= 16:
        lines, body = classes.reshape(-1, grid.inner), grid.inner // 16 * 16
        quads = lines[:, :body].reshape(grid.outer, -1, 4, 4)
        lines[:, :body] = quads[:, :, [0, 2, 1, 3]].reshape(grid.outer, body)
    return ref.locate(classes, grid)


@mutant("locate")
def offsets_computed_in_float32(classes, grid):
    """Computes offsets in float32, as a shader may, which is exact only up to 2^24."""
    return ref.locate(classes, grid).astype(np.float32).astype(np.int64)


@mutant("locate")
def line_stride_held_in_uint16(classes, grid):
    """Passes the distance between lines in 16 bits."""
    lost = grid.inner - grid.inner % 2**16
    return ref.locate(classes, grid) - classes[classes != NO_CLASS] * lost


@mutant("finish")
def class_counter_wraps_in_a_byte(out, grid, on, off):
    """Counts classes in bytes for a one-byte output, so rows repeat every 256."""
    if out.itemsize == 1 and grid.depth > 256:
        slabs = out.reshape(grid)
        slabs[...] = slabs[:, np.arange(grid.depth) % 256]


@mutant("finish")
def class_counter_has_output_type(out, grid, on, off):
    """Counts classes in float16 for a float16 output, so neighbours above 2048 are equal."""
    if out.dtype == np.float16 and grid.depth > 2048:
        slabs, rounded = out.reshape(grid), np.arange(grid.depth).astype(np.float16)
        slabs[...] = slabs[:, np.minimum(rounded.astype(float), grid.depth - 1).astype(int)]


@mutant("finish")
def row_tail_not_compared(out, grid, on, off):
    """Leaves the classes after a row's last whole 32-byte vector off."""
    if grid.inner == 1:
        out.reshape(grid)[:, _tail(grid.depth, 32 // out.itemsize)] = off


@mutant("finish")
def line_tail_not_compared(out, grid, on, off):
    """Leaves the columns after a line's last whole 64-byte vector off."""
    out.reshape(grid)[:, :, _tail(grid.inner, 64 // out.itemsize)] = off


@mutant("finish")
def full_tail_mask_overflows(out, grid, on, off):
    """Masks a row's last vector with (1 << n) - 1, which is 0 when all 64 bytes are in use."""
    if out.itemsize == 1 and grid.inner == 1 and grid.depth % 64 == 0:
        out.reshape(grid)[:, -64:] = 0


@mutant("finish")
def transpose_skips_corner_tile(out, grid, on, off):
    """Moves the axis in tiles of 32 by 32, and handles both ragged edges but not their corner."""
    out.reshape(grid)[:, _tail(grid.depth, 32), _tail(grid.inner, 32)] = off


@mutant("finish")
def tile_fill_erases_straddling_row(out, grid, on, off):
    """Scatters a whole row with the 16 KiB tile that it starts in, then fills the next tile."""
    if grid.inner == 1:
        tile = 16 * KIB // out.itemsize
        for start in range(tile, out.size, tile):
            out[start : start + min(-start % grid.depth, tile)] = off


@mutant("scatter")
def tile_excludes_its_last_element(out, offsets, on):
    """Tests for a hot element with `< last` in each whole tile of 4096."""
    ref.scatter(out, offsets[offsets % 4096 != 4095], on)


@mutant("finish")
def streaming_stores_skip_the_tail(out, grid, on, off):
    """Streams whole cache lines in outputs from 8 MiB and leaves the rest zero."""
    if out.nbytes >= 8 * MIB:
        out[_tail(out.size, 64 // out.itemsize)] = 0


@mutant("finish")
def vector_blend_splits_complex128(out, grid, on, off):
    """Blends 16-byte elements under a mask for 8-byte lanes, in lines of 4 or more."""
    if out.itemsize == 16 and grid.inner >= 4:
        out.imag = off.imag


# Caches and state left between calls


@mutant("plan", remembers=True)
def plan_cache_ignores_axis(memory, shape, depth, axis):
    """Keys its plans on shape and depth."""
    return memory.setdefault((shape, depth), ref.plan(shape, depth, axis))


@mutant("plan", remembers=True)
def plan_cache_keyed_on_count(memory, shape, depth, axis):
    """Keys its plans on the number of indices in place of their shape."""
    key = (math.prod(shape), len(shape), depth, axis)
    return memory.setdefault(key, ref.plan(shape, depth, axis))


@mutant("convert", remembers=True)
def value_cache_ignores_off(memory, on, off):
    """Keys its compiled constants on the type and the on value."""
    return memory.setdefault((on.dtype, on.tobytes()), (on, off))


@mutant("convert", remembers=True)
def value_cache_compares_by_equality(memory, on, off):
    """Keys its compiled constants on Python numbers, for which 0.0 equals -0.0."""
    return memory.setdefault((on.dtype, on.item(), off.item()), (on, off))


@mutant("infer_depth", remembers=True)
def inferred_depth_frozen_by_tracing(memory, flat):
    """Bakes the first inferred depth into the program for each type and count of indices."""
    return memory.setdefault((flat.dtype, flat.size), ref.infer_depth(flat))


@mutant("decode", remembers=True)
def upload_skipped_for_same_size(memory, flat):
    """Keeps the last call's indices when these have the same type and count."""
    key = (flat.dtype, flat.size)
    if memory.get("key") != key:
        memory.update(key=key, numbers=ref.decode(flat))
    return memory["numbers"]


@mutant("fill", remembers=True)
def pooled_buffer_taken_for_zeroed(memory, grid, off):
    """Recycles an output from 128 KiB, and skips the fill when off is zero."""
    out, last = ref.fill(grid, off), memory.get("last")
    if 128 * KIB <= out.nbytes <= 64 * MIB:
        if last is not None and last.nbytes >= out.nbytes and not any(off.tobytes()):
            out.view(np.uint8)[:] = last.view(np.uint8)[: out.nbytes]
        memory["last"] = out
    return out


@mutant("fill", remembers=True)
def output_buffer_shared_between_calls(memory, grid, off):
    """Returns the same memory again, which overwrites the last result of that size."""
    out, last = ref.fill(grid, off), memory.get("last")
    if last is not None and (last.dtype, last.size) == (out.dtype, out.size):
        last[:] = out
        return last
    memory["last"] = out
    return out
