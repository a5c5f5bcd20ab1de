"""Reproduces one call. It exits with 1 if the answer is wrong, and with 0 if it is right."""
# Seen in 'torch-compile', with {'torch': '2.13.0+cpu', 'numpy': '2.4.6', 'ml_dtypes': '0.6.0', 'python': '3.11.7'}.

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
import torch
from torch._dynamo.utils import counters
from torch.nn import functional

SECONDS = 600

class Misuse(Exception):

    def __init__(self, symptom, detail):
        super().__init__(detail)
        self.symptom = symptom

PROGRAMMING_ERRORS = (NameError, AttributeError, ImportError, SyntaxError, RecursionError, ReferenceError, SystemError)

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
        if isinstance(error, PROGRAMMING_ERRORS):
            sys.exit('WRONG: this exception points to a bug, and is no refusal')
        sys.exit(0)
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
    count, depth = (1000, 19)
    places, got = (np.arange(count)[:, None], result.astype(np.float64))
    with np.errstate(invalid='ignore'):
        got = got.reshape(count, TABLE_WIDTH)
        hot = _marked((got - 1 - np.arange(TABLE_WIDTH)) / TABLE_WIDTH, got == 0, depth)
    return hot.astype(result.dtype, copy=False).reshape((1000, 19))

def as_one_hot(call, result):
    if result.shape not in (shapes := [(1000, 4)]):
        raise Misuse('wrong-shape', f'expected a result of shape {shapes[0]}, got {result.shape}')
    if result.dtype.kind != 'f':
        raise Misuse('wrong-dtype', f'expected a result in float32, got {result.dtype}')
    return implied_one_hot(call, result)

dynamic = False
_GUARD_ELEMENTS, _GUARD_VALUE = (2048, -0.5)

def guarded(values):
    memory = np.full(values.size + 4096, _GUARD_VALUE, np.float32)
    memory[_GUARD_ELEMENTS:-2048] = values.ravel()
    return memory[_GUARD_ELEMENTS:-2048].reshape(values.shape)

def _numbered(*shape):
    return np.arange(1, math.prod(shape) + 1).reshape(shape)

def bound(call, spelling, as_weight):
    depth = 19
    table = as_weight(guarded(_numbered(19, TABLE_WIDTH)))
    return lambda indices: spelling(indices, table, depth)

def spellings_embedding(indices, table, depth):
    return functional.embedding(indices, table)

def tensor(array):
    return torch.from_numpy(array).to(where)

def build(call):
    function, whole = (bound(call, spellings_embedding, tensor), True)
    torch.compiler.reset()
    counters.clear()
    how = {'fullgraph': whole, 'dynamic': dynamic}
    if dynamic and True:
        how['options'] = {'fx_graph_cache': False}
    compiled = torch.compile(lambda *x: function(*x), **how)

    def run(each):
        hot = compiled(tensor(each.indices)).numpy(force=True)
        if whole and (not counters['stats']['unique_graphs']):
            raise RuntimeError('torch.compile built no graph: the call fell back to eager mode')
        return hot
    return run

def check(got, call, want):
    # `classes` has the hot class of each index, or -1 for all off. Below -1, any row will do.
    values = np.array([call.off_value, call.on_value], call.dtype)
    if (got.dtype, got.shape) != (values.dtype, (1000, 19)):
        sys.exit(f'WRONG: expected {values.dtype} (1000, 19)')
    rows, bits = (np.moveaxis(got, want.axis, -1).copy(), f'V{got.itemsize}')
    is_hot = want.classes[..., None] == np.arange(rows.shape[-1])
    right = np.where(is_hot, values[1:], values[:1])
    promised = want.classes >= -1
    wrong = (rows.view(bits) != right.view(bits)) & ((rows == rows) | (right == right))
    for row in map(tuple, np.argwhere(wrong.any(-1) & promised)):
        at, index = (np.flatnonzero(wrong[row])[:8], call.indices.reshape(rows.shape[:-1])[row])
        sys.exit(f'WRONG: index {index} has {rows[row][at]} at {at}, not {right[row][at]}')
    sys.exit('WRONG: expected an error, as an index is out of range')

