"""The rules of `one_hot`, which every backend keeps alike."""

import subprocess
import sys
import tracemalloc
from functools import partial

import ml_dtypes
import numpy as np
import pytest

import onehot_kernels
from onehot_kernels import one_hot, output_shape
from onehot_kernels._indices import as_indices


@pytest.fixture
def encode(backend):
    return partial(one_hot, backend=backend)


def classes_of(result):
    """The hot class of each row, or None."""
    assert (result.sum(-1) <= 1).all()
    return [int(row.argmax()) if row.any() else None for row in result]


class TestShape:
    @pytest.mark.parametrize(
        ("axis", "shape"), [(0, (5, 2, 3)), (1, (2, 5, 3)), (-1, (2, 3, 5)), (-3, (5, 2, 3))]
    )
    def test_the_depth_goes_in_at_the_axis(self, encode, reference, axis, shape):
        indices = np.arange(6).reshape(2, 3)
        assert output_shape((2, 3), 5, axis) == shape
        assert np.array_equal(encode(indices, 5, axis=axis), reference(indices, 5, axis, 1, 0))

    @pytest.mark.parametrize("arguments", [((2,), 3, 2), ((2,), 3, -3), ((2,), -1), ((-2,), 3)])
    def test_an_impossible_shape_is_refused(self, arguments):
        with pytest.raises(ValueError, match=r"outside|at least"):
            output_shape(*arguments)

    def test_a_scalar_gives_one_row(self, encode):
        assert encode(1, 3).tolist() == [0, 1, 0]

    def test_empty_outputs_keep_their_shape(self, encode):
        assert encode([], 3).shape == (0, 3)
        assert encode([], 2**40).shape == (0, 2**40)
        assert encode([1, 2], 0).shape == (2, 0)

    @pytest.mark.parametrize("depth", [2**50, 2**62, 2**64])
    def test_an_impossible_size_raises(self, encode, depth):
        with pytest.raises((ValueError, MemoryError)):
            encode([0, 1], depth)

    @pytest.mark.parametrize("axis", [0, 1])
    def test_positions_past_2_to_the_31_are_right(self, encode, axis):
        depth = 2**30 + 5
        result = encode([depth - 1, -2], depth, axis=axis, dtype=bool, negative="wrap")
        rows = result if axis else result.T
        assert (rows[0, -1], rows[1, -2], np.count_nonzero(result)) == (True, True, 2)

    @pytest.mark.parametrize("indices", [[0, 3, -9], [3.9, -0.5], np.uint8([3])])
    def test_depth_is_inferred_from_the_largest_index(self, indices):
        assert one_hot(indices).shape[-1] == 4

    @pytest.mark.parametrize("indices", [[], [-1, -2], [1, np.nan], [1, -np.inf]])
    def test_depth_cannot_always_be_inferred(self, indices):
        with pytest.raises(ValueError, match="cannot infer"):
            one_hot(indices)


