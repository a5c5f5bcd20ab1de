"""What surrounds the C++ paths: remembered plans, the output pool, threads and dispatch."""

import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from onehot_kernels import _native, one_hot, release_memory, set_pool_limit
from onehot_kernels._ceiling import fills

LABELS = np.arange(100_000) % 10


def is_one_hot_of(result, labels):
    return np.array_equal(result, labels[:, None] == np.arange(result.shape[1]))


class TestRepeatedCalls:
    def test_arguments_that_are_equal_but_not_the_same_are_kept_apart(self):
        indices = np.array([0])
        for zero in [0.0, -0.0, np.float32(0), np.float32(-0.0)] * 2:
            assert np.signbit(one_hot(indices, 2, off_value=zero)[0, 1]) == np.signbit(zero)
        one_hot(indices, 1)
        for depth in True, 1.0:
            with pytest.raises(TypeError):
                one_hot(indices, depth)

    def test_a_mutable_argument_is_read_again(self):
        indices, on = np.array([0]), np.array(2.0)
        one_hot(indices, 1, on_value=on)
        on[...] = 3
        assert one_hot(indices, 1, on_value=on).item() == 3

    def test_an_inferred_depth_is_inferred_again(self):
        assert [one_hot(np.array([top])).shape for top in (1, 4)] == [(1, 2), (1, 5)]

    def test_the_arrays_may_change_shape_type_and_layout(self):
        base = np.arange(24) % 3
        for indices in base, base[:5], base[::2], base.astype(">i2"), base.reshape(2, 12), base[0]:
            for _ in range(2):
                assert np.array_equal(one_hot(indices, 3).argmax(-1), indices)

    def test_out_is_checked_again(self):
        indices = np.array([0, 1])
        one_hot(indices, 2, out=np.empty((2, 2)))
        assert one_hot(indices, 2).dtype == np.float32
        assert one_hot(indices, 2, out=np.empty((2, 2), np.int64)).tolist() == [[1, 0], [0, 1]]
        with pytest.raises(ValueError, match="shape"):
            one_hot(indices, 2, out=np.empty((1, 2)))
        with pytest.raises(ValueError, match="read-only"):
            one_hot(indices, 2, out=np.frombuffer(bytes(32)).reshape(2, 2))

    def test_a_refused_index_is_still_refused(self):
        out = np.empty((2, 2))
        one_hot(np.array([0, 1]), 2, negative="error", out=out)
        with pytest.raises(IndexError):
            one_hot(np.array([1, -1]), 2, negative="error", out=out)
        assert out.tolist() == [[1, 0], [0, 1]]

    def test_more_plans_than_are_kept_all_stay_right(self):
        for depth in [*range(1, 50)] * 2:
            assert one_hot(np.array([0]), depth, on_value=depth).sum() == depth


@pytest.fixture
def no_pool():
    release_memory()
    limit = set_pool_limit(0)
    yield limit
    set_pool_limit(limit)


class TestPool:
    @pytest.mark.parametrize("depth", [10, 100])
    def test_an_output_over_the_limit_neither_takes_from_the_pool_nor_gives(self, no_pool, depth):
        unpooled = one_hot(LABELS, depth)
        assert set_pool_limit(no_pool) == 0
        del unpooled
        assert _native.idle_bytes() == 0

        pooled = one_hot(LABELS, depth).ctypes.data
        set_pool_limit(0)
        assert one_hot(LABELS, depth).ctypes.data != pooled
        assert _native.idle_bytes() >= LABELS.size * depth * 4

    def test_no_more_is_kept_than_the_limit(self, no_pool):
        set_pool_limit(10_000_000)
        results = [one_hot(LABELS, 10) for _ in range(4)]
        del results
        assert 8_000_000 <= _native.idle_bytes() <= 10_000_000

    def test_a_negative_limit_is_refused(self):
        with pytest.raises(ValueError, match="limit"):
            set_pool_limit(-1)

    @pytest.mark.parametrize("off", [0.0, -0.0, 0.5])
    def test_new_pages_and_used_ones_give_the_same_bits(self, off):
        labels = LABELS[:20_000] * 7 - 9
        expected = np.where(labels[:, None] == np.arange(50), 1, off).astype("f4").tobytes()
        one_hot(labels, 50, off_value=off)
        release_memory()
        for _ in range(2):
            hot = one_hot(labels, 50, off_value=off)
            assert hot.tobytes() == expected
            hot[...] = 3
            del hot

    def test_a_freed_output_is_reused_until_it_is_released(self):
        release_memory()
        address = one_hot(LABELS, 10).ctypes.data
        assert _native.idle_bytes() >= LABELS.size * 40
        assert one_hot(LABELS, 10).ctypes.data == address
        release_memory()
        assert _native.idle_bytes() == 0

    def test_a_view_keeps_its_memory_out_of_the_pool(self):
        view = one_hot(LABELS, 10)[5:]
        one_hot(LABELS, 10, off_value=7)
        release_memory()
        assert is_one_hot_of(view, LABELS[5:])

    def test_only_a_few_outputs_are_kept(self):
        release_memory()
        results = [one_hot(LABELS, 10) for _ in range(20)]
        size = results[0].nbytes
        del results
        assert size <= _native.idle_bytes() < 9 * size

    @pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
    @pytest.mark.parametrize(("kib", "count"), [(128, 2000), (2500, 200)])
    def test_live_results_do_not_take_a_mapping_each(self, kib, count):
        def mappings():
            return Path("/proc/self/maps").read_text().count("\n")

        before = mappings()
        results = [_native.empty((kib << 10,), np.dtype("u1")) for _ in range(count)]
        assert mappings() - before < len(results) / 4


