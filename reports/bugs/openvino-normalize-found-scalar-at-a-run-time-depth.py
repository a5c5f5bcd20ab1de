"""Reproduces one call. It exits with 1 if the answer is wrong, and with 0 if it is right."""
# Seen in 'openvino-normalize', with {'openvino': '2026.5.1', 'numpy': '2.4.6', 'ml_dtypes': '0.6.0', 'python': '3.11.7'}.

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
import openvino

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

def tensor(array):
    if array.dtype.name != 'bfloat16':
        return openvino.Tensor(array)
    bits = openvino.Tensor(openvino.Type.bf16, list(array.shape))
    bits.data.view(np.uint16)[...] = array.view(np.uint16)
    return bits

def dtype_named(name):
    import ml_dtypes
    return np.dtype(ml_dtypes.bfloat16)

def infer(request, inputs):
    outputs = request.infer([tensor(x) if x.dtype.name == 'bfloat16' else x for x in inputs])
    types = [output.element_type for output in request.output_tensors]
    return [outputs[at].view(dtype_named('bfloat16')) if element_type == openvino.Type.bf16 else outputs[at] for at, element_type in enumerate(types)]

api = openvino if hasattr(openvino, 'opset1') else openvino.runtime

def _parameter(array, shape):
    name = array.dtype.name
    element_type = openvino.Type.bf16 if name == 'bfloat16' else np.dtype(name)
    return api.opset1.parameter([-1 if size is None else size for size in shape], element_type)

def node(*arguments):
    return api.opset16.one_hot(*arguments, negative_indices_mode='normalize')

def named_inputs(self):
    inputs = {'indices': self.indices}
    inputs['depth'] = np.full((), np.array(self.depth, 'int64'))
    return inputs

def _model(call):
    inputs = list(map(_parameter, list(named_inputs(call).values()), [(), ()]))
    depth = inputs[1]
    off, on = (api.op.Constant(tensor(np.array(call.off_value))), api.op.Constant(tensor(np.array(call.on_value))))
    return openvino.Model([node(inputs[0], depth, on, off, call.axis)], inputs)

def build(call):
    request = core.compile_model(_model(call), 'CPU').create_infer_request()
    return lambda each: infer(request, list(named_inputs(each).values()))[0]

def check(got, call, want):
    # `classes` has the hot class of each index, or -1 for all off. Below -1, any row will do.
    values = np.array([call.off_value, call.on_value], call.dtype)
    if (got.dtype, got.shape) != (values.dtype, (3,)):
        sys.exit(f'WRONG: expected {values.dtype} (3,)')
    rows, bits = (np.moveaxis(got, want.axis, -1).copy(), f'V{got.itemsize}')
    is_hot = want.classes[..., None] == np.arange(rows.shape[-1])
    right = np.where(is_hot, values[1:], values[:1])
    promised = want.classes >= -1
    wrong = (rows.view(bits) != right.view(bits)) & ((rows == rows) | (right == right))
    for row in map(tuple, np.argwhere(wrong.any(-1) & promised)):
        at, index = (np.flatnonzero(wrong[row])[:8], call.indices.reshape(rows.shape[:-1])[row])
        sys.exit(f'WRONG: index {index} has {rows[row][at]} at {at}, not {right[row][at]}')

core = openvino.Core()

call = SimpleNamespace(indices=np.array([1], np.dtype('int64')).reshape(()), depth=3, axis=-1, on_value=np.float32(1.0), off_value=np.float32(0.0), dtype=np.dtype('float32'), depth_at='run')
want = SimpleNamespace(classes=np.array([1], np.dtype('int64')).reshape(()), shape=(3,), axis=-1)
before = call.indices.tobytes()
with attempt(want):
    try:
        got = np.asarray(build(call)(call))
    finally:
        if call.indices.tobytes() != before:
            sys.exit('WRONG: the indices were changed')
    print(f'got {got.dtype} {got.shape}\n{got}')
check(got, call, want)