class TestIndices:
    def test_negative_indices_are_off_or_wrap(self, encode):
        indices = [-4, -3, -1, 0, 2, 3]
        assert classes_of(encode(indices, 3)) == [None, None, None, 0, 2, None]
        assert classes_of(encode(indices, 3, negative="wrap")) == [None, 0, 2, 0, 2, None]

    @pytest.mark.parametrize("dtype", [*"efd", ml_dtypes.bfloat16])
    def test_floats_are_cut_toward_zero(self, encode, dtype):
        indices = np.array([-0.5, 1.75, -1.5, 3, np.nan, np.inf, -np.inf], dtype)
        assert classes_of(encode(indices, 3, negative="wrap")) == [0, 1, 2, None, None, None, None]

    def test_depth_may_exceed_what_the_index_type_counts(self, encode):
        assert classes_of(encode(np.uint8([1, 255]), 300)) == [1, 255]
        assert classes_of(encode(np.int8([-1, -128]), 300, negative="wrap")) == [299, 172]
        assert classes_of(encode(np.float16([np.inf, 65504]), 70000)) == [None, 65504]

    def test_huge_unsigned_indices_are_not_negative(self, encode):
        indices = np.uint64([2**64 - 1, 2**63, 2**32])
        assert not encode(indices, 3, negative="wrap").any()
        assert not encode(indices, 3, negative="error").any()

    def test_any_layout_is_read(self, encode):
        base = np.arange(12) % 5
        unaligned = np.frombuffer(b"\0" + base.tobytes(), base.dtype, offset=1)
        for indices in base[::-2], base.astype(">i4"), base.reshape(3, 4).T, unaligned:
            assert np.array_equal(encode(indices, 5).argmax(-1), indices)

    @pytest.mark.parametrize("indices", [[True], [1j], ["1"], [None]])
    def test_other_kinds_of_index_are_refused(self, indices):
        with pytest.raises(TypeError, match="indices must be"):
            one_hot(indices, 2)

    def test_a_torch_tensor_is_read_in_place(self):
        tensor = pytest.importorskip("torch").tensor([2, 0])
        assert as_indices(tensor).ctypes.data == tensor.data_ptr()
        assert classes_of(one_hot(tensor, 3)) == [2, 0]

    def test_a_jax_array_is_read_in_place(self):
        jax = pytest.importorskip("jax")
        array = jax.device_put(np.int32([2, 0]), jax.devices("cpu")[0])
        assert as_indices(array).ctypes.data == array.unsafe_buffer_pointer()
        assert classes_of(one_hot(array, 3)) == [2, 0]

    @pytest.mark.parametrize(
        ("indices", "negative", "out_of_range", "message"),
        [
            ([[0, 9], [-1, -2]], "error", "off", "index -1 at position [1, 0] is negative"),
            ([0, -1, 3, 4], "off", "error", "index 3 at position [2] is out of range for depth 3"),
            ([0, 3, -1], "error", "error", "index 3 at position [1] is out of range"),
            ([-3, -4], "wrap", "error", "index -4 at position [1] is out of range"),
            ([-0.5, -np.inf, np.nan, -1], "error", "off", "index -1.0 at position [3] is negative"),
            ([2.5, -np.inf], "error", "error", "index -inf at position [1] is out of range"),
            ([np.nan], "off", "error", "index nan at position [0] is out of range"),
            (np.uint64([2**64 - 1]), "wrap", "error", f"index {2**64 - 1} at position [0]"),
        ],
    )
    def test_the_first_refused_index_is_named(
        self, encode, indices, negative, out_of_range, message
    ):
        out = np.full((*np.shape(indices), 3), 7.0)
        with pytest.raises(IndexError) as refusal:
            encode(indices, 3, negative=negative, out_of_range=out_of_range, out=out)
        assert str(refusal.value).startswith(message)
        assert (out == 7).all()

    def test_no_index_is_in_range_of_depth_0(self):
        with pytest.raises(IndexError):
            one_hot([0], 0, out_of_range="error")


class TestValues:
    @pytest.mark.parametrize(
        ("dtype", "on", "off"),
        [
            ("f4", np.nan, -0.0),
            ("f2", np.inf, -np.inf),
            (">f8", 0.9, 0.1),
            ("i8", 2**53 + 1, -(2**63)),
            ("u8", 2**64 - 1, 3.0),
            ("c8", 1 + 2j, complex(-0.0, -0.0)),
            ("c16", 1j, 2),
            ("?", False, True),
            (ml_dtypes.bfloat16, 1.5, -0.0),
        ],
    )
    def test_values_arrive_bit_for_bit(self, encode, dtype, on, off):
        result = encode([1], 2, on_value=on, off_value=off, dtype=dtype)
        assert result.dtype == dtype
        assert result.tobytes() == np.array([off, on], dtype).tobytes()

    def test_a_nan_keeps_its_payload(self, encode):
        signalling = np.uint32([0x7F800123]).view(np.float32)[0]
        assert encode(0, 1, on_value=signalling).view(np.uint32).item() == 0x7F800123

    def test_bfloat16_may_be_named(self):
        assert one_hot([0], 1, dtype="bfloat16").dtype == ml_dtypes.bfloat16

    @pytest.mark.parametrize(
        ("dtype", "value"),
        [
            ("u1", 256),
            ("u1", np.int8(-1)),
            ("i4", 0.5),
            ("i8", np.nan),
            ("i8", 2**70),
            ("?", 2),
            ("f4", 1j),
        ],
    )
    def test_a_value_that_the_type_cannot_hold_is_refused(self, dtype, value):
        with pytest.raises(ValueError, match=r"on_value is .* cannot hold"):
            one_hot([0], 1, on_value=value, dtype=dtype)


