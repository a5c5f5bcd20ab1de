"""Reproduces one call. It exits with 1 if the answer is wrong, and with 0 if it is right."""
# Seen in 'torch-onnx', with {'torch': '2.13.0+cpu', 'onnx': '1.24.0', 'onnxscript': '0.7.2', 'onnxruntime': '1.32.0', 'numpy': '2.4.6', 'ml_dtypes': '0.6.0', 'python': '3.11.7'}.

import ctypes
import math
import mmap
import os
import signal
import sys
from contextlib import contextmanager
from types import SimpleNamespace

STARTING, CALLING, RETURNED = range(3)
progress = mmap.mmap(-1, 1)

variables = {'CI': 'true', 'DO_NOT_TRACK': '1', 'ORT_DISABLE_TELEMETRY': '1'}
os.environ.update(variables)
# The rest runs in a child, so that a crash or a hang also ends in status 1.
if (child := os.fork()):
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if progress[0] == STARTING:
        sys.exit(2)
    if status < 0:
        sys.exit(f'WRONG: the process was killed by {signal.Signals(-status).name}')
    sys.exit('WRONG: the call ended the process' if progress[0] == CALLING else status)

import numpy as np
import onnxruntime
import torch
from torch.nn.functional import one_hot

SECONDS = 600

@contextmanager
def attempt(want):
    progress[0] = CALLING
    signal.alarm(SECONDS)
    try:
        yield
    except Exception as error:
        progress[0] = RETURNED
        print(f'raised {type(error).__name__}: {error}')
        sys.exit(0)
    progress[0] = RETURNED

_BFLOAT16 = 'tensor(bfloat16)'

def dtype_named(name):
    import ml_dtypes
    return np.dtype(ml_dtypes.bfloat16)

def _array(value):
    if value.data_type() != _BFLOAT16:
        return np.asarray(value.numpy())
    data = ctypes.string_at(value.data_ptr(), 2 * math.prod(value.shape()))
    return np.frombuffer(data, dtype_named('bfloat16')).reshape(value.shape())

def run(loaded, inputs):
    named = {x.name: array for x, array in zip(loaded.get_inputs(), inputs)}
    if all((output.type != _BFLOAT16 for output in loaded.get_outputs())):
        return list(map(np.asarray, loaded.run(None, named)))
    values = {k: onnxruntime.OrtValue.ortvalue_from_numpy(v.copy()) for k, v in named.items()}
    outputs = loaded.run_with_ort_values(None, values)
    return list(map(_array, outputs))

def build_from(model):
    loaded = onnxruntime.InferenceSession(model, None, providers=['CPUExecutionProvider'])
    return lambda call: run(loaded, [call.indices])[0]

def dynamic_shapes(call):
    sizes = {axis: torch.export.Dim(f'size{axis}') for axis in ()}
    return tuple((sizes if batched else None for batched in [True])) if sizes else None

def replace(record, **changes):
    return SimpleNamespace(**vars(record) | changes)

def example(call):
    shape = [3]
    indices = torch.from_numpy(call.indices)
    labels = torch.zeros_like(indices)
    others = [replace(call, indices=np.zeros(shape, call.indices.dtype)).indices][1:]
    return (labels, *map(torch.tensor, others))

class OneHot(torch.nn.Module):

    def __init__(self, call):
        super().__init__()
        self.depth = call.depth

    def forward(self, indices):
        return one_hot(indices, self.depth)

def export(call):
    options = {'dynamo': True, 'verbose': False, 'dynamic_shapes': dynamic_shapes(call)}
    program = torch.onnx.export(OneHot(call).eval(), example(call), **options)
    return bytes(program.model_proto.SerializeToString())

def check(got, call, want):
    # `classes` has the hot class of each index, or -1 for all off. Below -1, any row will do.
    values = np.array([call.off_value, call.on_value], call.dtype)
    if (got.dtype, got.shape) != (values.dtype, (3, 2052)):
        sys.exit(f'WRONG: expected {values.dtype} (3, 2052)')
    rows, bits = (np.moveaxis(got, want.axis, -1).copy(), f'V{got.itemsize}')
    is_hot = want.classes[..., None] == np.arange(rows.shape[-1])
    right = np.where(is_hot, values[1:], values[:1])
    promised = want.classes >= -1
    wrong = (rows.view(bits) != right.view(bits)) & ((rows == rows) | (right == right))
    for row in map(tuple, np.argwhere(wrong.any(-1) & promised)):
        at, index = (np.flatnonzero(wrong[row])[:8], call.indices.reshape(rows.shape[:-1])[row])
        sys.exit(f'WRONG: index {index} has {rows[row][at]} at {at}, not {right[row][at]}')

call = SimpleNamespace(indices=np.array([2048.0, 1.0, 2050.0], np.dtype('float16')), depth=2052, axis=-1, on_value=np.int64(1), off_value=np.int64(0), dtype=np.dtype('int64'))
want = SimpleNamespace(classes=np.array([2048, 1, 2050], np.dtype('int64')), shape=(3, 2052), axis=-1)
before = call.indices.tobytes()
with attempt(want):
    try:
        got = np.asarray(build_from(export(call))(call))
    finally:
        if call.indices.tobytes() != before:
            sys.exit('WRONG: the indices were changed')
    print(f'got {got.dtype} {got.shape}\n{got}')
check(got, call, want)
