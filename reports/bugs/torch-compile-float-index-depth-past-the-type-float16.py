"""Reproduces one call. It exits with 1 if the answer is wrong, and with 0 if it is right."""
# Seen in 'torch-compile', with {'torch': '2.13.0+cpu', 'numpy': '2.4.6', 'ml_dtypes': '0.6.0', 'python': '3.11.7'}.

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

dynamic = False

def torch_function(call):
    depth = call.depth
    return lambda indices: one_hot(indices, depth)

def tensor(array):
    return torch.from_numpy(array).to(where)

def build(call):
    function, whole = (torch_function(call), True)
    torch.compiler.reset()
    counters.clear()
    how = {'fullgraph': whole, 'dynamic': dynamic}
    if dynamic and False:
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

where = torch.device('cpu')
torch.zeros(1, device=where)
torch.compile(lambda x: x + 1, fullgraph=True)(torch.zeros(2, device=where))

call = SimpleNamespace(indices=np.array([2048.0, 1.0, 2050.0], np.dtype('float16')), depth=2052, axis=-1, on_value=np.int64(1), off_value=np.int64(0), dtype=np.dtype('int64'))
want = SimpleNamespace(classes=np.array([2048, 1, 2050], np.dtype('int64')), shape=(3, 2052), axis=-1)
before = call.indices.tobytes()
with attempt(want):
    try:
        got = np.asarray(build(call)(call))
    finally:
        if call.indices.tobytes() != before:
            sys.exit('WRONG: the indices were changed')
    print(f'got {got.dtype} {got.shape}\n{got}')
check(got, call, want)