class TestOut:
    def test_out_is_returned_and_sets_the_type(self, encode):
        out = np.full((2, 2), 9, np.int16)
        assert encode([1, 0], 2, out=out) is out
        assert out.tolist() == [[0, 1], [1, 0]]

    def test_a_strided_out_is_written_and_its_gaps_are_not(self, encode):
        whole = np.full((2, 4), 9)
        encode([1, 0], 2, out=whole[:, ::2])
        assert whole.tolist() == [[0, 9, 1, 9], [1, 9, 0, 9]]

    def test_out_may_overlap_the_indices(self, encode):
        labels = np.arange(5000) % 3
        for _ in range(2):
            out = np.resize(labels, (5000, 3))
            encode(out.reshape(-1)[:5000], 3, out=out)
            assert np.array_equal(out, np.eye(3)[labels])

    @pytest.mark.parametrize("width", [1, 2, 4, 8, 16])
    @pytest.mark.parametrize("shape", [(20011, 3, 1), (9001, 2, 5), (2, 3, 20011), (9, 9001, 1)])
    def test_out_may_be_unaligned(self, encode, rng, reference, guarded, values, shape, width):
        outer, depth, inner = shape
        indices = rng.integers(-1, depth + 1, (outer, inner))
        on, off = values(width)
        expected = reference(indices, depth, 1, on, off)
        for offset in 1, width:
            target = guarded(expected, offset)
            encode(indices, depth, axis=1, on_value=on, off_value=off, out=target.out)
            assert target.holds(expected)

    @pytest.mark.parametrize("index_type", ["u1", "i8", "f2"])
    @pytest.mark.parametrize("axis", [0, 1])
    def test_temporaries_stay_within_twice_the_indices(self, encode, index_type, axis):
        indices = (np.arange(200_000) % 5 - 1).astype(index_type)
        out = np.empty(output_shape(indices.shape, 4, axis), np.float32)
        call = partial(encode, indices, 4, axis=axis, negative="wrap", out=out)
        call()
        tracemalloc.start()
        call()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak <= 2 * indices.nbytes


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"depth": -1}, ValueError, "depth must be at least 0"),
        ({"depth": 2.0}, TypeError, "depth must be an integer"),
        ({"depth": True}, TypeError, "depth must be an integer"),
        ({"axis": 2}, ValueError, "axis 2 is outside"),
        ({"threads": 0}, ValueError, "threads must be at least 1"),
        ({"negative": "clip"}, ValueError, "negative must be one of"),
        ({"out_of_range": "wrap"}, ValueError, "out_of_range must be one of"),
        ({"backend": "cuda"}, ValueError, "backend must be one of"),
        ({"dtype": object}, TypeError, "dtype must be"),
        ({"on_value": [1, 2]}, TypeError, "on_value must be a number"),
        ({"off_value": "0"}, TypeError, "off_value must be a number"),
        ({"out": [[0, 0]]}, TypeError, "out must be a NumPy array"),
        ({"out": np.empty((2, 1))}, ValueError, "out has shape"),
        ({"out": np.empty((1, 2)), "dtype": "f4"}, ValueError, "out has type"),
        ({"out": np.broadcast_to(0.0, (1, 2))}, ValueError, "out is read-only"),
    ],
)
def test_a_bad_argument_is_named(arguments, error, message):
    with pytest.raises(error, match=message):
        one_hot([0], **{"depth": 2} | arguments)


def test_the_public_names_are_these():
    assert onehot_kernels.__all__ == [
        "BackendUnavailable",
        "one_hot",
        "output_shape",
        "release_memory",
        "set_pool_limit",
    ]


def test_numpy_alone_is_enough_and_a_missing_backend_says_how_to_get_it():
    code = """
import sys
sys.modules.update(dict.fromkeys(["pyopencl", "ml_dtypes", "onehot_kernels._native"]))
from onehot_kernels import BackendUnavailable, one_hot
print(one_hot(1, 2, backend="numpy"))
for backend in "cpp", "opencl":
    try:
        one_hot(1, 2, backend=backend)
    except BackendUnavailable as error:
        print(error)
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert printed[0] == "[0. 1.]"
    assert "pip install ." in printed[1]
    assert 'pip install ".[opencl]"' in printed[2]
