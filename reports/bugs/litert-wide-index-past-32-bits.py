"""Reproduces one call. It exits with 1 if the answer is wrong, and with 0 if it is right."""
# Seen in 'litert', with {'ai_edge_litert': '2.4.1', 'tensorflow': '2.22.0', 'numpy': '2.4.6', 'ml_dtypes': '0.6.0', 'python': '3.11.7'}.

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
import tensorflow as tf
from ai_edge_litert.interpreter import Interpreter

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

def usable_cores():
    if hasattr(os, 'sched_getaffinity'):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))

def load(model):
    loaded = Interpreter(model_content=model if isinstance(model, bytes) else model.read_bytes(), num_threads=len(usable_cores()))
    loaded.allocate_tensors()
    return loaded

def run_interpreter(loaded, inputs):
    described = loaded.get_input_details()
    for details, array in zip(described, inputs):
        if tuple(details['shape']) != array.shape:
            loaded.resize_tensor_input(details['index'], array.shape)
    loaded.allocate_tensors()
    for details, array in zip(described, inputs):
        loaded.set_tensor(details['index'], array)
    loaded.invoke()
    return [np.asarray(loaded.get_tensor(y['index'])) for y in loaded.get_output_details()]

def build_from(model):
    loaded = load(model)
    return lambda call: run_interpreter(loaded, [call.indices])[0]

def encoder(call):
    others = (np.array(call.on_value), np.array(call.off_value), call.axis)
    return lambda indices: tf.one_hot(indices, call.depth, *others)

def traced(call, *, jit_compile=False):
    declared = zip([(3,)], [call.indices])
    signature = [tf.TensorSpec(shape, x.dtype.name) for shape, x in declared]
    return tf.function(encoder(call), input_signature=signature, jit_compile=jit_compile, autograph=False)

def converted(call):
    function = traced(call)
    concrete = [function.get_concrete_function()]
    converter = tf.lite.TFLiteConverter.from_concrete_functions(concrete, function)
    return converter.convert()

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

call = SimpleNamespace(indices=np.array([0, 4294967297, 2], np.dtype('int64')), depth=3, axis=-1, on_value=np.float32(1.0), off_value=np.float32(0.0), dtype=np.dtype('float32'))
want = SimpleNamespace(classes=np.array([0, -1, 2], np.dtype('int64')), shape=(3, 3), axis=-1)
before = call.indices.tobytes()
with attempt(want):
    try:
        got = np.asarray(build_from(converted(call))(call))
    finally:
        if call.indices.tobytes() != before:
            sys.exit('WRONG: the indices were changed')
    print(f'got {got.dtype} {got.shape}\n{got}')
check(got, call, want)
