"""Reproduces one call. It exits with 1 if the answer is wrong, and with 0 if it is right."""
# Seen in 'keras-encoding', with {'keras': '3.16.0', 'tensorflow': '2.22.0', 'numpy': '2.4.6', 'ml_dtypes': '0.6.0', 'python': '3.11.7'}.

import mmap
import os
import signal
import sys
from contextlib import contextmanager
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
PROGRAMMING_ERRORS = (NameError, AttributeError, ImportError, SyntaxError, RecursionError, ReferenceError, SystemError)

@contextmanager
def attempt(want):
    progress[0] = CALLING
    signal.alarm(SECONDS)
    try:
        yield
    except Exception as error:
        progress[0] = RETURNED
        print(f'raised {type(error).__name__}: {error}')
        if isinstance(error, PROGRAMMING_ERRORS):
            sys.exit('WRONG: this exception points to a bug, and is no refusal')
        sys.exit(0)
    progress[0] = RETURNED

def encode(call, indices, **others):
    return keras.layers.CategoryEncoding(call.depth, output_mode='one_hot')(indices)

def one_hot(call):
    hot = encode(call, call.indices)
    if hasattr(hot, 'block_until_ready'):
        hot.block_until_ready()
    return hot

def check(got, call, want):
    # `classes` has the hot class of each index, or -1 for all off. Below -1, any row will do.
    values = np.array([call.off_value, call.on_value], call.dtype)
    if (got.dtype, got.shape) != (values.dtype, (3, 3)):
        sys.exit(f'WRONG: expected {values.dtype} (3, 3)')
    rows, bits = (np.moveaxis(got, want.axis, -1).copy(), f'V{got.itemsize}')
    is_hot = want.classes[..., None] == np.arange(rows.shape[-1])
    right = np.where(is_hot, values[1:], values[:1])
    promised = want.classes >= -1
    wrong = (rows.view(bits) != right.view(bits)) & ((rows == rows) | (right == right))
    for row in map(tuple, np.argwhere(wrong.any(-1) & promised)):
        at, index = (np.flatnonzero(wrong[row])[:8], call.indices.reshape(rows.shape[:-1])[row])
        sys.exit(f'WRONG: index {index} has {rows[row][at]} at {at}, not {right[row][at]}')
    sys.exit('WRONG: expected an error, as an index is out of range')

call = SimpleNamespace(indices=np.array([3, 1, 2], np.dtype('int64')), depth=3, axis=-1, on_value=np.float32(1.0), off_value=np.float32(0.0), dtype=np.dtype('float32'))
want = SimpleNamespace(classes=np.array([-2, 1, 2], np.dtype('int64')), shape=(3, 3), axis=-1)
before = call.indices.tobytes()
with attempt(want):
    try:
        got = np.asarray(one_hot(call))
    finally:
        if call.indices.tobytes() != before:
            sys.exit('WRONG: the indices were changed')
    print(f'got {got.dtype} {got.shape}\n{got}')
check(got, call, want)
