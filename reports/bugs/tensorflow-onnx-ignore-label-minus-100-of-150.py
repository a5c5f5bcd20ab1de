"""Reproduces one call. It exits with 1 if the answer is wrong, and with 0 if it is right."""
# Seen in 'tensorflow-onnx', with {'tensorflow': '2.22.0', 'tf2onnx': '1.17.0', 'onnx': '1.24.0', 'onnxruntime': '1.32.0', 'numpy': '2.4.6', 'ml_dtypes': '0.6.0', 'python': '3.11.7'}.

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
import tensorflow as tf
import tf2onnx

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
        sys.exit('WRONG: this call is valid, and must give a value')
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

def encoder(call):
    others = (np.array(call.on_value), np.array(call.off_value), call.axis)
    return lambda indices: tf.one_hot(indices, call.depth, *others)

def traced(call, *, jit_compile=False):
    declared = zip([(3,)], [call.indices])
    signature = [tf.TensorSpec(shape, x.dtype.name) for shape, x in declared]
    return tf.function(encoder(call), input_signature=signature, jit_compile=jit_compile, autograph=False)

def export(call):
    function = traced(call)
    model, _ = tf2onnx.convert.from_function(function, function.input_signature)
    return bytes(model.SerializeToString())

def check(got, call, want):
    # `classes` has the hot class of each index, or -1 for all off. Below -1, any row will do.
    values = np.array([call.off_value, call.on_value], call.dtype)
    if (got.dtype, got.shape) != (values.dtype, (3, 150)):
        sys.exit(f'WRONG: expected {values.dtype} (3, 150)')
    rows, bits = (np.moveaxis(got, want.axis, -1).copy(), f'V{got.itemsize}')
    is_hot = want.classes[..., None] == np.arange(rows.shape[-1])
    right = np.where(is_hot, values[1:], values[:1])
    promised = want.classes >= -1
    wrong = (rows.view(bits) != right.view(bits)) & ((rows == rows) | (right == right))
    for row in map(tuple, np.argwhere(wrong.any(-1) & promised)):
        at, index = (np.flatnonzero(wrong[row])[:8], call.indices.reshape(rows.shape[:-1])[row])
        sys.exit(f'WRONG: index {index} has {rows[row][at]} at {at}, not {right[row][at]}')

call = SimpleNamespace(indices=np.array([7, -100, 149], np.dtype('int64')), depth=150, axis=-1, on_value=np.float32(1.0), off_value=np.float32(0.0), dtype=np.dtype('float32'))
want = SimpleNamespace(classes=np.array([7, -1, 149], np.dtype('int64')), shape=(3, 150), axis=-1)
before = call.indices.tobytes()
with attempt(want):
    try:
        got = np.asarray(build_from(export(call))(call))
    finally:
        if call.indices.tobytes() != before:
            sys.exit('WRONG: the indices were changed')
    print(f'got {got.dtype} {got.shape}\n{got}')
check(got, call, want)
