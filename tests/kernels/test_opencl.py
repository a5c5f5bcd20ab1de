import copy
import itertools
import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("pyopencl")

import pyopencl as cl

from onehot_kernels import BackendUnavailable, one_hot
from onehot_kernels._opencl import device, device_name, drivers
from onehot_kernels._opencl.on_device import upload

encode = partial(one_hot, backend="opencl")
SHAPES = [(5003, 7, 1), (301, 300, 1), (3, 40001, 1), (503, 5, 3), (3, 300, 129), (2, 3, 20032)]
CPU_SHAPES = [(70001, 2, 1), (7001, 21, 1), (19, 127, 127), (5, 260, 7), (1, 40, 16385), (1, 1, 1)]
EITHER_STORE = pytest.mark.parametrize("cache_bytes", [0, 1 << 30], ids=["streaming", "cached"])


@pytest.fixture
def pose(monkeypatch):
    """Puts a copy in the device's place, as launches are remembered for each device."""

    def with_fields(**fields):
        posing = copy.copy(device.current())
        vars(posing).update(fields)
        monkeypatch.setattr(device, "_device", posing)

    return with_fields


@pytest.fixture
def check(rng, reference, guarded, values):
    def run(shape, width, offset=0):
        outer, depth, inner = shape
        indices = rng.integers(-depth - 1, depth + 1, (outer, inner))
        on, off = values(width)
        for negative in "off", "wrap":
            expected = reference(indices, depth, 1, on, off, wrap=negative == "wrap")
            target = guarded(expected, offset)
            arguments = {"on_value": on, "off_value": off, "negative": negative}
            encode(indices, depth, axis=1, out=target.out, **arguments)
            assert target.holds(expected), (shape, offset, negative)

    return run


@pytest.mark.parametrize("limit", [40, 400, 4000])
def test_an_output_larger_than_one_allocation_is_made_in_pieces(check, pose, limit):
    pose(max_allocation=limit)
    for shape in (3, 7, 23), (50, 3, 1), (2, 150, 1):
        check(shape, 4)


@pytest.mark.parametrize("width", [1, 2, 4, 8, 16])
@EITHER_STORE
def test_every_kernel_is_right_with_either_kind_of_store(check, pose, cache_bytes, width):
    pose(cache_bytes=cache_bytes)
    for shape in SHAPES + CPU_SHAPES:
        check(shape, width)
        check(shape, width, offset=3 * width)


@EITHER_STORE
def test_slabs_of_every_short_length_stay_inside_the_output(check, pose, cache_bytes):
    pose(cache_bytes=cache_bytes)
    for depth in range(1, 258):
        check((300, depth, 1), 1, offset=depth % 64)
        check((3, depth, 1 + depth * 7 % 200), 1, offset=depth % 64)


