"""TVM's one-hot, scheduled and compiled for this processor. Its default pipeline does neither."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import tvm
from tvm import relax

from onehot_targets.addresses import array_at
from onehot_targets.call import Call
from onehot_targets.cores import usable_cores
from onehot_targets.interface import Form, stage

_KERNEL = "one_hot"
_ONE_CORE_PER_THREAD = -2
_MAX_VECTOR = 64
"""As in the rules of TVM's own tuner. LLVM vectorises a longer loop well by itself."""
_MAX_TILE = 2048
"""So many indices stay in L1 while each class reads them."""


def timed_forms(module: Any, call: Call) -> Iterator[Form]:
    cores = usable_cores()
    # By default it takes half of an x86 machine's cores, and ignores affinity.
    configure = tvm.get_global_func("runtime.config_threadpool")
    configure(_ONE_CORE_PER_THREAD, len(cores), list(map(str, cores)))
    indices, out = tvm.runtime.tensor(call.indices), tvm.runtime.empty(call.shape, call.dtype.name)
    view = array_at(out.data_ptr(), call.shape, call.dtype)  # `numpy` would copy.
    for name, threads in (("one thread", 1), ("all threads", len(cores))):
        with stage("compile"):
            host = tvm.target.Target.from_device("cpu")
            library = tvm.compile(_scheduled(module, call, threads), target=host).jit()
        main = relax.VirtualMachine(library, tvm.cpu())["main"]
        kernel = library.get_function(_KERNEL, query_imports=True)
        yield Form(f"one_hot, {name}, on the VM", partial(main, indices), tvm.runtime.Tensor.numpy)
        into = partial(kernel, indices, out)
        yield Form(f"one_hot, {name}, into a buffer", into, lambda _: view, "reused")

    # Where the cache holds the output, this is up to twice as fast as the VM.
    def into_new_tensor() -> Any:
        hot = tvm.runtime.empty(out.shape, out.dtype)
        kernel(indices, hot)
        return hot

    yield Form("one_hot, all threads, into a new tensor", into_new_tensor, tvm.runtime.Tensor.numpy)


def _scheduled(module: Any, call: Call, threads: int) -> Any:
    schedule = tvm.s_tir.Schedule(relax.transform.LegalizeOps()(module))
    schedule.work_on(_KERNEL)
    loops = list(schedule.get_loops(schedule.get_sblock("T_one_hot")))
    outer, classes, inner = loops[: call.position], loops[call.position], loops[call.position + 1 :]
    innermost, extent = classes, call.shape[call.position]
    if inner:
        plane = math.prod(call.shape[call.position + 1 :])
        divisors = (n for n in range(_MAX_TILE, _MAX_VECTOR, -1) if plane % n == 0)
        extent = next(divisors, plane)
        tiles, innermost = schedule.split(schedule.fuse(*inner), [None, extent])
        schedule.reorder(tiles, classes)
        outer.append(tiles)
        if call.indices.size // extent % threads:  # The tiles alone cannot be shared evenly.
            outer.append(classes)
    if extent <= _MAX_VECTOR:
        schedule.vectorize(innermost)
    if outer and threads > 1:
        schedule.parallel(schedule.split(schedule.fuse(*outer), [threads, None])[0])
    return schedule.mod