where = torch.device('cpu')
torch.zeros(1, device=where)
torch.compile(lambda x: x + 1, fullgraph=True)(torch.zeros(2, device=where))

call = SimpleNamespace(indices=np.array([5, 11, 12, 8, 9, 11, 5, 15, 0, 16, 1, 12, 7, 13, 6, 18, 5, 18, 11, 10, 14, 18, 4, 9, 17, 0, 13, 9, 9, 7, 1, 0, 17, 8, 13, 15, 10, 8, 7, 3, 6, 17, 3, 4, 17, 11, 12, 16, 13, 9, 18, 15, 0, 4, 15, 2, 7, 8, 9, 3, 7, 4, 5, 6, 8, 0, 2, 10, 15, 15, 7, 10, 14, 0, 1, 17, 13, 3, 0, 13, 6, 6, 2, 12, 11, 7, 13, 8, 11, 12, 11, 4, 7, 7, 13, 4, 16, 18, 0, 13, 10, 17, 7, 10, 0, 12, 1, 9, 18, 1, 2, 12, 7, 2, 10, 0, 9, 18, 6, 2, 7, 7, 16, 15, 5, 17, 10, 16, 5, 13, 17, 18, 1, 10, 0, 7, 0, 17, 14, 13, 11, 6, 13, 15, 9, 2, 7, 5, 4, 5, 8, 13, 17, 17, 15, 13, 8, 14, 13, 16, 10, 13, 3, 2, 14, 14, 0, 11, 3, 1, 2, 16, 0, 18, 10, 8, 13, 3, 0, 8, 13, 18, 15, 9, 0, 12, 17, 10, 12, 15, 14, 11, 7, 3, 15, 14, 2, 4, 4, 0, 3, 5, 6, 15, 7, 5, 15, 17, 0, 10, 10, 2, 2, 17, 4, 0, 14, 17, 7, 3, 17, 6, 9, 10, 13, 6, 6, 16, 16, 18, 12, 9, 0, 16, 9, 16, 15, 10, 4, 14, 14, 3, 16, 14, 15, 7, 14, 13, 15, 18, 14, 12, 5, 12, 12, 12, 7, 7, 11, 12, 18, 6, 16, 5, 2, 1, 11, 5, 9, 11, 1, 18, 0, 7, 0, 2, 3, 6, 12, 7, 6, 15, 16, 6, 13, 4, 2, 10, 9, 9, 13, 12, 18, 10, 11, 9, 4, 16, 16, 10, 3, 9, 17, 2, 4, 13, 14, 16, 8, 2, 3, 13, 9, 4, 4, 8, 18, 1, 6, 14, 8, 7, 16, 5, 2, 2, 14, 11, 10, 8, 16, 5, 9, 13, 8, 10, 11, 6, 0, 14, 4, 11, 3, 0, 14, 17, 6, 0, 1, 6, 4, 18, 5, 6, 18, 18, 14, 7, 16, 7, 11, 14, 8, 8, 8, 16, 2, 0, 7, 12, 17, 1, 10, 9, 11, 5, 17, 5, 10, 14, 17, 10, 8, 16, 12, 13, 16, 4, 18, 4, 3, 12, 2, 12, 0, 0, 15, 4, 10, 12, 18, 5, 16, 0, 11, 12, 11, 3, 12, 15, 13, 1, 4, 7, 3, 2, 2, 10, 14, 18, 6, 6, 16, 17, 5, 6, 8, 8, 5, 5, 7, 14, 5, 9, 14, 1, 13, 11, 14, 9, 3, 3, 3, 1, 3, 16, 5, 0, 5, 18, 14, 7, 6, 10, 0, 14, 18, 4, 7, 7, 10, 12, 17, 7, 7, 0, 12, 6, 0, 5, 9, 12, 13, 6, 18, 18, 17, 2, 13, 11, 15, 7, 16, 11, 15, 6, 11, 5, 1, 15, 2, 13, 10, 13, 7, 18, 8, 12, 16, 17, 11, 6, 0, 16, 1, 18, 7, 14, 4, 0, 1, 16, 2, 4, 3, 16, 18, 1, 11, 11, 12, 4, 13, 0, 8, 7, 7, 1, 7, 2, 4, 5, 7, 18, 12, 13, 0, 18, 7, 15, 9, 1, 1, 13, 6, 6, 1, 1, 17, 18, 6, 11, 18, 3, 2, 3, 0, 10, 0, 1, 5, 0, 5, 14, 8, 11, 12, 16, 0, 0, 9, 14, 3, 4, 0, 13, 6, 10, 0, 8, 1, 6, 1, 7, 13, 3, 15, 2, 15, 0, 18, 8, 2, 0, 17, 14, 9, 8, 14, 18, 4, 9, 0, 10, 1, 6, 5, 11, 7, 1, 9, 7, 5, 6, 10, 7, 5, 6, 4, 2, 10, 0, 16, 3, 14, 12, 16, 5, 17, 10, 11, 14, 1, 8, 4, 7, 0, 15, 1, 7, 1, 14, 13, 11, 4, 12, 18, 5, 3, 12, 9, 3, 5, 1, 12, 9, 11, 0, 15, 8, 6, 17, 18, 0, 6, 1, 16, 0, 10, 15, 1, 1, 6, 12, 16, 18, 13, 19, 12, 7, 2, 15, 5, 6, 0, 4, 2, 14, 1, 0, 5, 7, 16, 18, 18, 0, 11, 9, 5, 1, 1, 18, 17, 17, 18, 7, 18, 14, 12, 9, 4, 13, 5, 0, 18, 1, 14, 9, 4, 8, 13, 12, 14, 17, 11, 8, 10, 18, 18, 5, 15, 10, 14, 9, 10, 13, 18, 13, 1, 14, 15, 8, 17, 8, 1, 2, 1, 8, 7, 16, 13, 16, 0, 10, 7, 3, 11, 11, 10, 2, 1, 11, 2, 10, 5, 3, 11, 3, 1, 13, 17, 8, 6, 4, 6, 12, 9, 5, 15, 7, 11, 2, 0, 14, 11, 18, 12, 0, 5, 15, 9, 15, 1, 5, 2, 11, 17, 5, 13, 15, 10, 17, 17, 14, 7, 17, 18, 0, 7, 3, 11, 2, 8, 5, 18, 9, 2, 2, 13, 5, 4, 11, 11, 12, 0, 18, 8, 10, 11, 18, 8, 0, 18, 10, 11, 9, 7, 6, 3, 18, 12, 9, 10, 1, 10, 6, 9, 4, 8, 18, 10, 3, 14, 11, 9, 10, 2, 11, 16, 13, 10, 3, 11, 10, 2, 12, 10, 18, 8, 0, 13, 18, 6, 11, 12, 4, 13, 8, 3, 5, 2, 0, 7, 8, 1, 4, 6, 1, 9, 3, 14, 3, 13, 4, 15, 11, 4, 12, 6, 16, 15, 4, 10, 6, 4, 3, 0, 6, 18, 9, 18, 16, 10, 17, 18, 0, 6, 13, 0, 0, 18, 1, 5, 13, 8, 18, 18, 6, 17, 18, 6, 4, 5, 2, 4, 17, 13, 10, 17, 0, 8, 8, 14, 4, 18, 7, 10, 13, 11, 10, 10, 15, 4, 11, 13, 6, 2, 3, 10, 4, 3, 5, 18, 6, 13, 14, 14, 9, 6, 16, 3, 7, 6, 0, 18, 9, 9, 3, 18, 15, 1, 7, 8, 7, 1, 7, 3, 7, 9, 8, 7, 4, 13, 9, 15, 14, 0, 1, 8, 14], np.dtype('int64')), depth=19, axis=-1, on_value=np.float32(1.0), off_value=np.float32(0.0), dtype=np.dtype('float32'), operation='embedding')
want = SimpleNamespace(kind='error', classes=np.array([5, 11, 12, 8, 9, 11, 5, 15, 0, 16, 1, 12, 7, 13, 6, 18, 5, 18, 11, 10, 14, 18, 4, 9, 17, 0, 13, 9, 9, 7, 1, 0, 17, 8, 13, 15, 10, 8, 7, 3, 6, 17, 3, 4, 17, 11, 12, 16, 13, 9, 18, 15, 0, 4, 15, 2, 7, 8, 9, 3, 7, 4, 5, 6, 8, 0, 2, 10, 15, 15, 7, 10, 14, 0, 1, 17, 13, 3, 0, 13, 6, 6, 2, 12, 11, 7, 13, 8, 11, 12, 11, 4, 7, 7, 13, 4, 16, 18, 0, 13, 10, 17, 7, 10, 0, 12, 1, 9, 18, 1, 2, 12, 7, 2, 10, 0, 9, 18, 6, 2, 7, 7, 16, 15, 5, 17, 10, 16, 5, 13, 17, 18, 1, 10, 0, 7, 0, 17, 14, 13, 11, 6, 13, 15, 9, 2, 7, 5, 4, 5, 8, 13, 17, 17, 15, 13, 8, 14, 13, 16, 10, 13, 3, 2, 14, 14, 0, 11, 3, 1, 2, 16, 0, 18, 10, 8, 13, 3, 0, 8, 13, 18, 15, 9, 0, 12, 17, 10, 12, 15, 14, 11, 7, 3, 15, 14, 2, 4, 4, 0, 3, 5, 6, 15, 7, 5, 15, 17, 0, 10, 10, 2, 2, 17, 4, 0, 14, 17, 7, 3, 17, 6, 9, 10, 13, 6, 6, 16, 16, 18, 12, 9, 0, 16, 9, 16, 15, 10, 4, 14, 14, 3, 16, 14, 15, 7, 14, 13, 15, 18, 14, 12, 5, 12, 12, 12, 7, 7, 11, 12, 18, 6, 16, 5, 2, 1, 11, 5, 9, 11, 1, 18, 0, 7, 0, 2, 3, 6, 12, 7, 6, 15, 16, 6, 13, 4, 2, 10, 9, 9, 13, 12, 18, 10, 11, 9, 4, 16, 16, 10, 3, 9, 17, 2, 4, 13, 14, 16, 8, 2, 3, 13, 9, 4, 4, 8, 18, 1, 6, 14, 8, 7, 16, 5, 2, 2, 14, 11, 10, 8, 16, 5, 9, 13, 8, 10, 11, 6, 0, 14, 4, 11, 3, 0, 14, 17, 6, 0, 1, 6, 4, 18, 5, 6, 18, 18, 14, 7, 16, 7, 11, 14, 8, 8, 8, 16, 2, 0, 7, 12, 17, 1, 10, 9, 11, 5, 17, 5, 10, 14, 17, 10, 8, 16, 12, 13, 16, 4, 18, 4, 3, 12, 2, 12, 0, 0, 15, 4, 10, 12, 18, 5, 16, 0, 11, 12, 11, 3, 12, 15, 13, 1, 4, 7, 3, 2, 2, 10, 14, 18, 6, 6, 16, 17, 5, 6, 8, 8, 5, 5, 7, 14, 5, 9, 14, 1, 13, 11, 14, 9, 3, 3, 3, 1, 3, 16, 5, 0, 5, 18, 14, 7, 6, 10, 0, 14, 18, 4, 7, 7, 10, 12, 17, 7, 7, 0, 12, 6, 0, 5, 9, 12, 13, 6, 18, 18, 17, 2, 13, 11, 15, 7, 16, 11, 15, 6, 11, 5, 1, 15, 2, 13, 10, 13, 7, 18, 8, 12, 16, 17, 11, 6, 0, 16, 1, 18, 7, 14, 4, 0, 1, 16, 2, 4, 3, 16, 18, 1, 11, 11, 12, 4, 13, 0, 8, 7, 7, 1, 7, 2, 4, 5, 7, 18, 12, 13, 0, 18, 7, 15, 9, 1, 1, 13, 6, 6, 1, 1, 17, 18, 6, 11, 18, 3, 2, 3, 0, 10, 0, 1, 5, 0, 5, 14, 8, 11, 12, 16, 0, 0, 9, 14, 3, 4, 0, 13, 6, 10, 0, 8, 1, 6, 1, 7, 13, 3, 15, 2, 15, 0, 18, 8, 2, 0, 17, 14, 9, 8, 14, 18, 4, 9, 0, 10, 1, 6, 5, 11, 7, 1, 9, 7, 5, 6, 10, 7, 5, 6, 4, 2, 10, 0, 16, 3, 14, 12, 16, 5, 17, 10, 11, 14, 1, 8, 4, 7, 0, 15, 1, 7, 1, 14, 13, 11, 4, 12, 18, 5, 3, 12, 9, 3, 5, 1, 12, 9, 11, 0, 15, 8, 6, 17, 18, 0, 6, 1, 16, 0, 10, 15, 1, 1, 6, 12, 16, 18, 13, -2, 12, 7, 2, 15, 5, 6, 0, 4, 2, 14, 1, 0, 5, 7, 16, 18, 18, 0, 11, 9, 5, 1, 1, 18, 17, 17, 18, 7, 18, 14, 12, 9, 4, 13, 5, 0, 18, 1, 14, 9, 4, 8, 13, 12, 14, 17, 11, 8, 10, 18, 18, 5, 15, 10, 14, 9, 10, 13, 18, 13, 1, 14, 15, 8, 17, 8, 1, 2, 1, 8, 7, 16, 13, 16, 0, 10, 7, 3, 11, 11, 10, 2, 1, 11, 2, 10, 5, 3, 11, 3, 1, 13, 17, 8, 6, 4, 6, 12, 9, 5, 15, 7, 11, 2, 0, 14, 11, 18, 12, 0, 5, 15, 9, 15, 1, 5, 2, 11, 17, 5, 13, 15, 10, 17, 17, 14, 7, 17, 18, 0, 7, 3, 11, 2, 8, 5, 18, 9, 2, 2, 13, 5, 4, 11, 11, 12, 0, 18, 8, 10, 11, 18, 8, 0, 18, 10, 11, 9, 7, 6, 3, 18, 12, 9, 10, 1, 10, 6, 9, 4, 8, 18, 10, 3, 14, 11, 9, 10, 2, 11, 16, 13, 10, 3, 11, 10, 2, 12, 10, 18, 8, 0, 13, 18, 6, 11, 12, 4, 13, 8, 3, 5, 2, 0, 7, 8, 1, 4, 6, 1, 9, 3, 14, 3, 13, 4, 15, 11, 4, 12, 6, 16, 15, 4, 10, 6, 4, 3, 0, 6, 18, 9, 18, 16, 10, 17, 18, 0, 6, 13, 0, 0, 18, 1, 5, 13, 8, 18, 18, 6, 17, 18, 6, 4, 5, 2, 4, 17, 13, 10, 17, 0, 8, 8, 14, 4, 18, 7, 10, 13, 11, 10, 10, 15, 4, 11, 13, 6, 2, 3, 10, 4, 3, 5, 18, 6, 13, 14, 14, 9, 6, 16, 3, 7, 6, 0, 18, 9, 9, 3, 18, 15, 1, 7, 8, 7, 1, 7, 3, 7, 9, 8, 7, 4, 13, 9, 15, 14, 0, 1, 8, 14], np.dtype('int64')), shape=(1000, 19), axis=-1)
before = call.indices.tobytes()
with attempt(want):
    try:
        got = np.asarray(build(call)(call))
    finally:
        if call.indices.tobytes() != before:
            sys.exit('WRONG: the indices were changed')
    print(f'got {got.dtype} {got.shape}\n{got}')
    # Each element of the operand names its own place, so the result shows what was used.
    got = as_one_hot(call, got)
check(got, call, want)
