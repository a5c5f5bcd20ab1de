"""OpenVINO reading an ONNX model."""

from typing import Any

from onehot_targets.interface import Call, stage
from onehot_targets.onnx_model import one_hot_model
from onehot_targets.openvino_ops import OpenVino


class OpenVinoOnnx(OpenVino):
    def model(self, call: Call) -> Any:
        model = one_hot_model(call)
        with stage("load"):
            return self.core.read_model(model)
