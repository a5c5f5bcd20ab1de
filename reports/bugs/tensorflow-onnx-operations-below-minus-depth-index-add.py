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

class Misuse(Exception):

    def __init__(self, symptom, detail):
        super().__init__(detail)
        self.symptom = symptom

@contextmanager
def attempt(want):
    progress[0] = CALLING
    signal.alarm(SECONDS)
    try:
        yield
    except Exception as error:
        progress[0] = RETURNED
        if isinstance(error, Misuse):
            sys.exit(f'WRONG: {error}')
        print(f'raised {type(error).__name__}: {error}')
        sys.exit('WRONG: this call is valid, and must give a value')
    progress[0] = RETURNED

def implied_one_hot(call, result):
    count, depth = (3, 150)
    places, got = (np.arange(count)[:, None], result.astype(np.float64))
    with np.errstate(invalid='ignore'):
        hot = np.where(((got.T[:count] == 0) | (got.T[:count] == 1)).all(1, keepdims=True), abs(got.T[:count]), np.nan)
    return hot.astype(result.dtype, copy=False).reshape((3, 150))

def as_one_hot(call, result):
    if result.shape not in (shapes := [(150, 3)]):
        raise Misuse('wrong-shape', f'expected a result of shape {shapes[0]}, got {result.shape}')
    if result.dtype.kind != 'f':
        raise Misuse('wrong-dtype', f'expected a result in float32, got {result.dtype}')
    if result[:, 3:].any():
        raise Misuse('wrong-value', 'the result is not 0 in a column to which nothing was added')
    return implied_one_hot(call, result)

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

_GUARD_ELEMENTS, _GUARD_VALUE = (2048, -0.5)

def guarded(values):
    memory = np.full(values.size + 4096, _GUARD_VALUE, np.float32)
    memory[_GUARD_ELEMENTS:-2048] = values.ravel()
    return memory[_GUARD_ELEMENTS:-2048].reshape(values.shape)

def _columns(shape, depth, is_open):
    width = max(math.prod(shape), 1)
    return np.eye(math.prod(shape), width).reshape(*shape, width)

def operand(self):
    is_open = False
    return guarded(_columns((3,), 150, is_open))

def named_inputs(self):
    inputs = {'indices': self.indices}
    inputs['updates'] = operand(self)
    return inputs

def build_from(model):
    loaded = onnxruntime.InferenceSession(model, None, providers=['CPUExecutionProvider'])
    return lambda call: run(loaded, list(named_inputs(call).values()))[0]

def bound(call, spelling, as_weight):
    depth = 150
    return lambda indices, operand: spelling(indices, operand, depth)

def spellings_index_add(ids, updates, depth):
    return tf.math.unsorted_segment_sum(updates, ids, depth)

def traced(call, *, jit_compile=False):
    declared = zip([(3,), (3, 3)], list(named_inputs(call).values()))
    signature = [tf.TensorSpec(shape, x.dtype.name) for shape, x in declared]
    return tf.function(bound(call, spellings_index_add, np.array), input_signature=signature, jit_compile=jit_compile, autograph=False)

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

call = SimpleNamespace(indices=np.array([-151, 2, 0], np.dtype('int64')), depth=150, axis=-1, on_value=np.float32(1.0), off_value=np.float32(0.0), dtype=np.dtype('float32'), operation='index_add')
want = SimpleNamespace(kind='value', classes=np.array([-1, 2, 0], np.dtype('int64')), shape=(3, 150), axis=-1)
before = call.indices.tobytes()
with attempt(want):
    try:
        got = np.asarray(build_from(export(call))(call))
    finally:
        if call.indices.tobytes() != before:
            sys.exit('WRONG: the indices were changed')
    print(f'got {got.dtype} {got.shape}\n{got}')
    # Each element of the operand names its own place, so the result shows what was used.
    got = as_one_hot(call, got)
check(got, call, want)
