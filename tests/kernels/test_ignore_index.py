import ml_dtypes
import numpy as np
import pytest

from onehot_kernels import one_hot

STRICT = {"negative": "error", "out_of_range": "error"}


@pytest.mark.parametrize("ignored", [255, -100, 0, 2, -1])
@pytest.mark.parametrize(
    "index_type", ["u1", "i1", "i2", "u4", "i8", "u8", "f4", ml_dtypes.bfloat16]
)
@pytest.mark.parametrize("negative", ["off", "wrap"])
def test_the_ignored_index_is_all_off_on_every_path(
    backend, rng, reference, ignored, index_type, negative
):
    for outer, depth, inner in (3201, 7, 1), (2, 120, 131), (2, 300, 131), (301, 300, 1):
        indices = rng.choice([ignored, -2, 0, 1, 2, depth - 1], (outer, inner)).astype(index_type)
        values = indices.astype(np.float64)
        masked = np.where(values == ignored, np.inf, values)
        expected = reference(masked, depth, 1, 1, 0, wrap=negative == "wrap")
        rules = {"negative": negative, "ignore_index": ignored, "backend": backend}
        assert np.array_equal(one_hot(indices, depth, axis=1, **rules), expected)


@pytest.mark.parametrize("ignored", [255, -100])
def test_any_other_bad_label_is_still_refused(backend, ignored):
    arguments = {"ignore_index": ignored, "backend": backend, **STRICT}
    for _ in range(2):  # The second call takes the remembered plan.
        assert one_hot(np.array([1, ignored]), 2, **arguments).tolist() == [[0, 1], [0, 0]]
        for bad in 2, -1, ignored + 1:
            with pytest.raises(IndexError, match=rf"index {bad} at position \[2\]"):
                one_hot(np.array([ignored, 0, bad]), 2, **arguments)


def test_a_label_that_only_looks_ignored_in_a_narrow_type_is_refused():
    one_hot(np.array([0], np.uint8), 2, ignore_index=-100, **STRICT)
    with pytest.raises(IndexError):
        one_hot(np.array([156], np.uint8), 2, ignore_index=-100, **STRICT)


@pytest.mark.parametrize("ignored", [2**62, 2**63 - 1])
def test_nan_is_not_taken_for_a_large_ignored_index(ignored):
    one_hot(np.array([0.0]), 2, ignore_index=ignored, **STRICT)
    with pytest.raises(IndexError):
        one_hot(np.array([np.nan]), 2, ignore_index=ignored, **STRICT)


def test_a_float_is_cut_before_it_is_compared(backend):
    assert not one_hot([1.5, 255.5], 2, ignore_index=1, backend=backend).any()
    assert not one_hot([255.5], 2, ignore_index=255, backend=backend, **STRICT).any()


def test_it_does_not_count_toward_an_inferred_depth():
    assert one_hot([1, 255], ignore_index=255).shape == (2, 2)
    with pytest.raises(ValueError, match="every index is ignored"):
        one_hot([255], ignore_index=255)


@pytest.mark.parametrize(
    ("value", "error"), [(1.0, TypeError), (True, TypeError), (2**63, ValueError)]
)
def test_it_must_be_an_int64(value, error):
    with pytest.raises(error, match="ignore_index"):
        one_hot([0], 1, ignore_index=value)


def test_masked_indices_are_refused_and_not_unmasked(backend):
    masked = np.ma.array([0, 1], mask=[False, True])
    for indices in masked, [masked]:
        with pytest.raises(ValueError, match=r"masked.*ignore_index"):
            one_hot(indices, 2, backend=backend)
    assert one_hot(np.ma.array([0, 1]), 2, backend=backend).tolist() == [[1, 0], [0, 1]]