@pytest.mark.parametrize("index_type", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"])
def test_indices_at_the_ends_of_their_type_are_narrowed_rightly(index_type):
    limits = np.iinfo(index_type)
    ends = [limits.min, limits.min + 1, limits.max, limits.max - 1, limits.max // 2 + 1]
    near = [x for x in range(-300, 300) if limits.min <= x <= limits.max]
    indices = np.array(ends + near, index_type)
    for depth, axis, negative, ignored in itertools.product(
        [3, 127, 128, 255, 290], [0, 1], ["off", "wrap"], [None, 2, -1]
    ):
        arguments = {"axis": axis, "negative": negative, "ignore_index": ignored, "dtype": bool}
        expected = one_hot(indices, depth, backend="numpy", **arguments)
        assert np.array_equal(encode(indices, depth, **arguments), expected), (depth, arguments)


def test_read_only_indices_are_taken():
    indices = np.arange(5)
    indices.flags.writeable = False
    assert np.array_equal(encode(indices, 5), np.eye(5))


@pytest.mark.parametrize("width", [1, 4])
def test_the_kernel_and_the_copies_for_gpus_are_right_on_any_device(check, monkeypatch, width):
    posing = device.Device(device.current().queue.device)
    posing.takes_host_pointers = False
    posing.takes_cpu_kernels = posing.shares_memory = False
    monkeypatch.setattr(device, "_device", posing)
    for shape in SHAPES:
        check(shape, width)


@pytest.mark.parametrize("axis", [0, 1])
def test_on_device_kernels_write_the_same_output(rng, reference, axis):
    indices = rng.integers(-1, 8, 1001)
    expected = reference(indices, 7, axis, 5, 2)
    on_device = upload(indices, 7, axis, 5, 2, np.float32)
    for run in on_device.run, on_device.run_baseline:
        run()
        assert np.array_equal(on_device.read(), expected)
        on_device.fill()
        assert not on_device.read().any()


def test_python_threads_can_call_at_once():
    def is_right(depth):
        return np.array_equal(encode(np.arange(depth), depth), np.eye(depth))

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(is_right, range(1, 100)))


def test_a_device_is_chosen_by_a_part_of_its_name(monkeypatch):
    name = device_name()
    monkeypatch.setattr(device, "_device", None)
    monkeypatch.setenv("ONEHOT_OPENCL_DEVICE", "no such device")
    with pytest.raises(BackendUnavailable, match="matches no device") as refusal:
        encode([0], 1)
    assert name in str(refusal.value)
    monkeypatch.setenv("ONEHOT_OPENCL_DEVICE", name[1:].upper())
    assert device_name() == name


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_is_refused_rather_than_left_hanging():
    def call_in_child():
        with pytest.raises(BackendUnavailable, match="forked"):
            encode([0], 1)
        os._exit(0)

    encode([0], 1)
    child = multiprocessing.get_context("fork").Process(target=call_in_child)
    child.start()
    child.join(30)
    child.kill()
    assert child.exitcode == 0


def made_up_device(platform, version="OpenCL 3.0"):
    fields = {"type": cl.device_type.CPU, "name": "A CPU", "driver_version": "3.0-rc2"}
    return SimpleNamespace(**fields, platform=SimpleNamespace(name=platform), version=version)


def test_a_pocl_that_cannot_compile_is_passed_over_or_refused_with_the_cure(monkeypatch):
    old = made_up_device("Portable Computing Language", "PoCL pthread-x86_64-linux-gnu-generic")
    other = made_up_device("rusticl")
    monkeypatch.setattr(drivers, "_devices", lambda: [old, other])
    monkeypatch.setattr(drivers, "_intels_library", lambda: None)
    assert drivers.choose("") is other
    with pytest.raises(BackendUnavailable, match=r"older than this processor.*opencl-intel"):
        drivers.choose("portable")


def test_only_drivers_that_are_known_to_compile_the_cpu_kernels_get_them():
    assert drivers.takes_cpu_kernels(made_up_device("Portable Computing Language"))
    assert not drivers.takes_cpu_kernels(made_up_device("rusticl"))


def test_the_group_size_is_within_the_limit_of_the_kernel(check, monkeypatch):
    posing = device.Device(device.current().queue.device)
    posing.takes_cpu_kernels = False
    monkeypatch.setattr(device, "_device", posing)
    monkeypatch.setattr(cl.Kernel, "get_work_group_info", lambda *_: 24)
    check((503, 5, 3), 4)
    assert posing.group_size("tiles", 4) == 24


@pytest.mark.skipif(not shutil.which("oclgrind"), reason="oclgrind is not on the path")
@pytest.mark.parametrize("barrier", ["kept", "taken-out"])
def test_oclgrind_finds_a_race_in_the_gpu_kernel_only_without_its_barrier(barrier):
    script = Path(__file__).with_name("gpu_kernel_calls.py")
    command = ["oclgrind", "--data-races", "--max-wgsize", "32", sys.executable, script, barrier]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert "Oclgrind" in ran.stdout, ran.stderr
    # Oclgrind exits with 0 whatever it finds.
    if barrier == "kept":
        assert (ran.returncode, ran.stderr) == (0, "")
    else:
        assert "data race" in ran.stderr
