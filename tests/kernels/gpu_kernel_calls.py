"""Checks each branch of gpu.cl on the current device, with outputs small enough to simulate."""

import sys

import numpy as np
import pyopencl as cl

from onehot_kernels import one_hot
from onehot_kernels._opencl.device import current

CALLS = [
    ((700, 7, 1), "f8"),
    ((3, 9001, 1), "f4"),
    ((1, 70, 300), "c16"),
    ((53, 5, 3), "u1"),
    ((2, 30, 601), "f2"),
]

if sys.argv[1:] == ["taken-out"]:
    program = cl.Program
    cl.Program = lambda context, source: program(context, "#define barrier(flags)\n" + source)
    del CALLS[1:]

print(current().description, flush=True)
assert not current().takes_cpu_kernels
for (outer, depth, inner), dtype in CALLS:
    indices = np.random.default_rng(0).integers(-depth - 1, depth + 1, (outer, inner))
    arguments = {"axis": 1, "off_value": 2, "dtype": dtype, "negative": "wrap", "ignore_index": 1}
    hot, expected = (one_hot(indices, depth, backend=b, **arguments) for b in ("opencl", "numpy"))
    assert np.array_equal(hot, expected), (outer, depth, inner)
