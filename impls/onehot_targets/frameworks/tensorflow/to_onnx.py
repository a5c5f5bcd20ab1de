"""TensorFlow's one-hot exported by tf2onnx."""

import tf2onnx

from onehot_targets.call import Call
from onehot_targets.frameworks.tensorflow.eager import traced
from onehot_targets.frameworks.tensorflow.operations import SPELLINGS
from onehot_targets.interface import Exporter, stage


class Tf2Onnx(Exporter):
    operations = tuple(SPELLINGS)

    def export(self, call: Call) -> bytes:
        with stage("convert"):
            function = traced(call)
            model, _ = tf2onnx.convert.from_function(function, function.input_signature)
        return bytes(model.SerializeToString())
