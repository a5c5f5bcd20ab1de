"""Reproduces one call. It exits with 1 if the answer is wrong, and with 0 if it is right."""
# Seen in 'mindspore-dataset', with {'mindspore': '2.10.0', 'numpy': '2.4.6', 'ml_dtypes': '0.6.0', 'python': '3.11.7'}.

import mmap
import os
import signal
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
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
from mindspore import dataset
from mindspore.dataset.transforms import OneHot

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

def _source(pipeline, files):
    rows = [(np.array(label),) for label in pipeline.call.indices]
    return dataset.GeneratorDataset(rows, ['label'], shuffle=False)

@dataclass(frozen=True)
class PipelineOutput:
    elements: object
    graph: object = None
    length: object = None

def mindsporedataset_pipeline(pipeline):
    with ExitStack() as files:
        data = _source(pipeline, files)
        for step in pipeline.steps:
            if step.name == 'one_hot':
                data = data.map(OneHot(pipeline.call.depth, pipeline.smoothing), 'label')
            elif step.name == 'identity':
                data = data.map(lambda label: label, 'label')
            elif step.name == 'nonzero':
                data = data.filter(lambda label: bool(label), 'label')
            elif step.name == 'full-batches':
                data = data.filter(lambda batch, size=step.count: len(batch) == size, 'label')
            else:
                data = getattr(data, step.name)(step.count)
        length = data.get_dataset_size()
        rows = data.create_dict_iterator(num_epochs=1, output_numpy=True)
        return PipelineOutput([np.asarray(row['label']) for row in rows], length=length)

pipeline = SimpleNamespace(call=SimpleNamespace(indices=np.array([1, 3], np.dtype('int64')), depth=10, axis=-1, on_value=np.float64(0.91), off_value=np.float64(0.01), dtype=np.dtype('float64')), steps=(SimpleNamespace(name='batch', count=2), SimpleNamespace(name='one_hot', count=0)), smoothing=0.1)
want = SimpleNamespace(shape=())
elements = [np.array([0.01, 0.91, 0.01, 0.01, 0.01, 0.01, 0.01, 0.01, 0.01, 0.01, 0.01, 0.01, 0.01, 0.91, 0.01, 0.01, 0.01, 0.01, 0.01, 0.01], np.dtype('float64')).reshape((2, 10))]
with attempt(want):
    got = mindsporedataset_pipeline(pipeline)
print('got', *got.elements, sep='\n')
if len(got.elements) != 1:
    sys.exit('WRONG: expected 1 elements')
for number, (element, listed) in enumerate(zip(got.elements, elements)):
    right = listed
    has_its_form = (element.dtype, element.shape) == (right.dtype, right.shape)
    if not has_its_form or element.tobytes() != right.tobytes():
        sys.exit(f'WRONG: element {number} should be {right.dtype} {right.shape}\n{right}')
if got.length not in (None, 1):
    sys.exit(f'WRONG: it gives its length as {got.length} elements')
