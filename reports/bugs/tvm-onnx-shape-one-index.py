"""Reproduces one call. It exits with 1 if the answer is wrong, and with 0 if it is right."""
# Seen in 'tvm-onnx', with {'tvm': '0.27.0.post1', 'onnx': '1.24.0', 'numpy': '2.4.6', 'ml_dtypes': '0.6.0', 'python': '3.11.7'}.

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
import onnx
import tvm
from onnx import TensorProto, helper, numpy_helper
from tvm import relax
from tvm.relax.frontend.onnx import from_onnx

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

def with_shapes(model):
    proto = onnx.load_from_string(model) if isinstance(model, bytes) else onnx.load(str(model))
    return onnx.shape_inference.infer_shapes(proto, data_prop=True)

def load(model):
    proto = with_shapes(model)
    module = from_onnx(proto)
    return relax.VirtualMachine(tvm.compile(module, target='llvm'), tvm.cpu())

def run(machine, inputs):
    outputs = machine['main'](*map(tvm.runtime.tensor, inputs))
    return [each.numpy() for each in ([outputs] if hasattr(outputs, 'numpy') else outputs)]

def build_from(model):
    loaded = load(model)
    return lambda call: run(loaded, [call.indices])[0]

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
    inputs = [helper.make_tensor_value_info(name, _element_type(given[name].dtype), [f'size{a}' if n is None else n for a, n in enumerate(s)]) for name, s in zip(given, [(1,)])]
    initializers = [numpy_helper.from_array(value, name) for name, value in constants.items() if name not in given]
    graph = helper.make_graph(nodes, 'one_hot', inputs, [helper.make_tensor_value_info('hot', int(helper.np_dtype_to_tensor_dtype(np.dtype('float32'))), None)], initializers)
    opsets = [helper.make_opsetid('', opset)]
    ir_version = max(helper.find_min_ir_version_for(opsets), 4)
    model = helper.make_model(graph, opset_imports=opsets, ir_version=ir_version)
    return bytes(model.SerializeToString())

def check(got, call, want):
    # `classes` has the hot class of each index, or -1 for all off. Below -1, any row will do.
    values = np.array([call.off_value, call.on_value], call.dtype)
    if (got.dtype, got.shape) != (values.dtype, (1, 3)):
        sys.exit(f'WRONG: expected {values.dtype} (1, 3)')
    rows, bits = (np.moveaxis(got, want.axis, -1).copy(), f'V{got.itemsize}')
    is_hot = want.classes[..., None] == np.arange(rows.shape[-1])
    right = np.where(is_hot, values[1:], values[:1])
    promised = want.classes >= -1
    wrong = (rows.view(bits) != right.view(bits)) & ((rows == rows) | (right == right))
    for row in map(tuple, np.argwhere(wrong.any(-1) & promised)):
        at, index = (np.flatnonzero(wrong[row])[:8], call.indices.reshape(rows.shape[:-1])[row])
        sys.exit(f'WRONG: index {index} has {rows[row][at]} at {at}, not {right[row][at]}')

call = SimpleNamespace(indices=np.array([1], np.dtype('int64')), depth=3, axis=-1, on_value=np.float32(1.0), off_value=np.float32(0.0), dtype=np.dtype('float32'))
want = SimpleNamespace(classes=np.array([1], np.dtype('int64')), shape=(1, 3), axis=-1)
before = call.indices.tobytes()
with attempt(want):
    try:
        got = np.asarray(build_from(one_hot_model(call))(call))
    finally:
        if call.indices.tobytes() != before:
            sys.exit('WRONG: the indices were changed')
    print(f'got {got.dtype} {got.shape}\n{got}')
check(got, call, want)
