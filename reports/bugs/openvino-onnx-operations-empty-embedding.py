"""Reproduces one call. It exits with 1 if the answer is wrong, and with 0 if it is right."""
# Seen in 'openvino-onnx', with {'openvino': '2026.5.1', 'onnx': '1.24.0', 'numpy': '2.4.6', 'ml_dtypes': '0.6.0', 'python': '3.11.7'}.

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
import openvino
from onnx import TensorProto, helper, numpy_helper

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

TABLE_WIDTH = 4

def _marked(rows, is_zero, depth):
    row = rows[:, 0]
    is_named = (row == rows.T).all(0) & (row >= 0) & (row < depth) & (row % 1 == 0)
    hot = np.zeros((len(rows), depth), np.float32)
    hot[is_named, row[is_named].astype(int)] = 1
    hot[~is_named & ~is_zero.all(1)] = np.nan
    return hot

def implied_one_hot(call, result):
    count, depth = (0, 3)
    places, got = (np.arange(count)[:, None], result.astype(np.float64))
    with np.errstate(invalid='ignore'):
        got = got.reshape(count, TABLE_WIDTH)
        hot = _marked((got - 1 - np.arange(TABLE_WIDTH)) / TABLE_WIDTH, got == 0, depth)
    return hot.astype(result.dtype, copy=False).reshape((0, 3))

def as_one_hot(call, result):
    if result.shape not in (shapes := [(0, 4)]):
        raise Misuse('wrong-shape', f'expected a result of shape {shapes[0]}, got {result.shape}')
    if result.dtype.kind != 'f':
        raise Misuse('wrong-dtype', f'expected a result in float32, got {result.dtype}')
    return implied_one_hot(call, result)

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

def build_from(model):
    loaded = core.compile_model(core.read_model(model), 'CPU').create_infer_request()
    return lambda call: infer(loaded, [call.indices])[0]

_GUARD_ELEMENTS, _GUARD_VALUE = (2048, -0.5)

def guarded(values):
    memory = np.full(values.size + 4096, _GUARD_VALUE, np.float32)
    memory[_GUARD_ELEMENTS:-2048] = values.ravel()
    return memory[_GUARD_ELEMENTS:-2048].reshape(values.shape)

def _numbered(*shape):
    return np.arange(1, math.prod(shape) + 1).reshape(shape)

def _embed_layer_normalization(call):
    inputs = ['ids', 'ids', 'zeros', 'zeros', 'zeros', 'scale', 'scale', '', 'ids']
    inputs[None.input] = 'indices'
    inputs[{0: 2, 1: 4, 8: 3}[None.input]] = 'table'
    node = helper.make_node('OneHot', inputs, ['normal', 'mask', 'hot'], domain='com.microsoft')
    return ([node], {'table': guarded(_numbered(3, TABLE_WIDTH)), 'ids': np.zeros((0,), np.int32), 'zeros': np.zeros((0, 4), np.float32), 'scale': np.ones(TABLE_WIDTH, np.float32)})

def _gather_block_quantized(call):
    how = {'domain': 'com.microsoft', 'block_size': 16}
    nodes = [helper.make_node('OneHot', ['ones', 'indices', 'table'], ['blocks'], **how), helper.make_node('Gather', ['blocks', 'firsts'], ['hot'], axis=1)]
    ones = np.full((3, 32), 153, np.uint8)
    return (nodes, {'table': guarded(_numbered(3, TABLE_WIDTH)), 'ones': ones, 'firsts': np.arange(TABLE_WIDTH) * 16})

def _only_in_tflite(call):
    raise Unsupported('ONNX has no OneHot')

_OTHER_SPELLINGS = {'EmbedLayerNormalization': _embed_layer_normalization, 'GatherBlockQuantized': _gather_block_quantized, 'EMBEDDING_LOOKUP': _only_in_tflite, 'UNSORTED_SEGMENT_SUM': _only_in_tflite}

def _parts(call):
    if 'OneHot' in _OTHER_SPELLINGS:
        return _OTHER_SPELLINGS['OneHot'](call)
    return ([helper.make_node('Gather', ['table', 'indices'], ['hot'])], {'table': guarded(_numbered(3, TABLE_WIDTH))})

STRING = np.dtype('U64')

def _element_type(dtype):
    if dtype.name == 'bfloat16':
        return int(TensorProto.BFLOAT16)
    if dtype == STRING:
        return int(TensorProto.STRING)
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(dtype.name)))

def one_hot_model(call):
    opset = 13
    nodes, constants = _parts(call)
    given = {'indices': call.indices}
    inputs = [helper.make_tensor_value_info(name, _element_type(given[name].dtype), [f'size{a}' if n is None else n for a, n in enumerate(s)]) for name, s in zip(given, [(0,)])]
    initializers = [numpy_helper.from_array(value, name) for name, value in constants.items() if name not in given]
    graph = helper.make_graph(nodes, 'embedding', inputs, [helper.make_tensor_value_info('hot', int(helper.np_dtype_to_tensor_dtype(np.dtype('float32'))), None)], initializers)
    opsets = [helper.make_opsetid('', opset)]
    ir_version = max(helper.find_min_ir_version_for(opsets), 4)
    model = helper.make_model(graph, opset_imports=opsets, ir_version=ir_version)
    return bytes(model.SerializeToString())

def check(got, call, want):
    # `classes` has the hot class of each index, or -1 for all off. Below -1, any row will do.
    values = np.array([call.off_value, call.on_value], call.dtype)
    if (got.dtype, got.shape) != (values.dtype, (0, 3)):
        sys.exit(f'WRONG: expected {values.dtype} (0, 3)')
    rows, bits = (np.moveaxis(got, want.axis, -1).copy(), f'V{got.itemsize}')
    is_hot = want.classes[..., None] == np.arange(rows.shape[-1])
    right = np.where(is_hot, values[1:], values[:1])
    promised = want.classes >= -1
    wrong = (rows.view(bits) != right.view(bits)) & ((rows == rows) | (right == right))
    for row in map(tuple, np.argwhere(wrong.any(-1) & promised)):
        at, index = (np.flatnonzero(wrong[row])[:8], call.indices.reshape(rows.shape[:-1])[row])
        sys.exit(f'WRONG: index {index} has {rows[row][at]} at {at}, not {right[row][at]}')

core = openvino.Core()

call = SimpleNamespace(indices=np.array([], np.dtype('int64')), depth=3, axis=-1, on_value=np.float32(1.0), off_value=np.float32(0.0), dtype=np.dtype('float32'), operation='embedding')
want = SimpleNamespace(kind='value', classes=np.array([], np.dtype('int64')), shape=(0, 3), axis=-1)
before = call.indices.tobytes()
with attempt(want):
    try:
        got = np.asarray(build_from(one_hot_model(call))(call))
    finally:
        if call.indices.tobytes() != before:
            sys.exit('WRONG: the indices were changed')
    print(f'got {got.dtype} {got.shape}\n{got}')
    # Each element of the operand names its own place, so the result shows what was used.
    got = as_one_hot(call, got)
check(got, call, want)
