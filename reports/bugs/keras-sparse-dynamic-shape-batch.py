"""Reproduces one call. It exits with 1 if the answer is wrong, and with 0 if it is right."""
# Seen in 'keras-sparse', with {'keras': '3.16.0', 'tensorflow': '2.22.0', 'numpy': '2.4.6', 'ml_dtypes': '0.6.0', 'python': '3.11.7'}.

import mmap
import os
import signal
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from types import SimpleNamespace

STARTING, CALLING, RETURNED = range(3)
progress = mmap.mmap(-1, 1)

variables = {'CI': 'true', 'DO_NOT_TRACK': '1', 'ORT_DISABLE_TELEMETRY': '1', 'KERAS_BACKEND': 'tensorflow'}
os.environ.update(variables)
# The rest runs in a child, so that a crash or a hang also ends in status 1.
if (child := os.fork()):
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if progress[0] == STARTING:
        sys.exit(2)
    if status < 0:
        sys.exit(f'WRONG: the process was killed by {signal.Signals(-status).name}')
    sys.exit('WRONG: the call ended the process' if progress[0] == CALLING else status)

import keras
import numpy as np

SECONDS = 600

class Misuse(Exception):

    def __init__(self, symptom, detail):
        super().__init__(detail)
        self.symptom = symptom

class Unsupported(Exception):
    pass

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
        if isinstance(error, Unsupported):
            sys.exit(2)
        sys.exit('WRONG: this call is valid, and must give a value')
    progress[0] = RETURNED

@dataclass(frozen=True)
class Sparse:
    coordinates: object
    values: object
    shape: object

def fetch(hot):
    shape = tuple(hot.dense_shape.numpy().tolist())
    return Sparse(hot.indices.numpy(), hot.values.numpy(), shape)

def keras_encode(call, indices, **others):
    others |= {'axis': call.axis, 'dtype': 'float32'}
    return keras.ops.one_hot(indices, call.depth, **others)

def encode(call, indices, **others):
    return keras_encode(call, indices, sparse=True)

def build(call):
    import tensorflow as tf
    spec = tf.TensorSpec((None, 2), 'int64')
    graph = tf.function(lambda x: encode(call, x)).get_concrete_function(spec)

    def run(each):
        hot = graph(tf.constant(each.indices))
        return fetch(hot)
    return run

def _fault(sparse):
    coordinates = sparse.coordinates
    if coordinates.shape != (*sparse.values.shape, len(sparse.shape)):
        return 'it has not one row of coordinates for each value'
    if ((coordinates < 0) | (coordinates >= sparse.shape)).any():
        return 'an element lies outside its shape'
    steps = np.diff(coordinates.astype(np.int64), axis=0)
    if steps.size and (steps[np.arange(len(steps)), (steps != 0).argmax(1)] <= 0).any():
        return 'its elements are repeated, or are not in row-major order'
    return ''

def densified(sparse):
    if (fault := _fault(sparse)):
        raise Misuse('malformed-sparse', f'its sparse output is malformed: {fault}')
    try:
        dense = np.zeros(sparse.shape, sparse.values.dtype)
    except (ValueError, MemoryError):
        raise Unsupported('its sparse output stands for an array that no memory holds') from None
    dense[tuple(sparse.coordinates.T)] = sparse.values
    return dense

def fetched(result, call):
    if isinstance(result, Sparse):
        return densified(result)
    return np.asarray(result)

def check(got, call, want):
    # `classes` has the hot class of each index, or -1 for all off. Below -1, any row will do.
    values = np.array([call.off_value, call.on_value], call.dtype)
    if (got.dtype, got.shape) != (values.dtype, want.shape):
        sys.exit(f'WRONG: expected {values.dtype} {want.shape}')
    rows, bits = (np.moveaxis(got, want.axis, -1).copy(), f'V{got.itemsize}')
    is_hot = want.classes[..., None] == np.arange(rows.shape[-1])
    right = np.where(is_hot, values[1:], values[:1])
    promised = want.classes >= -1
    wrong = (rows.view(bits) != right.view(bits)) & ((rows == rows) | (right == right))
    for row in map(tuple, np.argwhere(wrong.any(-1) & promised)):
        at, index = (np.flatnonzero(wrong[row])[:8], call.indices.reshape(rows.shape[:-1])[row])
        sys.exit(f'WRONG: index {index} has {rows[row][at]} at {at}, not {right[row][at]}')

call = SimpleNamespace(indices=np.array([0, 2, 1, 1], np.dtype('int64')).reshape((2, 2)), depth=3, axis=-1, on_value=np.float32(1.0), off_value=np.float32(0.0), dtype=np.dtype('float32'), dynamic_axes=(0,))
want = SimpleNamespace(classes=np.array([0, 2, 1, 1], np.dtype('int64')).reshape((2, 2)), shape=(2, 2, 3), axis=-1)
later = [(SimpleNamespace(indices=np.array([2, 0, 0, 1, 1, 2, 2, 2, 0, 0], np.dtype('int64')).reshape((5, 2)), depth=3, axis=-1, on_value=np.float32(1.0), off_value=np.float32(0.0), dtype=np.dtype('float32'), dynamic_axes=(0,), is_later=True), SimpleNamespace(classes=np.array([2, 0, 0, 1, 1, 2, 2, 2, 0, 0], np.dtype('int64')).reshape((5, 2)), shape=(5, 2, 3), axis=-1)), (SimpleNamespace(indices=np.array([1, 0], np.dtype('int64')).reshape((1, 2)), depth=3, axis=-1, on_value=np.float32(1.0), off_value=np.float32(0.0), dtype=np.dtype('float32'), dynamic_axes=(0,), is_later=True), SimpleNamespace(classes=np.array([1, 0], np.dtype('int64')).reshape((1, 2)), shape=(1, 2, 3), axis=-1))]
before = call.indices.tobytes()
with attempt(want):
    built = build(call)
    try:
        got = fetched(built(call), call)
    finally:
        if call.indices.tobytes() != before:
            sys.exit('WRONG: the indices were changed')
    print(f'got {got.dtype} {got.shape}\n{got}')
check(got, call, want)
for each, wanted in later:
    output = None
    with attempt(wanted):
        output = fetched(built(each), each)
    if output is not None:
        check(output, each, wanted)
