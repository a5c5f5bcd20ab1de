"""Reproduces one call. It exits with 1 if the answer is wrong, and with 0 if it is right."""
# Seen in 'jax-jit', with {'jax': '0.10.2', 'jaxlib': '0.10.2', 'numpy': '2.4.6', 'ml_dtypes': '0.6.0', 'python': '3.11.7'}.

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

import jax
import jax.experimental
import jax.numpy as jnp
import numpy as np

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

TABLE_WIDTH = 4

def _marked(rows, is_zero, depth):
    row = rows[:, 0]
    is_named = (row == rows.T).all(0) & (row >= 0) & (row < depth) & (row % 1 == 0)
    hot = np.zeros((len(rows), depth), np.float32)
    hot[is_named, row[is_named].astype(int)] = 1
    hot[~is_named & ~is_zero.all(1)] = np.nan
    return hot

def implied_one_hot(call, result):
    count, depth = (3, 300)
    places, got = (np.arange(count)[:, None], result.astype(np.float64))
    with np.errstate(invalid='ignore'):
        got = got.reshape(count, TABLE_WIDTH)
        hot = _marked((got - 1 - np.arange(TABLE_WIDTH)) / TABLE_WIDTH, got == 0, depth)
    return hot.astype(result.dtype, copy=False).reshape((3, 300))

def as_one_hot(call, result):
    if result.shape not in (shapes := [(3, 4)]):
        raise Misuse('wrong-shape', f'expected a result of shape {shapes[0]}, got {result.shape}')
    if result.dtype.kind != 'f':
        raise Misuse('wrong-dtype', f'expected a result in float32, got {result.dtype}')
    return implied_one_hot(call, result)

_GUARD_ELEMENTS, _GUARD_VALUE = (2048, -0.5)

def guarded(values):
    memory = np.full(values.size + 4096, _GUARD_VALUE, np.float32)
    memory[_GUARD_ELEMENTS:-2048] = values.ravel()
    return memory[_GUARD_ELEMENTS:-2048].reshape(values.shape)

def _numbered(*shape):
    return np.arange(1, math.prod(shape) + 1).reshape(shape)

def bound(call, spelling, as_weight):
    depth = 300
    table = as_weight(guarded(_numbered(300, TABLE_WIDTH)))
    return lambda indices: spelling(indices, table, depth)

def spellings_embedding(indices, table, depth):
    return jnp.take(table, indices, axis=0)

def _encoder(call):
    function = bound(call, spellings_embedding, jnp.asarray)
    return lambda *inputs: function(*map(jnp.asarray, inputs))

def one_hot(call):
    compiled = jax.jit(_encoder(call)).lower(call.indices).compile()
    return np.asarray(compiled(call.indices).block_until_ready())

def check(got, call, want):
    # `classes` has the hot class of each index, or -1 for all off. Below -1, any row will do.
    values = np.array([call.off_value, call.on_value], call.dtype)
    if (got.dtype, got.shape) != (values.dtype, (3, 300)):
        sys.exit(f'WRONG: expected {values.dtype} (3, 300)')
    rows, bits = (np.moveaxis(got, want.axis, -1).copy(), f'V{got.itemsize}')
    is_hot = want.classes[..., None] == np.arange(rows.shape[-1])
    right = np.where(is_hot, values[1:], values[:1])
    promised = want.classes >= -1
    wrong = (rows.view(bits) != right.view(bits)) & ((rows == rows) | (right == right))
    for row in map(tuple, np.argwhere(wrong.any(-1) & promised)):
        at, index = (np.flatnonzero(wrong[row])[:8], call.indices.reshape(rows.shape[:-1])[row])
        sys.exit(f'WRONG: index {index} has {rows[row][at]} at {at}, not {right[row][at]}')

jax.config.update('jax_platforms', 'cpu')
jax.devices('cpu')

call = SimpleNamespace(indices=np.array([100, 0, -1], np.dtype('int8')), depth=300, axis=-1, on_value=np.float32(1.0), off_value=np.float32(0.0), dtype=np.dtype('float32'), operation='embedding')
want = SimpleNamespace(kind='value', classes=np.array([100, 0, 299], np.dtype('int64')), shape=(3, 300), axis=-1)
before = call.indices.tobytes()
with attempt(want):
    try:
        got = np.asarray(one_hot(call))
    finally:
        if call.indices.tobytes() != before:
            sys.exit('WRONG: the indices were changed')
    print(f'got {got.dtype} {got.shape}\n{got}')
    # Each element of the operand names its own place, so the result shows what was used.
    got = as_one_hot(call, got)
check(got, call, want)
