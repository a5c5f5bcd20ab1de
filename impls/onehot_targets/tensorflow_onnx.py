"""TensorFlow's one-hot exported by tf2onnx, and run in ONNX Runtime."""

import tf2onnx

from onehot_targets.interface import Array, Call, Target, stage
from onehot_targets.onnx_runtime import run_model
from onehot_targets.tensorflow_eager import traced


class Tf2Onnx(Target):
    def one_hot(self, call: Call) -> Array:
        with stage("convert"):
            function = traced(call)
            model, _ = tf2onnx.convert.from_function(function, function.input_signature)
        return run_model(model.SerializeToString(), call.indices)