class TestThreads:
    @pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
    def test_no_thread_is_started_under_a_quota_of_one_cpu(self):
        done = run_python(
            "import os, numpy, onehot_kernels\n"
            "onehot_kernels._cpp.cpu_quota = lambda: 1\n"
            "before = len(os.listdir('/proc/self/task'))\n"
            "onehot_kernels.one_hot(numpy.arange(10**6), 4)\n"
            "print(len(os.listdir('/proc/self/task')) - before)"
        )
        assert done.stdout.split() == ["0"]

    def test_python_threads_can_call_at_once(self):
        def encode(shift):
            labels = (LABELS + shift) % 10
            return is_one_hot_of(one_hot(labels, 10 + shift % 20), labels)

        with ThreadPoolExecutor(4) as threads:
            assert all(threads.map(encode, range(60)))

    @pytest.mark.filterwarnings("ignore:.*fork")
    def test_a_forked_child_can_call_after_its_parent(self):
        one_hot(LABELS, 10)
        child = multiprocessing.get_context("fork").Process(
            target=lambda: os._exit(0 if is_one_hot_of(one_hot(LABELS, 10), LABELS) else 1)
        )
        child.start()
        child.join(30)
        child.kill()
        assert child.exitcode == 0

    @pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
    @pytest.mark.parametrize("cpus", [1, 2])
    def test_threads_are_started_only_for_usable_cpus(self, cpus):
        if _native.usable_cpus() < cpus:
            pytest.skip("too few CPUs")
        done = run_python(
            "import os, numpy, onehot_kernels\n"
            f"os.sched_setaffinity(0, list(os.sched_getaffinity(0))[:{cpus}])\n"
            "before = len(os.listdir('/proc/self/task'))\n"
            "onehot_kernels.one_hot(numpy.arange(10**6), 4, threads=8)\n"
            "print(len(os.listdir('/proc/self/task')) - before)"
        )
        assert done.stdout.split() == [str(cpus - 1)]


def run_python(code, **variables):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


class TestDispatch:
    def test_the_widest_instruction_set_runs_unless_one_is_forced(self):
        assert _native.isas()[0] == "portable"
        assert _native.isa() == (os.environ.get("ONEHOT_KERNELS_ISA") or _native.isas()[-1])

    def test_an_unknown_instruction_set_is_an_error_that_lists_the_usable_ones(self):
        done = run_python("import onehot_kernels as k; k.one_hot([0])", ONEHOT_KERNELS_ISA="mmx")
        assert "ONEHOT_KERNELS_ISA is 'mmx'" in done.stderr
        assert ", ".join(_native.isas()) in done.stderr


@pytest.mark.parametrize("byte", [0, 1])
@pytest.mark.parametrize("count", [1, 70, 333, 100_000])
def test_every_ceiling_fill_writes_the_whole_output(guarded, count, byte):
    expected = np.full((count, 7), byte, np.uint8)
    for name, fresh in fills(LABELS[:count], expected.shape, "u1", None, 2, byte).items():
        assert np.array_equal(fresh(), expected)
        target = guarded(expected, 3)
        fills(LABELS[:count], expected.shape, "u1", target.out, 2, byte)[name]()
        assert target.holds(expected)
