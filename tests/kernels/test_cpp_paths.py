"""Each C++ path, at the sizes and alignments where vector code goes wrong."""

import itertools
from typing import NamedTuple

import ml_dtypes
import numpy as np
import pytest

from onehot_kernels import _native, one_hot

WIDTHS = [1, 2, 4, 8, 16]
ROUND_A_VECTOR = [1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129]
INDEX_TYPES = [*"bBhHiIqQefd", ml_dtypes.bfloat16]


class Paths(NamedTuple):
    cached: str
    streaming: str


@pytest.fixture
def check(rng, reference, guarded, values):
    """Runs an (outer, depth, inner) problem, cached and streaming, and returns the two paths."""

    def run(outer, depth, inner, width, offset=0, index_type=np.int64, wrap=False):
        indices = rng.integers(-depth - 2, depth + 2, (outer, inner))
        indices = np.where(rng.random(indices.shape) < 0.7, indices % depth, indices)
        indices = indices.astype(index_type)
        on, off = values(width)
        expected = reference(indices, depth, 1, on, off, wrap)
        plan = _native.Plan(on.dtype, depth, 1, on.tobytes(), off.tobytes(), wrap, False, 2)
        paths = []
        for streaming in (False, True):
            target = guarded(expected, offset)
            path = plan.run(indices, target.out, streaming)
            assert target.holds(expected), (outer, depth, inner, offset, path, streaming)
            paths.append(path.name)
        return Paths(*paths)

    return run


@pytest.mark.parametrize("width", WIDTHS)
def test_small_outputs_are_right_at_every_size_round_a_vector(check, width):
    for depth, count in itertools.product(ROUND_A_VECTOR, repeat=2):
        check(count, depth, 1, width, offset=count % 64 // width * width)
        check(2, depth, count, width, offset=depth % 64 // width * width)


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("shape", [(4201, 5, 1), (3, 5, 333), (37, 301, 1)], ids=str)
def test_out_may_start_at_any_byte(check, shape, width):
    for offset in range(64):
        check(*shape, width, offset)


@pytest.mark.parametrize("width", [1, 2, 4, 8])
def test_short_rows_take_the_pattern_path(check, width):
    for depth in [1, 2, 3, 4, 5, 10, 16, 21, 33, 55]:
        paths = check(17000 + depth, depth, 1, width, offset=depth * width % 64)
        if _native.isa() == "portable":
            assert paths == ("interleave", "scatter")
        else:
            assert paths == ("pattern" if depth * width < 64 else "interleave", "pattern")


@pytest.mark.parametrize("width", [1, 2, 4, 8])
def test_short_inner_axes_are_right(check, width):
    shapes = itertools.product([1, 2, 3, 4], [2, 3, 7, 15, 16, 17, 49, 63, 64])
    paths = {check(1203, *shape, width, offset=64 - width).cached for shape in shapes}
    assert ("pattern" in paths) == (_native.isa() != "portable")


@pytest.mark.parametrize("width", [1, 2, 4, 8])
@pytest.mark.parametrize("inner", [257, 512, 1023, 2049, 4097, 8200, 32767, 32768, 32769, 70001])
def test_long_lines_take_the_compare_path(check, inner, width):
    assert check(5, 3, inner, width, offset=5 * width) == ("compare", "compare")


@pytest.mark.parametrize("depth", [254, 255, 256, 257, 508, 509, 763])
def test_the_compare_path_counts_past_a_byte(check, depth):
    assert check(3, depth, 259, 1, offset=3, wrap=True).streaming == "compare"
    assert check(2, depth, 67, 4, offset=8).streaming == "compare"


def test_bands_of_classes_combine_with_blocks_of_columns(check):
    assert check(2, 257, 16387, 1, offset=7) == ("compare", "compare")


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("shape", [(999, 300, 1), (17, 50001, 1), (99, 1001, 3)], ids=str)
def test_long_rows_are_interleaved_or_else_scattered(check, shape, width):
    assert check(*shape, width, offset=48) == ("interleave", "scatter")


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("inner", [1, 2, 3, 17, 50])
def test_interleaving_is_right_however_few_slabs_follow_its_main_loop(check, inner, width):
    for outer, depth in itertools.product(range(1, 8), [8, 13, 37]):
        assert check(outer, depth, inner, width, offset=outer * 9).cached == "interleave"


@pytest.mark.parametrize("shape", [(1, 40, 2000), (1, 300_001, 1), (1, 19001, 7)], ids=str)
def test_slabs_too_large_to_share_out_are_scattered(check, shape):
    assert check(*shape, 16) == ("scatter", "scatter")
    assert check(*shape, 4, offset=1) == ("scatter", "scatter")


@pytest.mark.parametrize("shape", [(200_003, 10, 1), (3, 7, 100_003), (20_001, 101, 1)], ids=str)
def test_outputs_of_many_tasks_and_blocks_are_right(check, shape):
    check(*shape, 4, offset=12)


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("index_type", INDEX_TYPES)
def test_every_path_decodes_every_index_type(check, index_type, wrap):
    for shape in (3201, 7, 1), (2, 200, 131), (2, 300, 131), (301, 300, 1), (41, 50, 7):
        check(*shape, 4, index_type=index_type, wrap=wrap)


@pytest.mark.parametrize("negative", ["off", "wrap"])
@pytest.mark.parametrize("index_type", INDEX_TYPES)
def test_extreme_indices_have_no_class_on_any_path(index_type, negative):
    if np.dtype(index_type).kind in "iu":
        limits = np.iinfo(index_type)
        extremes = [limits.max, limits.min or limits.max // 2 + 1]
        aliases = [sign * 2**bits + 1 for bits in (8, 15, 16, 31, 32, 48) for sign in (1, -1)]
        extremes += [index for index in aliases if limits.min <= index <= limits.max]
    else:
        largest = float(ml_dtypes.finfo(index_type).max)
        extremes = [np.nan, np.inf, -np.inf, largest, -largest, 256.0]
    indices = np.resize(np.array(extremes, index_type), 5000)
    for depth, axis in (5, 1), (5, 0), (127, 1):
        assert not one_hot(indices, depth, axis=axis, dtype="u1", negative=negative).any()


@pytest.mark.parametrize("index_type", [np.float16, ml_dtypes.bfloat16])
def test_every_16_bit_float_is_cut_toward_zero(reference, index_type):
    indices = np.arange(1 << 16, dtype=np.uint16).view(index_type)
    with np.errstate(invalid="ignore"):
        expected = reference(indices, 40, -1, True, False, wrap=True)
    assert np.array_equal(one_hot(indices, 40, dtype=bool, negative="wrap"), expected)


@pytest.mark.parametrize("threads", [1, 2, 3, 1000])
@pytest.mark.parametrize("shape", [(200_003, 5, 1), (2, 7, 70_001), (3001, 333, 1)], ids=str)
def test_the_number_of_threads_does_not_change_the_result(rng, reference, guarded, shape, threads):
    outer, depth, inner = shape
    indices = rng.integers(-1, depth + 1, (outer, inner))
    expected = reference(indices, depth, 1, np.float32(1), np.float32(0))
    target = guarded(expected, 4)
    one_hot(indices, depth, axis=1, out=target.out, threads=threads)
    assert target.holds(expected)


def test_arrays_that_do_not_fit_the_plan_are_refused():
    plan = _native.Plan(np.dtype("u1"), 3, 1, b"\1", b"\0", False, False, 0)
    with pytest.raises(ValueError, match="cannot use these arrays"):
        plan.run(np.arange(4), np.empty((4, 2), "u1"))
