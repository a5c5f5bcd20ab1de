"""IREE at its highest optimisation level, called through its VM and not its Python wrappers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from iree import runtime

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.iree.compiling import compiled
from onehot_targets.interface import Form

_OPTIMIZE = "--iree-opt-level=O3"


def timed_forms(source: str, call: Call) -> Iterator[Form]:
    binary = compiled(source, _OPTIMIZE)
    for name, driver in (("one thread", "local-sync"), ("all threads", "local-task")):
        device = _device(driver)
        run = _bound(binary, device, runtime.asdevicearray(device, call.indices))
        yield Form(f"OneHot, {name}", run, partial(_download, device))

    # The pool of local-task does not take the largest outputs.
    device = _device("local-task")
    indices = runtime.asdevicearray(device, call.indices)
    out = runtime.asdevicearray(device, np.zeros(call.shape, call.dtype))
    run = _bound(compiled(_with_output_argument(source), _OPTIMIZE), device, indices, out)
    yield Form("OneHot, all threads, into a buffer", run, lambda _: out.to_host(), "reused")


@cache
def _device(driver: str) -> Any:
    return runtime.get_driver(driver).create_default_device(allocators=["caching"])


def _bound(binary: bytes, device: Any, *arrays: Any) -> Callable[[], Any]:
    config = runtime.Config(device=device)
    module = runtime.VmModule.copy_buffer(config.vm_instance, binary)
    context = runtime.VmContext(config.vm_instance, [*config.default_vm_modules, module])
    main, arguments = module.lookup_function("main"), runtime.VmVariantList(len(arrays))
    for array in arrays:
        arguments.push_ref(array._buffer_view)

    def run() -> Any:
        results = runtime.VmVariantList(1)
        context.invoke(main, arguments, results)
        return results

    return run


def _download(device: Any, results: Any) -> Array:
    hot = runtime.DeviceArray(device, results.get_as_object(0, runtime.HalBufferView))
    return np.array(hot.to_host())  # A copy, as the view dies with the device's buffer.


def _with_output_argument(source: str) -> str:
    """ONNX cannot say that a result overwrites an argument, but the dialect that it becomes can."""
    [(value, kind)] = re.findall(r"return (%\w+) : (\S+)", source)
    mutable = kind.replace("!torch.vtensor", "!torch.tensor")
    overwrite = f"torch.overwrite.tensor.contents {value} overwrites %out : {kind}, {mutable}"
    source = source.replace(f") -> {kind} attributes", f", %out: {mutable}) attributes")
    return source.replace(f"return {value} : {kind}", f"{overwrite}\nreturn")
