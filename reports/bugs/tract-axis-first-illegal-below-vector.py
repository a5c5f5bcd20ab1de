"""Reproduces one call. It exits with 1 if the answer is wrong, and with 0 if it is right."""
# Seen in 'tract', with {'tract': '0.23.9', 'onnx': '1.24.0', 'numpy': '2.4.6', 'ml_dtypes': '0.6.0', 'python': '3.11.7'}.

import mmap
import os
import signal
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

STARTING, CALLING, RETURNED = range(3)
progress = mmap.mmap(-1, 1)

variables = {'CI': 'true', 'DO_NOT_TRACK': '1', 'ORT_DISABLE_TELEMETRY': '1', 'RUST_BACKTRACE': '0'}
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
import tract
from onnx import TensorProto, helper, numpy_helper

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

@contextmanager
def as_file(model):
    if isinstance(model, Path):
        yield model
        return
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, 'model.onnx').write_bytes(model)
        yield Path(folder, 'model.onnx')

def load(model):
    with as_file(model) as path:
        return tract.onnx().load(path).into_model().into_runnable()

def build_from(model):
    loaded = load(model)
    return lambda call: [output.to_numpy() for output in loaded.run(list([call.indices]))][0]

def _one_hot(call):
    node = helper.make_node('OneHot', ['indices', 'depth', 'values'], ['hot'], axis=call.axis)
    values = np.array([call.off_value, call.on_value], call.dtype)
    return ([node], {'depth': np.full((), np.array(call.depth, 'int64')), 'values': values})

STRING = np.dtype('U64')

def _element_type(dtype):
    if dtype.name == 'bfloat16':
        return int(TensorProto.BFLOAT16)
    if dtype == STRING:
        return int(TensorProto.STRING)
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(dtype.name)))

def one_hot_model(call):
    opset = 11
    nodes, constants = _one_hot(call)
    given = {'indices': call.indices}
    inputs = [helper.make_tensor_value_info(name, _element_type(given[name].dtype), [f'size{a}' if n is None else n for a, n in enumerate(s)]) for name, s in zip(given, [(2,)])]
    initializers = [numpy_helper.from_array(value, name) for name, value in constants.items() if name not in given]
    graph = helper.make_graph(nodes, 'one_hot', inputs, [helper.make_tensor_value_info('hot', int(helper.np_dtype_to_tensor_dtype(np.dtype('float32'))), None)], initializers)
    opsets = [helper.make_opsetid('', opset)]
    ir_version = max(helper.find_min_ir_version_for(opsets), 4)
    model = helper.make_model(graph, opset_imports=opsets, ir_version=ir_version)
    return bytes(model.SerializeToString())

call = SimpleNamespace(indices=np.array([2, 0], np.dtype('int64')), depth=4, axis=-3, on_value=np.float32(1.0), off_value=np.float32(0.0), dtype=np.dtype('float32'))
want = SimpleNamespace(shape=(), axis=-1)
before = call.indices.tobytes()
with attempt(want):
    try:
        got = np.asarray(build_from(one_hot_model(call))(call))
    finally:
        if call.indices.tobytes() != before:
            sys.exit('WRONG: the indices were changed')
    print(f'got {got.dtype} {got.shape}\n{got}')
sys.exit('WRONG: expected an error, as the axis is illegal')
